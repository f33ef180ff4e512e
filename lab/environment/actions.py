"""A game's moves as the numbers of one fixed action space.

The actions are numbered in this order: the amounts from the lowest, then the words, then one with
which a seat waits. So where amounts start at 0, an action is its amount. If a move can have several
amounts, an action has a part for each, and the words and the wait go in its first part.
"""

from collections.abc import Iterable
from functools import lru_cache
from operator import index
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ...protocol.engine.moves import Legal, amounts_in, in_words, read_move, words_in
from ...protocol.engine.rules import Rules
from ...protocol.errors import Refusal
from ...protocol.views import Amount, Move

Mask = NDArray[np.int8] | tuple[NDArray[np.int8], ...]


class Actions:
    """`asked` has the legal moves that the survey met. `wider` extends their range of amounts."""

    def __init__(self, rules: Rules, asked: Iterable[Legal], wider: tuple[int, int] | None) -> None:
        moves = list(map(amounts_in, asked))
        bounds = [bound for move in moves for each in move for bound in (each.least, each.most)]
        bounds += wider or ()
        self._numbers = range(min(0, *bounds), max(bounds) + 1) if bounds else range(0)
        self._parts = max([1, *map(len, moves)])
        self._words = dict(enumerate(rules.choices, len(self._numbers)))
        self._word_actions = {word: action for action, word in self._words.items()}
        can_wait = not rules.has_fixed_moves or "seats_out" in rules.own_methods
        count = len(self._numbers) + len(self._words)
        self._wait = count if can_wait else None
        self._sizes = [count + can_wait, *[len(self._numbers)] * (self._parts - 1)]
        self._masks = lru_cache(maxsize=256)(self._make_masks)

    def space(self) -> spaces.Space[Any]:
        sizes = self._sizes
        return spaces.MultiDiscrete(sizes) if self._parts > 1 else spaces.Discrete(sizes[0])

    def mask_space(self) -> spaces.Space[Any]:
        parts = [spaces.Box(0, 1, (size,), np.int8) for size in self._sizes]
        return spaces.Tuple(parts) if self._parts > 1 else parts[0]

    def mask(self, legal: Legal) -> Mask:
        masks = self._masks(legal)
        return tuple([mask.copy() for mask in masks]) if self._parts > 1 else masks[0].copy()

    def _make_masks(self, legal: Legal) -> list[NDArray[np.int8]]:
        masks, amounts = [np.zeros(size, np.int8) for size in self._sizes], amounts_in(legal)
        self._check_fit(amounts)
        for mask, amount in zip(masks, amounts, strict=False):
            mask[self._numbers.index(amount.least) : self._numbers.index(amount.most) + 1] = 1
        for unused in masks[max(1, len(amounts)) :]:
            unused[0] = 1
        if not legal and self._wait is not None:
            masks[0][self._wait] = 1
        elif not amounts:
            masks[0][[self._word_actions[word] for word in words_in(legal)]] = 1
        return masks

    def _check_fit(self, amounts: tuple[Amount, ...]) -> None:
        if len(amounts) > self._parts:
            raise ValueError(
                f"The game asks for {len(amounts)} amounts in one move, and in the games that "
                f"sized its action space it asked for at most {self._parts}."
            )
        for each in amounts:
            if each.least not in self._numbers or each.most not in self._numbers:
                raise ValueError(
                    f"The game asks for {each.name} from {each.least} to {each.most}, which is "
                    "beyond its action space. Give parallel_env amount_range=(LEAST, MOST)."
                )

    def move(self, action: Any, legal: Legal) -> Move:
        """Raises `Refusal` if the action is masked, and `ValueError` if it is not in the space."""
        parts = self._parts_of(action)
        first = parts[0]
        if (word := self._words.get(first)) and not isinstance(legal, Amount) and word in legal:
            return word
        amounts = amounts_in(legal)
        if not amounts or first >= len(self._numbers):
            raise Refusal("invalid_move", f"That action is masked. The move is {in_words(legal)}.")
        named = {it.name: self._numbers[part] for it, part in zip(amounts, parts, strict=False)}
        return read_move(named, legal)

    def _parts_of(self, action: Any) -> list[int]:
        try:
            if self._parts == 1:
                if 0 <= (only := index(action)) < self._sizes[0]:
                    return [only]
            else:
                parts = list(map(index, action))
                if all(0 <= part < size for part, size in zip(parts, self._sizes, strict=True)):
                    return parts
        except (TypeError, ValueError):
            pass
        raise ValueError(f"{action!r:.80} is no action of {self.space()}, and no Answer.")
