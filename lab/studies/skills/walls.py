"""Notices when a command in a run fails for want of something that the sandbox shuts out."""

import re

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


def _names(skill: Skill, name: str) -> bool:
    word = re.compile(rb"(?<![\w-])%b(?![\w-])" % re.escape(name.encode()))
    return any(word.search(entry.data) for entry in skill.files.values())
