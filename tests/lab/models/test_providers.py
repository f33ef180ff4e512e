"""What holds for every provider, each against a stand-in that refuses what the real one would."""

import json
import re

import pytest
import trio
from attrs import evolve

from anthill.lab.models import (
    ContextOverflow,
    Endpoint,
    Image,
    ModelError,
    Prompt,
    Tool,
    ToolResult,
    ToolsUnsupported,
    Usage,
    check_settings,
    open_model,
    output_limit,
    price,
)
from anthill.lab.models.providers import dialect
from tests.support.model_apis import PROVIDERS, ROUTES
from tests.support.scripted_model import Fail, Hang, Say, ScriptedModel, call, in_order

every_provider = pytest.mark.parametrize("provider", PROVIDERS)
ADD = Tool("add", "Add numbers.", {"type": "object", "properties": {"a": {"type": "integer"}}})
VARIABLES = (
    *("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"),
    *("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "GOOGLE_API_KEY", "GEMINI_API_KEY"),
    *("GOOGLE_CLOUD_PROJECT", "DEEPSEEK_API_KEY", "OPENROUTER_API_KEY", "OLLAMA_API_KEY"),
)


async def ask(endpoint, tools=(), **options):
    async with open_model(endpoint) as model:
        deadline = trio.current_time() + 20
        return await model.reply(
            "Be terse.", [Prompt("Hi")], tools, max_tokens=50, deadline=deadline, **options
        )


async def converse(endpoint, max_tokens=50):
    async with open_model(endpoint) as model:
        first = await model.reply("Be terse.", [Prompt("1+2?")], [ADD], max_tokens=max_tokens)
        results = [ToolResult(each.id, str(each.arguments["a"])) for each in first.calls]
        conversation = [Prompt("1+2?"), first, *results]
        return first, await model.reply("Be terse.", conversation, [ADD], max_tokens=max_tokens)


@every_provider
async def test_calls_results_and_reasoning_make_a_round_trip(provider):
    calls, usage = (("add", {"a": 1}), ("add", {"a": 2})), Usage(1000, 7, cached_tokens=900)
    script = in_order(Say("Adding.", calls, usage, reasoning="Hmm."), Say("3", usage=None))
    counted = evolve(usage, cached_tokens=0) if provider == "ollama" else usage
    with ScriptedModel(script, version="version-7") as server:
        first, second = await converse(server.endpoint(provider))
    sent = server.requests[-1]
    assert (first.text, first.reasoning, first.model) == ("Adding.", "Hmm.", "version-7")
    assert (first.usage, second.usage, second.usd, second.text) == (counted, None, None, "3")
    assert (sent.system, sent.prompts, sent.results) == ("Be terse.", ["1+2?"], ["1", "2"])
    assert (sent.tools, sent.max_tokens, sent.turn) == (["add"], 50, 1)


@every_provider
async def test_a_failure_is_retried_and_a_refusal_or_a_cut_is_marked(provider):
    reasons = []
    failures = Say("Half", failed=True), Fail(503), b"Busy"
    script = in_order(*failures, Say("No.", refused=True), Say("Well,", cut_short=True))
    with ScriptedModel(script) as server:
        refusal = await ask(server.endpoint(provider), on_retry=reasons.append)
        cut = await ask(server.endpoint(provider))
    assert (len(reasons), refusal.refused, refusal.cut_short) == (3, provider != "ollama", False)
    assert (cut.refused, cut.cut_short) == (False, True)


@every_provider
async def test_a_web_page_is_an_error_at_once(provider):
    with ScriptedModel(in_order(b"<html>")) as server, pytest.raises(ModelError, match="web page"):
        await ask(server.endpoint(provider))


@every_provider
async def test_a_request_that_hangs_can_be_cancelled(provider):
    token = trio.lowlevel.current_trio_token()

    def hang(request):
        token.run_sync_soon(scope.cancel)
        return Hang()

    with ScriptedModel(hang) as server, trio.CancelScope() as scope:
        await ask(server.endpoint(provider))
    assert scope.cancelled_caught


@every_provider
@pytest.mark.parametrize("own_key", [None, "own-key"])
async def test_a_base_url_is_sent_only_the_key_that_is_named_for_it(provider, own_key, monkeypatch):
    for variable in VARIABLES:
        monkeypatch.setenv(variable, "secret")
    for variable in ("OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"):
        monkeypatch.setenv(variable, "X-Gateway: secret\nAuthorization: secret\nx-api-key: secret")
    monkeypatch.setenv("OWN_KEY", f"{own_key}\r\n")
    with ScriptedModel(in_order()) as server:
        await ask(evolve(server.endpoint(provider), key_variable=own_key and "OWN_KEY"))
    [request] = server.requests
    assert "secret" not in repr(request)
    assert ("own-key'" in repr(request.headers)) == bool(own_key)


@every_provider
async def test_a_tool_is_forced_where_the_model_allows_it(provider):
    with ScriptedModel(in_order(call("add", a=1))) as server:
        reply = await ask(server.endpoint(provider), [ADD, evolve(ADD, name="b")], force_tool="add")
    [request] = server.requests
    assert (request.tools, request.forced) == (["add"], provider not in ("deepseek", "ollama"))
    assert reply.calls[0].arguments == {"a": 1}


def test_openais_own_server_is_spoken_to_over_responses_and_others_as_they_need(monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    urls = None, "http://127.0.0.1/v1", "https://openrouter.ai/api/v1"
    spoken = [dialect(Endpoint("openai", "any", url)) for url in urls]
    assert spoken == ["openai-responses", "openai", "openrouter"]


@pytest.mark.parametrize("api", ["openai", "anthropic"])
async def test_the_usual_key_goes_to_the_sdks_own_address(api, monkeypatch):
    with ScriptedModel(in_order()) as server:
        monkeypatch.setenv(f"{api.upper()}_BASE_URL", server.endpoint(api).base_url)
        monkeypatch.setenv(f"{api.upper()}_API_KEY", "usual-key")
        await ask(Endpoint(api, "any"))
    assert "usual-key" in repr(server.requests[0].headers)


async def test_anthropic_caches_a_conversation_and_gets_its_thinking_back():
    script = in_order(Say(calls=(("add", {"a": 1}),), reasoning="Hmm."))
    with ScriptedModel(script) as server:
        endpoint = evolve(server.endpoint("anthropic"), name="claude-haiku-4-5", reasoning="medium")
        await converse(endpoint, max_tokens=4096)
    first, second = (request.body for request in server.requests)
    assert "cache_control" in first["system"][-1] and "cache_control" not in first
    assert "cache_control" in second


async def test_reasoning_summaries_are_not_asked_for_again_once_they_are_refused():
    refusal = Fail(
        400, message="Your organization must be verified to generate reasoning summaries"
    )
    with ScriptedModel(in_order(refusal)) as server:
        await ask(server.endpoint("openai-responses"))
    assert ["summary" in request.body["reasoning"] for request in server.requests] == [True, False]


@pytest.mark.parametrize(
    ("provider", "status", "code", "message", "kind"),
    [
        ("openai", 429, "insufficient_quota", "You exceeded your current quota", ModelError),
        ("openai-responses", 429, "insufficient_quota", "Check your plan", ModelError),
        ("deepseek", 402, "unknown_error", "Insufficient Balance", ModelError),
        ("openai", 400, "context_length_exceeded", "Too many tokens", ContextOverflow),
        ("anthropic", 400, "invalid_request_error", "prompt is too long: 9 > 8", ContextOverflow),
        ("openai", 400, "400", "the request exceeds the available context size", ContextOverflow),
        ("ollama", 400, "api_error", "gemma3 does not support tools", ToolsUnsupported),
        ("openrouter", 404, "404", "No endpoints found that support tool use", ToolsUnsupported),
        ("openai", 500, "500", "tools param requires --jinja flag", ToolsUnsupported),
    ],
)
async def test_what_waiting_cannot_mend_is_raised_at_once(provider, status, code, message, kind):
    script = in_order(Fail(status, message=message, code=code))
    with ScriptedModel(script) as server, pytest.raises(ModelError, match=message) as raised:
        await ask(server.endpoint(provider), [ADD])
    assert (raised.type, len(server.requests)) == (kind, 1)


def error_in_a_200(code, message):
    return json.dumps({"error": {"code": code, "message": message}}).encode()


@pytest.mark.parametrize("provider", ["openai", "deepseek", "openrouter"])
async def test_an_error_inside_a_200_is_shown_and_taken_by_its_own_status(provider):
    reasons = []
    script = in_order(error_in_a_200(502, "Upstream fell"), error_in_a_200(402, "Pay up"))
    with ScriptedModel(script) as server, pytest.raises(ModelError, match=r"out of credit.*Pay up"):
        await ask(server.endpoint(provider), on_retry=reasons.append)
    [reason] = reasons
    assert "Upstream fell" in reason


async def test_an_overflow_inside_a_200_is_no_outage():
    script = in_order(error_in_a_200("context_length_exceeded", "Too long"))
    with ScriptedModel(script) as server, pytest.raises(ContextOverflow):
        await ask(server.endpoint("openai"))


async def test_a_404_names_the_base_url():
    with ScriptedModel(in_order(Fail(404))) as server:
        endpoint = server.endpoint("openai")
        with pytest.raises(ModelError, match=f"base_url {endpoint.base_url}"):
            await ask(endpoint)


@pytest.mark.parametrize(
    ("written", "text", "reasoning"),
    [
        ("<think>a</think>b", "b", "a"),
        ("a</think>b", "b", "a"),
        ("<think>a", "", "a"),
        ("b<think>a</think>", "b", "a"),
        ("[THINK]a[/THINK]b", "b", "a"),
        ("Use a <thinking> tag", "Use a <thinking> tag", ""),
    ],
)
async def test_reasoning_that_a_server_leaves_in_the_text_is_taken_out(written, text, reasoning):
    with ScriptedModel(in_order(Say(written))) as server:
        reply = await ask(server.endpoint("openai"))
    assert (reply.text, reply.reasoning) == (text, reasoning)


async def test_a_server_may_leave_out_all_but_the_message():
    bare = {"choices": [{"message": {"role": "assistant", "content": "Hi"}}]}
    with ScriptedModel(in_order(json.dumps(bare).encode())) as server:
        reply = await ask(server.endpoint("openai"))
    assert (reply.text, reply.model, reply.usage) == ("Hi", "scripted", None)


async def test_a_reply_has_its_billed_or_listed_price_and_never_a_guessed_one():
    usage = Usage(1000, 100, cached_tokens=400)
    with ScriptedModel(lambda request: Say("Hi", usage=usage)) as server:
        haiku = evolve(server.endpoint("anthropic"), name="claude-haiku-4-5")
        endpoints = haiku, *map(server.endpoint, ("openrouter", "openai", "ollama"))
        prices = [(await ask(endpoint)).usd for endpoint in endpoints]
    listed = pytest.approx((600 * 1 + 400 * 0.1 + 100 * 5) / 1e6)
    assert prices == [listed, 0.25, None, None]
    assert price(Endpoint("anthropic", "claude-haiku-4-5"), usage) == listed


@pytest.mark.parametrize(
    ("api", "name", "settings", "fault"),
    [
        ("openai", "gpt-6.1-sol", {"temperature": 0}, "takes no temperature"),
        ("openai", "gpt-5.5", {"temperature": 0.5}, 'only with reasoning = "none"'),
        ("deepseek", "deepseek-flash", {"temperature": 0.5}, 'only with reasoning = "none"'),
        ("anthropic", "claude-sonnet-5-5", {"temperature": 0.5}, "takes no temperature"),
        ("anthropic", "claude-haiku-4-5", {"temperature": 0, "reasoning": "low"}, "only with"),
        ("anthropic", "claude-haiku-4-5", {"temperature": 1.5}, "from 0 to 1"),
        ("openrouter", "anthropic/claude-haiku-4.5", {"temperature": 1.5}, "from 0 to 1"),
        ("openai", "gpt-4.1", {"reasoning": "low"}, "has no setting for reasoning"),
        ("openai", "gpt-5.5", {"reasoning": "max"}, 'It takes "xhigh"'),
        ("google", "gemini-2.5-pro", {"reasoning": "none"}, "always reasons"),
        ("ollama", "any", {"temperature": float("nan")}, "from 0 to 2"),
        ("openrouter", "no-maker", {}, "must be prefixed"),
    ],
)
async def test_a_setting_that_would_be_dropped_is_refused_with_no_key(api, name, settings, fault):
    with pytest.raises(ModelError, match=fault):
        await check_settings(Endpoint(api, name, **settings))


@pytest.mark.parametrize("provider", ["openai", "openrouter"])
async def test_settings_reach_the_server(provider):
    with ScriptedModel(in_order()) as server:
        await ask(evolve(server.endpoint(provider), temperature=0, reasoning="low"))
    body = server.requests[0].body
    assert (body["temperature"], body.get("reasoning_effort") or body["reasoning"]["effort"]) == (
        0,
        "low",
    )
    assert ("provider" in body) == (provider == "openrouter")


async def test_a_temperature_is_sent_in_the_version_of_anthropics_api_that_takes_one():
    with ScriptedModel(in_order()) as server:
        await ask(evolve(server.endpoint("anthropic"), name="claude-haiku-4-5", temperature=0.7))
    [request] = server.requests
    assert request.body["temperature"] == 0.7
    assert request.headers["anthropic-version"] == "2023-06-01"


async def test_reasoning_reaches_an_unknown_model_on_another_server_of_the_responses_api():
    with ScriptedModel(in_order()) as server:
        await ask(evolve(server.endpoint("openai-responses"), name="mine", reasoning="low"))
    assert server.requests[0].body["reasoning"]["effort"] == "low"


@pytest.mark.parametrize("level", ["none", "low"])
async def test_a_deepseek_model_that_the_library_does_not_know_is_sent_its_reasoning(level):
    with ScriptedModel(in_order()) as server:
        known = evolve(server.endpoint("deepseek"), name="deepseek-flash", reasoning=level)
        await ask(known)
        await ask(evolve(known, name="deepseek-next"))
    first, second = (request.body for request in server.requests)
    assert second == first | {"model": "deepseek-next"}


@every_provider
async def test_an_empty_reply_is_the_models_own_and_the_conversation_goes_on(provider):
    script = in_order(Say(cut_short=True), Say(), Say(refused=True, text="No."))
    conversation, retries = [], []
    with ScriptedModel(script) as server:
        async with open_model(server.endpoint(provider)) as model:
            for _ in range(3):
                asked = [*conversation[-2:], Prompt("Hi")]
                reply = await model.reply("", asked, max_tokens=50, on_retry=retries.append)
                conversation += [Prompt("Hi"), reply]
    endings = [(reply.cut_short, reply.refused) for reply in conversation[1::2]]
    assert (endings, retries) == (
        [(True, False), (False, False), (False, provider != "ollama")],
        [],
    )


@pytest.mark.filterwarnings("ignore::pydantic_ai.exceptions.DeprecatedModelWarning")
@pytest.mark.parametrize(
    ("provider", "name", "sent"),
    [
        ("anthropic", "claude-haiku-4-5", [(2048, 4096), (10_000, 14_096), (32_768, 36_864)]),
        ("google", "gemini-2.5-flash", [(2048, 4096), (8192, 12_288), (24_576, 28_672)]),
    ],
)
async def test_each_level_is_sent_its_whole_budget_and_room_to_answer(
    provider, name, sent, monkeypatch
):
    monkeypatch.setitem(
        ROUTES, f"/google/v1beta/models/{name}:generateContent", PROVIDERS["google"]
    )
    with ScriptedModel(in_order()) as server:
        for level in ("low", "medium", "max"):
            endpoint = evolve(server.endpoint(provider), name=name, reasoning=level)
            async with open_model(endpoint) as model:
                await model.reply("", [Prompt("Hi")], [ADD], max_tokens=4096, force_tool="add")
    budgets = [re.search(r"budget\D*(\d+)", str(each.body), re.I)[1] for each in server.requests]
    assert [(int(b), r.max_tokens) for b, r in zip(budgets, server.requests, strict=True)] == sent


@pytest.mark.parametrize(
    ("api", "name"), [("anthropic", "claude-sonnet-5-5"), ("google", "gemini-3.5-flash")]
)
def test_a_model_that_takes_a_level_keeps_its_max_tokens(api, name):
    assert output_limit(Endpoint(api, name, reasoning="high"), 4096) == 4096


async def test_a_budget_that_would_be_lowered_in_the_real_request_is_refused(monkeypatch):
    monkeypatch.setattr("anthill.lab.models.reasoning._budget", lambda endpoint: 0)
    with ScriptedModel(in_order()) as server:
        endpoint = evolve(server.endpoint("anthropic"), name="claude-haiku-4-5", reasoning="low")
        async with open_model(endpoint) as model:
            with pytest.raises(ModelError, match="needs max_tokens over 2048"):
                await model.reply("", [Prompt("Hi")], max_tokens=2000)
    assert not server.requests


async def test_with_ones_own_key_the_price_is_openrouters_fee_and_the_providers_bill():
    with ScriptedModel(in_order(Say("Hi", own_key=True))) as server:
        assert (await ask(server.endpoint("openrouter"))).usd == 0.525


async def test_ollama_is_sent_its_settings_and_may_not_push_the_prompt_out():
    with ScriptedModel(in_order()) as server:
        await ask(evolve(server.endpoint("ollama"), temperature=0, reasoning="low"))
    body = server.requests[0].body
    assert (body["options"]["temperature"], body["think"], body["shift"]) == (0, "low", False)


@pytest.mark.parametrize("api", ["ollama", "openai"])
async def test_a_prompt_that_ollama_would_cut_is_an_overflow(api):
    with ScriptedModel(in_order()) as server:
        async with open_model(evolve(server.endpoint("ollama"), api=api)) as model:
            with pytest.raises(ContextOverflow, match="OLLAMA_CONTEXT_LENGTH"):
                await model.reply("", [Prompt("word " * 4000)], max_tokens=50)
            assert (await model.reply("", [Prompt("Hi")], max_tokens=50)).text == "Done."
    assert len(server.requests) == 1 + (api == "openai")


async def test_a_gateway_to_ollama_that_has_only_chat_completions_still_serves(monkeypatch):
    monkeypatch.delitem(ROUTES, "/ollama/api/chat")
    with ScriptedModel(in_order(Say("Hi"))) as server:
        assert (await ask(evolve(server.endpoint("ollama"), api="openai"))).text == "Hi"


@every_provider
async def test_an_image_is_sent_beside_the_text(provider):
    prompt = Prompt("What is this?", (Image(b"pixels", "image/png"),))
    with ScriptedModel(in_order(Say("A cat."))) as server:
        async with open_model(server.endpoint(provider)) as model:
            reply = await model.reply("", [prompt], max_tokens=100)
    [request] = server.requests
    assert (reply.text, request.prompts) == ("A cat.", ["What is this?"])
    assert "cGl4ZWxz" in json.dumps(request.body)
