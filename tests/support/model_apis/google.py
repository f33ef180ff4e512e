"""The Gemini API's generateContent."""

from .common import SIGNATURE, Said, require, require_answered, text_of

_FINISH = {"cut_short": "MAX_TOKENS", "refused": "SAFETY", "failed": "OTHER"}
_PARAMETERS = {"contents", "systemInstruction", "tools", "toolConfig", "generationConfig"}


class Google:
    api, model, base = "google", "gemini-3.5-flash", "/google"
    path = f"/v1beta/models/{model}:generateContent"

    def read(self, body):
        require(set(body) <= _PARAMETERS, f"Unknown names: {set(body) - _PARAMETERS}")
        turns = body["contents"]
        require(all(turn["parts"] for turn in turns), "contents.parts must not be empty")

        def parts(kind, role):
            found = (part for turn in turns if turn["role"] == role for part in turn["parts"])
            return [part[kind] for part in found if kind in part]

        calls, results = parts("functionCall", "model"), parts("functionResponse", "user")
        require_answered([call["name"] for call in calls], [r["name"] for r in results])
        for turn in turns:
            if first := next((part for part in turn["parts"] if "functionCall" in part), None):
                require(first.get("thoughtSignature") == SIGNATURE, "Missing a thought_signature")
        tools = [each for tool in body.get("tools", ()) for each in tool["functionDeclarations"]]
        return Said(
            system=text_of(body.get("systemInstruction", {}).get("parts", ())),
            prompts=parts("text", "user"),
            results=["".join(result["response"].values()) for result in results],
            tools=[tool["name"] for tool in tools],
            forced=body.get("toolConfig", {}).get("functionCallingConfig", {}).get("mode") == "ANY",
            max_tokens=body["generationConfig"].get("maxOutputTokens"),
            turn=sum(turn["role"] == "model" for turn in turns),
        )

    def answer(self, say, turn, version):
        parts = [{"text": say.reasoning, "thought": True}] if say.reasoning else []
        if say.text:
            parts.append({"text": say.text})
        calls = [{"functionCall": {"name": name, "args": args}} for name, args in say.calls]
        if calls:
            calls[0]["thoughtSignature"] = SIGNATURE
        usage = say.usage and {
            "promptTokenCount": say.usage.input_tokens,
            "cachedContentTokenCount": say.usage.cached_tokens,
            "candidatesTokenCount": say.usage.output_tokens,
            "totalTokenCount": say.usage.total,
        }
        content = {"role": "model", "parts": parts + calls}
        return {
            "candidates": [{"content": content, "finishReason": _FINISH.get(say.ending, "STOP")}],
            "usageMetadata": usage,
            "modelVersion": version,
            "responseId": f"response{turn}",
        }
