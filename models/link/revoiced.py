"""Model-written classroom talk, on the speakers, times and labels of real meetings.

No labelled classroom speech was to be had, and next to none in Japanese. So each line of a stretch
of AMI was given new words, about a school subject, that do the same job in the conversation.
"""

import csv
from collections import defaultdict
from collections.abc import Iterable
from importlib.resources import files

from msgspec import UNSET, structs

from talktree.models.link.examples import Talk

LANGUAGES = ("ja", "en")


def revoiced(meetings: Iterable[Talk], language: str) -> list[Talk]:
    """The stretches of these AMI meetings that have new words. Each id gains `/language`."""
    texts = _texts(language)
    stretches = []
    for meeting in meetings:
        words = texts[meeting.id]
        utterances = tuple(
            structs.replace(
                said,
                text=words[said.id],
                parent=said.parent if said.parent is None or said.parent in words else UNSET,
            )
            for said in meeting.utterances
            if said.id in words
        )
        if utterances:
            stretches.append(Talk(f"{meeting.id}/{language}", utterances))
    return stretches


def _texts(language: str) -> defaultdict[str, dict[object, str]]:
    texts: defaultdict[str, dict[object, str]] = defaultdict(dict)
    table = files("talktree.models.link") / "assets" / f"revoiced-{language}.tsv"
    with table.open(encoding="utf-8") as lines:
        for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
            texts[row["conversation"]][row["utterance"]] = row["text"]
    return texts
