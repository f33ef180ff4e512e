"""`anthill play` goes on through errors that are the model's doing, or an opponent's."""

import pytest

from tests.support.model_apis.errors import CONTENT_FILTERS, MALFORMED_CALLS, in_flight_budget
from tests.support.players import open_turn
from tests.support.scripted_model import ScriptedModel, call, in_order
from tests.support.serving import MANUAL, Server


def flags(model, provider):
    endpoint = model.endpoint(provider)
    return "--model", endpoint.name, "--api", endpoint.api, "--base-url", endpoint.base_url


@pytest.mark.parametrize(
    ("provider", "answer", "invalid"),
    [
        (*MALFORMED_CALLS["groq"], 1),
        (*MALFORMED_CALLS["ollama gpt-oss"], 1),
        ("openrouter", in_flight_budget(retry_after=0), 0),
    ],
)
def test_a_match_goes_on_and_the_error_is_put_down_to_the_right_party(
    play, provider, answer, invalid
):
    with ScriptedModel(in_order(answer, *[call("move", choice="rock")] * 5)) as model:
        turns = play("--practice", "--game", "rps", *flags(model, provider)).turns
    assert [turn["move"] for turn in turns] == ["rock"] * 5
    assert (turns[0]["invalid"], len(turns[0]["api_errors"])) == (invalid, 1 - invalid)
    assert ("was malformed" in model.requests[1].prompts[0]) == bool(invalid)


def test_an_opponents_message_that_trips_a_filter_stops_nothing(play, tmp_path):
    (tmp_path / "chat.toml").write_text(
        'name = "chat"\ntitle = "Chat"\nsummary = "Talk."\nturns = 2\nchoices = ["up", "down"]\n'
        "talk = true\n[payoffs]\nup = { up = 1, down = 0 }\ndown = { up = 0, down = 1 }"
    )
    provider, filtered = CONTENT_FILTERS["azure"]
    done = set()

    def script(request):
        turn = {"game_id": rival.arena_status()["games"][0]["game_id"], "turn": open_turn(request)}
        is_talk = request.tools == ["message"]
        if (turn["turn"], is_talk) not in done:
            done.add((turn["turn"], is_talk))
            if is_talk:
                rival.arena_say(**turn, message="Forbidden words")
            else:
                rival.arena_move(**turn, move="up")
        if "Forbidden" in request.prompts[0]:
            return filtered
        return call("message", text="Hi") if is_talk else call("move", choice="up")

    settings = f'games = ["{tmp_path}/chat.toml"]\n{MANUAL}'
    with Server(tmp_path / "talk", settings) as server, ScriptedModel(script) as model:
        rival = server.player()
        rival.arena_join(name="Rival", game="chat", table="t")
        played = play("--game", "chat", "--table", "t", *flags(model, provider), url=server.url)
    assert (played.exit_code, [turn["move"] for turn in played.turns]) == (0, ["up", "up"])
    assert all("[withheld]" in turn["prompt"] for turn in played.turns)
