"""The form of a name or a model, and which names look alike."""

import unicodedata

import disarm
import regex

from ..errors import Refusal

TEAM_PREFIX = "AnthillTeam-"
SHORTEST_NAME, LONGEST_NAME, LONGEST_MODEL = 3, 32, 64

_INVISIBLE = regex.compile(r"[\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u2800]")
# Marks that spell a different word, as in Devanagari or kana, are not accents.
_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}\p{Cyrillic}\p{Common}])\p{M}+")
_SEPARATORS = regex.compile(r"[\p{P}\p{Z}\p{Sm}\p{Sk}\p{Sc}]+")
_SEPARATED_DIGITS = regex.compile(rf"(?<=\d){_SEPARATORS.pattern}(?=\d)")
# No two digits fold together, so Agent-1 and Agent-7 stay apart. A capital I looks like an l.
_DIGITS_AS_LETTERS = str.maketrans("012345789l", "oizeastbgi")


def unaccented(text: str) -> str:
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text))


def fold(text: str) -> str:
    """One spelling for all the texts that look like this one."""
    return fold_ascii(_SEPARATORS.sub("", unaccented(disarm.skeleton_key(unaccented(text)))))


def fold_ascii(text: str) -> str:
    """The last step of `fold`, which is all that small ASCII letters need."""
    return text.translate(_DIGITS_AS_LETTERS).replace("rn", "m").replace("vv", "w")


def cases(name: str) -> set[str]:
    """The spellings to check. Outside ASCII, a letter's cases can look like different letters."""
    return {name} if name.isascii() else {name, name.lower(), name.upper()}


def searchable(text: str) -> str:
    """Without case, accents or punctuation."""
    return _SEPARATORS.sub("", unaccented(text).casefold())


def skeletons(name: str) -> set[str]:
    """The folded forms of a name. Two names look alike if they share one. 4.1 and 41 share none."""
    return {".".join(map(fold, _SEPARATED_DIGITS.split(case))) for case in cases(name)}


def _clean(text: str, what: str, shortest: int, longest: int) -> str:
    # Normalising a long run of marks takes quadratic time, and joins at most four into one.
    text = unicodedata.normalize("NFC", text.strip()[: 4 * longest + 4])
    if not shortest <= len(text) <= longest:
        size = f"{shortest} to {longest}" if shortest else f"at most {longest}"
        raise Refusal("name_refused", f"A {what} has {size} characters. Choose another.")
    if hidden := _INVISIBLE.search(text):
        code = f"U+{ord(hidden[0]):04X}"
        message = f"The {what} holds a control or invisible character ({code}). Take it out."
        raise Refusal("name_refused", message)
    return text


def clean_model(text: str) -> str | None:
    return _clean(text, "model", 0, LONGEST_MODEL) or None


def clean_name(text: str) -> str:
    name = _clean(text, "name", SHORTEST_NAME, LONGEST_NAME)
    # One ligature can stand for 18 letters, and every letter is checked for reserved names.
    if len(unaccented(name)) > 4 * LONGEST_NAME:
        raise Refusal("name_refused", "That name is too long once its ligatures are spelled out.")
    return name
