"""Chat Completions, and the ways in which its servers differ."""

import json

from openai.types.chat.completion_create_params import CompletionCreateParamsBase

from .common import SIGNATURE, Said, as_json, require, require_answered, require_known, text_of

_FINISH = {"cut_short": "length", "failed": "error"}


class Chat:
    api, model, base, path = "openai", "scripted", "/v1", "/chat/completions"
    own_parameters = ()

    def read(self, body):
        require_known(set(body) - set(self.own_parameters), CompletionCreateParamsBase)
        turns = {role: [] for role in ("system", "user", "assistant", "tool")}
        for message in body["messages"]:
            turns[message["role"]].append(message)
        calls = [call for reply in turns["assistant"] for call in reply.get("tool_calls", ())]
        require_answered([call["id"] for call in calls], [t["tool_call_id"] for t in turns["tool"]])
        for call in calls:
            require(type(json.loads(call["function"]["arguments"])) is dict, "Bad arguments")
        for reply in turns["assistant"]:
            require(reply.get("content") is not None or reply.get("tool_calls"), "Empty message")
        self.check(body, turns["assistant"])
        return Said(
            system="".join(text_of(turn["content"]) for turn in turns["system"]),
            prompts=[text_of(turn["content"]) for turn in turns["user"]],
            results=[text_of(turn["content"]) for turn in turns["tool"]],
            tools=[tool["function"]["name"] for tool in body.get("tools", ())],
            forced=body.get("tool_choice", "auto") != "auto",
            max_tokens=self.max_tokens(body),
            turn=len(turns["assistant"]),
        )

    def check(self, body, replies):
        if body["model"].startswith(("gpt-5", "gpt-6")):
            require("max_tokens" not in body, "Unsupported parameter: 'max_tokens'")
        if body["model"].startswith("gpt-6") and body.get("tools"):
            require(body.get("reasoning_effort") == "none", "For function tools, use /v1/responses")

    def max_tokens(self, body):
        return body.get("max_completion_tokens", body.get("max_tokens"))

    def answer(self, say, turn, version):
        calls = [
            {
                "id": f"call{turn:03}{index:02}",
                "type": "function",
                "function": {"name": name, "arguments": as_json(arguments)},
            }
            for index, (name, arguments) in enumerate(say.calls)
        ]
        message = {"role": "assistant", "content": say.text or None, "tool_calls": calls or None}
        if say.ending == "refused":
            message |= {"content": None, "refusal": say.text}
        if say.reasoning:
            message |= self.reasoning(say)
        usage = say.usage and {
            "prompt_tokens": say.usage.input_tokens,
            "prompt_tokens_details": {"cached_tokens": say.usage.cached_tokens},
            "completion_tokens": say.usage.output_tokens,
            "total_tokens": say.usage.total,
        }
        finish = _FINISH.get(say.ending, "tool_calls" if calls else "stop")
        return {
            "id": f"chatcmpl-{turn}",
            "object": "chat.completion",
            "created": 1,
            "model": version,
            "choices": [{"index": 0, "message": message, "finish_reason": finish}],
            "usage": usage,
        }

    def reasoning(self, say):
        return {"reasoning_content": say.reasoning}  # as llama.cpp has it


class DeepSeek(Chat):
    api, model, base = "deepseek", "deepseek-flash", "/deepseek"
    own_parameters = ("thinking",)

    def check(self, body, replies):
        if body.get("reasoning_effort") != "none":
            require(body.get("tool_choice", "auto") == "auto", "No tool_choice in thinking mode")
            for reply in replies if body.get("tools") else ():
                require(reply.get("reasoning_content"), "reasoning_content must be passed back")

    def max_tokens(self, body):
        return body.get("max_tokens")

    def answer(self, say, turn, version):
        answer = super().answer(say, turn, version)
        if say.ending == "failed":
            answer["choices"][0]["finish_reason"] = "insufficient_system_resource"
        return answer


class OpenRouter(Chat):
    api, model, base = "openrouter", "google/gemini-3.5-flash", "/openrouter/api/v1"
    own_parameters = ("reasoning", "provider", "usage")

    def check(self, body, replies):
        for reply in replies:
            signatures = [detail.get("signature") for detail in reply.get("reasoning_details", ())]
            require(signatures == [SIGNATURE], "reasoning_details must be preserved")

    def reasoning(self, say):
        detail = {"type": "reasoning.text", "text": say.reasoning, "signature": SIGNATURE}
        return {
            "reasoning": say.reasoning,
            "reasoning_details": [detail | {"format": "google-gemini-v1", "index": 0}],
        }

    def answer(self, say, turn, version):
        answer = super().answer(say, turn, version) | {"provider": "Google"}
        answer["choices"][0]["native_finish_reason"] = answer["choices"][0]["finish_reason"].upper()
        if say.usage:
            # With the user's own key, `cost` is only OpenRouter's fee of 5%.
            answer["usage"] |= {
                "cost": 0.025 if say.own_key else 0.25,
                "is_byok": say.own_key,
                "cost_details": {"upstream_inference_cost": 0.5 if say.own_key else 0.25},
            }
        return answer


class Mistral(Chat):
    model, base = "magistral-medium-latest", "/mistral/v1"

    def check(self, body, replies):
        require("max_completion_tokens" not in body, "Extra inputs are not permitted")
        for reply in replies:
            require(
                set(reply) <= {"role", "content", "tool_calls"}, "Extra inputs are not permitted"
            )

    def reasoning(self, say):
        thinking = {"type": "thinking", "thinking": [{"type": "text", "text": say.reasoning}]}
        return {"content": [thinking, {"type": "text", "text": say.text}]}
