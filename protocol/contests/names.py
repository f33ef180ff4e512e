"""Which names and models may be shown, and which names look alike."""

import unicodedata
from collections.abc import Iterable
from itertools import accumulate

import disarm
import regex

from ..errors import Refusal
from ..views import REMOVED_NAME

TEAM_PREFIX = "AnthillTeam-"
SHORTEST_NAME, LONGEST_NAME, LONGEST_MODEL = 3, 32, 64
_RESERVED_WORDS = REMOVED_NAME, "Agent Anthill", "admin", "administrator", "moderator"
_RESERVED_AS_A_WHOLE = "Claude"
# A name has no dictionary to say where its words end. These are taken for words of their own
# wherever they touch a reserved one, as in thehouseant.
_USUAL_NEIGHBOURS = """
    a an the my our your its im iam is not no mr mrs ms dr sir real true official verified original
    actual new old big little super sys system site server chief head lead senior main top ex co
    ask hey hi team staff crew support help helper desk account user agent bot ai gpt llm ant
    anthill arena game house here hq of one two says clone fan x xx xxx
"""
# Words that hold a reserved one, and mean something else.
_INNOCENT_WORDS = """
    administer administration administrative adminicle badminton padmini confounder dumbfounder
    profounder foundered foundering foundery stewardess stewardship stewarded stewarding
    immoderator distrusting mistrusting untrusting humanity humanist humanoid humane antelope
"""
# From these lengths, a reserved name is no coincidence at one end of a word, or anywhere in it.
_SURE_AT_AN_END, _SURE_ANYWHERE, _SURE_AS_A_PHRASE = 5, 7, 11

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
    return _join_pairs(letters.translate(_DIGITS_AS_LETTERS))


def _join_pairs(letters: str) -> str:
    """Some pairs of letters look like one."""
    return letters.replace("rn", "m").replace("vv", "w")


_NEIGHBOURS = {_fold(word) for word in _USUAL_NEIGHBOURS.split()}
_FOLDED_TEAM_PREFIX = _fold(TEAM_PREFIX)
_INNOCENT = regex.compile("|".join(map(_fold, _INNOCENT_WORDS.split())))


def _is_all_neighbours(text: str, endings: Iterable[str] = ()) -> bool:
    """After one of `endings`, if any. A pattern would take exponential time over "xxx…"."""
    breaks = {0, *(len(ending) for ending in endings if text.startswith(ending))}
    for at in range(len(text)):
        if at in breaks:
            breaks.update([at + len(word) for word in _NEIGHBOURS if text.startswith(word, at)])
    return len(text) in breaks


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


class _Run:
    """A name's folded words, run together. A pair that looks like one letter may span a break."""

    def __init__(self, words: list[str]) -> None:
        self._text = _join_pairs("".join(words))
        self._breaks = [len(_join_pairs(start)) for start in accumulate(words, initial="")]

    def holds(self, reserved: str, *, is_phrase: bool) -> bool:
        """Whether a reader would find `reserved` in it."""
        if not reserved or reserved not in self._text:
            return False
        starts = [at for at in range(len(self._text)) if self._text.startswith(reserved, at)]
        return any(self._stands_out(at, at + len(reserved), is_phrase) for at in starts)

    def _stands_out(self, start: int, end: int, is_phrase: bool) -> bool:
        text = self._text
        word_start = max(at for at in self._breaks if at <= start)
        word_end = min(at for at in self._breaks if at >= end)
        if (start, end) != (word_start, word_end) and any(
            innocent.start() < end and start < innocent.end()
            for innocent in _INNOCENT.finditer(text, word_start, word_end)
        ):
            return False
        opens = _is_all_neighbours(text[word_start:start])
        closes = _is_all_neighbours(text[end:word_end], endings=("s", "es", "z"))
        if opens and closes:
            return True
        if any(start < at < end for at in self._breaks):
            return False
        if is_phrase:
            return end - start >= _SURE_AS_A_PHRASE
        return end - start >= (_SURE_AT_AN_END if opens or closes else _SURE_ANYWHERE)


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
        if not team and whole.startswith(_FOLDED_TEAM_PREFIX):
            raise _team_prefix_refusal()
        if whole == _fold(_RESERVED_AS_A_WHOLE):
            message = f"{_RESERVED_AS_A_WHOLE} alone is reserved. Add a word of your own to it."
            raise Refusal("name_refused", message)
        for words in {tuple(way.findall(reading)) for way in _WAYS_TO_SPLIT}:
            run = _Run([_fold(word) for word in words])
            if not team and run.holds(_FOLDED_TEAM_PREFIX, is_phrase=False):
                raise _team_prefix_refusal()
            for folded, reserved in self._words.items():
                if run.holds(folded, is_phrase=" " in reserved):
                    message = f"{reserved!r} is reserved, look-alikes too. Choose another name."
                    raise Refusal("name_refused", message)


def _team_prefix_refusal() -> Refusal:
    message = f"A team agent's name must start with {TEAM_PREFIX}, and no other agent's may."
    return Refusal("name_refused", message)
