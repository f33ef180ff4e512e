"""One run, as an actor: it owns a conversation and a sandbox, from the prompt to the export."""

import trio
from attrs import define, evolve

from ...protocol.nurseries import plain_nursery
from ..models import ContextOverflow, Message, Model, ModelError, Prompt, Reply, ToolResult
from ..sandbox import WORKSPACE, CopyFailed, Sandbox, TooLarge
from .freezing.results import BUDGET_SPENT, TOO_LARGE
from .ledger import Ledger
from .plan import StudyPlan
from .skills.hook_runner import HookRunner
from .skills.skill import Skill
from .skills.substitutions import Substitutions, mounts
from .spec import Arm, Task
from .store import Ending
from .toolchain import Toolchain
from .tools.delegate import CLIENT, DelegateServer
from .tools.toolbox import TOOLS, Toolbox
from .work import Work

_SYSTEM = (
    f"You work alone on a task in a Linux sandbox. Its files are in {WORKSPACE}. Nobody can answer "
    "questions. Use the tools to do the task, then reply with your final answer and no tool call."
)
_MALFORMED = "Your tool call was malformed, so nothing was run. Write it again."


@define
class Run:
    plan: StudyPlan
    arm: Arm
    task: Task
    toolchain: Toolchain
    ledger: Ledger
    model: Model
    delegate_model: Model
    _started: float = 0
    _answer: str = ""

    @property
    def _skills(self) -> tuple[Skill, ...]:
        return self.plan.skills.get(self.arm.name, ())

    async def perform(self) -> tuple[Ending, Work | None]:
        """Makes the run. If it returns work, the outcome stands only until that is graded."""
        values = Substitutions(
            self._skills[0] if self._skills else None,
            arguments=self.task.prompt if self.task.arguments is None else self.task.arguments,
            explicit=self.task.arguments is not None,
            session_id=f"run-{self.ledger.attempt}",
            effort=self.plan.study.model.reasoning or "medium",
        )
        async with self.toolchain.open(
            self.plan.study.limits,
            self.plan.workspace(self.task),
            read_only=mounts(self._skills) | ({"/tools": CLIENT} if self.arm.delegate else {}),
            listens=bool(self.arm.delegate),
        ) as sandbox:
            ending = await self._work(sandbox, values)
            if ending.outcome == "model_error":
                return ending, None
            try:
                return ending, await self._export(sandbox)
            except CopyFailed as error:
                reason = f"The workspace could not be copied: {error}"
                ending = evolve(ending, outcome="copy_failed", reason=reason)
                too_large = isinstance(error, TooLarge)
                return evolve(ending, stop_reason=TOO_LARGE) if too_large else ending, None

    async def _work(self, sandbox: Sandbox, values: Substitutions) -> Ending:
        step = self.arm.delegate
        delegate = DelegateServer(step, self.delegate_model, sandbox, self.ledger) if step else None
        async with plain_nursery() as nursery:
            if delegate:
                nursery.start_soon(delegate.serve)
            hooks = HookRunner(sandbox, self.ledger, nursery)
            toolbox = Toolbox(
                self.arm, self._skills, values, self.toolchain, sandbox, hooks, self.ledger
            )
            try:
                stop_reason, error = await self._converse(toolbox), delegate and delegate.error
            except ContextOverflow:
                stop_reason, error = "context", None
            except ModelError as raised:
                stop_reason, error = None, raised
        return Ending(
            outcome="model_error" if error else "grader_error",
            reason=str(error or "The study stopped before this run was graded."),
            stop_reason=stop_reason,
            skill_loaded=bool(toolbox.loaded),
            seconds=self._seconds_used(),
        )

    async def _converse(self, toolbox: Toolbox) -> str:
        """Returns why the assistant stopped. Raises `ModelError`."""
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
            if reply.refused:
                return "refused"
            if reply.malformed and not reply.calls:
                self.ledger.note("prompt", _MALFORMED)
                messages.append(Prompt(_MALFORMED))
                continue
            if not reply.calls and (stop_reason := await self._stop(reply, toolbox, messages)):
                return stop_reason
            for call in reply.calls:
                if (seconds_left := limits.seconds - self._seconds_used()) <= 0:
                    return "seconds"
                result = await toolbox.use(call, min(limits.command_seconds, seconds_left))
                if toolbox.hooks.halted:
                    return "hook"
                messages.append(ToolResult(call.id, result))
        return "turns"

    async def _stop(self, reply: Reply, toolbox: Toolbox, messages: list[Message]) -> str | None:
        """The stop reason, or `None` if a hook has added a message that must be answered."""
        if reply.cut_short:
            return "reply_tokens"
        if not (feedback := await toolbox.hooks.at_stop(reply.text)):
            return "hook" if toolbox.hooks.halted else "finished"
        text = "\n".join(["Stop hook feedback:", *feedback, *toolbox.hooks.take_news()])
        self.ledger.note("prompt", text)
        messages.append(Prompt(text))
        return None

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
        skills = self._skills
        if not skills:
            return _SYSTEM
        count = "one skill" if len(skills) == 1 else f"{len(skills)} skills"
        listing = "\n".join(f"- {skill.name}: {skill.description}" for skill in skills)
        offer = f"{_SYSTEM}\n\nYou have {count}.\n{listing}"
        calls = ", and ".join(f'with the name "{skill.name}"' for skill in skills)
        order = f"\n\nBefore anything else, call load_skill {calls}."
        # A task that tests whether the skill is chosen must leave the choice open.
        return offer + order if self.arm.tell_to_load and self.task.loads_skill is None else offer

    async def _export(self, sandbox: Sandbox) -> Work:
        files, left_out = await sandbox.export()
        if left_out:
            self.ledger.note("flag", f"Left out of the export: {'; '.join(left_out[:10])}.")
        return Work(files, self._answer)
