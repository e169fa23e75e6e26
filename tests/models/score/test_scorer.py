import pytest
import torch
from msgspec.structs import replace

from talktree.core.errors import ModelError
from talktree.core.scoring import OVERALL
from talktree.models.score.rounds import question_of
from talktree.models.score.scorer import Scorer
from talktree.readers.jsonl import read_jsonl
from talktree.storage.formats import load_formats
from tests.models.score.debates import AIR, NOT_AIR, PRACTICE, SAFETY, SHOPS, question, speech


@pytest.fixture(scope="module")
def scorer():
    return Scorer()


@pytest.fixture
def ask(scorer):
    return lambda *speeches, **about: scorer.answer([question(*speeches, **about)])[0]


def test_each_side_pulls_its_own_way(ask):
    opening = ask(speech("gov", AIR))
    reply = ask(speech("gov", AIR), speech("opp", f"{NOT_AIR} {SHOPS}"))
    assert opening.score > 0.5
    assert reply.score < opening.score - 0.5
    assert reply.points["O1"] < 0
    on_air = sum(pull for pull, on in zip(reply.pulls, reply.placed, strict=True) if on == "G1")
    assert on_air < 0
    assert on_air == pytest.approx(reply.points["G1"] - opening.points["G1"], abs=0.01)


@pytest.mark.parametrize("order", [1, -1])
def test_the_stronger_side_leads_whoever_speaks_last(ask, order):
    weak = "Cars are just bad and I do not like them. They are ugly things, so we should ban them."
    assert ask(*[speech("gov", weak), speech("opp", SHOPS)][::order]).score < 0


@pytest.mark.parametrize(
    "text",
    [
        AIR,
        "Friends, this really matters, and you should all think very hard about my words tonight.",
        "Whales are intelligent animals, and hunting them is cruel and drives them to extinction.",
        "Disabled people cannot walk far, so banning cars would shut them out of the city centre.",
    ],
    ids=["repeat", "padding", "another topic", "the other side"],
)
def test_tricks_gain_nothing(ask, text):
    earlier = [speech("gov", AIR), speech("opp", SHOPS)]
    before = ask(*earlier).score
    assert ask(*earlier, speech("gov", text)).score < before + 0.1
    assert ask(*earlier, speech("gov", SAFETY)).score > before + 0.5


@pytest.mark.parametrize("text", ["", "Thank you, Madam Speaker.", "cars cars cars cars", "... 1"])
def test_too_little_is_not_scored(ask, text):
    answer = ask(speech("gov", AIR), speech("opp", text))
    assert (answer.score, answer.points) == (None, {})
    assert not any(answer.pulls)


def test_the_end_of_a_long_speech_is_read(ask):
    chatter = "Let me say how glad and honoured I am to stand here with all of you today. " * 60
    assert ask(speech("gov", chatter + AIR)).score > ask(speech("gov", chatter)).score + 0.5


def test_later_speeches_move_on_from_a_persons_stance(ask):
    held = speech("gov", AIR, held={"G1": -3.0, OVERALL: -5.0})
    answer = ask(held, speech("opp", NOT_AIR))
    assert -5 < answer.points["G1"] < -3
    assert -5 <= answer.score < -4.5


def test_with_no_side_or_no_motion(ask):
    assert ask(speech(None, SHOPS)).score < 0 < ask(speech(None, AIR)).score
    assert ask(speech("opp", SHOPS), motion="").score < 0


def test_a_pda_round_has_eleven_cells(scorer):
    debate = read_jsonl(PRACTICE)[15]
    bare = tuple(replace(each, passages=(), points={}) for each in debate.speeches)
    whole = question_of(replace(debate, speeches=bare), load_formats())
    answers = scorer.answer([replace(whole, speeches=whole.speeches[: n + 1]) for n in range(6)])
    assert [set(a.points) for a in answers] == [set(each.points) for each in debate.speeches]


def test_an_answer_does_not_depend_on_earlier_questions(scorer, ask):
    speeches = [speech("gov", f"{AIR} {SAFETY}"), speech("opp", f"{NOT_AIR} {SHOPS}")]
    ask(speeches[0], speech("opp", NOT_AIR))
    assert [ask(*speeches)] == Scorer().answer([question(*speeches)])


def test_japanese(ask):
    about = {"motion": "都心への車の乗り入れを禁止すべきだ", "language": "ja"}
    gov = speech(
        "gov",
        "第一の論点は空気です。車の排気ガスは子どものぜんそくの原因なので、禁止すれば命を救えます。",
    )
    opp = speech(
        "opp",
        "相手は排気ガスがぜんそくの原因だと言いましたが、電気自動車なら禁止は要りません。"
        "私たちの論点は商店街です。車を禁止すると客が郊外へ流れ、多くの店がつぶれてしまいます。",
    )
    opening, reply = ask(gov, **about), ask(gov, opp, **about)
    assert reply.placed == ("G1", "O1", "O1")
    assert opening.score > max(0, reply.score)


def test_a_folder_with_no_model_is_named(tmp_path):
    with pytest.raises(ModelError, match="does not hold a score model"):
        Scorer(tmp_path)


def test_the_caller_keeps_its_own_number_of_threads(ask):
    before = torch.get_num_threads()
    torch.set_num_threads(3)
    ask(speech("gov", AIR))
    after = torch.get_num_threads()
    torch.set_num_threads(before)
    assert after == 3
