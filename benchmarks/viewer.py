"""The browser's longest task, with twelve groups live and with a tree of 2,000 lines.

    python -m benchmarks.viewer

Tasks are read from Chromium's trace of the page's main thread. Their CPU time is what a machine
with nothing else to do would wait; their wall time is printed too. The text is model-written.
"""

import asyncio
import json
import random
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from playwright.sync_api import Page

from talktree.core import events as ev
from talktree.core.transcribed import transcribed
from talktree.core.view.overview import Pulse, SeatPulse
from talktree.wiring.intake import Intake, start_clock
from talktree.wiring.session import Session
from tests import fakes
from tests.builders import FORMATS, SENTENCES, Story, discussion, whole_class
from tests.conftest import chromium
from tests.serving import served

LIMIT_MS = 100
LIVE_MS = 10_000
TICK_S = 0.1
# Each group says a line this often, which is twice a real class's pace.
LINE_EVERY_S = 2.0
LAID_OUT = '.tree[aria-busy="false"] .bubble'


def live(groups: int, lines: int) -> Intake:
    """Groups that have said `lines` each already, and go on talking."""
    opening, said = transcribed(whole_class(groups, lines), FORMATS)

    async def feed(session: Session, speed: float | None) -> None:
        session.record(said)
        start_clock(session, speed)
        rng, now = random.Random(0), max(line.end for line in said)
        while True:
            now += TICK_S
            seats = {}
            for talk in session.state.talks.values():
                speaker, text = rng.choice(talk.members), rng.choice(SENTENCES)
                seats |= {m: SeatPulse("live", rng.random(), m == speaker) for m in talk.members}
                if rng.random() < TICK_S / LINE_EVERY_S:
                    line = f"u{session.next_seq}"
                    session.record([ev.LineRead(line, talk.id, speaker, text, now, now + 1)])
            session.pulse = Pulse(seats, {})
            session.notify()
            await asyncio.sleep(TICK_S)

    return Intake("transcript", ev.Settings(words=("heat", "insulator")), opening, feed)


def report(page: Page, name: str, act: Callable[[], object]) -> None:
    browser = page.context.browser
    assert browser
    browser.start_tracing(page=page, categories=["toplevel", "__metadata"])
    act()
    events: list[dict[str, Any]] = json.loads(browser.stop_tracing())["traceEvents"]
    main = {(e["pid"], e["tid"]) for e in events if e["args"].get("name") == "CrRendererMain"}
    tasks = [e for e in events if e["name"].endswith("RunTask") and (e["pid"], e["tid"]) in main]
    cpu, wall = ([task.get(key, 0) / 1000 for task in tasks] for key in ("tdur", "dur"))
    over = sum(each > LIMIT_MS for each in cpu)
    print(f"| {name} | {max(cpu):.0f} | {over} | {sum(cpu):.0f} | {max(wall):.0f} |", flush=True)


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as home,
        served(Path(home), fakes.engines) as server,
        chromium() as browser,
    ):
        page = browser.new_page(viewport={"width": 1366, "height": 800})
        page.set_default_timeout(120_000)
        page.goto(server.address)

        def show(session: str, selector: str) -> None:
            page.goto(f"{server.address}/#/session/{session}")
            page.wait_for_selector(selector, state="attached")

        def scroll() -> None:
            for pane in (".tree", ".transcript"):
                for _ in range(10):
                    page.locator(pane).evaluate(
                        "(pane) => pane.scrollBy(0, pane.scrollHeight / 10)"
                    )
                    page.wait_for_timeout(100)

        def seek() -> None:
            for share in (0.9, 0.1, 0.6):
                page.get_by_role("slider").click(position={"x": share * 900, "y": 16})
                page.wait_for_timeout(2000)
                page.wait_for_selector(LAID_OUT, state="attached")

        def panels() -> None:
            for name in ("Threads", "People", "Transcript", "Search"):
                page.get_by_role("button", name=name, exact=True).click()
            page.get_by_role("searchbox").fill("the")
            page.locator(".hit").first.click()
            page.wait_for_timeout(500)

        def watch(name: str, intake: Intake, selector: str) -> None:
            session, _ = server.call(server.host.take_in, intake, 1.0)
            show(session.id, selector)
            report(page, name, lambda: page.wait_for_timeout(LIVE_MS))
            server.run(server.host.erase_session(session.id))

        print(f"| Screen | Longest task, CPU ms | Over {LIMIT_MS} | All tasks | Longest, wall ms |")
        print("|---|---|---|---|---|")
        stored = Story.read(discussion(2000), words=("heat",)).store(Path(home)).name
        report(page, "2,000 lines: open", lambda: show(stored, LAID_OUT))
        report(page, "2,000 lines: scroll", scroll)
        report(page, "2,000 lines: seek", seek)
        report(page, "2,000 lines: panels and search", panels)
        watch("2,000 lines, growing for 10 s", live(1, 2000), LAID_OUT)
        watch("12 groups live for 10 s", live(12, 30), ".shape circle")


if __name__ == "__main__":
    main()
