"""The frame of every page, and the headers that keep it from running anything but our files."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.responses import HTMLResponse, Response

DATA = Path(__file__).parent / "data"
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

_templates = Environment(loader=FileSystemLoader(DATA), autoescape=True, undefined=StrictUndefined)
_frame = _templates.get_template("frame.html")


def render_page(title: str, body_html: str, status: int = 200) -> Response:
    """A page of prose. `title` is text, and `body_html` is already escaped and has its own h1."""
    html = _frame.render(title=title, body_html=body_html, script=None, facts=None)
    return HTMLResponse(html, status, SECURITY_HEADERS)


def render_live_page(title: str, script: str, facts: dict[str, object]) -> Response:
    """An empty page, which `script` fills from the websocket. It can read `facts`."""
    html = _frame.render(title=title, body_html="", script=script, facts=facts)
    return HTMLResponse(html, headers=SECURITY_HEADERS)
