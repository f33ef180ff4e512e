"""A local server that speaks every provider's API, and says what a test tells it to.

with ScriptedModel(in_turn(call("shell", command="ls"), Say("Done."))) as server:
    ...  # use server.endpoint("openai"), then look at server.requests
"""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from attrs import asdict, frozen

from anthill.lab.models import Endpoint, Usage
from tests.support.model_apis import PROVIDERS, ROUTES
from tests.support.model_apis.common import Fail, Rejected, Said, require

APIS = ("anthropic", "openai")  # the two that any test can use; `PROVIDERS` has all
USAGE = Usage(input_tokens=100, output_tokens=10)


@frozen
class Say:
    """A reply. Each call is a tool's name and its arguments."""

    text: str = ""
    calls: tuple = ()
    usage: Usage | None = USAGE
    cut_short: bool = False
    reasoning: str = ""
    refused: bool = False
    failed: bool = False  # by the provider's fault, after it has sent HTTP 200
    own_key: bool = False  # OpenRouter has used the user's key for the provider

    @property
    def ending(self):
        return next((end for end in ("cut_short", "refused", "failed") if getattr(self, end)), None)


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


@frozen(kw_only=True)
class Request(Said):
    api: str
    body: dict
    headers: dict


class ScriptedModel(ThreadingHTTPServer):
    """`script` takes a `Request` and returns a `Say`, `Fail` or `Hang`, or bytes to send as is.

    A request that the provider would refuse gets HTTP 400, and never reaches the script. Replies
    name `version` as their model, or else the one that was asked for.
    """

    request_queue_size = 256

    def __init__(self, script, version=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = script
        self.version = version
        self.requests = []
        self.closing = threading.Event()

    def endpoint(self, provider):
        api = PROVIDERS[provider]
        return Endpoint(api.api, api.model, f"http://127.0.0.1:{self.server_port}{api.base}")

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not (api := ROUTES.get(self.path.partition("?")[0])):
            return self._send(404, b"404 page not found")
        try:
            if self.headers.get("anthropic-version") not in (None, "2023-06-01"):
                require("temperature" not in body, "This version takes no temperature")
            said = api.read(body)
        except Rejected as error:
            return self._fail(api, Fail(400, message=str(error), code="invalid_request_error"))
        headers = {name.lower(): text for name, text in self.headers.items()}
        request = Request(api=api.api, body=body, headers=headers, **asdict(said))
        self.server.requests.append(request)
        match self.server.script(request):
            case Say() as say:
                version = self.server.version or body.get("model", api.model)
                self._send(200, json.dumps(api.answer(say, request.turn, version)).encode())
            case Fail() as fail:
                self._fail(api, fail)
            case Hang():
                self.server.closing.wait()
            case raw:
                self._send(200, raw)

    def _fail(self, api, fail):
        error = {"type": fail.code, "code": fail.code, "message": fail.message}
        usual = api.error(fail) if hasattr(api, "error") else {"type": "error", "error": error}
        self._send(fail.status, json.dumps(fail.body or usual).encode(), fail.retry_after)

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
