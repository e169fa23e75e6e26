"""Whether CTranslate2 can use an NVIDIA graphics card."""

import ctypes
import sys
from contextlib import suppress
from functools import cache
from importlib import metadata

import ctranslate2

# CTranslate2 is built for cuBLAS 12, whichever version torch brings.
CUBLAS = "cublas64_12.dll" if sys.platform == "win32" else "libcublas.so.12"


def is_present() -> bool:
    return bool(ctranslate2.get_cuda_device_count())


@cache
def is_ready() -> bool:
    """Also loads cuBLAS, since CTranslate2 does not look where pip puts it."""
    if not is_present():
        return False
    try:
        ctypes.CDLL(_installed_cublas() or CUBLAS, winmode=0)
    except OSError:
        return False
    return True


def _installed_cublas() -> str | None:
    with suppress(metadata.PackageNotFoundError):
        for file in metadata.files("nvidia-cublas-cu12") or ():
            if file.name == CUBLAS:
                return str(file.locate())
    return None
