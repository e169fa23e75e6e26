import asyncio
import socket
from contextlib import asynccontextmanager

from starlette.websockets import WebSocket
from websockets.asyncio.client import connect

from talktree.web.listener import bind, serving


async def echo(scope, receive, send):
    await (client := WebSocket(scope, receive, send)).accept()
    async for text in client.iter_text():
        await client.send_text(text)


@asynccontextmanager
async def echoing(**options):
    listener = bind("127.0.0.1", 0, 0)
    url = f"ws://127.0.0.1:{listener.getsockname()[1]}"
    async with serving(echo, listener, **options):
        yield listener, lambda: connect(url, proxy=None, ping_interval=None, open_timeout=None)


def test_a_frame_never_waits_for_an_acknowledgement():
    with bind("127.0.0.1", 0, 0) as listener, socket.create_connection(listener.getsockname()):
        accepted, _ = listener.accept()
        with accepted:
            assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


async def test_it_listens_again_after_the_event_loop_has_closed_its_socket():
    async with echoing() as (listener, client), client() as first:
        asyncio.get_running_loop()._stop_serving(listener)
        async with asyncio.timeout(60):
            # This client tries again until it gets through.
            async for second in client():
                for each in (first, second):
                    await each.send("here")
                    assert await each.recv() == "here"
                await second.close()
                break


async def test_a_missed_ping_is_left_to_the_sockets_own_limit(monkeypatch):
    loop = asyncio.get_running_loop()
    async with echoing(ws_ping_interval=0.01) as (_, client), client() as asleep:
        asleep.transport.pause_reading()
        await asyncio.sleep(0.1)
        monkeypatch.setattr(loop, "time", lambda time=loop.time: time() + 25)
        await asyncio.sleep(0.1)
        asleep.transport.resume_reading()
        await asleep.send("awake")
        assert await asleep.recv() == "awake"
