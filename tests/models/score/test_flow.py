from talktree.core.scoring import HeardPassage
from tests.models.score.debates import AIR, MOTION, NOT_AIR, SAFETY, SHOPS, speech


def last(flow, *speeches):
    return flow.columns(MOTION, speeches)[-1]


def test_a_free_order_finds_and_names_its_points(flow):
    column = last(flow, speech("gov", f"Hello everyone. {AIR} {SAFETY}"))
    assert column.placed == (None, "G1", "G1", "G2", "G2")
    titles = {k: column.gists[v.passage].text[v.begin : v.end] for k, v in column.titles.items()}
    assert titles == {"G1": "clean air", "G2": "road safety"}


def test_a_pause_after_naming_a_point_keeps_its_words_and_title(flow):
    said = ("Our second point.", "is road safety.", "Cars fill the air with fumes.")
    paused = speech("gov", passages=tuple(map(HeardPassage, said)))
    column = last(flow, speech("gov", AIR), paused)
    title = column.titles["G2"]
    assert column.placed[:2] == ("G2", "G2")
    assert said[title.passage][title.begin : title.end] == "road safety"


def test_words_after_a_heading_stay_with_it_though_they_echo_another_point(flow):
    first = "Our first point is practice. So students need homework to remember what they learn."
    said = ("Our second point.", "is independence, homework teaches students to plan their time.")
    paused = speech("opp", passages=tuple(map(HeardPassage, said)), cells=("O1", "O2"))
    columns = flow.columns("Homework should be abolished", [speech("opp", first), paused])
    assert columns[-1].placed == ("O2", "O2")


def test_a_rebuttal_reaches_back_past_later_points(flow):
    earlier = [speech("gov", AIR), speech("opp", SHOPS), speech("gov", SAFETY)]
    assert last(flow, *earlier, speech("opp", NOT_AIR)).placed == ("G1", "G1")


def test_rebuttal_and_new_matter_are_told_apart_without_signposts(flow):
    text = f"{NOT_AIR.split('. ')[1]} {SHOPS.split('. ')[1]}"
    reply = speech("opp", text, presents=("O1",), cells=("G1", "O1"))
    assert last(flow, speech("gov", AIR), reply).placed == ("G1", "O1")


def test_naming_a_teammates_point_opens_nothing(flow):
    opening = speech("gov", f"Our second point is safety. {AIR}", presents=("G1",), cells=("G1",))
    assert last(flow, opening).placed == (None, "G1", "G1")


def test_a_persons_placing_stands(flow):
    moved = speech("opp", passages=(HeardPassage(NOT_AIR, "O7"),))
    assert last(flow, speech("gov", AIR), moved).placed == ("O7",)


def test_a_reply_speech_is_placed_but_has_no_cells(flow):
    column = last(flow, speech("gov", AIR), speech("opp", NOT_AIR, presents=(), cells=()))
    assert (column.placed, column.cells) == (("G1", "G1"), [])


def test_a_repeat_is_not_fresh_however_it_is_cut(flow):
    again = speech("gov", passages=(HeardPassage(AIR[20:90]), HeardPassage(AIR[90:])))
    first, second = flow.columns(MOTION, [speech("gov", AIR), again])
    assert sum(second.fresh) < sum(first.fresh) / 4
