"""The Faust agent. It is the same on in-memory channels and on Kafka's topics."""

import asyncio
import logging
from typing import Any

import msgspec

from talktree.stream.answerer import Answerer
from talktree.stream.messages import Request, Response

# Enough that requests waiting for one model leave room for the other's.
CONCURRENT_REQUESTS = 16
REMEMBERED_TICKETS = 1024
# Faust lets any program's TIMEZONE, APP_VERSION or BROKER_URL override what it is told.
APP_OPTIONS: dict[str, Any] = {"env": {}, "web_enabled": False}

log = logging.getLogger(__name__)


def add_agent(app: Any, requests: Any, responses: Any, answerer: Answerer) -> None:
    """Events are JSON bytes, keyed by group."""
    for quoting in ("faust", "mode"):
        # They quote the event, which is speech, when they report a slow or failed one.
        logging.getLogger(quoting).setLevel(logging.CRITICAL + 1)
    # A room asks again when it has waited, which must not double a busy worker's load.
    recent: dict[str, asyncio.Task[Response]] = {}

    async def answer(stream: Any) -> None:
        async for key, value in stream.items():
            try:
                request = msgspec.json.decode(value or b"", type=Request)
            except ValueError, RecursionError, msgspec.DecodeError:
                # An agent that raises is restarted, and stalls every group meanwhile.
                log.warning("Set aside a malformed request")
                continue
            if request.ticket not in recent:
                recent[request.ticket] = asyncio.create_task(answerer.respond(request))
            elif not recent[request.ticket].done():
                continue
            responding = recent[request.ticket]
            if len(recent) > REMEMBERED_TICKETS:
                del recent[next(iter(recent))]
            response = await asyncio.shield(responding)
            await responses.send(key=key, value=msgspec.json.encode(response))

    app.agent(requests, concurrency=CONCURRENT_REQUESTS)(answer)
