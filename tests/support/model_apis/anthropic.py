"""Anthropic's Messages API."""

import json

from anthropic.types.beta.message_create_params import MessageCreateParamsBase

from .common import SIGNATURE, Said, require, require_answered, require_known, text_of

_STOP = {"cut_short": "max_tokens", "refused": "refusal"}


class Anthropic:
    api, model, base, path = "anthropic", "scripted", "", "/v1/messages"

    def read(self, body):
        require_known(set(body) - {"temperature"}, MessageCreateParamsBase)
        require(0 <= body.get("temperature", 1) <= 1, "temperature: range: 0..1")
        require(json.dumps(body).count('"cache_control"') <= 4, "At most 4 cache_control blocks")
        budget = body.get("thinking", {}).get("budget_tokens", 0)
        require(budget < body["max_tokens"], "max_tokens must be greater than budget_tokens")
        require(not 0 < budget < 1024, "budget_tokens: Input should be at least 1024")
        forced = body.get("tool_choice", {}).get("type") in ("any", "tool")
        require(not (forced and budget), "Thinking may not be enabled when tool_choice forces use")
        turns = body["messages"]
        require(all(turn["content"] for turn in turns), "All messages must have content")

        def blocks(kind, role):
            found = (block for turn in turns if turn["role"] == role for block in turn["content"])
            return [block for block in found if block["type"] == kind]

        calls, results = blocks("tool_use", "assistant"), blocks("tool_result", "user")
        require_answered([call["id"] for call in calls], [r["tool_use_id"] for r in results])
        require(all(type(call["input"]) is dict for call in calls), "Input should be an object")
        require(all(block["text"] for block in blocks("text", "assistant")), "Empty text block")
        thoughts = blocks("thinking", "assistant")
        require(thoughts or not (budget and calls), "Expected a thinking block")
        require(all(block["signature"] == SIGNATURE for block in thoughts), "Invalid signature")
        return Said(
            system=text_of(body.get("system", "")),
            prompts=[block["text"] for block in blocks("text", "user")],
            results=[text_of(result["content"]) for result in results],
            tools=[tool["name"] for tool in body.get("tools", ())],
            forced=forced,
            max_tokens=body["max_tokens"],
            turn=sum(turn["role"] == "assistant" for turn in turns),
        )

    def answer(self, say, turn, version):
        if say.ending == "failed":
            return {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
        content = []
        if say.reasoning:
            content.append({"type": "thinking", "thinking": say.reasoning, "signature": SIGNATURE})
        if say.text:
            content.append({"type": "text", "text": say.text})
        content += [
            {"type": "tool_use", "id": f"toolu_{turn}_{index}", "name": name, "input": arguments}
            for index, (name, arguments) in enumerate(say.calls)
        ]
        usage = say.usage
        return {
            "id": f"msg_{turn}",
            "type": "message",
            "role": "assistant",
            "model": version,
            "content": content,
            "stop_reason": _STOP.get(say.ending, "tool_use" if say.calls else "end_turn"),
            "stop_sequence": None,
            "usage": {  # always present
                "input_tokens": usage.input_tokens - usage.cached_tokens if usage else 0,
                "cache_read_input_tokens": usage.cached_tokens if usage else 0,
                "cache_creation_input_tokens": 0,
                "output_tokens": usage.output_tokens if usage else 0,
            },
        }
