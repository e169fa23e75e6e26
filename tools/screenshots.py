"""Takes the pictures in docs/images.

    python -m tools.screenshots

The tree and the round are the demo, through the real models. The overview is staged: the demo's
script is dealt to twelve groups, and their microphones are put in one state or another.
"""

import json
import random
import tempfile
from pathlib import Path

from talktree.core import events as ev
from talktree.core.view.overview import Microphone, Pulse, SeatPulse, TalkPulse
from talktree.wiring.demo import DEMO, demo_intake
from tests.builders import Story
from tests.conftest import chromium
from tests.serving import served

IMAGES = Path(__file__).parent.parent / "docs" / "images"
ROSTER = (
    "Aki Ben Cho Dana Eli Fumi Gus Hana Ivo Jun Kai Lena Mika Noah Omar Pia Quinn Rin "
    "Sara Theo Uma Vic Wren Xin Yuki Zara Amir Bea Carl Dev Emma Finn Gia Hugo Isla Joe"
)
NAMES = ROSTER.split()
NOW_S = 754.0
# By talk, and by person.
QUIET_S = {"t3": 104, "t9": 23}
MICROPHONES: dict[str, Microphone] = {"p23": "disconnected", "p30": "muted"}


def staged_class() -> tuple[Story, Pulse]:
    script, rng = json.loads((DEMO / "script.json").read_text("utf-8")), random.Random(2)
    groups = [NAMES[first : first + 3] for first in range(0, len(NAMES), 3)]
    about = {"question": script["question"], "words": tuple(script["words"])}
    story = Story.lesson(*groups, title="A simulated class", **about)
    lengths = rng.sample(range(9, len(script["discussion"]) + 1), len(groups))
    seats = {}
    for talk, names, length in zip(story.state.talks.values(), groups, lengths, strict=True):
        said, lines = script["discussion"][:length], dict[str, str]()
        cast = dict(zip(("Mika", "Ben", "Sara"), rng.sample(names, 3), strict=True))
        shift = NOW_S - said[-1]["end"] - QUIET_S.get(talk.id, 0)
        for each in said:
            times = each["start"] + shift, each["end"] + shift
            line = lines[each["id"]] = story.say(cast[each["speaker"]], each["text"], *times)
            story.add(ev.Linked(line, "", "script", lines.get(each["parent"]), 1.0))
        heard = [member for member in talk.members if member not in MICROPHONES]
        speaker = None if talk.id in QUIET_S else rng.choice(heard)
        for member in talk.members:
            seats[member] = SeatPulse(MICROPHONES.get(member, "live"), speaking=member == speaker)
    return story, Pulse(seats, {"t6": TalkPulse(waiting=2, delay=7, behind=True)})


def main() -> None:
    with tempfile.TemporaryDirectory() as home, served(Path(home)) as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 800}, reduced_motion="reduce")

        def take(name: str, route: str, selector: str) -> None:
            page.goto(f"{server.address}/#/session/{route}")
            page.wait_for_selector(selector, state="attached")
            page.wait_for_timeout(1500)
            page.screenshot(path=IMAGES / f"{name}.png")

        async def play_demo() -> str:
            session, filling = server.host.take_in(demo_intake(ev.ModelChoice()), None)
            await filling
            return str(session.id)

        demo = server.run(play_demo())
        take("tree", demo, ".edge")
        take("debate", f"{demo}?talk=t2", ".score-point")

        story, pulse = staged_class()
        lesson = server.call(server.host.session, story.store(Path(home)).name)
        lesson.pulse = pulse
        page.set_viewport_size({"width": 1180, "height": 760})
        take("overview", lesson.id, ".shape")


if __name__ == "__main__":
    main()
