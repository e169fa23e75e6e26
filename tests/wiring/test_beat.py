import asyncio

from talktree.wiring import beat as beating
from talktree.wiring.beat import Beat


async def test_a_step_follows_the_last_block_that_it_needs(monkeypatch):
    monkeypatch.setattr(beating, "SHORTEST_S", 0)
    monkeypatch.setattr(beating, "LONGEST_S", 6000)
    beat = Beat()
    beat.begin({"aki": 5.0, "ben": 5.0, "ahead": 5.1})
    step = asyncio.create_task(beat.next())
    beat.heard("aki", 5.1)
    beat.heard("ben", 5.05)
    assert not (await asyncio.wait([step], timeout=0.05))[0]
    beat.heard("ben", 5.1)
    await asyncio.wait_for(step, 60)


async def test_a_silent_device_holds_no_step_up():
    beat = Beat()
    beat.begin({"aki": 5.0})
    assert (await asyncio.wait([asyncio.create_task(beat.next())], timeout=60))[0]
