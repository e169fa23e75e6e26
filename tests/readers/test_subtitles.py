import pytest

from talktree.core.errors import InputError


def test_zoom(said):
    text = """WEBVTT

1
00:00:04.859 --> 00:00:07.410
Aki Mori: One thing: why?

2
00:00:09.540 --> 00:00:12.990
Nobody knows.
"""
    assert said("a.vtt", text) == [
        ("Aki Mori", "One thing: why?", 4.859, 7.41),
        (None, "Nobody knows.", 9.54, 12.99),
    ]


def test_teams(said):
    text = """WEBVTT

NOTE made by hand

6235-d250/15-0
0:0:4.9 --> 0:0:8.57 align:start
<v Mori, Aki>OK,
R&amp;D <i>is</i> &lt;fun&gt;</v>

00:10.000 --> 00:11.000
Note: unnamed

00:12.000 --> 00:13.000
<v.loud A>Yes</v> <v B>No</v>
"""
    assert said("a.vtt", text) == [
        ("Mori, Aki", "OK, R&D is <fun>", 4.9, 8.57),
        (None, "Note: unnamed", 10, 11),
        ("A", "Yes", 12, 13),
        ("B", "No", 12, 13),
    ]


@pytest.mark.parametrize("name", ["a.srt", "a.txt"])
def test_srt(said, name):
    text = (
        "\r\n1\r\n00:00:00,500 --> 00:00:07,000\r\n<i>田中：氷が\r\nとける</i>\r\n\r\n"
        "2\r\n00:00:07,000 --> 00:00:11,890\r\n{\\an8}x <y and y> z\r\n2025"
    )
    assert said(name, text) == [
        ("田中", "氷がとける", 0.5, 7),
        (None, "x <y and y> z 2025", 7, 11.89),
    ]


def test_srt_with_a_title_colours_and_cues_that_are_empty(said):
    cues = ["", '<FONT color="red">R&amp;D <3</font>', "{\\an8}", "Last"]
    text = "".join(f"{n}\n00:00:0{n},000 --> 00:00:09,000\n{t}\n\n" for n, t in enumerate(cues))
    assert said("a.srt", f"Title\n\n{text}") == [(None, "R&amp;D <3", 1, 9), (None, "Last", 3, 9)]


def test_a_lone_colon_in_unnamed_subtitles_is_speech(said):
    cues = ["One", "Two", "Remember: three", "Four", "Five"]
    text = "".join(f"{n}\n00:00:0{n},000 --> 00:00:09,000\n{t}\n\n" for n, t in enumerate(cues))
    assert [line[:2] for line in said("a.srt", text)] == [(None, cue) for cue in cues]


@pytest.mark.parametrize(
    "timing", ["00:05.000 --> soon", "00:05.000 -> 00:06.000", "00:05.000 --> 00:04.000"]
)
def test_a_broken_cue_is_not_passed_over(read, timing):
    with pytest.raises(InputError, match=r"a\.vtt: line 6: "):
        read("a.vtt", f"WEBVTT\n\n00:01.000 --> 00:02.000\nfine\n\n{timing}\nlost\n")
