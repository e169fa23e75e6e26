from playwright.sync_api import expect

from talktree.core import events as ev
from talktree.core.view.frames import Progress
from talktree.core.view.overview import Pulse, SeatPulse, TalkPulse
from tests.builders import SENTENCES, Story
from tests.devices import open_lesson
from tests.viewer.screens import FAKE_WAKE_LOCK, bubble, press, visit

READ = """async (text) =>
  (await import("/lesson/roster.js")).readRoster(text).map((pupil) => pupil.name)"""
ROSTERS = [
    "Aki Ito\nBen\nCho",
    "\ufeffAki Ito\r\n\r\n Ben \r\nCho\r\n",
    "Aki Ito, Ben; Cho,",
    "Aki Ito\tBen\tCho",
    "Aki\u3000Ito、Ben、Cho",
    "1. Aki Ito\n2) Ben\n３．Cho",
    'NAME\n"Aki Ito"\nBen\nCho',
    "1\tAki Ito\tあき\n2\tBen\tべん\n3\tCho\tちょう",
    "6年1組\n番号\t氏\u3000名\t性別\n1\tAki\u3000Ito\t女\n2\tBen\t男\n\t\t\n3\tCho\t女",
    "First name,Last name,Group\nAki,Ito,2\nBen,,1\nCho,,2",
]


def members(page):
    return [
        group.locator("[data-member]").all_inner_texts() for group in page.locator(".group").all()
    ]


def test_a_roster_reads_the_same_however_it_was_pasted(server, page):
    page.goto(f"{server.address}/#/new/lesson")
    for roster in ROSTERS:
        assert page.evaluate(READ, roster) == ["Aki Ito", "Ben", "Cho"], roster
    page.get_by_label("Pupils").fill(ROSTERS[-1])
    assert members(page) == [["Ben"], ["Aki Ito", "Cho"]]


def test_a_lesson_is_set_up_run_regrouped_and_reused(server, page):
    page.goto(server.address)
    page.get_by_text("New lesson").click()
    page.get_by_label("Pupils").fill("Aki, Ben, Cho, Dai, Eri, Fay")
    page.get_by_label("Group size").select_option("2")
    page.get_by_label("Subject words").fill("water vapour、結露")
    for step in ("Ben", "Cho", "Options for this group", "Do not record this group"):
        press(page, step)
    page.get_by_label("Pupils").fill("Aki, Ben, Chou, Dai, Eri, Fay")
    arranged = [["Aki", "Chou"], ["Ben", "Dai"], ["Eri", "Fay"]]
    assert members(page) == arranged
    press(page, "Next: microphones")
    press(page, "Start")
    expect(page.locator(".tile .activity")).to_have_text(["Not joined"] * 2 + ["Not recorded"])
    state = server.host.room.session.state
    assert state.settings.words == ("water vapour", "結露")

    for step in ("Bookmark", "Regroup", "Aki", "Move here", "Regroup now"):
        press(page, step)
    expect(page.get_by_role("link", name="Phase 2")).to_have_attribute("aria-current", "true")
    seated = [[state.people[m].name for m in talk.members] for talk in state.current_talks()]
    assert seated == [["Dai"], ["Chou", "Ben", "Aki"], ["Eri", "Fay"]]
    assert len(state.bookmarks) == 1

    press(page, "Pause all")
    expect(page.locator(".status")).to_have_text("Paused")
    for step in ("Resume", "Stop", "Stop"):
        press(page, step)
    expect(page.get_by_role("button", name="Export")).to_be_visible()

    page.get_by_role("link", name="All sessions").click()
    for step in ("More for Lesson", "New lesson with this class"):
        press(page, step)
    expect(page.locator(".group.unrecorded")).to_have_count(1)
    assert members(page) == arranged


def test_each_state_of_a_group_has_its_own_words(server, page, home):
    story = Story.lesson(*([f"A{n}", f"B{n}"] for n in range(6)))
    story.say("A1", SENTENCES[1], 1, 4)
    story.add(ev.Bookmarked(100.0), at=100)
    session = server.call(server.host.session, story.store(home).name)
    microphones = ["live"] * 4 + ["muted"] * 2 + ["disconnected"] * 3 + ["live"] * 3
    seats = {f"p{n}": SeatPulse(each, speaking=n == 1) for n, each in enumerate(microphones, 1)}
    session.pulse = Pulse(seats, {"t6": TalkPulse(waiting=3, delay=14, behind=True)})
    sockets = []

    def connect_once(socket):
        sockets.append(socket)
        if len(sockets) == 1:
            socket.connect_to_server()

    page.route_web_socket("**/view", connect_once)
    visit(page, server, session.id)
    states = ["Talking", "Quiet 1:36", "Muted", "No signal", "Quiet 1:40", "14 s behind"]
    expect(page.locator(".tile .activity")).to_have_text(states)
    notes = ["A0 speaking", "", "", "", "No signal: A4", "Still transcribing"]
    expect(page.locator(".seat-note")).to_have_text(notes)
    expect(page.locator(".idea")).to_have_text(f"A1 {SENTENCES[1]}")
    sockets[0].close()
    expect(page.locator(".tile .activity:visible")).to_have_count(0)


