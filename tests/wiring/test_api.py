import numpy as np
import pytest

import talktree
from tests.builders import Story, debate, discussion


def test_a_stored_session_gives_its_utterances_scores_and_tree(home):
    Story.read(discussion(10), debate()).store(home)
    session = talktree.open_session(talktree.list_sessions()[0].id, pseudonyms=True)
    assert session.groups == ["Group 1", "Round 1"]
    said = session.utterances("Group 1")
    assert said[0].speaker == "Speaker 1"
    assert session.tree("Group 1").number_of_edges() == sum(
        each.parent is not None for each in said
    )
    assert session.scores("Round 1")[0].score > 0
    with pytest.raises(talktree.TalktreeError, match="Name one"):
        session.utterances()


def test_the_real_model_links_an_answer_to_its_question():
    question, answer = talktree.link(
        [
            {"id": "q", "speaker": "A", "text": "Which tray is colder?", "start": 0, "end": 1.5},
            talktree.Utterance(speaker="B", text="The metal one, I think.", start=1.8, end=3),
        ]
    )
    assert (question.parent, answer.parent) == (None, "q")


def test_the_real_model_scores_a_round():
    speeches = talktree.score(debate().motion, debate().speeches, format="pda")
    assert speeches[0].score > 0
    assert set(speeches[0].points) == {"G1"}


def test_numbers_may_come_from_a_data_frame():
    (said,) = talktree.link([{"speaker": np.int64(7), "text": "Why?", "start": np.float64(1.5)}])
    assert (said.speaker, said.start) == (7, 1.5)


def test_a_malformed_utterance_is_named():
    with pytest.raises(talktree.TalktreeError, match="text"):
        talktree.link([{"speaker": "A"}])
