from playwright.sync_api import expect

from talktree.wiring.demo import DEMO
from tests.builders import Story, discussion
from tests.viewer.screens import bubble, press, visit

DROP = """(text) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], "talk.txt"));
  dispatchEvent(new DragEvent("drop", { dataTransfer }));
}"""


def choose(page, path):
    # By role: a dialog with the same title stays in the page for a moment after it closes.
    page.get_by_role("button", name="Bring in a recording").click()
    with page.expect_file_chooser() as chooser:
        press(page, "Choose files…")
    chooser.value.set_files(path)
    press(page, "Analyse")


def test_a_dropped_transcript_becomes_a_tree_and_a_report(server, page):
    page.goto(server.address)
    expect(page.get_by_text("No sessions yet")).to_be_visible()
    page.evaluate(DROP, "Akiko: Why is the glass wet?\nBen: It is cold, Akiko.\n")
    press(page, "Analyse")
    expect(page.locator(".edge")).to_have_count(1)

    press(page, "Export")
    page.get_by_label("Use pseudonyms").check()
    with page.expect_download() as download:
        page.get_by_role("link", name="Report").click()
    report = download.value.path().read_text("utf-8")
    assert "It is cold, Speaker 1." in report
    assert "Akiko" not in report


def test_ambiguous_columns_are_chosen_and_a_bad_file_is_explained(server, page, tmp_path):
    page.goto(server.address)
    (tmp_path / "empty.csv").write_bytes(b"")
    choose(page, tmp_path / "empty.csv")
    expect(page.get_by_text("This could not be brought in.")).to_contain_text("empty.csv")
    press(page, "Cancel")

    table = "Speaker,Draft,Final\nAki,Wet?,Why is it wet?\nBen,Cold.,It is cold outside.\n"
    (tmp_path / "talk.csv").write_text(table, "utf-8")
    choose(page, tmp_path / "talk.csv")
    page.get_by_label("What was said").select_option("Final")
    press(page, "Analyse")
    expect(page.locator(".bubble-text")).to_have_text(["Why is it wet?", "It is cold outside."])


def test_a_pupil_and_then_the_session_are_erased(server, page, home):
    folder = Story.read(discussion(3), title="Ice").store(home)
    visit(page, server, folder.name)
    expect(bubble(page, "t1u2")).to_be_visible()
    for step in ("More", "Pupils…", "Ben", "Erase Ben…", "Erase"):
        press(page, step)
    expect(page.locator(".bubble")).to_have_count(2)
    assert "carries heat" not in page.content()

    page.goto(server.address)
    for step in ("More for Ice", "Erase…", "Erase"):
        press(page, step)
    expect(page.get_by_text("No sessions yet")).to_be_visible()
    assert not folder.exists()
    visit(page, server, folder.name)
    expect(page.get_by_text("It may have been erased")).to_be_visible()


def test_an_unreadable_session_is_listed_with_its_cause_in_japanese_too(server, page, home):
    folder = Story.read(discussion(3)).store(home)
    for log in folder.glob("*.*"):
        log.write_bytes(b"not a database" * 100)
    page.goto(server.address)
    expect(page.locator(".shelf")).to_contain_text("Cannot be read")
    press(page, "日本語")
    expect(page.locator(".shelf")).to_contain_text("読み込めません")
    expect(page.locator("html")).to_have_attribute("lang", "ja")


def test_a_viewing_link_only_watches_and_no_link_is_explained(server, browser, home):
    session = Story.read(discussion(3)).store(home).name
    origin = server.post("/api/network")["origins"][0]
    link = server.http.get(f"/api/sessions/{session}/links").json()["watch"]
    with browser.new_context(ignore_https_errors=True, locale="en-GB") as context:
        page = context.new_page()
        page.goto(origin)
        expect(page.get_by_text("This page needs its link")).to_be_visible()

        page.goto(origin + link)
        bubble(page, "t1u2").click()
        expect(page.get_by_role("button", name="Replay from here")).to_be_visible()
        for control in ("Edit", "Export"):
            expect(page.get_by_role("button", name=control, exact=True)).to_have_count(0)
        press(page, "Search")
        page.get_by_role("searchbox").fill("colder")
        expect(page.locator(".hit")).to_have_count(1)


def test_an_import_whose_model_is_missing_says_so(server, page):
    page.goto(server.address)
    expect(page.get_by_text("No sessions yet")).to_be_visible()
    page.evaluate(DROP, "Aki: Why is the glass wet?\nBen: It is cold.\n")
    page.get_by_text("Advanced").click()
    page.get_by_label("Your own link model").fill("missing")
    press(page, "Analyse")
    expect(page.get_by_text("This session is not available")).to_be_visible()
    expect(page.get_by_text("The link model could not be fetched.")).to_be_visible()


def test_a_dropped_folder_of_recordings_is_transcribed(server, page, home):
    page.goto(server.address)
    expect(page.get_by_text("No sessions yet")).to_be_visible()
    protocol = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(DEMO / "discussion")], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "dragOver", "drop"):
        protocol.send("Input.dispatchDragEvent", {"type": kind, "x": 400, "y": 400, "data": data})
        page.wait_for_timeout(500)
    press(page, "Analyse")
    page.wait_for_url("**/session/*", timeout=600_000)
    session = server.call(server.host.session, page.url.rsplit("/", 1)[1])
    server.run(session.until(lambda: session.state.finished))
    expect(page.locator(".bubble").first).to_contain_text("Mika")
    expect(page.locator(".bubble").first).to_contain_text("Where do you think the water")
    assert list(home.glob("sessions/*/audio/*")) == []
