"""A transcript file's bytes and text, within the limits that every reader shares."""

import gzip
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import chardet

from talktree.core.errors import InputError

MAX_BYTES = 100_000_000
MAX_ROWS = 500_000
# Counting blank lines, and the several that a subtitle takes.
MAX_LINES = 5 * MAX_ROWS
MAX_COLUMNS = 200
MAX_NAME = 200
TOO_LARGE = f"it holds more than {MAX_BYTES // 1_000_000} MB. Split it into smaller files."
TOO_LONG = f"it has more than {MAX_ROWS:,} rows. Split it into smaller files."

_NOT_TEXT = "it is not text in an encoding that can be read. Save it as UTF-8."
_GZIP_MARK = b"\x1f\x8b"
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp932", "cp1252"]
# Words outside ASCII, or all that follows UTF-16's mark. Shown a whole English debate, chardet
# overlooks the Japanese names in it.
_TELLING = re.compile(
    rb"\A(?:\xff\xfe|\xfe\xff).*|(?<![A-Za-z])[A-Za-z]*+[\x80-\xff][\x40-\xff]*", re.DOTALL
)
# Given more bytes outside ASCII than this, chardet rules out Japanese that is all of one script.
_SAMPLE = re.compile(rb"(?:[\0-\x7f]*+[\x80-\xff]){,15}[\0-\x7f]*+")


@contextmanager
def within(place: object) -> Iterator[None]:
    """Put a file's name or a row's number before the message of any `InputError`."""
    try:
        yield
    except InputError as error:
        error.args = (f"{place}: {error}",)
        raise


def read_bytes(path: Path) -> bytes:
    """The file's content, unpacked if it is gzipped."""
    try:
        with path.open("rb") as file:
            packed = file.peek(2).startswith(_GZIP_MARK)
            content = (gzip.GzipFile(fileobj=file) if packed else file).read(MAX_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError("it is a damaged or incomplete gzip file.") from error
    except OSError as error:
        raise InputError(f"it cannot be opened ({error.strerror}).") from error
    if len(content) > MAX_BYTES:
        raise InputError(TOO_LARGE)
    return content


def read_text(path: Path) -> str:
    content = read_bytes(path)
    words = b" ".join(word[0] for word in islice(_TELLING.finditer(content), 15))
    size = len(_SAMPLE.findall(words[:1000])[0]) or 1
    found = chardet.detect(words, max_bytes=size, include_encodings=_ENCODINGS, compat_names=False)
    try:
        text = content.decode(found["encoding"] or "utf-8")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line}: {_NOT_TEXT}") from error
    if "\0" in text[:100].partition("\n")[0]:
        raise InputError(_NOT_TEXT)
    return text


def lines_of(text: str) -> list[str]:
    """Unlike `splitlines`, this leaves alone the separators that speech may contain."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n", MAX_LINES)
    if len(lines) > MAX_LINES:
        raise InputError(TOO_LONG)
    return lines


def shortened(text: str) -> str:
    """Quoted for a message."""
    return repr(text if len(text) <= 40 else text[:39] + "…")
