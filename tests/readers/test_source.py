import gzip

import pytest

from talktree.core.errors import InputError
from talktree.readers import source
from talktree.readers.transcript import read_transcript

JAPANESE = "話者,発話\r\n髙橋,①の氷はなぜとけるの？\r\nさくら,金属だから～\r\n"
ENGLISH = "I think that homework takes the whole evening away from children"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "utf-16", "utf-32"])
def test_japanese_reads_alike_in_every_encoding(said, encoding):
    lines = [line[:2] for line in said("a.csv", JAPANESE, encoding)]
    assert lines == [("髙橋", "①の氷はなぜとけるの？"), ("さくら", "金属だから～")]


@pytest.mark.parametrize("name", ["田中", "さくら", "あかり", "ケン"])
def test_one_japanese_name_in_an_english_debate_from_excel(said, name):
    text = "speaker,text\r\n" + f"Ben,{ENGLISH}\r\n" * 200 + f"{name},{ENGLISH}\r\n"
    assert said("a.csv", text, "cp932")[-1][0] == name


@pytest.mark.parametrize(
    "lines",
    [
        [("あかり", "わかります")],
        [("さくら", "Why?"), ("ゆうと", "Metal.")] * 9,
        [("ケン", "Why?"), ("ミカ", "Metal.")] * 9,
        [("田中", "Why?"), ("Ben", "Metal.")] * 9,
    ],
    ids=["hiragana", "hiragana names", "katakana names", "one name, often"],
)
def test_japanese_of_one_script_from_excel(said, lines):
    text = "speaker,text\r\n" + "".join(f"{name},{words}\r\n" for name, words in lines)
    assert [line[:2] for line in said("a.csv", text, "cp932")] == lines


@pytest.mark.parametrize("line", [("Zoë", "I don’t know"), ("Müller", "it’s “fine”"), ("A", "£5")])
def test_western_excel(said, line):
    assert said("a.csv", "speaker,text\r\n" + ",".join(line), "cp1252")[0][:2] == line


def test_a_gzip_bomb_is_refused_at_the_limit(read, monkeypatch):
    monkeypatch.setattr(source, "MAX_BYTES", 10_000)
    with pytest.raises(InputError, match="more than 100 MB"):
        read("a.jsonl.gz", gzip.compress(b" " * 5_000_000))


def test_a_cut_gzip_file(read):
    with pytest.raises(InputError, match=r"a\.jsonl\.gz: it is a damaged or incomplete gzip"):
        read("a.jsonl.gz", gzip.compress(b'{"utterances": []}')[:-6])


def test_a_missing_file_and_a_folder(tmp_path):
    (tmp_path / "folder.csv").mkdir()
    for name in "missing.csv", "folder.csv":
        with pytest.raises(InputError, match=f"{name}: it cannot be opened"):
            read_transcript(tmp_path / name)


def test_a_picture_is_not_text(read):
    with pytest.raises(InputError, match="not text"):
        read("a.csv", b"\xff\xd8\xff\xe0\x00\x10JFIF\x00\x01" + bytes(range(256)))
