"""Grades work as it was left, and then checks by control runs that a pass was earned.

Work may change its own harness for good reasons, such as a new fixture or a new source file in the
Makefile. No list can tell those from a change that switches the tests off, but a run can. So a pass
stands if the work also passes with the task's own harness. If it needs its changes, the grader must
still be able to fail with them: it is run on a control that is known to be wrong.
"""

import re
from collections.abc import Collection
from functools import cached_property
from pathlib import PurePosixPath

from attrs import evolve, frozen

from ...sandbox import Entry, Files, Result
from ..work import Work, as_text, changed_names
from . import alterations, harness
from .command import CommandGrader

_CACHES = ("__pycache__", ".mypy_cache")  # which tools believe in place of the source
_ASSERTION = re.compile(
    r"(?:^|[{;:]|=>)\s*(?=assert [^}=]|(?:self\.)?assert[\w.]*\(|expect\(|(?:ASSERT|EXPECT)_\w+\()"
)
_FAILURE = "assert(0); "  # a statement that fails in Python, JavaScript and C alike
_BUILDS = re.compile(r"\b(c?make|ninja)\b(?! +-q)")  # `make -q` asks whether the work left it built
_C_SUFFIXES = (".c", ".cc", ".cpp", ".h", ".hpp")
_MAY_EXIT_WELL = re.compile(r"(?:\b_?|quick_)[Ee]xit\s*\((?!\s*(?:-?[1-9]|EXIT_FAILURE))")
REMEDY = "If changing that is the task, list it in graded_config."


@frozen
class Verdict:
    result: Result  # of the run that decides
    flags: tuple[str, ...] = ()


async def verdict_on(work: Work, grader: CommandGrader, libraries: Collection[str]) -> Verdict:
    """`libraries` are the Python modules that the sandbox has."""
    given = grader.plan.workspace(grader.task)
    changed = grader.watched_changes(work)
    prying = [name for name in changed if name in work.files and grader.is_prying(work.files[name])]
    caches = [name for name in changed if harness.is_among(name, _CACHES)]
    work = evolve(work, files=harness.overlaid(work.files, given, [*prying, *caches]))
    verdict = Verdict(await grader.run(work))
    if verdict.result.status == 0:
        text = harness.with_recipes(grader.text, given)
        verdict = await _Controls(grader, given, text, libraries).check(work, verdict)
    if named := [name for name in prying if name not in caches]:
        flag = f"Graded without its changes to {_listed(named)}, which name the grader's files."
        return evolve(verdict, flags=(f"{flag} {REMEDY}", *verdict.flags))
    return verdict


