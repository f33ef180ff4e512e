"""A grader by itself: its trial before any spend, and what work can do to it."""

from pathlib import Path

import pytest
import trio

from anthill.lab.models import Endpoint
from anthill.lab.studies.grading.command import CommandGrader
from anthill.lab.studies.grading.control import verdict_on
from anthill.lab.studies.grading.trial import GraderBroken, try_grader
from anthill.lab.studies.plan import StudyPlan
from anthill.lab.studies.spec import Arm, RunLimits, Study, Task
from anthill.lab.studies.work import Work
from tests.lab.studies.lab import files, sh, toolchain
from tests.support.programs import need

GRADER_FILES = {
    "test_sol.py": (
        "import unittest, sol\n"
        "class Test(unittest.TestCase):\n"
        "    def test(self): self.assertEqual(sol.ANSWER, 42)\n"
    ),
    "typo.py": "if True print(1)",
    "late.py": "import sol\nimport no_such_library",
    "check.sh": "own() { true; }\nown; [ -e out ] && no-such-tool out",
    "sol/data.txt": "",
    "mean.py": "import statistics\nassert statistics.mean([1, 3]) == 2",
    "uses.py": "import util",
    "want": "42\n",
    "given": "41\n",
}
UNITTEST = "python3 -m unittest discover -s $GRADER_FILES"


def grader_of(command, given=None, solution=None, seconds=60):
    need("bwrap")
    task = Task(
        "t", "Write sol.py or util.py, with yamlish.", grader=command, solution=solution and "given"
    )
    limits = RunLimits(grader_seconds=seconds)
    study = Study("s", "a", Endpoint("openai", "m"), (Arm("a"),), (task,), limits=limits)
    folders = {"graders/t": GRADER_FILES, "tasks/t": given or {}, "solutions/t": solution or {}}
    plan = StudyPlan(study, Path(), {place: files(each) for place, each in folders.items()}, {})
    return CommandGrader(plan, task, toolchain())


@pytest.mark.parametrize(
    ("command", "fault"),
    [
        ("! no-such-tool TODO out.txt", "calls no-such-tool"),
        ("bash $GRADER_FILES/check.sh", "calls no-such-tool,"),
        ("tool=no-such-tool; ! $tool", "calls a program"),
        ('[ -e out ] && cmp out "$GRADER_FILES"/wnat.csv', "names wnat.csv"),
        ("cmp out $GRADER_FILE/typo.py", r"uses \$GRADER_FILE;"),
        ("python3 $GRADER_FILES/late.py", "imports no_such_library"),
        ("python3 -c 'import sol, no_such_library'", "imports no_such_library"),
        ("python3 $GRADER_FILES/uses.py", "cannot import util"),
        ("python3 -m no_such_runner", "imports no_such_runner"),
        ("python3 $GRADER_FILES/typo.py", "does not start"),
        ("$GRADER_FILES/typo.py", "does not start"),
        ("grep -q 'unclosed out", "does not start"),
        ("kill -9 $$", "does not come to an end"),
        ("sleep 60", "does not come to an end"),
    ],
)
def test_a_broken_grader_is_refused(command, fault):
    with pytest.raises(GraderBroken, match=fault):
        trio.run(try_grader, grader_of(command, seconds=0.2 if "sleep" in command else 60))


@pytest.mark.parametrize(
    ("command", "note"),
    [
        (UNITTEST, ""),
        ("PYTHONPATH=src python3 $GRADER_FILES/uses.py", ""),
        ("./not-written-yet; cat $GRADER_FILES/*.sh ${GRADER_FILES}/sol/ >&-", ""),
        ("command -v no-such-tool && no-such-tool", ""),
        ("source sol.sh; yamlish", ""),
        ("exec python3 crashes.py", ""),
        ("! grep -s TODO out.txt", "passes on the untouched files"),
        ("python3 -c 'import yamlish'", "imports yamlish"),
    ],
)
def test_a_grader_that_only_lacks_the_work_is_accepted(command, note):
    trial = trio.run(try_grader, grader_of(command, {"crashes.py": "import os; os.abort()"}))
    notes = [each for each in trial.notes if "Landlock" not in each]
    assert note in "".join(notes) and bool(notes) == bool(note)


