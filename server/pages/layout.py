"""The frame of every page, and the headers that keep it from running anything but our files."""

from hashlib import sha256
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.responses import HTMLResponse, Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

_DATA = Path(__file__).parent / "data"
_STATIC = _DATA / "static"
# The address changes with the files, so a browser keeps them for good and never mixes releases.
_DIGEST = sha256(b"".join(file.read_bytes() for file in sorted(_STATIC.rglob("*.*"))))
_STATIC_URL = f"/static/{_DIGEST.hexdigest()[:12]}"
SECURITY_HEADERS = {
    "content-security-policy": "; ".join(
        [
            "default-src 'none'",
            "script-src 'self'",
            "style-src 'self'",
            "img-src 'self'",
            "connect-src 'self'",
            "base-uri 'none'",
            "form-action 'none'",
            "frame-ancestors 'none'",
            "require-trusted-types-for 'script'",
            "trusted-types 'none'",
        ]
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cross-origin-opener-policy": "same-origin",
}
UNCACHED = SECURITY_HEADERS | {"cache-control": "no-store"}

_templates = Environment(loader=FileSystemLoader(_DATA), autoescape=True, undefined=StrictUndefined)
_templates.policies["json.dumps_kwargs"] = {"sort_keys": False}
_frame = _templates.get_template("frame.html", globals={"static": _STATIC_URL})


def render_page(title: str, body_html: str) -> Response:
    """A page of prose. `title` is text, and `body_html` is already escaped and has its own h1."""
    html = _frame.render(title=title, body_html=body_html, script=None, facts=None)
    return HTMLResponse(html, headers=SECURITY_HEADERS)


def render_live_page(title: str, script: str, facts: dict[str, object]) -> Response:
    """An empty page, which `script` fills from the websocket. It can read `facts`.

    Those differ between visitors, so no shared cache may keep it.
    """
    html = _frame.render(title=title, body_html="", script=script, facts=facts)
    return HTMLResponse(html, headers=SECURITY_HEADERS | {"cache-control": "private"})


class _LastingFiles(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(SECURITY_HEADERS | {"cache-control": "max-age=31536000, immutable"})
        return response


def static_files() -> Mount:
    return Mount(_STATIC_URL, _LastingFiles(directory=_STATIC))
