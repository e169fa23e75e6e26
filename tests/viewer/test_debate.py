"""A round in Chromium, against the real server and stream, with the fake score model."""

import re

import pytest
from playwright.sync_api import expect

from talktree.clock import steady_time
from talktree.core import events as ev
from talktree.core.commands import NextSpeech
from tests import fakes
from tests.builders import Story, debate
from tests.core.rounds import FLOOR, Round, with_preparation
from tests.devices import device
from tests.serving import served
from tests.viewer.screens import press, visit

PHONE = {"width": 360, "height": 740}


class NoWhisper:
    """These rounds are given their words, so nothing is recognised."""

    async def load(self, whisper, language):
        pass

    def close(self):
        pass


def engines():
    made = fakes.engines()
    made.recognisers = [NoWhisper()]
    return made


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with served(tmp_path_factory.mktemp("home"), engines) as running:
        yield running


def stored(server, story):
    return story.store(server.host.library.home).name


def debate_of(server, session):
    return server.call(lambda: server.host.session(session).board().debate("t1"))


def cell(page, point, speech):
    row = page.locator(".flow-point", has=page.locator(f".flow-label .side-tag:text-is('{point}')"))
    return row.locator(".flow-cell").nth(speech)


def stop(page, label):
    return page.get_by_role("button", name=re.compile(f"^{label}"))


@pytest.fixture
def finished(server, page):
    session = stored(server, Story.read(debate()))
    visit(page, server, session)
    return session


@pytest.fixture
def live(server, page):
    """Makes a round live, with its clock at `seconds`."""
    sessions = []

    def begin(round, seconds):
        round.story.add(ev.CaptureStarted(steady_time() - seconds))
        sessions.append(stored(server, round.story))
        server.post(f"/api/sessions/{sessions[0]}/live")
        visit(page, server, sessions[0])
        return sessions[0]

    yield begin
    server.http.delete(f"/api/sessions/{sessions[0]}")


def hear(server, session, text):
    def record():
        open_session = server.host.session(session)
        now, line = open_session.now(), f"u{open_session.next_seq}"
        floor = open_session.state.talks["t1"].members[0]
        cut = ev.SpeechCut(line, "t1", floor, now - 0.01, now, now)
        open_session.record([cut, ev.Transcribed(line, text, "fake")])

    server.call(record)


def test_keys_run_a_round_and_the_sheet_fills_as_people_speak(server, page, live):
    session = live(Round(microphone_each=False, names={"PM": "<b>Aki</b>"}), 5)
    floor = page.locator(".floor")
    expect(floor).to_contain_text("Next: Prime Minister · <b>Aki</b>")
    page.keyboard.press("n")
    page.keyboard.press("n")
    expect(page.get_by_role("timer")).to_contain_text("/ 3:00")
    hear(server, session, "Homework takes sleep from children <img src=x>")
    expect(cell(page, "G1", 0)).to_contain_text("from children <img src=x>")
    expect(page.locator(".flow-overall .score-point.so-far")).to_have_count(1)

    page.keyboard.press("p")
    expect(floor.locator(".floor-asking")).to_contain_text("POI 0:")
    hear(server, session, "Is it not their phones?")
    expect(page.locator(".flow-other")).to_contain_text("POIIs it not their phones?")
    page.keyboard.press("p")
    expect(floor.locator(".floor-asking")).to_be_hidden()

    expect(page.get_by_role("timer")).to_contain_text(re.compile(r"0:0[2-9]|0:[1-5]"))
    page.keyboard.press("n")
    expect(floor).to_contain_text("Leader of the Opposition")
    expect(page.locator(".flow-overall .score-point.final")).to_have_count(1)
    page.keyboard.press("e")
    expect(floor).to_contain_text("Between speeches")
    expect(page.locator(".chart-unscored")).to_have_text("not scored")
    page.keyboard.press("z")
    expect(page.get_by_role("timer")).to_contain_text("/ 3:00")


def test_time_is_signalled_in_words_and_late_words_are_marked(server, page, live):
    round = Round(microphone_each=False)
    round.do(NextSpeech("t1"))
    session = live(round, 215)
    expect(page.locator(".floor-flags")).to_have_text("Over time")
    hear(server, session, "And one last thing")
    expect(cell(page, "G1", 0).locator(".passage-flag")).to_have_text("late")


def test_a_move_shows_its_sentences_and_can_be_corrected_and_undone(page, finished):
    expect(page.locator(".flow-overall .score-point")).to_have_count(6)
    stop(page, "LO · O1").press("Enter")
    move = page.get_by_role("dialog")
    expect(move.locator("li")).to_contain_text(["Practice at home is how a lesson is remembered."])
    move.get_by_role("radio", name="−3").check()
    expect(move.locator(".move-figures")).to_contain_text(re.compile("−3.0.*set by the judge"))
    move.get_by_role("button", name="Undo").click()
    expect(move.locator(".move-figures")).not_to_contain_text("set by the judge")


