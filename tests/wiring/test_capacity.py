import pytest

from talktree.models.speech import runtime
from talktree.wiring import capacity
from talktree.wiring.capacity import default_whisper, measured, save_capacity


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(capacity, "cores", lambda: 2)
    monkeypatch.setattr(capacity.psutil, "cpu_count", lambda logical: 2)


@pytest.mark.parametrize(
    ("speed", "language", "groups", "whisper"),
    [
        (700e9, "en", 3, "small"),
        (700e9, "en", 6, "base"),
        (700e9, "ja", 12, "small"),
        (9e12, "ja", 24, "base"),
        (100e9, "ja", 3, "small"),
        (100e9, "ja", 6, "base"),
    ],
)
def test_an_unmeasured_computer_gets_what_it_can_carry(
    tmp_path, monkeypatch, speed, language, groups, whisper
):
    monkeypatch.setattr(runtime, "operations_per_second", lambda: speed)
    assert default_whisper(tmp_path, language, groups, live=True) == whisper


def test_what_doctor_measured_decides(tmp_path):
    save_capacity(tmp_path, {"small": 8})
    save_capacity(tmp_path, {"base": 20})
    assert measured(tmp_path) == {"small": 8, "base": 20}
    assert [default_whisper(tmp_path, "ja", n, live=True) for n in (8, 9)] == ["small", "base"]


def test_a_japanese_recording_of_any_size_gets_small(tmp_path):
    assert default_whisper(tmp_path, "ja", 100, live=False) == "small"


def test_the_real_estimate_knows_that_no_laptop_carries_a_hundred_groups(tmp_path):
    assert default_whisper(tmp_path, "ja", 100, live=True) == "base"
