import numpy as np
import pytest

from talktree.models.speech.beam import Beam

END = 0


def search(chances, limit=50):
    """`chances` gives each next token's probability, by the tokens so far. Else the text ends."""
    beam, widths = Beam(END, limit), []
    while beam.open:
        widths.append(len(beam.open))
        logits = np.full((len(beam.open), 10), -50, np.float32)
        for row, guess in zip(logits, beam.open, strict=True):
            for token, chance in (chances(tuple(guess.tokens)) or {END: 1}).items():
                row[token] = np.log(chance)
        beam.extend(logits)
    return beam.best(), widths


def test_a_later_word_overturns_the_likelier_first_one():
    table = {(): {1: 0.6, 2: 0.4}, (1,): {3: 0.4, 4: 0.3, 5: 0.3}, (2,): {6: 1}}
    best, _ = search(table.get)
    assert best.tokens == [2, 6]
    assert best.mean_score == pytest.approx(np.log(0.4) / 3)


def test_a_clear_reading_is_followed_alone():
    best, widths = search({(): {1: 0.99, 2: 0.01}, (1,): {3: 0.99, 4: 0.01}}.get)
    assert (best.tokens, widths) == ([1, 3], [1, 1, 1])


def test_readings_that_rejoin_are_followed_once():
    def chances(tokens):
        return {len(tokens) + 3: 1} if 0 < len(tokens) < 5 else {} if tokens else {1: 0.6, 2: 0.4}

    best, widths = search(chances)
    assert (best.tokens, widths) == ([1, 4, 5, 6, 7], [1, 2, 2, 1, 1, 1])


def test_a_reading_without_end_stops_at_the_limit_or_in_its_loop():
    assert len(search(lambda tokens: {7: 1}, limit=5)[0].tokens) == 5
    assert len(search(lambda tokens: {7: 1}, limit=400)[0].tokens) < 30