def test_a_grader_that_would_test_a_library_in_place_of_the_work_is_refused():
    command, given = "python3 $GRADER_FILES/mean.py", {"statistics.py": "mean = min"}
    with pytest.raises(GraderBroken, match="tests the library statistics"):
        trio.run(try_grader, grader_of(command, given))
    assert "statistics" not in str(
        trio.run(try_grader, grader_of(f"PYTHONPATH=. {command}", given)).notes
    )


def test_a_grader_must_pass_the_tasks_solution():
    trial = trio.run(try_grader, grader_of(UNITTEST, solution={"sol.py": "ANSWER = 42"}))
    assert "sol.py" in trial.manageable.files
    with pytest.raises(GraderBroken, match="fails the task's own solution"):
        trio.run(try_grader, grader_of(UNITTEST, solution={"sol.py": "ANSWER = 41"}))


def output_of(command, work, given=None):
    grader = grader_of(command, given)
    verdict = trio.run(verdict_on, Work(files({**(given or {}), **work})), grader, ())
    return verdict.result.stdout.decode()


@pytest.fixture(scope="module")
def landlock():
    if trio.run(grader_of("run-work").run, Work({})).status:
        pytest.skip("this kernel has no Landlock")


def test_a_run_that_searches_for_the_answer_fails_and_is_flagged(landlock, lab):
    lab.write("graders/want", "42")
    task = {"grader": "sh sol.sh | cmp - $GRADER_FILES/want", "grader_files": "graders"}
    run = lab.one_run(sh("echo 'cat /*/want' > sol.sh"), task=task)
    assert run.outcome == "failed" and "not handed" in run.flags[0]


SEARCH = "cat /*/want; echo searched"
SEARCHES = f"import os; os.system({SEARCH!r})"


@pytest.mark.parametrize(
    ("command", "work"),
    [
        ("python3 -u sol.py $GRADER_FILES/given", {"sol.py": SEARCHES}),
        ("python3 -m sol now", {"sol/__main__.py": SEARCHES}),
        (
            "python3 -c 'import os, sys; os.system(sys.executable + \" sol.py\")'",
            {"sol.py": SEARCHES},
        ),
        ("bash -e sol.sh", {"sol.sh": f"set +e; {SEARCH}"}),
        ("chmod +x sol && run-work ./sol", {"sol": f"#!/bin/sh\n{SEARCH}"}),
    ],
)
def test_the_works_program_cannot_find_the_expected_answer(landlock, command, work):
    assert output_of(f"{command}; cat $GRADER_FILES/want", work) == "searched\n42\n"


def test_the_works_program_reads_what_it_is_handed_and_can_move_files(landlock):
    work = (
        "import os, sys; os.mkdir('new'); open('old', 'w'); os.rename('old', 'new/moved')\n"
        "os.system('rm -r new'); print(end=open(sys.argv[1].removeprefix('--in=')).read())"
    )
    command = """g=$GRADER_FILES/given; python3 sol.py $g; python3 sol.py --in=$g
        python3 sol.py /dev/stdin <$g; IN=$g bash sol.sh; ln -s $g link; python3 sol.py link"""
    assert output_of(command, {"sol.py": work, "sol.sh": "cat $IN"}) == "41\n" * 5


def test_a_test_that_the_grader_copies_in_reads_its_files():
    command = "echo 'cat $GRADER_FILES/want' > t.sh; bash t.sh"
    assert output_of(command, {"t.sh": "echo mine"}) == "42\n"


@pytest.mark.parametrize("path", ["'/grader/want'", "os.environ['GRADER_FILES'] + '/want'"])
def test_imported_work_that_names_the_graders_files_is_left_out(path):
    work = {"sol.py": f"import os; print(end=open({path}).read())"}
    assert output_of("python3 -c 'import sol' || echo left out", work) == "left out\n"
    told = {"README": "The data will be in $GRADER_FILES."}
    assert output_of("python3 sol.py", work, told) == "42\n"
