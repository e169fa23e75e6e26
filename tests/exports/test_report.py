import re

import pytest

from talktree.core import events as ev
from talktree.core.commands import NextSpeech, Prepare
from talktree.exports.formats import EXPORTS
from talktree.exports.phrases import phrases_for
from tests.builders import SENTENCES, Story, whole_class
from tests.core.rounds import FLOOR, with_preparation
from tests.exports import stories


@pytest.fixture
def show(page, tmp_path):
    """Opens a story's report, which must ask for nothing else and raise no complaint."""
    path, noticed = tmp_path / "report.html", []
    page.on("request", lambda request: noticed.append(request.url))
    page.on("console", lambda message: noticed.append(message.text))

    def show(story):
        path.write_bytes(EXPORTS["html"].write(story.board()))
        page.goto(path.as_uri())
        return page

    yield show
    assert set(noticed) == {path.as_uri()}


def cells(page, rows):
    return [row.locator("th, td").all_inner_texts() for row in page.locator(rows).all()]


def printed_pages(page):
    return len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="A4", prefer_css_page_size=True)))


def test_a_lesson(show):
    page = show(stories.lesson(title="Melting ice"))
    assert page.locator("h1").inner_text() == "Melting ice"
    assert page.locator("#class h2").all_inner_texts()[:2] == ["Phase 1", "Jigsaw"]
    assert cells(page, "#class .words >> nth=0 >> tbody tr") == [
        ["metal", "0:00", "0:15"],
        ["magnet", "–", "–"],
    ]
    group = page.locator("#t1")
    assert [row[0] for row in cells(page, "#t1 .parts tbody tr")] == stories.NAMES[:3]
    assert SENTENCES[0] in group.locator(".thread").first.inner_text()
    assert SENTENCES[1] in group.locator(".bookmarked").inner_text()
    assert "0:20–0:32 Benedict (disconnected)" in group.locator(".gaps").inner_text()
    assert group.locator(".figure .gap").count() == page.locator(".gaps").count() == 1

    group.locator("summary").click()
    assert all(sentence in group.locator("details").inner_text() for sentence in SENTENCES)


def test_a_round(show):
    page = show(stories.judged_round())
    assert page.locator(".round > .figure .estimated").count() == 6
    assert "estimate" in page.locator(".round .note").inner_text()
    assert page.locator(".points .whisker").count() == 2
    assert cells(page, ".timings tbody tr")[0][1:] == [
        *["Akiko", "0:00", "3:45", "3:00"],
        "+0:45 past grace",
    ]
    assert "1:00 To PM (12 s) Akiko, is sleep" in page.locator(".round .quote").inner_text()
    first = cells(page, ".flow tbody tr")[0][1]
    assert "Homework takes the evening" in first
    assert "Judges +2.0 ±1.0" in first
    assert printed_pages(page) == 2


def test_a_page_for_the_class_and_one_for_each_group(show):
    page = show(Story.read(*whole_class(groups=3), words=("metal", "conductor", "insulator")))
    assert printed_pages(page) == 4


def test_markup_stays_text(show):
    page = show(stories.hostile())
    assert page.locator("script, img").count() == 0
    assert page.locator("h1").inner_text().startswith("</style></svg><script>")


def test_japanese(show):
    story = stories.lesson(language="ja")
    page = show(story)
    assert page.locator("html").get_attribute("lang") == "ja"
    assert "主な話題" in page.locator("#t1").inner_text()
    assert phrases_for(story.board()).keys() == phrases_for(Story.lesson().board()).keys()


def test_a_pupil_who_was_never_transcribed_is_not_counted_as_doing_nothing(show):
    story = Story.lesson(["Aki", "Ben"])
    story.say("Aki", SENTENCES[0])
    assert cells(show(story.finish()), ".parts tbody tr")[1] == ["Ben", "Nothing was transcribed."]


def test_a_round_reports_preparation_and_new_matter_under_its_own_sides(show):
    round = with_preparation()
    round.do(NextSpeech("t1"))
    (line,) = round.speak(FLOOR, 5)
    round.do(ev.NewMatterFlagged(line, 0, True))
    round.do(Prepare("t1", "opp"))
    round.do(NextSpeech("t1"), after=75.5)
    page = show(round.story.finish())
    text = page.locator(".round").inner_text()
    assert "Negative 1:15 / 4:00" in text
    assert "Government" not in page.locator("main").text_content()
    assert re.search(r"new matter\s+0:00 AC Floor microphone makes a case", text)
