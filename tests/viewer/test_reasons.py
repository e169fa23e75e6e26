import ast
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.viewer.screens import press

ROOT = Path(__file__).parents[2]


@pytest.fixture
def japanese(server, page):
    page.goto(server.address)
    press(page, "日本語")
    expect(page.get_by_text("まだ記録がありません")).to_be_visible()
    return page


def worded_in_source():
    for part in ("talktree", "models", "recorder", "web"):
        for path in (ROOT / part).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    yield node.value


def test_every_translation_is_of_words_that_the_server_still_uses(japanese):
    table = japanese.evaluate("import('/kit/reasons-ja.js').then((table) => table.JAPANESE)")
    source = "\n".join(worded_in_source())
    assert len(table) > 50
    assert [key for key in table if not all(part in source for part in key.split("{}"))] == []


def test_a_bad_file_is_explained_in_japanese(japanese, tmp_path):
    (tmp_path / "3班.csv").write_text(
        "話者,開始,発言\nミカ,1,どうして\nベン,あと,寒いから\n", "utf-8"
    )
    with japanese.expect_file_chooser() as chooser:
        japanese.get_by_role("button", name="録音を取り込む").click()
        press(japanese, "ファイルを選ぶ…")
    chooser.value.set_files(tmp_path / "3班.csv")
    press(japanese, "分析する")
    expect(japanese.locator(".notice.danger")).to_contain_text(
        "3班.csv: 3 行目: 'あと' は時刻として読めません。"
    )


def test_a_reason_with_no_translation_stays_whole(japanese):
    reason = "import('/kit/reasons.js').then(({ reason }) => reason('a.csv: new ($1) {1}.'))"
    assert japanese.evaluate(reason) == "a.csv: new ($1) {1}."
