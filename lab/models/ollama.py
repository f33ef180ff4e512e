"""Sends Chat Completions to Ollama through its own API, so that it never cuts a prompt.

Under `/v1`, Ollama drops the oldest part of a prompt that is longer than its context, and its reply
does not say so. Only `/api/chat` can be told to refuse such a prompt. pydantic-ai does not speak
that API, so the request and the reply are translated here, to the same effect as under `/v1`.
"""

import json
from typing import Any

import httpx2

from .errors import ContextOverflow

Json = dict[str, Any]
_THINK: dict[str, str | bool] = {"none": False, "minimal": "low", "xhigh": "max"}
_RAISE_CONTEXT = (
    "the prompt does not fit in Ollama's context, which is often only 4,096 tokens. "
    "Start Ollama with a larger OLLAMA_CONTEXT_LENGTH"
)


class OllamaAwareClient(httpx2.AsyncClient):
    """With `is_ollama=None`, the first completion shows whether the server is Ollama."""

    def __init__(self, is_ollama: bool | None, **options: Any) -> None:
        super().__init__(**options)
        self._is_ollama = is_ollama

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        if self._is_ollama:
            return _translated(await super().send(_native_request(request), **options))
        response = await super().send(request, **options)
        if self._is_ollama is False or _json(response).get("system_fingerprint") != "fp_ollama":
            return response
        native = await super().send(_native_request(request), **options)
        # A gateway may pass Ollama's fingerprint on, and offer nothing but Chat Completions.
        self._is_ollama = native.status_code not in (401, 403, 404, 405) and bool(_json(native))
        return _translated(native) if self._is_ollama else response


def _native_request(request: httpx2.Request) -> httpx2.Request:
    asked = json.loads(request.content)
    calls = [call for message in asked["messages"] for call in message.get("tool_calls", ())]
    tool_names = {call["id"]: call["function"]["name"] for call in calls}
    body: Json = {
        "model": asked["model"],
        "messages": [_native_message(message, tool_names) for message in asked["messages"]],
        "tools": asked.get("tools", []),
        "stream": False,
        "truncate": False,
        "shift": False,  # or a long reply would push the prompt out of the context
        "options": {
            "num_predict": asked.get("max_tokens") or asked["max_completion_tokens"],
            "temperature": asked.get("temperature", 1),  # both defaults are those of /v1
            "top_p": 1,
        },
    }
    if effort := asked.get("reasoning_effort"):
        body["think"] = _THINK.get(effort, effort)
    root = request.url.path.removesuffix("/chat/completions").removesuffix("/v1")
    headers = {name: text for name, text in request.headers.items() if name != "content-length"}
    url = request.url.copy_with(path=f"{root}/api/chat")
    return httpx2.Request("POST", url, headers=headers, json=body, extensions=request.extensions)


def _native_message(message: Json, tool_names: dict[str, str]) -> Json:
    content = message.get("content") or ""
    parts: list[Json] = [{"text": content}] if isinstance(content, str) else content
    native: Json = {
        "role": message["role"],
        "thinking": message.get("reasoning"),
        "images": [p["image_url"]["url"].partition(",")[2] for p in parts if "image_url" in p],
        "tool_calls": [_native_call(call) for call in message.get("tool_calls", ())],
        "tool_call_id": message.get("tool_call_id"),
        "tool_name": tool_names.get(message.get("tool_call_id", "")),
    }
    text = "\n\n".join(part["text"] for part in parts if "text" in part)
    return {"content": text} | {key: value for key, value in native.items() if value}


def _native_call(call: Json) -> Json:
    function = call["function"]
    return {
        "id": call["id"],
        "function": function | {"arguments": json.loads(function["arguments"])},
    }


def _translated(response: httpx2.Response) -> httpx2.Response:
    """An error, or anything else that is no reply of Ollama's, is passed on as it is."""
    answer = _json(response)
    if response.status_code == 400 and "context" in str(answer.get("error")):
        raise ContextOverflow(f"{_RAISE_CONTEXT}. HTTP 400: {answer['error']}")
    if not response.is_success or "message" not in answer:
        return response
    said = answer["message"]
    message = {
        "content": said.get("content"),
        "reasoning": said.get("thinking"),
        "tool_calls": [_completion_call(call) for call in said.get("tool_calls") or ()],
    }
    read, written = answer.get("prompt_eval_count", 0), answer.get("eval_count", 0)
    ending = answer.get("done_reason", "stop") if answer.get("done") else "error"
    completion = {
        "model": answer.get("model"),
        "choices": [{"message": message, "finish_reason": ending}],
        "usage": {
            "prompt_tokens": read,
            "completion_tokens": written,
            "total_tokens": read + written,
        },
    }
    headers = {"content-type": "application/json"}
    return httpx2.Response(
        200, headers=headers, text=json.dumps(completion), request=response.request
    )


def _completion_call(call: Json) -> Json:
    function = call["function"]
    written = {"name": function["name"], "arguments": json.dumps(function.get("arguments"))}
    return {"id": call.get("id", ""), "type": "function", "function": written}


def _json(response: httpx2.Response) -> Json:
    """Empty unless the body is a JSON object."""
    try:
        body = response.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}
