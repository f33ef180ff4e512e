"""What is checked before the first call to a model."""

from itertools import permutations
from pathlib import Path, PurePosixPath

from ..sandbox import open_sandbox, self_test, tmpfs_bytes
from .delegate import CLIENT
from .plan import Plan, origins
from .skills.needs import missing_needs
from .spec import StudyError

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


def check_inputs(plan: Plan, out: Path) -> None:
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


def _check_apart(plan: Plan, out: Path) -> None:
    folders = {**origins(plan.study, plan.home), "study": plan.home, "results": out}
    system = plan.image or Path("/usr")
    for (outer, outer_path), (inner, inner_path) in permutations(folders.items(), 2):
        kind, inner_kind = outer.partition("/")[0], inner.partition("/")[0]
        if kind not in ("skills", "tasks") or not inner_path.is_relative_to(outer_path):
            continue
        if kind == inner_kind and (kind == "tasks" or inner_path == outer_path):
            continue
        if kind == "skills" and inner_path.is_relative_to(outer_path / "evals"):
            continue
        raise StudyError(
            f"an assistant that is given {outer_path} ({outer}) would also see {inner_path} "
            f"({inner}). Keep them in separate folders."
        )
    for place, path in folders.items():
        if place.startswith("graders/") and out.is_relative_to(path):
            raise StudyError(f"the results would be among the grader_files in {path}. Move either.")
        if path.is_relative_to(system) and not path.is_relative_to("/usr/src"):
            raise StudyError(f"{path} is under {system}, which every run can read. Move it.")


async def check_sandbox(plan: Plan) -> tuple[list[str], dict[str, str]]:
    """What the self-test showed, and the reason for each arm that can't be tested here."""
    shown = await self_test(plan.image)
    untestable: dict[str, str] = {}
    tools = {"/tools": CLIENT} if any(arm.delegate for arm in plan.study.arms) else {}
    async with open_sandbox(plan.study.limits, read_only=tools, image=plan.image) as sandbox:

        async def has(program: str) -> bool:
            probe = ["bash", "-c", 'command -v -- "$1"', "bash", program]
            return (await sandbox.run(probe, seconds=20)).status == 0

        for arm in plan.study.arms:
            skill = plan.skills.get(arm.name)
            if arm.untestable:
                untestable[arm.name] = arm.untestable
            elif skill and not arm.testable and (needs := await missing_needs(skill, has)):
                untestable[arm.name] = "; ".join(needs)
    return shown, untestable
