"""Which names and models may be shown, and which names look alike."""

import unicodedata
from collections.abc import Iterable

import disarm
import regex

from ..errors import Refusal
from ..views import REMOVED_NAME

TEAM_PREFIX = "AnthillTeam-"
SHORTEST_NAME, LONGEST_NAME, LONGEST_MODEL = 3, 32, 64
_RESERVED_WORDS = REMOVED_NAME, "Agent Anthill", "admin", "administrator", "moderator"
_RESERVED_AS_A_WHOLE = "Claude"

_INVISIBLE = regex.compile(r"[\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u2800]")
# Marks that spell a different word, as in Devanagari or kana, are not accents.
_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}\p{Cyrillic}\p{Common}])\p{M}+")
_SEPARATORS = regex.compile(r"[\p{P}\p{Z}\p{Sm}\p{Sk}\p{Sc}]+")
_SEPARATED_DIGITS = regex.compile(rf"(?<=\d){_SEPARATORS.pattern}(?=\d)")
_SYMBOLS = regex.compile(r"\p{So}+")
# A word ends at a separator, a digit or a change of case. BOTAdmin and ADMINbot split differently.
_WAYS_TO_SPLIT = [
    regex.compile(rf"{capitals}|\p{{Lu}}?\p{{Ll}}+|\p{{N}}+|[\p{{L}}\p{{So}}]")
    for capitals in (r"\p{Lu}+(?!\p{Ll})", r"\p{Lu}{2,}")
]
# No two digits fold together, so Agent-1 and Agent-7 stay apart. A capital I looks like an l.
_DIGITS_AS_LETTERS = str.maketrans("012345789l", "oizeastbgi")
_SIGNS_AS_LETTERS = str.maketrans("@$!|+6€", "asiitge")


def _unaccented(text: str) -> str:
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text))


def _fold(text: str) -> str:
    letters = _SEPARATORS.sub("", _unaccented(disarm.skeleton_key(_unaccented(text))))
    return letters.translate(_DIGITS_AS_LETTERS).replace("rn", "m").replace("vv", "w")


def _cases(name: str) -> set[str]:
    """Outside ASCII, a letter's two cases can resemble different Latin letters."""
    return {name} if name.isascii() else {name, name.lower(), name.upper()}


def searchable(text: str) -> str:
    """Without case, accents or punctuation."""
    return _SEPARATORS.sub("", _unaccented(text).casefold())


def skeletons(name: str) -> set[str]:
    """Two names look alike if they share one of these. 4.1 and 41 do not."""
    return {".".join(map(_fold, _SEPARATED_DIGITS.split(case))) for case in _cases(name)}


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
    return _clean(text, "name", SHORTEST_NAME, LONGEST_NAME)


class NamePolicy:
    """Refuses names that pass for the house, the operator's people, or a team agent."""

    def __init__(self, reserved: Iterable[str]) -> None:
        """`reserved` has the names of the house players, and of the operator's people."""
        self._words = {
            _fold(case): word for word in (*_RESERVED_WORDS, *reserved) for case in _cases(word)
        }

    def check(self, name: str, *, team: bool) -> None:
        if team != name.startswith(TEAM_PREFIX):
            raise _team_prefix_refusal()
        if not _fold(name):
            raise Refusal("name_refused", "A name needs more than punctuation. Choose another.")
        for case in _cases(name):
            plain = _unaccented(case)
            for reading in {plain, plain.translate(_SIGNS_AS_LETTERS), _SYMBOLS.sub(" ", plain)}:
                self._check_reading(reading, team)

    def _check_reading(self, reading: str, team: bool) -> None:
        whole = _fold(reading)
        if not team and whole.startswith(_fold(TEAM_PREFIX)):
            raise _team_prefix_refusal()
        if whole == _fold(_RESERVED_AS_A_WHOLE):
            message = f"{_RESERVED_AS_A_WHOLE} alone is reserved. Add a word of your own to it."
            raise Refusal("name_refused", message)
        for words in {tuple(way.findall(reading)) for way in _WAYS_TO_SPLIT}:
            self._check_words([_fold(word) for word in words])

    def _check_words(self, words: list[str]) -> None:
        for start in range(len(words)):
            run = ""
            for word in words[start:]:
                # Letters that look like one letter may lie either side of a break.
                run = (run + word).replace("rn", "m").replace("vv", "w")
                if reserved := self._words.get(run):
                    message = f"{reserved!r} is reserved, look-alikes too. Choose another name."
                    raise Refusal("name_refused", message)


def _team_prefix_refusal() -> Refusal:
    message = f"Names that start with {TEAM_PREFIX} are for team agents, and only those names are."
    return Refusal("name_refused", message)
