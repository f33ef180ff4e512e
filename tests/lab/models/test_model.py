import socket
import subprocess
import sys

import pytest
import trio
from attrs import evolve

from anthill.lab.models import Endpoint, ModelError, Prompt, Tool, ToolResult, open_model
from tests.support.scripted_model import APIS, Fail, Say, ScriptedModel, call, in_order

pytestmark = pytest.mark.parametrize("api", APIS)
ADD = Tool("add", "Add numbers.", {"type": "object", "properties": {"a": {"type": "integer"}}})


async def ask(endpoint, patience_s=30, **options):
    async with open_model(endpoint) as model:
        deadline = trio.current_time() + patience_s
        return await model.reply(
            "Be terse.", [Prompt("Hi")], max_tokens=50, deadline=deadline, **options
        )


def hurry(clock):
    """Time stands still until the first failure, however slow the machine, and then flies."""
    return lambda _: setattr(clock, "autojump_threshold", 0)


async def test_arguments_that_are_no_object_are_marked(api):
    with ScriptedModel(in_order(Say(calls=(("add", '{"a": '),), cut_short=True))) as server:
        reply = await ask(server.endpoint(api))
    assert (reply.calls[0].arguments, reply.cut_short) == (None, True)


async def test_broken_arguments_are_not_sent_back(api):
    with ScriptedModel(in_order(Say(calls=(("add", '{"cut off'),)))) as server:
        async with open_model(server.endpoint(api)) as model:
            first = await model.reply("", [Prompt("Hi")], [ADD], max_tokens=50)
            conversation = [Prompt("Hi"), first, ToolResult(first.calls[0].id, "Try again.")]
            await model.reply("", conversation, [ADD], max_tokens=50)
    assert "cut off" not in str(server.requests[-1].body)


async def test_arguments_that_nest_without_end_are_marked(api):
    with ScriptedModel(in_order(Say(calls=(("add", '{"a": ' + "[" * 100_000),)))) as server:
        assert (await ask(server.endpoint(api))).calls[0].arguments is None


async def test_a_conversation_goes_on_after_half_of_an_emoji(api):
    with ScriptedModel(in_order(Say("Hi \ud83d", calls=(("add", {"a": "\ud83d"}),)))) as server:
        async with open_model(server.endpoint(api)) as model:
            first = await model.reply("", [Prompt("Hi")], [ADD], max_tokens=50)
            conversation = [Prompt("Hi"), first, ToolResult(first.calls[0].id, "caf\udce9")]
            deadline = trio.current_time() + 10
            await model.reply("\udce9", conversation, [ADD], max_tokens=50, deadline=deadline)
    assert server.requests[-1].results == ["caf?"]


async def test_rate_limits_outages_and_garbage_are_retried(api):
    reasons = []
    script = in_order(Fail(429), Fail(500), b"Busy", b"{}", call("add", a=1))
    with ScriptedModel(script) as server:
        reply = await ask(server.endpoint(api), on_retry=reasons.append)
    assert reply.calls[0].arguments == {"a": 1}
    assert [reason[:8] for reason in reasons] == ["HTTP 429", "HTTP 500", "the answ", "the answ"]


async def test_a_web_page_is_an_error_at_once_unless_the_model_has_answered_before(api):
    page = b"\n<!doctype html><title>Chat</title>"
    with ScriptedModel(in_order(page, Say("One"), page, Say("Two"))) as server:
        async with open_model(server.endpoint(api)) as model:
            with pytest.raises(ModelError, match=r"^the base_url \S+ serves a web page"):
                await model.reply("", [Prompt("Hi")], max_tokens=50)
            for text in "One", "Two":
                assert (await model.reply("", [Prompt("Hi")], max_tokens=50)).text == text


async def test_retry_after_is_honoured_until_the_deadline(api, mock_clock):
    script = in_order(Fail(429, retry_after=60))
    with ScriptedModel(script) as server, pytest.raises(ModelError, match=r"ran out.*429"):
        await ask(server.endpoint(api), on_retry=hurry(mock_clock))
    assert len(server.requests) == 1


async def test_a_key_that_the_provider_quotes_is_in_no_error(api, monkeypatch):
    monkeypatch.setenv("OWN_KEY", "sk-secret")
    script = in_order(*(Fail(status, message="Bad key sk-secret") for status in (500, 401)))
    reasons = []
    with ScriptedModel(script) as server, pytest.raises(ModelError) as caught:
        await ask(evolve(server.endpoint(api), key_variable="OWN_KEY"), on_retry=reasons.append)
    assert all("Bad key [key]" in text for text in (reasons[0], str(caught.value)))


async def test_a_key_is_not_shown_in_part_where_a_long_error_is_cut(api, monkeypatch):
    key = "sk-" + "secret" * 40
    monkeypatch.setenv("OWN_KEY", key)
    script = in_order(Fail(401, message="." * 350 + key + "." * 5000))
    with ScriptedModel(script) as server, pytest.raises(ModelError) as caught:
        await ask(evolve(server.endpoint(api), key_variable="OWN_KEY"))
    assert "sk-" not in str(caught.value) and len(str(caught.value)) < 600


async def test_a_refused_request_is_not_retried(api):
    with ScriptedModel(in_order(Fail(401))) as server, pytest.raises(ModelError, match="HTTP 401"):
        await ask(server.endpoint(api))
    assert len(server.requests) == 1


async def test_a_server_that_is_down_is_named(api, mock_clock):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(ModelError, match=f"cannot reach {url}"):
            await ask(Endpoint(api, "any", url), patience_s=0.001, on_retry=hurry(mock_clock))


@pytest.mark.parametrize(
    ("variable", "value", "fault"),
    [
        ("OWN_KEY", None, "set OWN_KEY"),
        ("OWN_KEY", "", "set OWN_KEY"),
        ("OWN_KEY", "made-up\nkey", "OWN_KEY holds a character"),
        ("sk-made-up", None, "not a key"),
    ],
)
async def test_a_bad_key_variable_is_explained_without_the_key(
    api, monkeypatch, variable, value, fault
):
    if value is not None:
        monkeypatch.setenv(variable, value)
    with ScriptedModel(in_order()) as server, pytest.raises(ModelError, match=fault) as raised:
        await ask(evolve(server.endpoint(api), key_variable=variable))
    assert "made-up" not in str(raised.value) and not server.requests


async def test_a_missing_key_is_named(api, monkeypatch):
    monkeypatch.delenv(f"{api.upper()}_API_KEY", raising=False)
    with pytest.raises(ModelError, match=f"set {api.upper()}_API_KEY"):
        async with open_model(Endpoint(api, "any")):
            pass


async def test_a_missing_sdk_names_the_extra(api, monkeypatch):
    monkeypatch.setitem(sys.modules, api, None)
    with ScriptedModel(in_order()) as server, pytest.raises(ModelError, match=r"\[models\]"):
        await ask(server.endpoint(api))


@pytest.mark.heavy
def test_the_sdk_is_loaded_before_the_first_reply_is_timed(api):
    program = f"""
import sys, trio
from anthill.lab.models import Endpoint, open_model
async def main():
    async with open_model(Endpoint("{api}", "any", "http://127.0.0.1")):
        print("{api}.resources" in sys.modules)
trio.run(main)
"""
    assert subprocess.check_output([sys.executable, "-c", program]) == b"True\n"
