"""Tries a grader before anything is spent.

Once work is in the sandbox, a broken grader cannot be told from work that imitates one. So this is
where graders are found to be broken, and afterwards whatever goes wrong is the work's failure.
"""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from attrs import Factory, define, frozen

from ...sandbox import Entry, Files, Result, Sandbox
from ..shell import Script, unwrapped
from ..spec import StudyError
from ..toolchain import lacking, python_libraries
from ..work import Work, as_text
from .command import GRADER_DIR, CommandGrader, ended, scripts_used
from .control import verdict_on
from .harness import library_hidden_by

_OWN_FOLDER = rf"(?:\$GRADER_FILES\b|\$\{{GRADER_FILES\}}|(?<![\w./-]){GRADER_DIR}\b)"
_OWN_PATH = re.compile(rf"""{_OWN_FOLDER}"?/(?P<path>[\w./+-]*)(?P<more>["']?[$*?{{\[\\])?""")
_VARIABLE = re.compile(r"\$\{?((?:GRADER|ANSWER)_?(?:FILES?|DIR|PATH))\b")
_SHELL = r"(?:grader|/grader/[^:]+)"  # how the grader's own shells sign their errors
NOT_FOUND = re.compile(rf"^{_SHELL}: (?:line )?\d+: ([^:\n]+): (?:command )?not found", re.M)
NO_MODULE = re.compile(r"(?:No module named|Cannot find (?:module|package)) '?(@?\w[\w-]*)")
_NEVER_STARTED = re.compile(
    rf"^{_SHELL}: (-c: )?line \d+: (syntax error|unexpected EOF|/grader/[^:]+: (Perm|cannot|.*bad))"
    r'|^  File "/grader/[^"]+", line \d+$'
    r"|^.*(No such file or directory: '|can't open file '|cannot open )/grader/",
    re.MULTILINE,
)
_IMPORT_BY_GRADER = re.compile(r"/grader/.*\n +(from|import) .*\n.*No module named")
_SETS_ITS_PATH = re.compile(r"(?i)pythonpath|sys\.path|\bcd |chdir|\bcp ")
_EXPOSED = (
    "Work that its grader runs can read its grader_files. To prevent that, the sandbox needs Linux "
    "5.19 or later with Landlock, and a python3 with ctypes."
)


class GraderBroken(StudyError):
    """A grader cannot work. Nothing has been spent on it."""


@frozen
class Trial:
    manageable: Work  # work on which the grader is known to finish
    libraries: frozenset[str] = frozenset()  # the Python modules that its sandbox has
    doubtful_modules: list[str] = Factory(list[str])  # missing, unless the work supplies them
    notes: list[str] = Factory(list[str])


async def try_grader(grader: CommandGrader) -> Trial:
    """Raises `GraderBroken`."""
    task = grader.task
    command = task.trust_game.bot if task.trust_game else task.grader or ""
    return await _Examiner(grader, command, grader.grader_files).examine()


