"""What is checked before the first call to a model."""

from collections.abc import AsyncGenerator
from contextlib import ExitStack, asynccontextmanager
from itertools import permutations
from pathlib import Path, PurePosixPath

from attrs import frozen

from ..sandbox import self_test, shared_folder, tmpfs_bytes
from .grading import Trial, try_graders
from .plan import GRADING_PLACES, StudyPlan, origins, skill_places
from .spec import StudyError
from .toolchain import Toolchain, python_version
from .tools.delegate import CLIENT
from .walls.declared import Declared
from .walls.questions import Inventory

# Files and folders through which an assistant's host takes orders, in lower case.
HOST_POLICY = frozenset(
    {
        *(".claude", ".claude.json", ".claude-plugin", "claude.md", "claude.local.md", ".mcp.json"),
        *("agents.md", "agents.override.md", "agent.md", ".agents", ".agent", ".codex"),
        *("gemini.md", ".gemini", "qwen.md", ".qwen", ".cursor", ".cursorrules"),
        *(".windsurf", ".windsurfrules", ".clinerules", ".roo", ".roorules", ".continue", ".kiro"),
        *(".opencode", "opencode.json", ".aider.conf.yml", ".goosehints", ".junie", ".amazonq"),
        "copilot-instructions.md",
    }
)


def check_inputs(plan: StudyPlan, out: Path) -> None:
    """Raises `StudyError` if an assistant would see what it should not, or lack room."""
    for task in plan.study.tasks:
        files = plan.workspace(task)
        if found := [name for name in files if PurePosixPath(name).name.lower() in HOST_POLICY]:
            raise StudyError(
                f"the files of task {task.name!r} hold an assistant host's policy, which would "
                f"steer every arm: {', '.join(found[:10])}. Remove it from {task.files}."
            )
        if tmpfs_bytes(files) > plan.study.limits.disk_mb << 20:
            raise StudyError(f"the files of task {task.name!r} do not fit: raise limits.disk_mb")
    _check_apart(plan, out.resolve())


def _check_apart(plan: StudyPlan, out: Path) -> None:
    folders = {**origins(plan.study, plan.home), "study": plan.home, "results": out}
    own_skills = {
        f"plugins/{arm.name}": [folders[place] for place in skill_places(arm)]
        for arm in plan.study.arms
    }
    system = plan.image or Path("/usr")
    for (outer, outer_path), (inner, inner_path) in permutations(folders.items(), 2):
        kind, inner_kind = outer.partition("/")[0], inner.partition("/")[0]
        if kind not in ("skills", "plugins", "tasks") or not inner_path.is_relative_to(outer_path):
            continue
        if kind == inner_kind and (kind == "tasks" or inner_path == outer_path):
            continue
        if inner_kind == "skills" and inner_path in own_skills.get(outer, ()):
            continue
        if kind != "tasks" and inner_path.is_relative_to(outer_path / "evals"):
            continue
        raise StudyError(
            f"an assistant that is given {outer_path} ({outer}) would also see {inner_path} "
            f"({inner}). Keep them in separate folders."
        )
    for place, path in folders.items():
        if place.startswith(GRADING_PLACES) and out.is_relative_to(path):
            raise StudyError(
                f"the results would be among the grading files in {path}. Move either."
            )
        if path.is_relative_to(system) and not path.is_relative_to("/usr/src"):
            raise StudyError(f"{path} is under {system}, which every run can read. Move it.")


@frozen
class Checked:
    """A study that is fit to run, and what was found on the way."""

    self_test: list[str]  # what was shown to hold
    declared: Declared
    inventory: Inventory
    trials: dict[str, Trial]  # by task
    toolchain: Toolchain
    grader_toolchain: Toolchain

    @property
    def grader_notes(self) -> list[str]:
        return [f"Task {task}: {note}" for task, each in self.trials.items() for note in each.notes]


@asynccontextmanager
async def checked(plan: StudyPlan) -> AsyncGenerator[Checked]:
    """The toolchains last as long as the block. Raises `CannotConfine` and `GraderBroken`."""
    shown = await self_test(plan.image)
    version = await python_version(plan.image)
    with ExitStack() as cleanup:
        toolchains = {
            folder: Toolchain(
                plan.image, version, folder and cleanup.enter_context(shared_folder(folder))
            )
            for folder in {plan.packages, plan.grader_packages}
        }
        ours, graders = toolchains[plan.packages], toolchains[plan.grader_packages]
        trials = await try_graders(plan, graders)
        tools = {"/tools": CLIENT} if any(arm.delegate for arm in plan.study.arms) else {}
        async with ours.open(plan.study.limits, read_only=tools) as sandbox:
            declared = await Declared.of(plan, sandbox)
            inventory = await Inventory.of(sandbox) if plan.skills else Inventory()
        yield Checked(shown, declared, inventory, trials, ours, graders)
