import pytest
from huggingface_hub import constants

from talktree.core.errors import ModelError
from talktree.models import hub

COMMIT = "a" * 40


@pytest.fixture
def snapshot(tmp_path, monkeypatch):
    """What an interrupted download left in the real client's cache, with no connection now."""
    monkeypatch.setattr(hub, "cache_folder", lambda: tmp_path / "ours")
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    stored = tmp_path / "models--some--model"
    (stored / "refs").mkdir(parents=True)
    (stored / "refs" / "main").write_text(COMMIT, "utf-8")
    (folder := stored / "snapshots" / COMMIT).mkdir(parents=True)
    for name in "config.json", "tokenizer.json":
        (folder / name).touch()
    return folder


def test_an_interrupted_download_is_not_taken_for_the_model(snapshot):
    with pytest.raises(ModelError, match=r"model\.safetensors is missing"):
        hub.fetch("some/model")
    (snapshot / "model.safetensors").touch()
    assert hub.fetch("some/model") == snapshot


def test_a_model_is_asked_for_again_only_once_it_has_lost_a_file(snapshot, capsys):
    (snapshot / "model.safetensors").touch()
    hub.fetch("some/model")
    hub.fetch("some/model")
    assert capsys.readouterr().err.count("Downloading some/model") == 1
    (snapshot / "tokenizer.json").unlink()
    with pytest.raises(ModelError, match="could not be fetched"):
        hub.fetch("some/model")


def test_a_cache_that_cannot_be_written_is_named(snapshot, tmp_path):
    (tmp_path / "ours").touch()
    with pytest.raises(ModelError, match=r"cannot be kept in .*ours"):
        hub.fetch("some/model")
