"""Characters that a person cannot see, but that a model reads or that reorder a line."""

import unicodedata
from collections.abc import Callable

import regex

_HIDDEN = r"[\p{Default_Ignorable_Code_Point}\ufff9-\ufffb]"
# Arabic, Indic and South-East Asian scripts, among others, spell words with joiners and breaks.
_JOINING_LETTER = (
    r"[[\p{L}\p{M}]--[\p{Latin}\p{Greek}\p{Cyrillic}\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}"
    r"\p{Common}\p{Inherited}\p{Default_Ignorable_Code_Point}]]"
)
_FLAG_TAGS = "|".join(
    "".join(chr(0xE0000 + ord(letter)) for letter in f"{region}\x7f")
    for region in ("gbeng", "gbsct", "gbwls")
)
# Each of these allows one hidden character after a visible one, so no run can spell a message.
_NEEDED = "|".join(
    [
        r"(?<=\p{Emoji})[\ufe0e\ufe0f]",
        r"(?<=\p{Extended_Pictographic}[\ufe0f\p{Emoji_Modifier}]?)\u200d"
        r"(?=\p{Extended_Pictographic})",
        rf"(?<=\U0001f3f4)(?:{_FLAG_TAGS})",  # after a black flag
        rf"(?<={_JOINING_LETTER}\p{{M}}{{0,3}})[\u200b-\u200d]",
        rf"(?<=\d)\u200c(?={_JOINING_LETTER})",
        r"(?<=\p{Han})[\ufe00-\ufe02\U000e0100-\U000e011f]",
        r"(?<=[\p{Mongolian}&&\p{L}])[\u180b-\u180f]",
    ]
)
_ANY_HIDDEN = regex.compile(_HIDDEN, regex.V1)
_NEEDED_OR_HIDDEN = regex.compile(rf"(?={_HIDDEN})(?:(?P<needed>{_NEEDED})|.)", regex.V1)


def visible(text: str, instead: Callable[[str], str] = lambda _: "") -> str:
    """The text without hidden characters, except for those that an emoji or a script needs."""
    if text.isascii():
        return text
    return _NEEDED_OR_HIDDEN.sub(lambda found: found["needed"] or instead(found[0]), text)


def caseless(text: str) -> str:
    """The same for texts that differ only in case, spacing, Unicode form or hidden characters."""
    plain = unicodedata.normalize("NFKC", _ANY_HIDDEN.sub("", text))
    return " ".join(unicodedata.normalize("NFKC", plain.casefold()).split())
