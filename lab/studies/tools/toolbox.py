"""The assistant's two tools. It has no other route to files or programs."""

from attrs import Factory, define, evolve

from ...models import Tool, ToolCall
from ...sandbox import WORKSPACE, CannotConfine, CopyFailed, Sandbox
from ..ledger import Ledger
from ..skills.facts import LoadFailed, due_commands, prepare, render
from ..skills.hook_runner import HookRunner
from ..skills.hooks import read_hooks
from ..skills.skill import Skill
from ..skills.substitutions import Substitutions, mounts
from ..spec import Arm
from ..store import LOAD_FAILED
from ..toolchain import Toolchain

_PARAMETERS = {"load_skill": "name", "shell": "command"}
_DESCRIPTIONS = {
    "load_skill": "Load a skill's instructions by its name.",
    "shell": (
        f"Run a bash command in {WORKSPACE}. Files last between calls; variables and the "
        "current directory do not. There is no network."
    ),
}
TOOLS = [
    Tool(
        name,
        _DESCRIPTIONS[name],
        {"type": "object", "properties": {parameter: {"type": "string"}}, "required": [parameter]},
    )
    for name, parameter in _PARAMETERS.items()
]


@define
class Toolbox:
    arm: Arm
    skills: tuple[Skill, ...]
    values: Substitutions  # those of the skill that was loaded last, or else of the first
    toolchain: Toolchain
    sandbox: Sandbox
    hooks: HookRunner
    ledger: Ledger
    loaded: set[str] = Factory(set[str])

    async def use(self, call: ToolCall, seconds: float) -> str:
        """The result for the assistant, which is also how it learns of its own mistakes."""
        parameter = _PARAMETERS.get(call.name)
        value = (call.arguments or {}).get(parameter or "")
        self.ledger.note("call", f"{call.name}: {call.arguments if value is None else value}")
        if parameter is None:
            result = f"There is no such tool. The tools are {' and '.join(_PARAMETERS)}."
        elif not isinstance(value, str):
            result = f'{call.name} takes a JSON object with the string "{parameter}".'
        elif call.name == "shell":
            result = await self._shell(value, seconds)
        else:
            result = await self._load_skill(value)
        result = "\n".join([result, *self.hooks.take_news()])
        self.ledger.note("result", result)
        return result

    async def _shell(self, command: str, seconds: float) -> str:
        before = await self.hooks.before_shell(command)
        if before.blocks or self.hooks.halted:
            reasons = before.blocks or ["it ended the run"]
            lines = [f"A hook refused this command: {reason}" for reason in reasons]
            return "\n".join(lines + before.context)
        command = command if before.command is None else before.command
        argv = self.values.with_environment("bash", "-c", command)
        result = await self.sandbox.run(argv, seconds=seconds)
        after = await self.hooks.after_shell(command, result)
        if after.output is not None:
            result = evolve(result, stdout=after.output.encode(errors="replace"), stderr=b"")
        objections = [f"A hook objected: {reason}" for reason in after.blocks]
        return "\n".join([result.shown(), *before.context, *objections, *after.context])

    async def _load_skill(self, name: str) -> str:
        if not self.skills:
            return "There are no skills."
        skill = next((it for it in self.skills if it.name.lower() == name.strip().lower()), None)
        if skill is None:
            return f"There is no such skill. You have: {', '.join(it.name for it in self.skills)}"
        if skill.name in self.loaded:
            return "This skill is loaded already."
        self.ledger.note("load", skill.name)
        values = evolve(self.values, skill=skill)
        try:
            facts = await self._precompute(values)
        except (LoadFailed, CopyFailed, CannotConfine) as error:
            self.ledger.note("flag", f"{LOAD_FAILED}: {error}")
            return f"{LOAD_FAILED}: {error}"
        self.loaded.add(skill.name)
        self.values = values
        self.hooks.hooks |= dict.fromkeys(read_hooks(skill)[0], values)
        return f"The skill's files are in {skill.location}.\n\n{render(skill.body, facts, values)}"

    async def _precompute(self, values: Substitutions) -> dict[str, str]:
        commands = due_commands(self.arm.precompute, values, self.skills, is_first=not self.loaded)
        if not commands:
            return {}
        workspace, _ = await self.sandbox.snapshot()
        read_only = {WORKSPACE: workspace, **mounts(self.skills)}
        async with self.toolchain.open(self.ledger.limits, read_only=read_only) as sandbox:
            return await prepare(commands, values, sandbox, self.ledger)
