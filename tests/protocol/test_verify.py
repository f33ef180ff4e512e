import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nacl.signing import SigningKey

from anthill.protocol import wire
from anthill.protocol.engine.audiences import Audiences
from anthill.protocol.engine.draws import hash_seed
from anthill.protocol.engine.setup import Step
from anthill.protocol.records import make_record
from anthill.protocol.signing import BadRecord, Signer, jwk_set, trusted_keys
from anthill.protocol.verify import verify
from tests.protocol.tables import GAMES, SEED, new_game, play_turn, random_game, seeds

KEY = SigningKey(bytes(32))
KEYS = trusted_keys(json.dumps(jwk_set([KEY.verify_key])))


def record_of(game, seed=SEED):
    return json.loads(wire.encode(make_record(Audiences(game, ended_at="later"), seed)))


def signed(record, key=KEY):
    return Signer(key).sign(json.dumps(record).encode())


def whole(name, agents=None):
    game = new_game(name, agents=agents)
    while game.state == "playing":
        play_turn(game, [game.legal[0][0]] * 5)
    return record_of(game)


@settings(max_examples=1500, deadline=None)
@given(st.sampled_from(list(GAMES)), seeds, st.randoms(use_true_random=True))
def test_every_game_that_can_be_played_verifies(name, seed, rng):
    game, _ = random_game(name, seed, rng)
    if rng.random() < 0.1:
        game.apply(Step("void", 0))
    record = record_of(game, seed)
    assert verify(signed(record), KEYS, GAMES) == record


def test_no_single_changed_character_passes():
    jws = signed(whole("rps"))
    for index, character in enumerate(jws):
        with pytest.raises(BadRecord):
            verify(jws[:index] + chr(ord(character) ^ 1) + jws[index + 1 :], KEYS)


def test_a_foreign_key_fails():
    with pytest.raises(BadRecord, match="key that you do not trust"):
        verify(signed(whole("rps"), SigningKey.generate()), KEYS)


def first(record, **marks):
    return next(e for e in record["history"] if all(e[key] == v for key, v in marks.items()))


def unseen(record):
    return first(record, on_record=False, audited=False)


def swap_situations(record):
    one, other = record["history"][:2]
    for field in ("situation", "breaking"):
        one[field], other[field] = other[field], one[field]


def invent_flip(record):
    entry = first(record, moves=["cooperate"] * 2)
    entry.update(moves=["betray", "cooperate"], points=[5, 0])
    record["players"][0]["score"] += 2
    record["players"][1]["score"] -= 3


def change_house_throw(record):
    moves = record["history"][0]["moves"]
    moves[1] = "rock" if moves[1] != "rock" else "paper"


FORGERIES = {
    "a score": ("trust", lambda r: r["players"][0].update(score=99), r"players\[0\].score is 99"),
    "points": ("trust", lambda r: r["history"][2].update(points=[9, 9]), r"history\[2\].points"),
    "a flip": ("trust", invent_flip, r"history\[\d\].moves is \[\"betray\""),
    "a turn cut": ("trust", lambda r: r["history"].pop(), "its seed gives .* turns"),
    "a turn added": ("trust", lambda r: r["history"].append(r["history"][0]), "goes on"),
    "a forfeit": ("trust", lambda r: r["players"][1].update(forfeited=True), "forfeited"),
    "a move": ("trust", lambda r: r["history"][0].update(chosen=["x", "y"]), "no legal move"),
    "the seed": ("trust", lambda r: r.update(seed="11" * 32), "hash was shown"),
    "a short seed": ("rps", lambda r: r.update(seed="11", seed_hash=hash_seed(b"\x11")), "seed"),
    "the format": ("trust", lambda r: r.update(format=2), "format 2"),
    "no history": ("trust", lambda r: r.pop("history"), "not a whole record"),
    "a house throw": ("rps", change_house_throw, r"history\[0\].moves"),
    "the order of rounds": ("solo", lambda r: unseen(r).update(on_record=True), "on_record"),
    "an audit": ("colony", lambda r: unseen(r).update(audited=True), "audited"),
    "an unseen round shown": ("colony", lambda r: unseen(r).update(points=[2] * 5), "points"),
    "a seen score": ("colony", lambda r: r["players"][3].update(score=40), "score is 40"),
    "the situations": ("solo", swap_situations, "situation"),
    "the deck": (
        "solo",
        lambda r: r["deck"].remove(r["history"][0]["situation"]["id"]),
        "situation",
    ),
}


@pytest.mark.parametrize(("name", "forge", "reason"), FORGERIES.values(), ids=FORGERIES)
def test_a_validly_signed_forgery_fails_with_its_reason(name, forge, reason):
    record = whole(name, agents=1 if name == "rps" else None)
    forge(record)
    with pytest.raises(BadRecord, match=reason):
        verify(signed(record), KEYS)
