"""Reads folded letters as English words, to tell "the founder" from "confounder"."""

from functools import cache, lru_cache

from .names import fold_ascii

_LONGEST_WORD = 24
_ENDINGS = "s", "er"  # the dictionary leaves out many words that end so


@cache
def _dictionary() -> frozenset[str]:
    """Loading takes a quarter of a second, so it waits for the first name that is in doubt."""
    from spellchecker import SpellChecker

    words = [word for word in SpellChecker().word_frequency if word.isalpha()]
    return frozenset(fold_ascii("\n".join(words)).split())


def is_word(letters: str) -> bool:
    stems = [letters.removesuffix(ending) for ending in _ENDINGS]
    return letters in _dictionary() or any(len(s) > 2 and s in _dictionary() for s in stems)


@lru_cache(maxsize=256)
def fewest_words(letters: str) -> int:
    """The number of words in the simplest reading of these letters. A stray letter is one."""
    fewest = [0]  # for each prefix of the letters, by its length
    for end in range(1, len(letters) + 1):
        starts = range(max(0, end - _LONGEST_WORD), end)
        readings = [fewest[start] + 1 for start in starts if is_word(letters[start:end])]
        fewest.append(min([fewest[-1] + 1, *readings]))
    return fewest[-1]
