from types import SimpleNamespace

import ctranslate2
import pytest

from talktree.models import card
from talktree.wiring.doctor import examine


@pytest.fixture(autouse=True)
def a_card(monkeypatch):
    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: 1)
    card.is_ready.cache_clear()
    yield
    card.is_ready.cache_clear()


def test_cublas_is_loaded_from_where_pip_put_it(tmp_path, monkeypatch):
    record = tmp_path / "nvidia_cublas_cu12-12.4.dist-info" / "RECORD"
    library = tmp_path / "nvidia" / card.CUBLAS
    for path, text in ((record, f"nvidia/{card.CUBLAS},,\n"), (library, "")):
        path.parent.mkdir()
        path.write_text(text, "utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    loaded = []
    monkeypatch.setattr(card, "ctypes", SimpleNamespace(CDLL=lambda at, **_: loaded.append(at)))
    assert card.is_ready()
    assert loaded == [str(library)]


async def test_doctor_says_what_a_card_lacks(tmp_path, monkeypatch):
    monkeypatch.setattr(card, "CUBLAS", "no-such-library")
    async for finding in examine(tmp_path, [], ["en"]):
        if finding.subject == "Graphics card":
            break
    assert (finding.ok, finding.needed) == (False, False)
    assert 'pip install ".[cuda]"' in finding.text
