"""People paste a page's address where an id or a name is wanted."""

import re
from urllib.parse import parse_qs

_LINK = re.compile(r"\S*/(?:arena|records)/(?P<path>[^?#\s]*)(?:\?(?P<query>[^#\s]*))?(?:#\S*)?")


def subject_of(text: str) -> str:
    """The id or name in a link to one of the arena's pages or records, or else the text."""
    text = text.strip()
    # On text with a space in it, the pattern would take quadratic time to fail.
    if len(text.split()) > 1 or (link := _LINK.fullmatch(text)) is None:
        return text
    if names := parse_qs(link["query"] or "").get("name"):
        return names[0]
    return link["path"].rstrip("/").rpartition("/")[2].removesuffix(".jws") or text
