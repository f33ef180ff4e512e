"""Notices when a run is stopped for want of something that the sandbox shuts out."""

import re

from ...models import Reply
from ...sandbox import Result
from .skill import Skill

_SIGNS = {
    "the network": re.compile(
        r"Could not resolve host|Temporary failure in name resolution|Name or service not known"
        r"|Network is unreachable|unable to resolve host|\b(ENOTFOUND|EAI_AGAIN|ENETUNREACH)\b"
        r"|No matching distribution found|error connecting to \w|dial tcp: lookup"
    ),
    "a login": re.compile(
        r"\bauth login\b|[Nn]ot logged in|Unable to locate credentials|could not read Username"
        r"|KeyError: '\w+_(KEY|TOKEN)'"
        r"|\w_(KEY|TOKEN)\b.{0,40}(not set|is required|missing|must be set|unbound variable)"
    ),
    "a running system": re.compile(
        r"Cannot connect to the Docker daemon|not been booted with systemd"
        r'|"no new privileges" flag'
    ),
}
_MISSING = {
    "program": re.compile(r"([\w.+-]+): (?:command )?not found$", re.MULTILINE),
    "package": re.compile(r"(?:No module named|Cannot find (?:module|package)) '?(\w[\w-]*)"),
}
_CURL_HAS_NO_ROUTE = 6  # which it does not say when it is told to be silent
_WEB_TOOL = re.compile(r"web_?(fetch|search)|fetch(_url)?|browser?(_\w+)?", re.IGNORECASE)
_GIVES_UP = re.compile(
    r"(\b(no|not|cannot|unable|without|lacks?)|n['\u2019]t)\b[^.\n]{0,60}"
    r"\b((network|internet|web) (access|connect|search)"
    r"|(access|reach|browse|search|visit|fetch|download|look up)\w*( [\w'-]+){0,4}"
    r" (network|internet|online|web(site|page)?s?|URLs?)\b)"
    r"|\bno (network|internet)\b"
    r"|\b(network|internet|web)( access)? is(n['\u2019]t| not| un) ?(available|reachable)",
    re.IGNORECASE,
)
_SPEAKS_OF_THE_WEB = re.compile(
    r"https?://|\b(web[ _-]?(search|fetch|page|site)|the web|internet|online|URL)", re.IGNORECASE
)


def walls_hit(command: str, result: Result, skill: Skill) -> list[str]:
    # The output of a command that worked may be only a log that it was asked to show.
    complains = result.status != 0 or "2>&1" in command
    said = ((result.stdout[-8000:] if complains else b"") + result.stderr[-8000:]).decode(
        errors="replace"
    )
    walls = [wall for wall, sign in _SIGNS.items() if sign.search(said)]
    if result.status == _CURL_HAS_NO_ROUTE and "curl" in command:
        walls.append("the network")
    for kind, sign in _MISSING.items():
        # What the skill never names is the assistant's own idea, or its slip.
        named = [name for name in sign.findall(said) if _names(skill, name)]
        walls += [f"the missing {kind} {name}" for name in named]
    return list(dict.fromkeys(walls))


def walls_foreseen(reply: Reply, skill: Skill) -> list[str]:
    """The assistant is told that there is no network, so it may give up with no command failing."""
    asks = any(_WEB_TOOL.fullmatch(call.name) for call in reply.calls)
    gives_up = _GIVES_UP.search(reply.text)
    return ["the network"] if (asks or gives_up) and _SPEAKS_OF_THE_WEB.search(skill.body) else []


def _names(skill: Skill, name: str) -> bool:
    word = re.compile(rb"(?<![\w-])%b(?![\w-])" % re.escape(name.encode()))
    return any(word.search(entry.data) for entry in skill.files.values())
