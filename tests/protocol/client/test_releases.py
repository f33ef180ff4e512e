"""A player may upgrade before the operator does."""

import pytest

from anthill.protocol.client import Client, Refusal, connect, open_agent
from anthill.protocol.methods import watch

ADDED_PARAMETERS = {"brief", "opponent", "person", "start_now"}


@pytest.fixture
def earlier_arena(arena, monkeypatch, tmp_path):
    """The arena's address. It seems to lack some of what was added since 0.1.0."""
    exchange = Client._exchange

    async def earlier(client, method, params):
        if added := ADDED_PARAMETERS & params.keys():
            params = params | {f"no_{added.pop()}": True}
        reply = await exchange(client, method.replace("anthill_records", "anthill_none"), params)
        if method == "anthill_about":
            del reply["result"]["games"]
        return reply

    monkeypatch.setattr(Client, "_exchange", earlier)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    return arena.url


@pytest.mark.parametrize("game", ["trust", "solo"])
async def test_an_agent_plays_on_an_arena_of_an_earlier_release(earlier_arena, game):
    async with open_agent(earlier_arena) as agent:
        view = await agent.play(
            lambda view: view.choices[0], game, name=f"Ada {game}", practice=True
        )
    assert view.state == "finished"


@pytest.mark.parametrize(
    ("params", "cause"), [(watch.About(), "games"), (watch.Records(), "has no anthill_records")]
)
async def test_a_call_that_needs_a_later_arena_says_so(earlier_arena, params, cause):
    async with connect(earlier_arena) as client:
        with pytest.raises(Refusal, match=f"runs another release: .*{cause}"):
            await client.call(params)
