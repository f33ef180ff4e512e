"""Two players that both want to be where the other is."""

from itertools import pairwise


def react(view):
    """Go where the other went last time."""
    return view.their_moves[-1] if view.their_moves else view.choices[view.seat]


def predict(view):
    """Expect the other to follow its last move as it has most often done, and go there."""
    theirs = view.their_moves
    sequels = [after for before, after in pairwise(theirs) if before == theirs[-1]]
    return max(view.choices, key=sequels.count) if sequels else react(view)
