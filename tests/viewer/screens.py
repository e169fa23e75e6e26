"""What the viewer's tests do with a session and a page."""

import asyncio

from playwright.sync_api import expect

from talktree.core import events as ev
from talktree.core.opening import GroupPlan, LessonPlan, planned
from talktree.wiring.intake import Intake, start_clock
from tests.builders import FORMATS

expect.set_options(timeout=30_000)

# As in Safari, it is refused until the page has been tapped. `awake()` counts those that are held.
FAKE_WAKE_LOCK = """
  const locks = [];
  let tapped = false;
  addEventListener("click", () => (tapped = true), true);
  window.awake = () => locks.filter((lock) => !lock.released).length;
  navigator.wakeLock.request = async () => {
    if (!tapped) throw new DOMException("", "NotAllowedError");
    locks.push({ released: false, release() { this.released = true; } });
    return locks.at(-1);
  };
"""

_BOXES = """(bubbles) => Object.fromEntries(bubbles.map((bubble) => {
  const { offsetLeft, offsetTop, offsetWidth, offsetHeight } = bubble.parentElement;
  return [bubble.dataset.line, [offsetLeft, offsetTop, offsetWidth, offsetHeight]];
}))"""


class Talking:
    """One group on a running clock, whose lines the test supplies. No recogniser is loaded."""

    def __init__(self, server, names=("Aki", "Ben", "Cho"), **settings):
        async def feed(session, speed):
            start_clock(session, speed)
            session.notify()
            await asyncio.Future()

        group = GroupPlan(name="Group 1", members=names)
        plan = LessonPlan(settings=ev.Settings(**settings), groups=(group,))
        intake = Intake("transcript", plan.settings, planned(plan, FORMATS), feed)
        self._server, self._count = server, 0
        self.session, _ = server.call(server.host.take_in, intake, 1.0)
        self.id = self.session.id
        server.run(self.session.until(lambda: self.session.clock is not None))

    def say(self, seat, text, start=None):
        self._count += 1
        line, start = f"u{self._count}", self._count * 0.01 if start is None else start
        said = ev.LineRead(line, "t1", f"p{seat}", text, start, start + 0.001)
        self.record(said)
        return line

    def record(self, *events):
        self._server.call(self.session.record, events)


def visit(page, server, session, rest=""):
    page.goto(f"{server.address}/#/session/{session}{rest}")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def bubble(page, line):
    return page.locator(f'.bubble[data-line="{line}"]')


def edge(page, parent, child):
    return page.locator(f'.edge[data-from="{parent}"][data-to="{child}"]')


def boxes(page):
    """Each drawn bubble's left, top, width and height, by line."""
    return page.locator(".node .bubble").evaluate_all(_BOXES)