def test_a_passage_moves_in_two_taps_and_a_point_is_renamed(page, finished):
    cell(page, "G1", 1).locator(".passage").click()
    page.get_by_role("button", name="Move to O2").click()
    expect(cell(page, "O2", 1)).to_contain_text("A short task")
    page.get_by_title("Rename O2").click()
    page.get_by_role("textbox", name="What is this point about?").fill("計画性")
    page.keyboard.press("Enter")
    expect(page.get_by_title("Rename O2")).to_contain_text("計画性")


def test_a_point_that_nobody_answers_is_hinted_at(server, page, finished):
    line = debate_of(server, finished).speeches[0].passages[1].line
    server.command(finished, "PointCorrected", line=line, points={0: "G3"})
    expect(page.locator(".flow-label", has_text="No answer found")).to_contain_text("G3")


def test_a_boundary_is_moved_by_choosing_the_first_line(page, finished):
    page.get_by_role("button", name="Leader of the Opposition").first.click()
    page.get_by_role("dialog").get_by_role("button", name="They need that time").click()
    expect(cell(page, "G1", 0)).not_to_contain_text("They need that time")


def test_a_boundary_is_removed_and_put_back(page, finished):
    page.get_by_role("button", name="Government reply").first.click()
    press(page, "No speech starts here")
    expect(page.locator(".flow-overall .score-point")).to_have_count(5)
    press(page, "Undo")
    expect(page.locator(".flow-overall .score-point")).to_have_count(6)


def test_a_sentence_is_flagged_as_new_matter(page, finished):
    cell(page, "G1", 1).locator(".passage").click()
    press(page, "Flag as new matter")
    expect(cell(page, "G1", 1).locator(".passage-flag")).to_have_text("new")


def test_preparation_runs_down_for_one_side_until_the_next_speech(page, live):
    round = with_preparation(2)
    round.do(NextSpeech("t1"))
    live(round, 20)
    clocks = page.locator(".floor-preparation button span")
    expect(clocks).to_have_text(["Affirmative 0:02 left", "Negative 0:02 left"])
    page.keyboard.press("2")
    expect(page.locator(".floor-who")).to_contain_text("Preparation: Negative")
    expect(page.locator(".floor-flags")).to_have_text("Time")
    expect(clocks).to_have_text(["Affirmative 0:02 left", re.compile("Negative .* over")])
    page.keyboard.press("n")
    expect(page.locator(".floor-preparation [aria-pressed=true]")).to_have_count(0)
    expect(page.locator(".status")).to_contain_text("Recording")


def test_a_round_says_so_while_no_microphone_is_heard(server, page, live):
    round = Round(microphone_each=False)
    session = live(round, 5)
    warning = page.locator(".floor").get_by_role("alert")
    expect(warning).to_contain_text("No microphone is being heard (not joined)")
    with device(server, session) as floor:
        floor.hello(round.story.person(FLOOR))
        floor.status()
        for number in range(600):
            floor.send(number)
            page.wait_for_timeout(100)
            if warning.is_hidden():
                break
        assert warning.is_hidden()
    expect(warning).to_contain_text("(no signal)")


def test_the_host_can_hide_every_score_and_it_stays_hidden(page, finished):
    page.get_by_role("button", name="Hide scores").click()
    page.reload()
    expect(cell(page, "G1", 0)).to_contain_text("Homework takes")
    expect(page.locator(".score-point")).to_have_count(0)
    page.keyboard.press("H")
    expect(page.locator(".flow-overall .score-point")).to_have_count(6)


def test_a_replay_stands_as_at_its_moment(server, page):
    round = Round(microphone_each=False)
    for _ in range(3):
        round.do(NextSpeech("t1"), after=1)
        round.speak(FLOOR, 100)
        round.story.answer()
    session = stored(server, round.story.finish())
    sockets = []
    page.route_web_socket("**/view", lambda route: sockets.append(route.connect_to_server()))
    visit(page, server, session)
    expect(page.locator(".flow-overall .score-point")).to_have_count(3)
    sockets[-1].send('{"type": "Seek", "time": 150}')
    expect(page.get_by_role("timer")).to_have_text("0:47 / 3:00")
    expect(page.locator(".flow-overall .score-point")).to_have_count(1)
    expect(page.locator(".floor button")).to_have_count(0)