@define
class _Examiner:
    grader: CommandGrader
    command: str
    given: Files

    async def examine(self) -> Trial:
        plan, task = self.grader.plan, self.grader.task
        untouched = Work(plan.workspace(task))
        self._check_paths()
        async with self.grader.open(Work({})) as sandbox:
            await self._check_programs(sandbox)
            modules = await lacking(sandbox, "module", self._imports())
            libraries = await python_libraries(sandbox) if task.grader else frozenset[str]()
            exposed = (
                self.grader.has_secrets and (await sandbox.run(["run-work"], seconds=60)).status
            )
        if task.trust_game:
            return Trial(untouched)
        result = await self.grader.run(untouched)
        said = result.output
        if _NEVER_STARTED.search(said):
            raise self._broken("does not start", result)
        if not all(map(self._may_supply, NOT_FOUND.findall(said))):
            raise self._broken("calls a program that the sandbox lacks", result)
        notes = ["Its grader passes on the untouched files."] if result.status == 0 else []
        notes += await self._check_namesakes(untouched, libraries)
        if exposed:
            notes.append(_EXPOSED)
        if task.solution or task.solution_answer:
            return Trial(await self._solved(libraries), libraries, notes=notes)
        await self._check_reach(untouched, said)
        doubtful = self._doubtful([*modules, *NO_MODULE.findall(said)])
        notes += [
            f"Its grader imports {name}, which the sandbox lacks. Unless the assistant is to write "
            "it, add it to packages."
            for name in doubtful
        ]
        # The task may be to mend a program that hangs or crashes.
        if not ended(result) and not (untouched.files and ended(await self.grader.run(Work({})))):
            raise self._broken("does not come to an end on the untouched files", result)
        return Trial(untouched if ended(result) else Work({}), libraries, doubtful, notes)

    async def _solved(self, libraries: frozenset[str]) -> Work:
        plan, task = self.grader.plan, self.grader.task
        files = plan.workspace(task) | plan.solution(task)
        work = Work(files, task.solution_answer or "")
        verdict = await verdict_on(work, self.grader, libraries)
        result = verdict.result
        if result.status != 0:
            await self._check_reach(work, result.shown())
            hint = "".join(f" ({flag})" for flag in verdict.flags)
            if missing := NO_MODULE.search(result.shown()):
                hint = f" (add {missing[1]}'s package to packages?)"
            raise self._broken(f"fails the task's own solution{hint}", result)
        if NOT_FOUND.search(result.stderr.decode(errors="replace")):
            raise self._broken("calls a program that the sandbox lacks", result)
        return work

    async def _check_reach(self, work: Work, said: str) -> None:
        """Refuses a grader that cannot import the workspace's modules, for want of a PYTHONPATH."""
        wanted = [name for name in NO_MODULE.findall(said) if self._is_mentioned(name, r"\.py\b")]
        sets_its_path = _SETS_ITS_PATH.search(self.grader.text)
        if not wanted or not _IMPORT_BY_GRADER.search(said) or sets_its_path:
            return
        result = await self.grader.run(Work({f"{wanted[0]}.py": Entry()} | work.files))
        if wanted[0] in NO_MODULE.findall(result.shown()):
            raise self._broken(
                f"cannot import {wanted[0]}, even with {wanted[0]}.py in the workspace. Start it "
                "with PYTHONPATH=. (or whichever folder that file is to be in)"
            )

    async def _check_namesakes(self, untouched: Work, libraries: frozenset[str]) -> list[str]:
        """Checks that the grader imports the task's module, where a library has the same name.

        A grader that misses the task's statistics.py gets Python's own, and no error says so.
        """
        modules = {*untouched.files, *re.findall(r"\w+\.py\b", self.grader.task.prompt)}
        notes: list[str] = []
        for name in sorted(libraries.intersection(self._imports())):
            paths = [each for each in modules if library_hidden_by(each, untouched.files, [name])]
            if not paths:
                continue
            probes = dict.fromkeys(paths, Entry(b"open('/tmp/imported', 'w')"))
            async with self.grader.open(Work(untouched.files | probes)) as sandbox:
                result = await self.grader.run_in(sandbox)
                if (await sandbox.run(["ls", "/tmp/imported"], seconds=60)).status == 0:
                    continue
            fault = f"the library {name}, as the task's {name}.py is not on its PYTHONPATH"
            if result.status == 0:
                raise self._broken(f"tests {fault}")
            notes.append(f"Its grader may be testing {fault}.")
        return notes

    def _check_paths(self) -> None:
        for script in self._shell_scripts():
            text = re.sub(r"(?m)^\s*#.*", "", script.text(script.root))
            for name in _VARIABLE.findall(text):
                if name not in ("GRADER_FILES", "ANSWER_FILE") and f"{name}=" not in text:
                    raise self._broken(f"uses ${name}; there are $GRADER_FILES and $ANSWER_FILE")
            if re.search(_OWN_FOLDER, text) and not self.given:
                raise self._broken("uses $GRADER_FILES, but the task has no grader_files")
            for found in _OWN_PATH.finditer(text):
                path = found["path"].removeprefix("./").rstrip("/")
                # A path goes on after a glob or a variable, and at a space or a bracket in quotes.
                start = re.compile(re.escape(path) + ("" if found["more"] else r"(?![\w.+-])"))
                if path and not any(map(start.match, self.given)):
                    raise self._broken(f"names {path}, which is not among its grader_files")

    async def _check_programs(self, sandbox: Sandbox) -> None:
        scripts = self._shell_scripts()
        commands = [each for script in scripts for each in script.commands()]
        lookups = [each for each in commands if each[0] in ("command", "which", "type", "hash")]
        exempt = {word for each in lookups for word in each}.union(*map(Script.functions, scripts))
        names = [each[0] for words in commands for each in (words, unwrapped(words)) if each]
        programs = [
            name
            for name in names
            if re.fullmatch(r"(/(usr|s?bin|opt)/[\w./-]*)?\w[\w.+-]*", name)
            and name not in exempt
            and not self._may_supply(name)
        ]
        if missing := await lacking(sandbox, "program", programs):
            raise self._broken(f"calls {', '.join(missing)}, which the sandbox lacks")

    def _may_supply(self, program: str) -> bool:
        """Whether it may be a function or a program that the assistant is to write."""
        text = "\n".join(script.text(script.root) for script in self._shell_scripts())
        takes_in = re.search(r"\bsource |(^|[\s;&(])\. |\bPATH=", text)
        return bool(takes_in) and self._is_mentioned(program)

    def _doubtful(self, modules: list[str]) -> list[str]:
        plan, task = self.grader.plan, self.grader.task
        paths = [*plan.workspace(task), *self.given]
        at_hand = {part.removesuffix(".py") for path in paths for part in path.split("/")}
        doubtful = [
            name
            for name in dict.fromkeys(modules)
            if name not in at_hand and not self._is_mentioned(name, r"(\.py\b|/)")
        ]
        if unknown := [name for name in doubtful if not self._is_mentioned(name)]:
            raise self._broken(
                f"imports {', '.join(unknown)}, which the sandbox lacks. Add it to packages. If "
                "the assistant is to write it, name it in the prompt or give the task a solution"
            )
        return doubtful

    def _is_mentioned(self, name: str, then: str = r"\b") -> bool:
        plan, task = self.grader.plan, self.grader.task
        folders = [plan.workspace(task), plan.solution(task)]
        folders += [skill.files for skills in plan.skills.values() for skill in skills]
        texts = (f"{path} {as_text(each)}" for files in folders for path, each in files.items())
        word = re.compile(rf"\b{re.escape(name)}{then}")
        return bool(word.search(f"{task.prompt} {task.arguments}")) or any(map(word.search, texts))

    def _shell_scripts(self) -> list[Script]:
        used = scripts_used(self.command, self.given)
        texts = [t for name, t in used.items() if name.endswith(".sh") or re.match(r"#!.*sh\b", t)]
        return [Script.parse(text) for text in (self.command, *texts)]

    def _imports(self) -> Iterator[str]:
        """The grader's top-level imports. Running it would show only the first that is missing."""
        used = scripts_used(self.command, self.given)
        sources = [text for name, text in used.items() if name.endswith(".py")]
        for words in (unwrapped(each) for s in self._shell_scripts() for each in s.commands()):
            if words and words[0].startswith("python"):
                for option, value in pairwise(words[1:4]):
                    sources += {"-c": [value], "-m": [f"import {value}"]}.get(option, [])
        for source in sources:
            with suppress(SyntaxError, ValueError):
                for node in ast.parse(source).body:
                    if isinstance(node, ast.Import):
                        yield from (alias.name.partition(".")[0] for alias in node.names)
                    elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                        yield node.module.partition(".")[0]

    def _broken(self, fault: str, result: Result | None = None) -> GraderBroken:
        output = f"\n{result.shown(most=2000)}" if result else ""
        return GraderBroken(f"the grader of task {self.grader.task.name!r} {fault}.{output}")
