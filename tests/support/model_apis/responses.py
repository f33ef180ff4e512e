"""OpenAI's Responses API."""

from openai.types.responses.response_create_params import ResponseCreateParamsBase

from .common import SIGNATURE, Said, as_json, require, require_answered, require_known, text_of


class Responses:
    api, model, base, path = "openai-responses", "gpt-6.1-sol", "/v1", "/responses"

    def read(self, body):
        require_known(body, ResponseCreateParamsBase)
        require(body.get("max_output_tokens", 16) >= 16, "max_output_tokens is below the minimum")
        if body.get("reasoning", {}).get("effort") != "none":
            require("temperature" not in body, "Unsupported parameter: 'temperature'")

        def items(*kinds):
            return [item for item in body["input"] if item.get("role", item.get("type")) in kinds]

        calls, results = items("function_call"), items("function_call_output")
        require_answered([call["call_id"] for call in calls], [r["call_id"] for r in results])
        thoughts = items("reasoning")
        require(thoughts or not calls, "A function_call lacks its required 'reasoning' item")
        for thought in thoughts if body.get("store") is False else ():
            require(thought.get("encrypted_content") == SIGNATURE, "Items are not persisted")
        system = [text_of(item["content"]) for item in items("system", "developer")]
        return Said(
            system=body.get("instructions") or "".join(system),
            prompts=[text_of(item["content"]) for item in items("user")],
            results=[text_of(result["output"]) for result in results],
            tools=[tool["name"] for tool in body.get("tools", ())],
            forced=body.get("tool_choice", "auto") != "auto",
            max_tokens=body.get("max_output_tokens"),
            turn=len(thoughts),
        )

    def answer(self, say, turn, version):
        summary = [{"type": "summary_text", "text": say.reasoning}] if say.reasoning else []
        thought = {"id": f"rs_{turn}", "summary": summary, "encrypted_content": SIGNATURE}
        output = [{"type": "reasoning", **thought}]
        if say.text:
            part = {"type": "output_text", "text": say.text, "annotations": []}
            if say.ending == "refused":
                part = {"type": "refusal", "refusal": say.text}
            message = {"id": f"msg_{turn}", "role": "assistant", "status": "completed"}
            output.append({"type": "message", "content": [part], **message})
        output += [
            {
                "type": "function_call",
                "id": f"fc_{turn}_{index}",
                "call_id": f"call_{turn}_{index}",
                "name": name,
                "arguments": as_json(arguments),
            }
            for index, (name, arguments) in enumerate(say.calls)
        ]
        usage = say.usage and {
            "input_tokens": say.usage.input_tokens,
            "input_tokens_details": {"cached_tokens": say.usage.cached_tokens},
            "output_tokens": say.usage.output_tokens,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": say.usage.total,
        }
        ending = {
            "cut_short": {
                "status": "incomplete",
                "incomplete_details": {"reason": "max_output_tokens"},
            },
            "failed": {"status": "failed", "error": {"code": "server_error", "message": "Sorry"}},
        }
        return {
            "id": f"resp_{turn}",
            "object": "response",
            "created_at": 1,
            "model": version,
            "output": output,
            "usage": usage,
            **ending.get(say.ending, {"status": "completed"}),
        }
