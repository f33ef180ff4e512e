"""A local server that speaks the Anthropic and OpenAI APIs, and says what a test tells it to.

with ScriptedModel(in_turn(call("shell", command="ls"), Say("Done."))) as server:
    ...  # use server.endpoint("openai"), then look at server.requests
"""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from attrs import frozen

from anthill.lab.models import Endpoint, Usage

APIS = ("anthropic", "openai")
USAGE = Usage(input_tokens=100, output_tokens=10)


@frozen
class Say:
    """A reply. Each call is a tool's name and its arguments."""

    text: str = ""
    calls: tuple = ()
    usage: Usage | None = USAGE
    cut_short: bool = False


@frozen
class Fail:
    status: int
    retry_after: int | None = None
    message: str = "scripted"


class Hang:
    """Never answer."""


def call(tool, /, **arguments):
    return Say(calls=((tool, arguments),))


def in_turn(*steps):
    """A script that gives each conversation these replies in order, and then says "Done."."""
    return lambda request: steps[request.turn] if request.turn < len(steps) else Say("Done.")


def in_order(*steps):
    """A script that answers the nth request, of whichever conversation, with the nth step."""
    remaining = iter(steps)
    return lambda request: next(remaining, Say("Done."))


@frozen
class Request:
    """What the SDK sent, with views that read the same for both APIs."""

    api: str
    body: dict
    headers: dict

    @property
    def turn(self):
        return sum(message["role"] == "assistant" for message in self.body["messages"])

    @property
    def system(self):
        if self.api == "anthropic":
            return "".join(block["text"] for block in self.body["system"])
        return self._texts("system")[0]

    @property
    def prompts(self):
        if self.api == "openai":
            return self._texts("user")
        return [block["text"] for block in self._user_blocks("text")]

    @property
    def results(self):
        if self.api == "openai":
            return self._texts("tool")
        return [block["content"][0]["text"] for block in self._user_blocks("tool_result")]

    @property
    def tools(self):
        return [tool.get("function", tool)["name"] for tool in self.body.get("tools", [])]

    @property
    def max_tokens(self):
        return self.body["max_tokens"]

    def _texts(self, role):
        return [message["content"] for message in self.body["messages"] if message["role"] == role]

    def _user_blocks(self, kind):
        return [block for turn in self._texts("user") for block in turn if block["type"] == kind]


class ScriptedModel(ThreadingHTTPServer):
    """`script` takes a `Request` and returns a `Say`, `Fail` or `Hang`, or bytes to send as is."""

    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = script
        self.requests = []
        self.closing = threading.Event()

    def endpoint(self, api):
        url = f"http://127.0.0.1:{self.server_port}"
        return Endpoint(api, "scripted", url if api == "anthropic" else f"{url}/v1")

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        api = {"/v1/messages": "anthropic", "/v1/chat/completions": "openai"}[
            self.path.partition("?")[0]
        ]
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(api, body, {name.lower(): text for name, text in self.headers.items()})
        self.server.requests.append(request)
        match self.server.script(request):
            case Say() as say:
                encode = _anthropic_message if api == "anthropic" else _chat_completion
                self._send(200, json.dumps(encode(say, request.turn)).encode())
            case Fail(status, retry_after, message):
                error = {"type": "error", "error": {"type": "api_error", "message": message}}
                self._send(status, json.dumps(error).encode(), retry_after)
            case Hang():
                self.server.closing.wait()
            case raw:
                self._send(200, raw)

    def _send(self, status, body, retry_after=None):
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            if retry_after is not None:
                self.send_header("Retry-After", str(retry_after))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


def _anthropic_message(say, turn):
    text = [{"type": "text", "text": say.text}] if say.text else []
    calls = [
        {"type": "tool_use", "id": f"toolu_{turn}_{index}", "name": name, "input": arguments}
        for index, (name, arguments) in enumerate(say.calls)
    ]
    usage = say.usage and {
        "input_tokens": say.usage.input_tokens - say.usage.cached_tokens,
        "cache_read_input_tokens": say.usage.cached_tokens,
        "cache_creation_input_tokens": 0,
        "output_tokens": say.usage.output_tokens,
    }
    return {
        "id": f"msg_{turn}",
        "type": "message",
        "role": "assistant",
        "model": "scripted",
        "content": text + calls,
        "stop_reason": "max_tokens" if say.cut_short else "tool_use" if calls else "end_turn",
        "stop_sequence": None,
        "usage": usage,
    }


def _chat_completion(say, turn):
    calls = [
        {
            "id": f"call_{turn}_{index}",
            "type": "function",
            "function": {
                "name": name,
                "arguments": arguments if isinstance(arguments, str) else json.dumps(arguments),
            },
        }
        for index, (name, arguments) in enumerate(say.calls)
    ]
    usage = say.usage and {
        "prompt_tokens": say.usage.input_tokens,
        "prompt_tokens_details": {"cached_tokens": say.usage.cached_tokens},
        "completion_tokens": say.usage.output_tokens,
        "total_tokens": say.usage.total,
    }
    message = {"role": "assistant", "content": say.text or None, "tool_calls": calls or None}
    finish = "length" if say.cut_short else "tool_calls" if calls else "stop"
    return {
        "id": f"chatcmpl-{turn}",
        "object": "chat.completion",
        "created": 0,
        "model": "scripted",
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": usage,
    }
