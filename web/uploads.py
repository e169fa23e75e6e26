"""Recordings and transcripts dropped on the page."""

import re
import shutil
import sys
from pathlib import Path
from typing import BinaryIO

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from talktree.core.errors import InputError
from talktree.core.imports import ImportOptions
from talktree.readers.transcript import is_transcript
from talktree.storage.disk import explained
from talktree.web.access import require
from talktree.web.messages import decode, host_of, reply

MAX_UPLOAD_BYTES = 20 * 2**30
MAX_FILES = 400
# A class's folder, a group's folder and a speaker's file.
MAX_DEPTH = 3
ON_WINDOWS = sys.platform == "win32"
_UNSAFE_NAME = re.compile(r"^\.*$|[\x00-\x1f]|^.{200,}")
# Other devices can send names that Windows would refuse, change, or take for one of its devices.
_NOT_FOR_WINDOWS = re.compile(r'[<>:"\\|?*]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)', re.I)


async def upload(request: Request) -> Response:
    """A form of `options` (JSON) and `files`, each named by its path within what was dropped."""
    require(request)
    size = request.headers.get("content-length")
    if size is None or int(size) > MAX_UPLOAD_BYTES:
        raise HTTPException(413, "An upload may be at most 20 GB. Use `talktree analyze` for more.")
    host = host_of(request)
    folder, discard = host.library.new_upload()
    try:
        with explained(folder):
            async with request.form(max_files=MAX_FILES, max_fields=1) as form:
                options = decode(str(form.get("options", "{}")), ImportOptions)
                for file in form.getlist("files"):
                    if isinstance(file, UploadFile):
                        await run_in_threadpool(_save, file.file, folder, file.filename or "")
        return reply({"id": await host.bring_in(_input_in(folder), options, discard)}, 201)
    except BaseException as error:
        discard()
        if isinstance(error, InputError):
            # The user knows their file by its own name.
            error.args = (re.sub(re.escape(str(folder)) + r"[/\\]?", "", str(error)),)
        raise


def _save(source: BinaryIO, folder: Path, name: str) -> None:
    parts = name.split("/")
    if len(parts) > MAX_DEPTH or any(map(_UNSAFE_NAME.search, parts)):
        raise InputError(f"{name!r} cannot be used as a file's name, or lies too deep in folders.")
    if ON_WINDOWS and any(map(_NOT_FOR_WINDOWS.search, parts)):
        raise InputError(f"Windows does not allow the name {name!r}. Rename the file.")
    path = folder.joinpath(*parts)
    if path.exists():
        raise InputError(f"Two files are both called {name}.")
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as target:
        shutil.copyfileobj(source, target)


def _input_in(folder: Path) -> Path:
    dropped = list(folder.iterdir())
    if not dropped:
        raise InputError("No file was sent.")
    if len(dropped) > 1 and all(map(is_transcript, dropped)):
        raise InputError("Bring in one transcript at a time.")
    return dropped[0] if len(dropped) == 1 else folder


ROUTES = [Route("/api/imports", upload, methods=["POST"])]
