"""One run, as an actor: it owns a conversation and a sandbox, from the prompt to the grade."""

import trio
from attrs import define

from ...protocol.nurseries import plain_nursery
from ..models import Message, Model, ModelError, Prompt, ToolResult
from ..sandbox import WORKSPACE, CopyFailed, Sandbox, open_sandbox
from .delegate import CLIENT, Door
from .grading import Work, grade
from .ledger import Ledger
from .plan import Plan
from .results import BUDGET_SPENT
from .skills.skill import SKILL_DIR
from .spec import Arm, Task
from .store import Ending
from .toolbox import ENVIRONMENT, TOOLS, Toolbox

_SYSTEM = (
    f"You work alone on a task in a Linux sandbox. Its files are in {WORKSPACE}. Nobody can answer "
    "questions. Use the tools to do the task, then reply with your final answer and no tool call."
)


@define
class Run:
    plan: Plan
    arm: Arm
    task: Task
    ledger: Ledger
    model: Model
    delegate_model: Model
    _started: float = 0
    _answer: str = ""

    async def perform(self) -> Ending:
        skill = self.plan.skills.get(self.arm.name)
        read_only = {SKILL_DIR: skill.files} if skill else {}
        async with open_sandbox(
            self.plan.study.limits,
            self.plan.workspace(self.task),
            read_only=read_only | ({"/tools": CLIENT} if self.arm.delegate else {}),
            env=ENVIRONMENT,
            image=self.plan.image,
            door=bool(self.arm.delegate),
        ) as sandbox:
            toolbox = Toolbox(self.plan, self.arm, self.task, sandbox, self.ledger)
            stop_reason, seconds = None, 0.0
            try:
                stop_reason = await self._work(sandbox, toolbox)
                seconds = self._seconds_used()
                work = await self._export(sandbox)
                outcome, reason = await grade(self.plan, self.task, work, self.model, self.ledger)
            except ModelError as error:
                outcome, reason = "model_error", str(error)
            except CopyFailed as error:
                outcome, reason = "copy_failed", f"The workspace could not be copied: {error}"
        self.ledger.note("grade", reason)
        return Ending(outcome, reason, stop_reason, toolbox.skill_loaded, seconds)

    async def _work(self, sandbox: Sandbox, toolbox: Toolbox) -> str:
        """Returns why the assistant stopped. Raises `ModelError`."""
        step = self.arm.delegate
        door = Door(step, self.delegate_model, sandbox, self.ledger) if step else None
        async with plain_nursery() as nursery:
            if door:
                nursery.start_soon(door.serve)
            stop_reason = await self._converse(toolbox)
        if door and door.error:
            raise door.error
        return stop_reason

    async def _converse(self, toolbox: Toolbox) -> str:
        limits, system = self.plan.study.limits, self._system_prompt()
        self.ledger.note("system", system)
        self.ledger.note("prompt", self.task.prompt)
        messages: list[Message] = [Prompt(self.task.prompt)]
        self._started = trio.current_time()
        for _ in range(limits.turns):
            if cap := self._cap_reached():
                return cap
            reply = await self.ledger.ask("reply", self.model, system, messages, TOOLS)
            messages.append(reply)
            self._answer = reply.text
            if not reply.calls:
                return "reply_tokens" if reply.cut_short else "finished"
            for call in reply.calls:
                if (seconds_left := limits.seconds - self._seconds_used()) <= 0:
                    return "seconds"
                result = await toolbox.use(call, min(limits.command_seconds, seconds_left))
                messages.append(ToolResult(call.id, result))
        return "turns"

    def _cap_reached(self) -> str | None:
        study = self.plan.study
        if self.ledger.tokens >= study.limits.tokens:
            return "tokens"
        if self._seconds_used() >= study.limits.seconds:
            return "seconds"
        return BUDGET_SPENT if self.ledger.study_spending.exhausts(study.budget) else None

    def _seconds_used(self) -> float:
        return trio.current_time() - self._started - self.ledger.waited_s

    def _system_prompt(self) -> str:
        skill = self.plan.skills.get(self.arm.name)
        if skill is None:
            return _SYSTEM
        offer = f"{_SYSTEM}\n\nYou have one skill.\n- {skill.name}: {skill.description}"
        order = f'\n\nBefore anything else, call load_skill with the name "{skill.name}".'
        return offer + order if self.arm.tell_to_load else offer

    async def _export(self, sandbox: Sandbox) -> Work:
        files, left_out = await sandbox.export()
        if left_out:
            self.ledger.note("flag", f"Left out of the export: {'; '.join(left_out[:10])}.")
        return Work(files, self._answer)
