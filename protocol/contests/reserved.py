"""Refuses names that pass for the house, the arena, the operator's people, or a team agent.

A name is folded, so that look-alikes are equal, and cut into the words that its writer marked. A
reserved name counts where a reader would find it: as whole words, as a misspelling of them, or
inside a longer word whose simplest reading in English has it. So "thefounder" is refused, and
"Confounder" is not.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate, groupby, pairwise

import regex

from ..errors import Refusal
from ..views import REMOVED_NAME
from .english import fewest_words, is_word
from .names import TEAM_PREFIX, cases, fold, fold_ascii, unaccented

_RESERVED = REMOVED_NAME, "Agent Anthill", "admin", "administrator", "moderator"
_RESERVED_ALONE = "Claude", "Anthill", "Anthill Arena"
# A name that has a word from each of these claims to speak for the arena.
_ARENA = "Anthill", "arena"
_OFFICES = "official staff support security operator owner mod crew team hq helpdesk referee"

# Below these lengths, too many other names hold a reserved one, or differ from it by a letter.
_SHORTEST_AMONG_ANY_LETTERS, _SHORTEST_MISSPELT = 5, 9
_SYMBOLS = regex.compile(r"\p{So}+")
_SIGNS_AS_LETTERS = str.maketrans("@$!|+6€", "asiitge")
# A word ends at a separator, a digit or a change of case. BOTAdmin and ADMINbot split differently.
_WAYS_TO_SPLIT = [
    regex.compile(rf"{capitals}|\p{{Lu}}?\p{{Ll}}+|\p{{N}}+|[\p{{L}}\p{{So}}]")
    for capitals in (r"\p{Lu}+(?!\p{Ll})", r"\p{Lu}{2,}")
]


class _Reading:
    """A name's folded words, run together. A pair that looks like one letter may span a break."""

    def __init__(self, words: list[str]) -> None:
        self._text = fold_ascii("".join(words))
        self._breaks = sorted({len(fold_ascii(start)) for start in accumulate(words, initial="")})

    def holds(self, reserved: str) -> bool:
        """Whether a reader would find the folded name `reserved` in it."""
        return any(self._stands_out(*span) for span in self._spans(reserved)) or any(
            not all(map(is_word, self._words(*span))) for span in self._misspellings(reserved)
        )

    def _spans(self, reserved: str) -> Iterator[tuple[int, int]]:
        """Wherever its letters stand: as a plural too, or with a last "r" folded into an "m"."""
        for form in (reserved, f"{reserved}s", f"{reserved}es", fold_ascii(f"{reserved}n")):
            start = -1
            while (start := self._text.find(form, start + 1)) >= 0:
                yield start, start + len(form)

    def _misspellings(self, reserved: str) -> Iterator[tuple[int, int]]:
        """The runs of whole words that differ from it only by doubled letters, or by one slip."""
        text, breaks, size = self._text, set(self._breaks), len(reserved)
        for match in _with_any_doubling(reserved).finditer(text):
            if breaks.issuperset(match.span()):
                yield match.span()
        # One slip leaves the first four letters as they are, or else the last four.
        if size < _SHORTEST_MISSPELT or not (reserved[:4] in text or reserved[-4:] in text):
            return
        for start in self._breaks:
            for end in breaks.intersection(range(start + size - 1, start + size + 2)):
                if _is_one_slip(text[start:end], reserved):
                    yield start, end

    def _words(self, start: int, end: int) -> list[str]:
        cuts = [at for at in self._breaks if start <= at <= end]
        return [self._text[a:b] for a, b in pairwise(cuts)]

    def _stands_out(self, start: int, end: int) -> bool:
        first = max(at for at in self._breaks if at <= start)
        last = min(at for at in self._breaks if at >= end)
        before, found, after = self._text[first:start], self._text[start:end], self._text[end:last]
        if not before and not after:
            return True
        if _is_negation(before, found):
            return False
        around = fewest_words(before) + fewest_words(after)
        if len(found) < _SHORTEST_AMONG_ANY_LETTERS and 3 * around > len(before + after):
            return False
        # The reserved name need not be in the dictionary, so a short one counts as one word.
        own = min(fewest_words(found), max(1, len(found) // 4))
        return around + own <= sum(map(fewest_words, self._words(first, last)))


def _is_negation(prefix: str, word: str) -> bool:
    """Whether the prefix negates the word, which makes a new word that the dictionary may lack."""
    return prefix in ("un", "dis", "mis") or (prefix == "im" and word.startswith(("b", "m", "p")))


@cache
def _with_any_doubling(reserved: str) -> regex.Pattern[str]:
    return regex.compile("".join(f"{regex.escape(letter)}++" for letter, _ in groupby(reserved)))


def _is_one_slip(typed: str, meant: str) -> bool:
    """Whether at most one letter is added, left out, replaced, or swapped with the next."""
    while typed and typed[:1] == meant[:1]:
        typed, meant = typed[1:], meant[1:]
    swapped = typed[1:2] + typed[:1] + typed[2:]
    return meant in (typed[1:], swapped) or meant[1:] in (typed, typed[1:])


def _folded(names: Iterable[str]) -> dict[str, str]:
    """Each name by its folded forms. A long one that ends in "s" has its singular too."""
    forms = {fold(case): name for name in names for case in cases(name) if fold(case)}
    plurals = [form for form in forms if len(form) > _SHORTEST_MISSPELT and form.endswith("s")]
    return forms | {form[:-1]: forms[form] for form in plurals}


class NamePolicy:
    def __init__(self, reserved: Iterable[str]) -> None:
        """`reserved` has the names of the house players, and of the operator's people."""
        self._reserved = _folded([*_RESERVED, *reserved])
        self._alone = _folded(_RESERVED_ALONE)
        self._arena, self._offices = _folded(_ARENA), _folded(_OFFICES.split())
        self._team_prefix = fold(TEAM_PREFIX)

    def check(self, name: str, *, team: bool) -> None:
        """Raises `Refusal`. `team` says whether the profile is one of the operator's agents."""
        if team != name.startswith(TEAM_PREFIX):
            raise _team_prefix_refusal()
        if not fold(name):
            raise Refusal("name_refused", "A name needs more than punctuation. Choose another.")
        plain = [unaccented(case) for case in cases(name)]
        signs = [text.translate(_SIGNS_AS_LETTERS) for text in plain]
        texts = {*plain, *signs, *[_SYMBOLS.sub(" ", text) for text in plain]}
        for whole in map(fold, texts):
            if not team and whole.startswith(self._team_prefix):
                raise _team_prefix_refusal()
            if reserved := self._alone.get(whole):
                message = f"{reserved} alone is reserved. Add a word of your own to it."
                raise Refusal("name_refused", message)
        for words in {tuple(way.findall(text)) for text in texts for way in _WAYS_TO_SPLIT}:
            self._check_reading(_Reading([fold(word) for word in words]), team)

    def _check_reading(self, reading: _Reading, team: bool) -> None:
        for folded, reserved in self._reserved.items():
            if reading.holds(folded):
                message = f"{reserved!r} is reserved, look-alikes too. Choose another name."
                raise Refusal("name_refused", message)
        if team:
            return
        if reading.holds(self._team_prefix):
            raise _team_prefix_refusal()
        if any(map(reading.holds, self._arena)) and any(map(reading.holds, self._offices)):
            raise Refusal(
                "name_refused", "That name could pass for the arena's own. Choose another."
            )


def _team_prefix_refusal() -> Refusal:
    message = f"A team agent's name must start with {TEAM_PREFIX}, and no other agent's may."
    return Refusal("name_refused", message)