def test_a_pupil_is_dragged_to_another_group(server, page):
    page.goto(f"{server.address}/#/new/lesson")
    page.get_by_label("Pupils").fill("Aki, Ben, Cho, Dai, Eri, Fay")
    page.locator("[data-member]").first.drag_to(page.locator(".group .group-head").last)
    assert members(page) == [["Ben", "Cho"], ["Dai", "Eri", "Fay", "Aki"]]


def test_pupils_expiry_and_the_last_minute_are_changed_during_a_lesson(server, page):
    groups = [{"name": "North", "members": ["Aki", "Ben"]}, {"name": "South", "members": ["Cho"]}]
    plan = {"type": "LessonPlan", "settings": {}, "groups": groups}
    session_id = server.post("/api/sessions", plan)["id"]
    server.command(session_id, "Start")
    session = server.host.room.session
    server.call(session.record, [ev.LineRead("u1", "t1", "p1", "Something private.", 0.0, 0.5)])
    visit(page, server, session_id)

    def steps(*names):
        for name in names:
            press(page, name)

    def type_name(name):
        page.get_by_label("Name", exact=True).fill(name)
        page.keyboard.press("Enter")

    steps("More", "Pupils…")
    chips = page.locator(".pupils .chip .one-line")
    chips.get_by_text("Ben").click()
    steps("Move…")
    page.get_by_label("Move to").select_option(label="South")
    steps("Move")
    chips.get_by_text("Cho").click()
    steps("Rename…")
    type_name("Chou")
    expect(chips).to_have_text(["Aki", "Chou", "Ben"])
    steps("Add a pupil")
    type_name("Dai")
    expect(chips).to_have_text(["Aki", "Chou", "Ben", "Dai"])
    expect(page.get_by_role("dialog")).to_have_count(1)
    page.keyboard.press("Escape")

    steps("More", "Expiry date…")
    page.locator("input[type=date]").fill("2099-03-31")
    steps("Save")
    expect(page.locator(".idea")).to_contain_text("Something private.")
    steps("More", "Erase the last minute…", "Erase")
    expect(page.get_by_text("Something private.")).to_have_count(0)
    assert (session.state.settings.expires, session.state.lines) == ("2099-03-31", {})


def test_the_next_groups_are_planned_beforehand_and_the_laptop_stays_awake(server, page):
    page.add_init_script(FAKE_WAKE_LOCK)
    visit(page, server, open_lesson(server, ["Aki", "Ben"], ["Cho", "Dai"]))
    for step in ("Plan the next groups", "Dai", "Cho", "Save"):
        press(page, step)
    assert page.evaluate("awake()") == 0
    for step in ("Start", "Regroup"):
        press(page, step)
    expect(page.locator(".group")).to_have_count(2)
    assert members(page) == [["Aki", "Cho"], ["Ben", "Dai"]]
    assert page.evaluate("awake()") == 1
    for step in ("Cancel", "Bookmark", "Add a note"):
        press(page, step)
    page.get_by_label("Note at").fill("Ask about wool")
    for step in ("Save", "Stop", "Stop"):
        press(page, step)
    page.wait_for_function("() => awake() === 0")
    press(page, "Search")
    expect(page.get_by_text("Ask about wool")).to_have_count(1)


def test_another_rooms_session_can_be_read_and_offers_no_controls(server, page, home):
    story = Story.lesson(keep_audio=True)
    line = story.say("Aki", SENTENCES[0])
    story.answer()
    session = server.call(server.host.session, story.store(home).name)
    session.progress = Progress("idle", mirrored=True)
    visit(page, server, session.id)
    bubble(page, line).click()
    expect(page.locator(".session-tools")).to_have_text("Another roomExport")
    expect(page.locator(".editor-actions")).to_have_text("Replay from here")
    press(page, "More")
    expect(page.get_by_text("Project this branch")).to_be_visible()
    expect(page.get_by_text("Erase")).to_have_count(0)


def test_devices_lost_together_are_one_gap_and_nobody_unheard_is_counted(server, page, home):
    story = Story.lesson()
    lost = [("p1", 0, 3), ("p2", 0, 4), ("p3", 0, 40)]
    story.add(*(ev.GapMarked("disconnected", start, end, None, who) for who, start, end in lost))
    story.say("Aki", SENTENCES[0], 5, 8)
    visit(page, server, story.finish().store(home).name)
    expect(page.locator(".node .gap .one-line")).to_have_text(
        ["0:00–0:04 · Aki, Ben", "0:00–0:40 · Cho"]
    )
    page.get_by_text("People", exact=True).click()
    expect(page.locator(".member", has_text="Nothing was transcribed")).to_have_count(2)
