"""What both Python peers play, in the arena's JSON-RPC: ten sealed turns, and a signed record."""

import json
from uuid import uuid4

from nacl.signing import SigningKey

from anthill.protocol.games.trust import Trust
from anthill.protocol.signing import Signer

TURNS = 10
PAYOFFS = Trust().payoffs
SIGNER = Signer(SigningKey.generate())


def reply(request_id, **result):
    return {"jsonrpc": "2.0", "id": request_id, "result": result}


def event(name, **params):
    return {"jsonrpc": "2.0", "method": name, "params": params}


class Game:
    """Its methods return the events for both players."""

    def __init__(self, names):
        self.id = uuid4().hex
        self.names = names
        self.history, self.scores, self.sealed = [], [0, 0], [None, None]

    def start(self):
        return [event("started", game_id=self.id, players=self.names, open=self._open())]

    def seal(self, seat, turn, move):
        if turn != len(self.history) + 1 or self.sealed[seat] or move not in Trust.choices:
            raise ValueError(f"{move} is not a legal move in turn {turn}")
        self.sealed[seat] = move
        if None in self.sealed:
            return []
        (first, second), self.sealed = self.sealed, [None, None]
        points = [PAYOFFS[first][second], PAYOFFS[second][first]]
        entry = {"turn": turn, "moves": [first, second], "points": points}
        self.history.append(entry)
        self.scores = [self.scores[0] + points[0], self.scores[1] + points[1]]
        shown = {"entry": entry, "scores": self.scores, "open": self._open()}
        revealed = event("revealed", game_id=self.id, **shown)
        return [revealed, self._end()] if self.is_over else [revealed]

    @property
    def is_over(self):
        return len(self.history) == TURNS

    def _open(self):
        return None if self.is_over else {"turn": len(self.history) + 1, "choices": Trust.choices}

    def _end(self):
        record = {"players": self.names, "history": self.history, "scores": self.scores}
        jws = SIGNER.sign(json.dumps({"game_id": self.id, **record}).encode())
        return event("ended", game_id=self.id, end_reason="completed", jws=jws)
