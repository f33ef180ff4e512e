"""Fills in the Markdown templates in data/, and turns Markdown into a page's HTML."""

import re
from itertools import pairwise
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it import MarkdownIt

from ...actors.tournaments.tournaments import blitz_house_wait
from ...protocol.games.catalogue import OFFICIAL
from ...protocol.results import About
from ...protocol.words import duration
from . import reference


def _as_text(text: str) -> str:
    """What the operator wrote, with nothing that Markdown would act on but its paragraphs."""
    unindented = "\n".join(line.strip() for line in text.strip().splitlines())
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", unindented)


_templates = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "data"),
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_templates.filters.update(duration=duration, text=_as_text)
_markdown = MarkdownIt("commonmark", {"html": False}).enable("table")


def markdown(template: str, about: About, address: str, *, is_served: bool = True) -> str:
    house_wait_seconds = about.matches.house_wait_seconds
    if about.schedule == "blitz":
        house_wait_seconds = blitz_house_wait(about.matches, about.blitz_seconds)
    return _templates.get_template(template).render(
        about=about,
        matches=about.matches,
        house_wait_seconds=house_wait_seconds,
        otr=about.otr,
        prizes=about.prizes,
        operator=about.operator,
        address=address,
        is_served=is_served,
        briefings={game.name: game.briefing for game in about.games},
        official=list(OFFICIAL),
        reference=reference,
    )


def to_html(text: str) -> str:
    """Headings get the ids that GitHub gives them, so that one link works in both places."""
    tokens = _markdown.parse(text)
    for token, inside in pairwise(tokens):
        if token.type == "heading_open":
            token.attrSet("id", re.sub(r"[^\w -]", "", inside.content).lower().replace(" ", "-"))
    return _markdown.renderer.render(tokens, _markdown.options, {})
