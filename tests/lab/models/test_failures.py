"""Whose fault a failure is, for the errors whose status misleads."""

import pytest
import trio
from attrs import Factory, define

from anthill.lab.models import Charge, ModelError, Prompt, Usage, open_model
from tests.support.model_apis import PROVIDERS
from tests.support.model_apis.errors import CONTENT_FILTERS, MALFORMED_CALLS, in_flight_budget
from tests.support.scripted_model import Fail, Say, ScriptedModel, in_order


@define
class Account:
    charges: list = Factory(list)
    retries: list = Factory(list)

    def check(self):
        pass

    def charge(self, charge):
        self.charges.append(charge)

    def note_retry(self, model, reason):
        self.retries.append(reason)


@pytest.mark.parametrize(
    ("provider", "answer", "is_filter"),
    [
        pytest.param(*case, errors is CONTENT_FILTERS, id=name)
        for errors in (MALFORMED_CALLS, CONTENT_FILTERS)
        for name, case in errors.items()
    ],
)
async def test_a_malformed_call_or_a_filter_is_a_reply_and_the_conversation_goes_on(
    provider, answer, is_filter
):
    with ScriptedModel(in_order(answer, Say("Next"))) as server:
        async with open_model(server.endpoint(provider)) as model:
            reply = await model.reply("", [Prompt("Hi")], max_tokens=50)
            after = await model.reply("", [Prompt("Hi"), reply, Prompt("Again")], max_tokens=50)
    assert (reply.refused, reply.malformed, reply.calls) == (is_filter, not is_filter, ())
    assert "context window" not in reply.text and after.text == "Next"


@pytest.mark.parametrize(
    "answer",
    [
        Fail(403, message="Budget limit exceeded"),
        Fail(400, message="Unsupported role", code="invalid_prompt"),
        Fail(402, message="weight_exceeds_budget"),
    ],
)
async def test_errors_that_only_look_like_those_stay_errors(answer):
    with ScriptedModel(in_order(answer)) as server:
        async with open_model(server.endpoint("openrouter")) as model:
            with pytest.raises(ModelError, match=answer.message):
                await model.reply("", [Prompt("Hi")], max_tokens=50)


async def test_openrouters_budget_for_requests_in_flight_is_waited_for(mock_clock):
    def skip_the_wait(_reason):
        trio.lowlevel.current_trio_token().run_sync_soon(mock_clock.jump, 119)

    with ScriptedModel(in_order(in_flight_budget(retry_after=120))) as server:
        async with open_model(server.endpoint("openrouter")) as model:
            mock_clock.rate = 10
            reply = await model.reply("", [Prompt("Hi")], max_tokens=50, on_retry=skip_the_wait)
    assert reply.text == "Done." and trio.current_time() >= 120


@pytest.mark.parametrize("provider", PROVIDERS)
async def test_an_empty_reply_of_no_tokens_is_an_outage_and_its_input_is_charged(provider):
    account = Account()
    with ScriptedModel(in_order(Say(usage=None), Say(usage=Usage(70, 0)))) as server:
        async with open_model(server.endpoint(provider)) as model:
            reply = await model.metered(account).reply("", [Prompt("Hi")], max_tokens=50)
    assert (reply.text, len(account.retries)) == ("Done.", 2)
    assert [charge.tokens for charge in account.charges] == [70, 110]


async def test_a_reply_without_usage_is_charged_an_estimate_and_saved_without_one():
    account = Account()
    with ScriptedModel(in_order(Say("x" * 400, usage=None))) as server:
        async with open_model(server.endpoint("openai")) as model:
            reply = await model.metered(account).reply("", [Prompt("x" * 800)], max_tokens=50)
    assert (reply.usage, account.charges) == (None, [Charge(201 + 101, None)])