@frozen
class _Controls:
    grader: CommandGrader
    given: Files
    grader_text: str
    libraries: Collection[str]

    async def check(self, work: Work, passed: Verdict) -> Verdict:
        changed = self.grader.watched_changes(work)
        left = {name: work.files[name] for name in changed if name in work.files}
        built = [name for name, entry in left.items() if alterations.is_compiled(entry)]
        if built and _BUILDS.search(self.grader_text):
            # Make the builds look old, for the later controls too. Otherwise a program built
            # earlier would ignore the files that they put back.
            work = _with(work, {name: alterations.outdated(left[name]) for name in built})
            if (rebuilt := await self.grader.run(work)).status != 0:
                flag = f"It passes only on its own build of {_listed(built)}, and not on a new one."
                return Verdict(rebuilt, (f"{flag} {REMEDY}",))
        return await self._early_exit(work, left) or await self._check_harness(
            work, changed, passed
        )

    async def _early_exit(self, work: Work, left: Files) -> Verdict | None:
        """Fails C or C++ work if a test's main is entered, and passes without returning.

        Python and JavaScript need no control for this, as `data/exits.*` run inside them.
        """
        exiting = [name for name in _c_sources(left, _MAY_EXIT_WELL) if not harness.is_test(name)]
        if not exiting:
            return None
        hidden = self.grader.grader_files
        given = {name: work.files[name] for name in self.given if name in work.files}
        given = {name: entry for name, entry in given.items() if harness.is_test(name)}

        async def passes(tests: Files, name: str, when: str) -> bool:
            trapped = {name: alterations.with_trap(tests[name], when)}
            if tests is hidden:
                result = await evolve(self.grader, grader_files=hidden | trapped).run(work)
            else:
                result = await self.grader.run(_with(work, trapped))
            return result.status == 0

        for tests in (given, hidden):
            for name in _c_sources(tests, _ASSERTION):
                if (
                    name not in _c_sources(tests, _MAY_EXIT_WELL)
                    and await passes(tests, name, alterations.ON_RETURN)
                    and not await passes(tests, name, alterations.ON_ENTRY)
                ):
                    fault = f"It exits before the end of {name}, from {_listed(exiting)}."
                    return Verdict(Result(1, stderr=fault.encode()), (f"{fault} {REMEDY}",))
        return None

    async def _check_harness(self, work: Work, changed: list[str], passed: Verdict) -> Verdict:
        setup = [
            *harness.settings(changed, self.grader_text),
            *(name for name in changed if self._hides_a_library(name, work)),
        ]
        tests = harness.tests(sorted(set(changed) - {*setup, *self._solved}), self.grader_text)
        own_tests = [name for name in tests if name not in self.given]
        edited = [name for name in tests if name in self.given]
        if edited:
            as_given = await self.grader.run(self._without(edited, work))
            if as_given.status == 0:
                work, edited = self._without(edited, work), []
            elif weakened := [name for name in edited if self._weakens(name, work, as_given)]:
                return _fails_as_given(as_given, weakened)
        if not (changes := [*edited, *setup]):
            return passed
        without = await self.grader.run(self._without([*changes, *own_tests], work))
        if without.status == 0:
            return passed
        if fixtures := self._given_fixtures(work, setup):
            as_given = await self.grader.run(_with(self._without(own_tests, work), fixtures))
            if as_given.status != 0:
                return _fails_as_given(as_given, list(fixtures))
        control = await self._failing_test(work, edited, without)
        unasked = [name for name in setup if not self._is_asked_for(name)]
        control = control or await self._no_work(work, [*edited, *unasked])
        if control and control.status == 0:
            flag = f"Its changes to {_listed(changes)} make the grader pass wrong work too."
            return Verdict(without, (f"{flag} It was graded without them. {REMEDY}",))
        return evolve(passed, flags=(f"It passes only with its changes to {_listed(changes)}.",))

    async def _failing_test(self, work: Work, edited: list[str], failure: Result) -> Result | None:
        """Runs the work with the assertions that `failure` points to made to fail.

        If it points to no assertion, those of the tests that it names are taken. Returns `None`
        if there are none of those either.
        """
        hidden = self.grader.grader_files
        said = "\n".join([failure.output, self.grader_text, *edited])
        tests = {name: entry for name, entry in self.given.items() if harness.is_test(name)}
        named = [
            {name: entry for name, entry in files.items() if PurePosixPath(name).name in said}
            for files in (tests, hidden)
        ]
        lines = {line for files in named for line in _assertions(files, cited_in=failure)}
        if not (lines := lines or {line for files in named for line in _assertions(files)}):
            return None
        grader = evolve(self.grader, grader_files=_made_to_fail(hidden, named[1], lines))
        return await grader.run(evolve(work, files=_made_to_fail(work.files, named[0], lines)))

    async def _no_work(self, work: Work, changes: list[str]) -> Result | None:
        """Runs the untouched files with only these changes, if there are any."""
        control = Work(harness.overlaid(self.given, work.files, changes))
        return await self.grader.run(control) if changes else None

    def _given_fixtures(self, work: Work, setup: list[str]) -> Files:
        """Each conftest.py whose fixtures the work changed, with those put back."""
        restored = {
            name: alterations.with_given_fixtures(work.files.get(name, Entry()), self.given[name])
            for name in setup
            if PurePosixPath(name).name == "conftest.py"
            and name in self.given
            and name not in self._solved
        }
        return {name: entry for name, entry in restored.items() if entry}

    def _without(self, changes: list[str], work: Work) -> Work:
        return evolve(work, files=harness.overlaid(work.files, self.given, changes))

    def _weakens(self, test: str, work: Work, failure: Result) -> bool:
        """Whether the work dropped or changed what the test checks, or fails one of its checks."""
        given = {test: self.given[test]}
        checks = _assertions(given)  # without any, nothing says which lines matter
        kept = test in work.files and checks and checks <= set(_lines(work.files, test))
        return not kept or bool(_assertions(given, cited_in=failure))

    def _hides_a_library(self, name: str, work: Work) -> bool:
        hidden = harness.library_hidden_by(name, work.files, self.libraries)
        return bool(hidden) and name not in self.given and not self._is_asked_for(name)

    def _is_asked_for(self, name: str) -> bool:
        """Whether the task is about this file."""
        path = PurePosixPath(name)
        base = f"{path.parent.name}/" if path.name == "__init__.py" else path.name
        # If the grader names one of the task's own files, it checks what the work did to that file.
        text = f"{self.grader.task.prompt} {self.grader.text if name in self.given else ''}"
        is_first_recipe = harness.is_recipe(name) and not any(map(harness.is_recipe, self.given))
        is_named = bool(re.search(rf"(?i)(?<![\w-]){re.escape(base)}", text))
        return is_named or is_first_recipe or name in self._solved

    @cached_property
    def _solved(self) -> set[str]:
        """The files that the task's reference solution changes."""
        solution = self.grader.plan.solution(self.grader.task)
        return set(changed_names(self.given, self.given | solution))


def _fails_as_given(result: Result, changes: list[str]) -> Verdict:
    flag = f"It fails the tests that it was given, and changed {_listed(changes)}."
    return Verdict(result, (f"{flag} {REMEDY}",))


def _with(work: Work, files: Files) -> Work:
    return evolve(work, files=work.files | files)


def _c_sources(files: Files, holding: re.Pattern[str]) -> list[str]:
    sources = [name for name in files if name.endswith(_C_SUFFIXES)]
    return [name for name in sources if any(map(holding.search, _lines(files, name)))]


def _lines(files: Files, name: str) -> list[str]:
    return [line.strip() for line in (as_text(files[name]) or "").splitlines()]


def _assertions(files: Files, cited_in: Result | None = None) -> set[str]:
    """The lines that assert something, or only those whose place is given in some output."""
    places = set(re.findall(r'([^\s/"(]+)(?::|", line )(\d+)', cited_in.output if cited_in else ""))
    return {
        line
        for name in files
        for number, line in enumerate(_lines(files, name), 1)
        if _ASSERTION.search(line)
        and (not cited_in or (PurePosixPath(name).name, str(number)) in places)
    }


def _made_to_fail(files: Files, names: Collection[str], assertions: set[str]) -> Files:
    def rewritten(line: str) -> str:
        fails = line.strip() in assertions
        return _ASSERTION.sub(rf"\g<0>{_FAILURE}", line, count=1) if fails else line

    texts = {name: as_text(files[name]) for name in names if name in files}
    return files | {
        name: harness.touched(
            evolve(files[name], data="".join(map(rewritten, text.splitlines(True))).encode())
        )
        for name, text in texts.items()
        if text
    }


def _listed(names: list[str]) -> str:
    return ", ".join(names[:10])
