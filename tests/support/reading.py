"""Measures what an agent reads, for the tests and the benchmark alike."""

from anthill.protocol import wire

LIMITS = {"tools": 10_000, "trust": 8_000, "solo": 20_000}


def size_of(value):
    return len(wire.encode(value))


def reply_sizes(call, game, **params):
    """Plays a practice game from each reply alone, and returns the size of each."""
    name = f"Ant {int(params['key'][-8:], 16)}"
    if game in ("solo", "colony"):
        join, which, answer, field = "otr_join", "mode", "otr_choose", "choice"
    else:
        join, which, answer, field = "arena_join", "game", "arena_move", "move"
    status = call(join, name=name, practice=True, wait=50, **{which: game}, **params)
    sizes = [size_of(status)]
    while status["state"] != "idle":
        [view] = status["games"]
        move = {"turn": view["open"]["turn"], field: view["open"]["choices"][0]}
        reply = call(answer, game_id=view["game_id"], wait=50, **move, **params)
        sizes.append(size_of(reply))
        status = reply["status"]
    return sizes
