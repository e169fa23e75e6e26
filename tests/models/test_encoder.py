import json
import os
import shutil
import subprocess
import sys

import ctranslate2
import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import BertConfig, BertForMaskedLM

from talktree.core.errors import ModelError
from talktree.models import card, encoder
from talktree.models.weights import load_encoder, save_delta

IDS = [[2, 9, 5000, 3], [2, 3], [2, 7, 7, 11, 3]]
TYPES = [[0, 0, 1, 1], [0, 0], [0, 1, 1, 1, 1]]


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    """Stored like the first BERTs, with a head, no pooler, and the old names for its norms."""
    folder = tmp_path_factory.mktemp("bert")
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = BertConfig(vocab_size=5001, intermediate_size=96, initializer_range=0.1, **sizes)
    BertForMaskedLM(config).save_pretrained(folder)
    old = {
        name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"): value.clone()
        for name, value in load_file(folder / "model.safetensors").items()
    }
    save_file(old, folder / "model.safetensors")
    return str(folder)


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.getbasetemp() / "converted"
    monkeypatch.setattr(encoder, "cache_folder", lambda: folder)
    return folder


def test_a_fine_tuned_encoder_gives_the_states_that_torch_does(base, tmp_path):
    tuned = load_encoder(base)
    for value in tuned.parameters():
        if value.requires_grad:
            value.data += 0.05 * torch.randn_like(value)
    save_delta(tuned, base, tmp_path / "delta")
    found = encoder.Encoder(base, tmp_path / "delta").states(IDS, TYPES)
    for ids, types, states in zip(IDS, TYPES, found, strict=True):
        want = tuned(torch.tensor([ids]), token_type_ids=torch.tensor([types]))[0][0]
        assert np.abs(states - want.detach().numpy()).max() < 0.1


def test_a_processor_without_vnni_gives_the_same_states(base, cache):
    want = encoder.Encoder(base).states(IDS[:1])[0]
    program = (
        "import pathlib, sys; from talktree.models import encoder\n"
        "encoder.cache_folder = lambda: pathlib.Path(sys.argv[2])\n"
        f"print(encoder.Encoder(sys.argv[1]).states({IDS[:1]})[0].tolist())"
    )
    older = os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2", "MKL_ENABLE_INSTRUCTIONS": "AVX2"}
    found = subprocess.check_output([sys.executable, "-c", program, base, cache], env=older)
    assert np.abs(json.loads(found) - want).max() < 0.02


def test_the_processor_is_used_where_a_card_cannot_be(base, monkeypatch):
    want = encoder.Encoder(base).states(IDS)
    real = ctranslate2.Encoder

    class Card:
        def forward_batch(self, *_, **__):
            raise RuntimeError("CUDA failed with error out of memory")

    def load(folder, device, **options):
        return Card() if device == "cuda" else real(folder, device, **options)

    monkeypatch.setattr(card, "is_ready", lambda: True)
    monkeypatch.setattr(ctranslate2, "Encoder", load)
    assert np.array_equal(encoder.Encoder(base).states(IDS)[0], want[0])


def test_a_damaged_conversion_is_named(base, cache):
    encoder.Encoder(base)
    (folder,) = cache.glob("encoders*/*-base")
    (folder / "model.bin").write_bytes((folder / "model.bin").read_bytes()[:999])
    with pytest.raises(ModelError, match=f"{folder.name} is damaged"):
        encoder.Encoder(base)
    shutil.rmtree(folder)


def test_another_architecture_is_refused(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "gpt2"}', "utf-8")
    with pytest.raises(ModelError, match="not a plain BERT"):
        encoder.Encoder(str(tmp_path))
