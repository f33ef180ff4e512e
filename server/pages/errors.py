"""What a browser is shown in place of a bare error."""

from html import escape

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from .layout import UNCACHED, render_page

_TITLES = {404: "Nothing here", 409: "Not yet"}


def error_response(request: Request, status: int, message: str) -> Response:
    """A page if a browser asked for one, or else a line of text."""
    if "text/html" not in request.headers.get("accept", ""):
        return PlainTextResponse(f"{message}\n", status, UNCACHED)
    title = _TITLES.get(status, "That did not work")
    body = f'<h1>{title}</h1><p>{escape(message)}</p><p><a href="/arena">See what is on</a></p>'
    response = render_page(title, body)
    response.status_code = status
    response.headers.update(UNCACHED)
    return response


async def unknown_path(request: Request, _: Exception) -> Response:
    return error_response(request, 404, "There is no page at this address.")
