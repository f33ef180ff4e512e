"""About how many bytes a game takes: in the database, as steps and a record, and in memory."""

from sys import getsizeof

from ...protocol.engine.position import Position
from ...protocol.engine.rules import Rules
from ...protocol.families import family_of
from ...protocol.methods.play import LONGEST_MESSAGE
from ...protocol.wire import encode

_PER_GAME, _PER_TURN, _PER_SEAT_AND_TURN = 2000, 50, 50
# SQLite gives a row of more than about a quarter of a page a further page to itself.
_LONGEST_INLINE, _OVERFLOWING_ROW = 950, 4600
_PER_STEP, _INDEXES_PER_GAME = 35, 800
_BASE64 = 4 / 3
_OBJECTS_PER_BYTE = 3  # how much larger a turn is as Python objects than as JSON
_BUFFER_SLACK = 1.5  # an encoder's buffer grows by halves
_LONGEST_ESCAPE = 6  # JSON spells a control character out, as in \u001b


def _as_step(text: str) -> int:
    size = len(text.encode())
    return size if size <= _LONGEST_INLINE else _OVERFLOWING_ROW


def _without_text(turns: int, seats: int) -> int:
    return _PER_GAME + turns * (_PER_TURN + seats * _PER_SEAT_AND_TURN)


def _messages(game: Position) -> list[str]:
    return [text for said in game.messages.values() for text in said if text]


def size_of(game: Position, setup: str, record: bytes) -> int:
    """In the database, once it has ended."""
    texts = sum(map(_as_step, [*_messages(game), *game.notes.values()]))
    steps = game.seq * _PER_STEP + texts
    return _INDEXES_PER_GAME + len(setup) + steps + round(len(record) * _BASE64)


def memory_of(game: Position, agents: int) -> int:
    """Once it has ended, when it also keeps each agent's final view."""
    plain = _without_text(len(game.history), len(game.setup.seats))
    texts = sum(map(getsizeof, [*_messages(game), *game.notes.values()]))
    view = plain + len(encode([_messages(game), [turn.text for turn in game.history]]))
    return _OBJECTS_PER_BYTE * plain + texts + round(agents * view * _BUFFER_SLACK)


def most_for_a_seat(rules: Rules) -> int:
    """If the game runs to its longest, and the agent writes all that it may in every turn."""
    message = _OVERFLOWING_ROW + round(LONGEST_MESSAGE * _LONGEST_ESCAPE * _BASE64)
    note = _OVERFLOWING_ROW if family_of(rules.name).takes_notes else 0
    text = rules.longest * (note + (message if rules.talk else 0))
    return _without_text(rules.longest, rules.seats) + text
