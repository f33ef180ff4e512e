"""Ollama's own API, and its Chat Completions. Both cut a long prompt unless told not to."""

import json

from .chat import Chat
from .common import Said, require, require_answered

CONTEXT = 4096
_PARAMETERS = {"model", "messages", "tools", "stream", "options", "think", "truncate", "shift"}
_OF_A_MESSAGE = {"role", "content", "thinking", "images", "tool_calls", "tool_name", "tool_call_id"}


class OllamaCompatible(Chat):
    base = "/ollama/v1"

    def max_tokens(self, body):
        return body.get("max_tokens")  # the newer name is ignored

    def reasoning(self, say):
        return {"reasoning": say.reasoning}

    def answer(self, say, turn, version):
        return super().answer(say, turn, version) | {"system_fingerprint": "fp_ollama"}


class Ollama:
    api, model, base, route = "ollama", "qwen3", "/ollama/v1", "/ollama/api/chat"

    def read(self, body):
        messages = body["messages"]
        require(set(body) <= _PARAMETERS and body["stream"] is False, "it would be misread")
        require(all(set(each) <= _OF_A_MESSAGE for each in messages), "it would be misread")
        require(all(type(each["content"]) is str for each in messages), "cannot unmarshal content")
        require(body.get("think") in (None, True, False, "low", "medium", "high", "max"), "think")
        if body.get("truncate") is False:
            fits = len(json.dumps(messages)) // 4 < CONTEXT
            require(fits, "the input length exceeds the context length")

        def said_by(role):
            return [each for each in messages if each["role"] == role]

        calls = [c["function"] for each in said_by("assistant") for c in each.get("tool_calls", ())]
        require(all(type(call["arguments"]) is dict for call in calls), "cannot unmarshal string")
        require_answered([c["name"] for c in calls], [t["tool_name"] for t in said_by("tool")])
        return Said(
            system="".join(each["content"] for each in said_by("system")),
            prompts=[each["content"] for each in said_by("user")],
            results=[each["content"] for each in said_by("tool")],
            tools=[tool["function"]["name"] for tool in body.get("tools", ())],
            forced=False,
            max_tokens=body["options"].get("num_predict"),
            turn=len(said_by("assistant")),
        )

    def answer(self, say, turn, version):
        calls = [
            {"id": f"call_{turn}_{at}", "function": {"index": at, "name": name, "arguments": given}}
            for at, (name, given) in enumerate(say.calls)
        ]
        message = {"role": "assistant", "content": say.text}
        message |= {"thinking": say.reasoning} if say.reasoning else {}
        message |= {"tool_calls": calls} if calls else {}
        answer = {"model": version, "message": message, "done": not say.failed}
        if say.failed:
            return answer
        if usage := say.usage:
            answer |= {"prompt_eval_count": usage.input_tokens, "eval_count": usage.output_tokens}
        return answer | {"done_reason": "length" if say.cut_short else "stop"}

    def error(self, fail):
        return {"error": fail.message}
