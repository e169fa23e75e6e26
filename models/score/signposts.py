"""What debaters say to show where they are: "our second point", "they said", 「二点目」."""

import re
import unicodedata
from typing import NamedTuple

_NUMBERS = {
    word: number
    for number, words in enumerate(
        [
            "first one 1 1st 一",
            "second two 2 2nd 二",
            "third three 3 3rd 三",
            "fourth four 4 4th 四",
        ],
        1,
    )
    for word in words.split()
}
_ORDINAL = "first|second|third|fourth|1st|2nd|3rd|4th"
_POINT = "(?:point|argument|contention)"
_OWNERS = {
    "ours": "our|my|私たち|私達|我々|私|こちら",
    "theirs": "their|his|her|your|opponent'?s'?|相手側?|そちら|彼ら",
    "G": "government'?s?|proposition'?s?|affirmative'?s?|肯定側|賛成側",
    "O": "opposition'?s?|negative'?s?|否定側|反対側",
}
_OWNER = "|".join(f"(?P<{name}>{words})" for name, words in _OWNERS.items())
_NUMBERED = re.compile(
    rf"""(?:(?<![a-z])(?:{_OWNER})[\sの]*)?
    (?: \b(?P<a>{_ORDINAL})\s(?:main\s)?{_POINT}\b
      | \b{_POINT}\s(?:number\s)?(?P<b>one|two|three|four|[1-4])\b
      | 第?(?P<c>[一二三四1-4])(?:点目|(?:つ目|番目)?の?(?:論点|主張|ポイント))
      | 論点(?P<d>[一二三四1-4]))""",
    re.VERBOSE,
)
_BARE_ORDINAL = re.compile(
    rf"^\W*(?:(?:and|so|now|the)\W+)?({_ORDINAL})(?:ly)?\b|第([一二三四1-4])に|([一二三四1-4])つ目"
)
_OPENING = re.compile(
    rf"\b(?:(?:our|my) (?:next |own |new |main |last |final )?{_POINT}\b|"
    rf"(?:another|next|new|final) {_POINT}\b)"
    r"|(?:私たち|私達|我々|次|新しい|もう一つ)の?(?:論点|主張)"
)
_QUOTING = re.compile(
    r"\b(?:they|he|she|you|opponents?|government|opposition|other side|speaker|minister) "
    r"(?:\w+ )?(?:said|says?|told|claim|argu|mention|insist|stated|talked|suggest|worr|admit)"
    r"|(?:相手|肯定側|否定側|賛成側|反対側)[^。]{0,3}は|と(?:言い|言って|おっしゃ|述べ|主張し)(?:い?ま?した)"
)
_TURNING = re.compile(
    r"^\W*(?:(?:and|so|but|then)\W+)?(?:about|regarding|as for|on|next|now|finally|moving|let me)\b"
    r"|^(?:次に|続いて|最後に)|について"
)
_COURTESY = re.compile(
    r"(?:hello|hi|good (?:morning|afternoon|evening)|thanks?|you|very much|so much|for listening|"
    r"that's all|"
    r"everyone|everybody|ladies|gentlemen|honou?rable|judges?|mr|madam|speaker|chair|and|"
    r"ありがとうございま(?:す|した)|よろしくお願いします|以上です|こんにちは|みなさん|皆さん|ご清聴|\W)*"
)
_AROUND_HEADING = re.compile(r"(?:and|so|now|next|the|is|about|on|次に|について|は|\W)*")
_AFTER_HEADING = re.compile(r"\W*(?:(?:it |that )?is (?:that |about )?)?", re.IGNORECASE)
_BEFORE_TITLE = re.compile(
    rf"(?:{_POINT}|reason)(?: \w+){{0,2}}?(?: is| was| of|[,:])[,:]? (?:that |about )?"
    rf"|^\W*(?:{_ORDINAL})(?:ly)?(?:,| is) |\b(?:we|i) (?:think|believe|say) (?:that )?"
    r"|(?:論点|点目|つ目|主張|理由)は、?|第[一二三四]に、?",
    re.IGNORECASE,
)
_TITLE = re.compile(
    r"[\u3041-\u9fff][^\s、。！？」]{0,23}?(?=です|[\s、。！？」]|$)|[\u3041-\u9fff]{1,24}"
    r"|\w[\w'’-]{0,30}(?:,? [\w'’-]{1,30}){0,7}"
)


class Signposts(NamedTuple):
    """`named` pairs an owner (ours, theirs, G, O or None) with a point's number. `ordinal` is a
    bare "secondly", which may as well be counting replies. A `heading` names a point and says no
    more, as when a speaker pauses after "Our second point"."""

    named: tuple[tuple[str | None, int], ...]
    ordinal: int | None
    opens: bool
    quotes: bool
    turns: bool
    courtesy: bool
    heading: bool


def find_signposts(text: str) -> Signposts:
    text = unicodedata.normalize("NFKC", text).lower().replace("’", "'").strip()
    named = tuple(
        (
            next(filter(found.group, _OWNERS), None),
            _NUMBERS["".join(filter(None, found.group(*"abcd")))],
        )
        for found in _NUMBERED.finditer(text)
    )
    bare = None if named else _BARE_ORDINAL.search(text)
    opens, quotes = bool(_OPENING.search(text)), bool(_QUOTING.search(text))
    return Signposts(
        named=named,
        ordinal=_NUMBERS["".join(bare.groups(""))] if bare else None,
        opens=opens,
        quotes=quotes,
        turns=bool(named or bare or opens or quotes or _TURNING.search(text)),
        courtesy=len(text) < 100 and bool(_COURTESY.fullmatch(text)),
        heading=len(named) == 1 and bool(_AROUND_HEADING.fullmatch(_NUMBERED.sub("", text))),
    )


def announced_title(text: str) -> tuple[int, int] | None:
    """Where the words after "our first point is" lie, if this passage has them."""
    announcement = _BEFORE_TITLE.search(text)
    return opening_words(text, announcement.end()) if announcement else None


def title_after_heading(text: str) -> tuple[int, int] | None:
    lead = _AFTER_HEADING.match(text)
    return opening_words(text, lead.end() if lead else 0)


def opening_words(text: str, start: int = 0) -> tuple[int, int] | None:
    found = _TITLE.search(text, start)
    return found.span() if found else None
