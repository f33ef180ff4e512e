"""A client that meets an arena of another release says so."""

import pytest

from anthill.protocol.client import Client, Refusal, connect
from anthill.protocol.methods import watch


@pytest.mark.parametrize(
    ("params", "cause"), [(watch.About(), "games"), (watch.Records(), "has no anthill_records")]
)
async def test_a_missing_field_or_method_is_put_down_to_the_release(
    arena, monkeypatch, params, cause
):
    exchange = Client._exchange

    async def of_another_release(client, method, params):
        reply = await exchange(client, method.replace("anthill_records", "anthill_none"), params)
        if method == "anthill_about":
            del reply["result"]["games"]
        return reply

    monkeypatch.setattr(Client, "_exchange", of_another_release)
    async with connect(arena.url) as client:
        with pytest.raises(Refusal, match=f"runs another release: .*{cause}"):
            await client.call(params)
