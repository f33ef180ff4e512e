"""The placeholders that Claude Code replaces in a skill: its arguments and its folders."""

import re
import shlex
from collections.abc import Iterable

from attrs import frozen

from ...sandbox import WORKSPACE, Files
from ..shell import Script
from .skill import SKILL_DIR, Skill, words

PLUGIN_DIR = "/plugin"
PLACEHOLDER = re.compile(
    r"(?<!\\)(?P<slashes>\\*+)\$(?P<placeholder>ARGUMENTS\[\d{1,9}\]|\w++)", re.ASCII
)
_PLUGIN_ROOT = r"\$(?:\{CLAUDE_PLUGIN_ROOT\}|CLAUDE_PLUGIN_ROOT\b)"


@frozen
class Substitutions:
    skill: Skill | None
    arguments: str = ""
    explicit: bool = False  # if not, `arguments` is only the task's prompt
    session_id: str = ""
    effort: str = "medium"

    @property
    def environment(self) -> dict[str, str]:
        location = self.skill.location if self.skill else SKILL_DIR
        return {
            "CLAUDE_SKILL_DIR": location,
            "CLAUDE_PROJECT_DIR": WORKSPACE,
            "CLAUDE_PLUGIN_ROOT": PLUGIN_DIR if self.skill and self.skill.plugin else location,
            "CLAUDE_PLUGIN_DATA": "/tmp",
            "CLAUDE_SESSION_ID": self.session_id,
            "CLAUDE_EFFORT": self.effort,
        }

    def with_environment(self, *argv: str) -> list[str]:
        """Skills share a sandbox, so the variables are set for each command."""
        return ["env", *(f"{name}={value}" for name, value in self.environment.items()), *argv]

    def in_paths(self, text: str) -> str:
        """Replaces the `${CLAUDE_…}` variables, which no backslash escapes."""
        own_folder = rf"{_PLUGIN_ROOT}(\"?)/skills/([\w.-]+)"

        def to_skill(found: re.Match[str]) -> str:
            if self.skill and found[2] in (self.skill.name, self.skill.folder):
                return self.skill.location + found[1]
            return found[0]

        text = re.sub(own_folder, to_skill, text)
        for name, value in self.environment.items():
            text = text.replace(f"${{{name}}}", value)
        return text

    def in_text(self, text: str) -> str:
        def replace(found: re.Match[str]) -> str:
            if found["slashes"] == "\\" and self._is_placeholder(found["placeholder"]):
                return found[0][1:]
            value = self._value(found)
            return found[0] if value is None else found["slashes"] + value

        return PLACEHOLDER.sub(replace, text)

    def in_command(self, command: str) -> str:
        """Each argument becomes a variable of the shell, so that a prompt never becomes code."""
        script = Script.parse(command)
        quoted = [node.byte_range for node in script.nodes("raw_string")]
        variables: dict[str, str] = {}

        def replace(found: re.Match[str]) -> str:
            at = len(command[: found.start()].encode(errors="replace"))
            in_quotes = any(start < at < end for start, end in quoted)
            value = self._value(found)
            if value is None or (in_quotes and found["placeholder"].isdecimal()):  # such as awk's
                return found[0]
            name = variables.setdefault(value, f"argument_{len(variables)}")
            return found["slashes"] + (f"'\"${name}\"'" if in_quotes else f"${{{name}}}")

        body = PLACEHOLDER.sub(replace, command)
        if "${ARGUMENTS" in command:
            body = f"ARGUMENTS={shlex.quote(self.arguments)}; {body}"
        return "".join(f"{name}={shlex.quote(text)}; " for text, name in variables.items()) + body

    def unplaced(self, body: str) -> str:
        """What is appended when no placeholder takes the arguments."""
        placed = any(self._value(found) for found in PLACEHOLDER.finditer(body))
        wanted = self.explicit and self.arguments and not placed
        return f"\n\nARGUMENTS: {self.arguments}" if wanted else ""

    def _is_placeholder(self, name: str) -> bool:
        return name.isdecimal() or name.partition("[")[0] == "ARGUMENTS" or name in self._names()

    def _value(self, found: re.Match[str]) -> str | None:
        name = found["placeholder"]
        if found["slashes"] == "\\" or not self._is_placeholder(name):
            return None
        if name == "ARGUMENTS":
            return self.arguments
        # A prompt is no list of arguments, and must not take the place of a price or of awk's $1.
        if name.isdecimal() and not (self.explicit and len(name) < 10):
            return None
        named = name in self._names() and not name.isdecimal()
        index = self._names().index(name) if named else int(name.strip("ARGUMENTS[]"))
        split = self._split()
        return split[index] if index < len(split) else "" if named else None

    def _names(self) -> list[str]:
        return words(self.skill and self.skill.front_matter.get("arguments"))

    def _split(self) -> list[str]:
        try:
            return shlex.split(self.arguments)
        except ValueError:  # a lone apostrophe
            return self.arguments.split()


def mounts(skills: Iterable[Skill]) -> dict[str, Files]:
    """The folders that a sandbox has for these skills, which share any plugin."""
    folders: dict[str, Files] = {}
    for skill in skills:
        folders[skill.location] = skill.files
        if skill.plugin:
            folders[PLUGIN_DIR] = skill.plugin
    return folders


def missing_plugin_files(skill: Skill) -> list[str]:
    """What the skill names under its plugin's folder, and the sandbox will lack."""
    text = Substitutions(skill).in_paths(
        f"{skill.body} {skill.front_matter}".replace("${CLAUDE_PLUGIN_ROOT}", "$CLAUDE_PLUGIN_ROOT")
    )
    named = re.findall(rf'{_PLUGIN_ROOT}"?/([\w.-]*\w)', text)
    return [name for name in dict.fromkeys(named) if name not in (skill.plugin or skill.files)]
