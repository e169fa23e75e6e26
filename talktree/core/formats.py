"""Debate formats: who speaks when, for how long, and on which points they are scored."""

from typing import Annotated

from msgspec import Meta, Struct

from talktree.core.exchange import Side

MAX_SPEECHES = 200
Label = Annotated[str, Meta(min_length=1, max_length=80)]
Point = Annotated[str, Meta(pattern=r"^[GO][1-9][0-9]?\Z")]


class Slot(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One place in the speaking order. `side` is None when both sides talk, as in a crossfire.

    Slots with the same `seat` are given by the same person. `presents` and `cells` are the points
    that the speech opens and those on which it is scored; None leaves that to what is said.
    """

    role: Label
    title: str = ""
    side: Side | None = None
    seat: str = ""
    minutes: Annotated[float, Meta(gt=0, le=120)] | None = None
    presents: tuple[Point, ...] | None = None
    cells: tuple[Point, ...] | None = None


class Format(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """With no `slots` the order is free, and each speech says whose it is.

    `sides` names them where they are not Government and Opposition. Points of information last
    `interjection_s` at most, and are not offered for `protected_s` at either end of a speech.
    Each side has `preparation_s` to spend between speeches.
    """

    id: Annotated[str, Meta(pattern=r"^[a-z0-9][a-z0-9-]{0,39}\Z")]
    name: Label
    slots: Annotated[tuple[Slot, ...], Meta(max_length=MAX_SPEECHES)] = ()
    sides: dict[Side, Label] = {}
    interjection_s: Annotated[float, Meta(ge=0, le=120)] = 15
    protected_s: Annotated[float, Meta(ge=0, le=600)] = 0
    grace_s: Annotated[float, Meta(ge=0, le=600)] = 15
    preparation_s: Annotated[float, Meta(ge=0, le=3600)] = 0


FREE_ORDER = Format(id="free", name="Free order")
