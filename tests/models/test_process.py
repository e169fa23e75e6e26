import asyncio
import os
import time

import pytest

from talktree.models.process import CallFailedError, ModelProcess


@pytest.mark.parametrize(
    ("call", "limit_s", "reason"),
    [((os._exit, 1), None, "crashed"), ((time.sleep, 600), 0.1, "timed out")],
)
async def test_a_crashed_or_stuck_process_is_replaced(call, limit_s, reason):
    process = ModelProcess()
    try:
        first = await process.call(os.getpid, limit_s=None)
        with pytest.raises(CallFailedError, match=reason):
            await process.call(*call, limit_s=limit_s)
        assert await process.call(os.getpid, limit_s=None) not in (first, os.getpid())
    finally:
        process.close()


async def test_an_error_never_quotes_its_input():
    process = ModelProcess()
    try:
        with pytest.raises(CallFailedError) as raised:
            await process.call(int, "private words", limit_s=None)
    finally:
        process.close()
    assert str(raised.value) == "ValueError"


async def test_closing_does_not_wait_for_a_call_that_was_only_starting():
    process = ModelProcess()
    call = asyncio.create_task(process.call(time.sleep, 6000, limit_s=None))
    await asyncio.sleep(0)
    process.close()
    with pytest.raises((CallFailedError, asyncio.CancelledError)):
        await call
