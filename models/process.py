"""A process for models to run in, where they can neither stall the server nor crash it."""

import asyncio
import multiprocessing
import os
import signal
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, cast

from talktree.core.errors import TalktreeError


class CallFailedError(Exception):
    """A call raised, hung or killed its process. The message is a kind of error, never speech."""


class ModelProcess:
    """Runs one call at a time. It starts when first needed, and again after a crash."""

    def __init__(self) -> None:
        self._calls = ThreadPoolExecutor(1)
        # The pipe is of another class on Windows.
        self._child: tuple[BaseProcess, Any] | None = None
        self._closed = False

    async def call[T](self, function: Callable[..., T], *args: Any, limit_s: float | None) -> T:
        """`function` must be importable. Its TalktreeError is raised here as it is."""
        loop = asyncio.get_running_loop()
        outcome = await loop.run_in_executor(self._calls, self._exchange, function, args, limit_s)
        if isinstance(outcome, Exception):
            raise outcome
        return cast(T, outcome)

    def close(self) -> None:
        self._closed = True
        self._calls.shutdown(wait=False, cancel_futures=True)
        if child := self._child:
            child[0].kill()
        self._calls.shutdown()
        self._end()

    def _exchange(
        self, function: Callable[..., object], args: object, limit_s: float | None
    ) -> object:
        if self._child is None:
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(theirs,), daemon=True)
            process.start()
            theirs.close()
            self._child = process, ours
        if self._closed:
            # `close` came while the process was starting, and would wait for the whole call.
            return CallFailedError("closed")
        pipe = self._child[1]
        try:
            pipe.send((function, args))
            if pipe.poll(limit_s):
                return pipe.recv()
            reason = "timed out"
        except EOFError, OSError:
            reason = "crashed"
        self._end()
        return CallFailedError(reason)

    def _end(self) -> None:
        if self._child:
            (process, pipe), self._child = self._child, None
            process.kill()
            process.join()
            pipe.close()


def _serve(pipe: Connection) -> None:
    # Ctrl-C reaches the whole process group, and the parent may still have work to finish.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Each model is told how many threads to use; idle BLAS threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        while True:
            function, args = pipe.recv()
            pipe.send(_outcome(function, args))
    except EOFError, OSError:
        return


def _outcome(function: Callable[..., object], args: tuple[object, ...]) -> object:
    try:
        return function(*args)
    except TalktreeError as error:
        return error
    except Exception as error:
        return CallFailedError(type(error).__name__)
