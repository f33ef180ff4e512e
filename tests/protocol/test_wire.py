"""Exact parameters are read by a quicker route than loose ones, with the same outcome."""

import attrs
import pytest

from anthill.protocol import wire
from anthill.protocol.errors import Refusal
from anthill.protocol.links import subject_of
from anthill.protocol.methods import METHODS, play
from anthill.protocol.methods.reading import read_call

MOVE = {"game_id": "7-abc", "turn": 3, "move": "rock"}


def read(method, params):
    return read_call(wire.read_request(wire.write_request(1, method, params)))[1:]


@pytest.mark.parametrize("loose", [{}, {"wait": None}, {"turn": "3"}, {"unknown": None}])
@pytest.mark.parametrize("key", [None, "secret"])
def test_a_call_gives_its_parameters_and_its_key(loose, key):
    given = MOVE | loose | {"key": key}
    assert read("anthill_arena_move", given) == (play.ArenaMove(**MOVE), key)


@pytest.mark.parametrize("loose", [{}, {"unknown": None}])
def test_a_login_has_its_key_as_both(loose):
    assert read("anthill_login", {"key": "secret"} | loose) == (play.Login("secret"), "secret")


@pytest.mark.parametrize("name", METHODS)
def test_null_means_the_default(name):
    def outcome(params):
        try:
            return read(name, params)
        except Refusal as refusal:
            return refusal.message

    for field in attrs.fields(METHODS[name].params):
        assert outcome({field.name: None}) == outcome({}) == outcome({"unknown": None})


@pytest.mark.parametrize(
    ("params", "reason"),
    [
        (b'{"wait": -1}', "invalid_params"),
        (b'{"wiat": 1}', "invalid_params"),
        (b'{"key": 5}', "invalid_params"),
        (b"[1]", "invalid_params"),
        (b'{"wait": 1e999}', "parse_error"),
        (b'{"key": "\xff"}', "parse_error"),
    ],
)
def test_bad_parameters_are_refused(params, reason):
    with pytest.raises(Refusal) as caught:
        text = b'{"id": 1, "method": "anthill_arena_status", "params": %b}' % params
        read_call(wire.read_request(text))
    assert caught.value.reason == reason


def test_text_that_is_nearly_a_link_many_times_over_is_read_at_once():
    text = "/arena/" * 100_000 + " x"
    assert subject_of(text) == text


@pytest.mark.parametrize(
    ("name", "hint"),
    [("arena_mvoe", "anthill_arena_move?"), ("anthill_loby", "anthill_lobby?"), ("?", "reference")],
)
def test_an_unknown_method_is_answered_with_the_nearest_or_where_to_look(name, hint):
    with pytest.raises(Refusal) as caught:
        read_call(wire.read_request(wire.write_request(1, name, {})))
    assert hint in caught.value.message
