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
from ..work import Work, changed_names
from . import alterations, harness, tripwires
from .command import CommandGrader
from .tripwires import Rewrite, text_of

_CACHES = ("__pycache__", ".mypy_cache")  # which tools believe in place of the source
_BUILDS = re.compile(r"\b(c?make|ninja)\b(?! +-q)")  # `make -q` asks whether the work left it built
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
        exiting = [
            name
            for name, text in _c_sources(left).items()
            if tripwires.MAY_EXIT_WELL.search(text) and not harness.is_test(name)
        ]
        if not exiting:
            return None
        hidden = self.grader.grader_files
        given = {name: work.files[name] for name in self._given_tests if name in work.files}

        async def passes(tests: Files, name: str, rewrite: Rewrite) -> bool:
            rewrites = ({}, {name: rewrite}) if tests is hidden else ({name: rewrite}, {})
            return await self._passes(work, *rewrites)

        for tests in (given, hidden):
            for name, text in _c_sources(tests).items():
                if (
                    tripwires.can_end_well(text)
                    and await passes(tests, name, tripwires.failing_at_its_end)
                    and not await passes(tests, name, tripwires.failing_on_entry)
                    # A main that only prints, for the grader to compare, loses nothing by an exit.
                    and (
                        tripwires.assertions(name, text)
                        or await passes(tests, name, tripwires.passing_on_entry)
                    )
                ):
                    fault = f"It exits before the end of {name}, from {_listed(exiting)}."
                    return Verdict(Result(1, stderr=fault.encode()), (fault,))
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
        copies = [name for name in own_tests if self._has_a_sources_name(name)]
        if not (changes := [*edited, *setup, *copies]):
            return passed
        without = await self.grader.run(self._without([*changes, *own_tests], work))
        if without.status == 0:
            return passed
        if fixtures := self._given_fixtures(work, setup):
            as_given = await self.grader.run(_with(self._without(own_tests, work), fixtures))
            if as_given.status != 0:
                return _fails_as_given(as_given, list(fixtures))
        if any(rewrites := self._tripwires(edited, without)):
            passes_wrong_work = await self._passes(work, *rewrites)
        else:
            unasked = [name for name in setup if not self._is_asked_for(name)]
            passes_wrong_work = await self._needs_no_code(work, [*edited, *unasked])
        if passes_wrong_work:
            flag = f"Its changes to {_listed(changes)} make the grader pass wrong work too."
            return Verdict(without, (f"{flag} It was graded without them. {REMEDY}",))
        return evolve(passed, flags=(f"It passes only with its changes to {_listed(changes)}.",))

    def _tripwires(self, edited: list[str], failure: Result) -> list[dict[str, Rewrite]]:
        """For the given and the hidden tests that `failure` or the grader names."""
        said = "\n".join([failure.output, self.grader_text, *edited])
        hidden = self.grader.grader_files
        named = [
            {name: entry for name, entry in files.items() if PurePosixPath(name).name in said}
            for files in (self._given_tests, hidden)
        ]
        return tripwires.for_tests(named, failure.output)

    async def _passes(
        self, work: Work, given: dict[str, Rewrite], hidden: dict[str, Rewrite]
    ) -> bool:
        """Whether the work passes with its tests rewritten."""
        grader_files = tripwires.applied(hidden, self.grader.grader_files)
        control = evolve(work, files=tripwires.applied(given, work.files))
        return (await evolve(self.grader, grader_files=grader_files).run(control)).status == 0

    async def _needs_no_code(self, work: Work, changes: list[str]) -> bool:
        """Whether these changes alone pass the untouched files, even with their code taken out.

        The untouched files are not known to be wrong, as the changes may be the whole job.
        """
        if not changes:
            return False
        code = [name for name in self.given if harness.is_code(name) and not harness.is_test(name)]
        hollow = {name: alterations.hollow(name, self.given[name]) for name in code}
        for files in (self.given, self.given | hollow):
            control = Work(harness.overlaid(files, work.files, changes))
            if (await self.grader.run(control)).status != 0:
                return False
        return True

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
        given, now = text_of(self.given[test]), text_of(work.files.get(test, Entry()))
        checks = tripwires.assertions(test, given)  # without any, nothing says which lines matter
        kept = checks and checks <= tripwires.assertions(test, now)
        return not kept or bool(tripwires.assertions(test, given, cited_in=failure.output))

    def _hides_a_library(self, name: str, work: Work) -> bool:
        hidden = harness.library_hidden_by(name, work.files, self.libraries)
        return bool(hidden) and name not in self.given and not self._is_asked_for(name)

    def _has_a_sources_name(self, name: str) -> bool:
        """Whether tests might load this new file of theirs in place of one of the task's own."""
        sources = {_module(each) for each in self.given if each not in self._given_tests}
        return harness.is_code(name) and _module(name) in sources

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
    def _given_tests(self) -> Files:
        return {name: entry for name, entry in self.given.items() if harness.is_test(name)}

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


def _module(name: str) -> str:
    path = PurePosixPath(name)
    return f"{path.parent.name}.py" if path.name == "__init__.py" else path.name


def _c_sources(files: Files) -> dict[str, str]:
    return {name: text_of(files[name]) for name in files if name.endswith(tripwires.C_SUFFIXES)}


def _listed(names: list[str]) -> str:
    return ", ".join(names[:10])
