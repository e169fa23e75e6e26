from itertools import combinations

from playwright.sync_api import expect

from talktree.core import events as ev
from talktree.core.view.overview import Pulse, SeatPulse
from tests.builders import SENTENCES, Story, discussion
from tests.viewer.screens import Talking, boxes, bubble, edge, press, visit

HOSTILE = '<img src=x onerror="document.title=1"><script>alert(1)</script>'


def overlap(one, other):
    return all(one[n] < other[n] + other[n + 2] and other[n] < one[n] + one[n + 2] for n in (0, 1))


def test_nothing_moves_as_the_tree_grows(server, page):
    talk = Talking(server, words=("metal",))
    visit(page, server, talk.id)
    expect(page.get_by_role("heading", name="Listening")).to_be_visible()
    seen = {}

    def grows_by(line):
        expect(page.locator(f'.node [data-line="{line}"]')).to_be_attached()
        now = boxes(page)
        assert {line: now[line] for line in seen} == seen
        seen.update(now)

    for number, text in enumerate(SENTENCES):
        grows_by(talk.say(number % 3 + 1, text))
    # It was spoken early and arrives late, so the model changes its mind about the next line.
    late = talk.say(1, "The tray is made of steel, and steel is a metal.", start=0.025)
    grows_by(late)
    expect(edge(page, late, "u3")).to_be_attached()
    grows_by(talk.say(3, "Shall we write that down now?", start=0.5))

    assert not any(overlap(*pair) for pair in combinations(seen.values(), 2))
    expect(bubble(page, "u1").locator("mark")).to_have_text("metal")
    expect(page.locator('.edge.doubtful[data-to="u5"]')).to_be_attached()
    expect(page.locator(".edge.doubtful")).to_have_count(1)
    expect(page.locator('.acknowledgements [data-line="u4"]')).to_be_visible()


def test_a_late_viewer_and_one_who_reconnects_see_everything(server, page):
    talk = Talking(server)
    lines = [talk.say(number + 1, text) for number, text in enumerate(SENTENCES[:3])]
    sockets, offline = [], []

    def connect(socket):
        if offline:
            socket.close()
        else:
            sockets.append(socket)
            socket.connect_to_server()

    page.route_web_socket("**/view", connect)
    visit(page, server, talk.id)
    expect(page.locator(".edge")).to_have_count(2)
    before = boxes(page)
    assert list(before) == lines

    offline.append(True)
    sockets[0].close()
    expect(page.get_by_text("The connection was lost")).to_be_visible()
    missed = talk.say(1, SENTENCES[4])
    offline.clear()
    expect(bubble(page, missed)).to_be_visible()
    expect(page.get_by_text("The connection was lost")).to_be_hidden()
    assert before.items() < boxes(page).items()


def test_gaps_and_provisional_words_are_shown(server, page):
    talk = Talking(server)
    talk.say(1, SENTENCES[0])
    talk.record(ev.GapMarked("disconnected", 0.0, 12.0, None, "p2"))
    talk.session.pulse = Pulse({"p3": SeatPulse("live", 0.5, True, "I was thinking")}, {})
    visit(page, server, talk.id)
    for pane in (".tree", ".transcript"):
        expect(page.locator(f"{pane} .gap")).to_have_text("No signal0:00–0:12 · Ben")
    expect(page.locator(".voice")).to_contain_text("ChoI was thinking")


def test_words_speaker_and_parent_are_corrected_and_undone(server, page, home):
    visit(page, server, Story.read(discussion(10)).store(home).name)
    line = bubble(page, "t1u7")
    line.click()
    expect(page.locator(".line.selected")).to_contain_text("Wool traps air")
    before = boxes(page)

    press(page, "Edit")
    page.get_by_role("textbox").fill("Wool traps air.")
    page.keyboard.press("Enter")
    expect(line.locator(".bubble-text")).to_have_text("Wool traps air.")
    press(page, "Undo")
    expect(line).to_contain_text("insulator")
    assert boxes(page) == before

    page.get_by_role("group", name="Said by").get_by_role("button", name="Ben").click()
    expect(line.locator(".speaker-name")).to_have_text("Ben")
    page.keyboard.press("z")
    expect(line.locator(".speaker-name")).to_have_text("Aki")

    press(page, "Another earlier line…")
    bubble(page, "t1u1").click()
    expect(edge(page, "t1u1", "t1u7")).to_be_attached()
    press(page, "Nothing: a new thread")
    expect(page.locator('.edge[data-to="t1u7"]')).to_have_count(0)
    page.keyboard.press("z")
    expect(edge(page, "t1u1", "t1u7")).to_be_attached()


def test_a_long_talk_is_reached_by_search_and_walked_by_keyboard(server, page, home):
    story = Story.read(discussion(500), discussion(5, "Group 2", ("Dai", "Eri")))
    story.do(ev.TextCorrected("t1u400", "氷はなぜ溶けるのか"), at=0)
    visit(page, server, story.store(home).name)
    expect(page.locator(".tile")).to_have_count(2)
    page.keyboard.press("/")
    page.get_by_role("searchbox").fill("溶ける")
    page.locator(".hit").click()
    expect(bubble(page, "t1u400")).to_be_in_viewport()
    press(page, "Search")
    expect(page.locator(".line.selected")).to_be_in_viewport()
    assert len(boxes(page)) < 150

    page.locator(".tree").press("ArrowDown")
    expect(page.locator(".line.selected")).to_have_attribute("data-line", "t1u401")
    page.keyboard.press("]")
    press(page, "People")
    press(page, "Follow Eri")
    expect(page.locator(".hit .speaker-name")).to_have_text(["Eri", "Eri"])


def test_hostile_text_stays_text_and_the_projector_hides_names(server, page):
    talk = Talking(server, (HOSTILE, "Benedikta"), title=HOSTILE, question=HOSTILE, words=("<img",))
    first = talk.say(1, f"{HOSTILE} what do you say, Benedikta?")
    talk.say(2, HOSTILE)
    visit(page, server, talk.id)
    bubble(page, first).click()
    for shown in (".bubble-text", ".line p", "h1", ".talk-heading h2", ".editor .chip"):
        expect(page.locator(shown).first).to_contain_text(HOSTILE)
    for tab, shown in (("Threads", ".thread"), ("People", ".member"), ("Search", ".trail")):
        press(page, tab)
        expect(page.locator(shown).first).to_contain_text(HOSTILE)
    assert page.locator("#app script, #app img:not([src='icon.svg'])").count() == 0

    press(page, "More")
    press(page, "Project this branch")
    expect(bubble(page, first)).to_contain_text("what do you say, Speaker 2?")
    assert "Benedikta" not in page.content()
    expect(bubble(page, "u2")).to_be_hidden()
    page.keyboard.press("Escape")
    expect(bubble(page, "u2")).to_be_visible()
