from msgspec import UNSET

from talktree.core.exchange import Utterance
from talktree.models.link.examples import Talk
from talktree.models.link.revoiced import revoiced


def meeting(name):
    lines = (
        Utterance(id=f"u{k}", speaker=k % 2, text="old", start=k, parent=f"u{k - 1}" if k else None)
        for k in range(400)
    )
    return Talk(name, tuple(lines))


def test_a_stretch_gets_new_words_and_keeps_its_times_and_inner_links():
    (stretch,) = revoiced([meeting("ES2002a"), meeting("unknown")], "ja")
    first, second, *_ = stretch.utterances
    assert stretch.id == "ES2002a/ja"
    assert not any(said.text.isascii() for said in stretch.utterances)
    assert first.parent is UNSET
    assert (second.parent, second.start) == (first.id, first.start + 1)
