"""The assistant's two tools. It has no other route to files or programs."""

from attrs import Factory, define

from ..models import Tool, ToolCall
from ..sandbox import WORKSPACE, CopyFailed, Sandbox, open_sandbox
from .ledger import Ledger
from .plan import Plan
from .skills.facts import DIRECTORIES, LoadFailed, prepare, render
from .skills.hooks import Hook, consult, read_hooks
from .skills.skill import SKILL_DIR, Skill
from .spec import Arm, Task

ENVIRONMENT = {**DIRECTORIES, "CLAUDE_PLUGIN_ROOT": SKILL_DIR}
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
    plan: Plan
    arm: Arm
    task: Task
    sandbox: Sandbox
    ledger: Ledger
    skill_loaded: bool = False
    _hooks: list[Hook] = Factory(list[Hook])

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
        self.ledger.note("result", result)
        return result

    async def _shell(self, command: str, seconds: float) -> str:
        ruling = await consult(self._hooks, command, self.sandbox, self.ledger)
        if ruling.refusals:
            lines = [f"A hook refused this command: {reason}" for reason in ruling.refusals]
        else:
            result = await self.sandbox.run(["bash", "-c", ruling.command], seconds=seconds)
            lines = [result.shown()]
        return "\n".join(lines + ruling.context)

    async def _load_skill(self, name: str) -> str:
        skill = self.plan.skills.get(self.arm.name)
        if skill is None:
            return "There are no skills."
        if name.strip().lower() != skill.name.lower():
            return f"There is no such skill. The only one is: {skill.name}"
        if self.skill_loaded:
            return "This skill is loaded already."
        arguments = self.task.prompt if self.task.arguments is None else self.task.arguments
        try:
            facts = await self._precompute(skill, arguments) if self.arm.precompute else {}
        except (LoadFailed, CopyFailed) as error:
            self.ledger.note("flag", f"The skill did not load: {error}")
            return f"The skill did not load: {error}"
        self.skill_loaded = True
        self._hooks, _ = read_hooks(skill)
        return f"The skill's files are in {SKILL_DIR}.\n\n{render(skill.body, facts, arguments)}"

    async def _precompute(self, skill: Skill, arguments: str) -> dict[str, str]:
        workspace, _ = await self.sandbox.snapshot()
        # A variable holds at most 128 KB, and a prompt can be longer.
        wanted = any("ARGUMENTS" in command for command in self.arm.precompute)
        async with open_sandbox(
            self.plan.study.limits,
            read_only={WORKSPACE: workspace, SKILL_DIR: skill.files},
            env={**ENVIRONMENT, "ARGUMENTS": arguments if wanted else ""},
            image=self.plan.image,
        ) as sandbox:
            return await prepare(self.arm.precompute, sandbox, self.ledger)