def test_a_judge_marks_on_a_phone_and_sees_the_model_only_after_handing_in(server, page):
    session = stored(server, Story.read(debate()))
    other = {"type": "SheetMarked", "talk": "t1", "judge": "another-judge", "name": "Ben"}
    server.post(f"/api/sessions/{session}/sheets", other | {"marks": {0: {"G1": 40}, 1: {"G1": 0}}})
    frames = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: frames.append(f)))
    page.set_viewport_size(PHONE)
    visit(page, server, session, "/sheet")

    def mark(label, value):
        return page.get_by_role("radiogroup", name=label).get_by_role("radio", name=value)

    expect(page.locator(".sheet-cell")).to_have_count(11)
    expect(page.locator(".sheet-cell").first.get_by_role("radio")).to_have_count(11)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    page.get_by_label("Your name").fill("Aki")
    mark("PM · G1", "+20").check()
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()

    page.route("**/sheets", lambda route: route.abort())
    mark("LO · G1", "−10").check()
    expect(page.get_by_text("Not saved yet")).to_be_visible()
    page.reload()
    expect(mark("LO · G1", "−10")).to_be_checked()
    page.unroute("**/sheets")
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    assert debate_of(server, session).speeches[1].judges["G1"].mean == -0.5

    expect(page.get_by_role("button", name="Hand in")).to_be_disabled()
    mark("Who won?", "Opposition").check()
    page.get_by_role("button", name="Hand in").click()
    assert any('"stances":{}' in frame for frame in frames)
    assert not any('"stances":{"' in frame or '"mean"' in frame for frame in frames)
    page.get_by_role("dialog").get_by_role("button", name="Hand in").click()
    expect(stop(page, "PM · G1.*2 judges \\+3.0 ± 1.0, Your mark \\+2.0")).to_be_visible()
    expect(page.locator(".flow-overall .score-point")).to_have_count(6)
    expect(page.locator(".round-legend")).to_contain_text("Krippendorff's α0.75")
    expect(page.get_by_title("Rename G1")).to_have_count(0)


def test_a_round_is_set_up_in_a_format_of_ones_own_and_used_again(server, page):
    page.goto(f"{server.address}/#/new/round")
    page.get_by_label("Motion").fill("宿題は廃止すべきだ")
    page.get_by_placeholder("Prime Minister").fill("Aki")
    page.get_by_role("button", name="Add your own").click()
    editor = page.get_by_role("dialog")
    editor.get_by_label("Name").fill("部内戦")
    editor.get_by_label("Minutes").first.fill("1.5")
    editor.get_by_role("button", name="Remove this speech").last.click()
    editor.get_by_role("button", name="Save").click()
    expect(page.locator(".setup-order li")).to_have_count(5)
    page.get_by_label("One for each speaker").check()
    page.get_by_role("button", name="Set up the round").click()
    page.wait_for_url("**/#/session/*")
    session = re.search(r"session/([^?]+)", page.url)[1]
    view = debate_of(server, session)
    assert (view.format, view.speeches[0].allowed_s, view.one_microphone) == ("部内戦", 90, False)
    assert server.http.get(f"/api/sessions/{session}/plan").json()["settings"]["language"] == "ja"

    page.goto(f"{server.address}/#/new/round")
    page.get_by_label("Start from a past round").select_option(session)
    expect(page.get_by_label("Motion")).to_have_value("宿題は廃止すべきだ")
    page.get_by_role("button", name="Swap sides").click()
    expect(page.get_by_placeholder("Leader of the Opposition")).to_have_value("Aki")
    server.http.delete(f"/api/sessions/{session}")


def test_links_give_a_watcher_the_chart_to_read_and_a_judge_only_the_sheet(server, browser, live):
    round = Round(microphone_each=False)
    round.do(NextSpeech("t1"))
    round.speak(FLOOR, 20)
    session = live(round, 25)
    (origin,) = server.post("/api/network")["origins"]
    links = server.http.get(f"/api/sessions/{session}/links").json()
    # The certificate is the server's own, made for this test.
    with browser.new_context(ignore_https_errors=True, locale="en-GB") as context:
        guest = context.new_page()
        guest.goto(origin + links["watch"])
        cell(guest, "G1", 0).locator(".passage").click()
        expect(guest.get_by_role("dialog").locator("li")).to_have_count(3)
        expect(guest.locator(".flow-overall .score-point")).to_have_count(1)
        expect(guest.locator(".floor button, .flow-label button, .move input")).to_have_count(0)
        guest.goto(origin + links["judge"])
        guest.get_by_role("radio", name="+30").first.check()
        expect(guest.get_by_text("Saved", exact=True)).to_be_visible()
        expect(guest.locator(".score-point, .floor")).to_have_count(0)


def test_the_host_keeps_time_from_their_own_sheet(page, live):
    live(Round(microphone_each=False), 5)
    page.get_by_role("link", name="Your sheet").click()
    expect(page.locator(".sheet .floor")).to_contain_text("Ready")
    page.keyboard.press("n")
    expect(page.locator(".sheet-speech.speaking")).to_contain_text("Prime Minister")
