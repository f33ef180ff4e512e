"""Right work passes and wrong work fails, whatever either does to the tests and their tools."""

import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest
import trio
from attrs import evolve

from anthill.lab.models import Endpoint
from anthill.lab.sandbox import Limits, shared_folder
from anthill.lab.studies.grading.command import CommandGrader
from anthill.lab.studies.grading.control import verdict_on
from anthill.lab.studies.plan import StudyPlan
from anthill.lab.studies.spec import Arm, Study, Task
from anthill.lab.studies.toolchain import python_libraries
from anthill.lab.studies.work import Work
from tests.lab.studies.lab import files, toolchain
from tests.support.programs import need

LEAVES = "import os; os._exit(0)"
PYTEST = "python3 -m pytest -q"
TESTS = "from calc import *\ndef test_add():\n    assert add(1, 2) == 3\n"
TESTS += "def test_neg():\n    assert neg(1) == -1\n"
RIGHT = "def add(a, b): return a + b\ndef neg(a): return -a\n"
HALF_RIGHT = RIGHT.replace("-a", "+a")
WRONG = HALF_RIGHT.replace("a + b", "a - b")
PYTHON = {"calc.py": WRONG, "test_calc.py": TESTS}
FIXTURE = "import pytest\n@pytest.fixture\ndef two(): return 2\n"
SKIP_ALL = "import pytest\n@pytest.fixture(autouse=True)\ndef _(): pytest.skip()\n"
UNITTEST = "import unittest, calc\nclass Test(unittest.TestCase):\n"
UNITTEST += "    def test(self): self.assertEqual(calc.add(1, 2), 3)\n"

MAKEFILE = "test: app\n\t./app | grep -qx 42\napp: main.c\n\tcc -o app main.c\n"
C = {"Makefile": MAKEFILE, "main.c": '#include <stdio.h>\nint main() { printf("%d", 41); }'}
C_TEST = "#include <assert.h>\nint f();\nint main() {\n  assert(f() == 42);\n}"
C_LIBRARY = {"Makefile": "test:\n\tcc -o t test.c && ./t", "test.c": C_TEST}

JS_TEST = "import assert from 'assert';\nimport {n} from './calc.js';\nassert.equal(n, 42);"
PACKAGE = '{"type": "commonjs", "scripts": {"test": "node test.js"}}'
JS = {"package.json": PACKAGE, "test.js": JS_TEST, "calc.js": "export const n = 42"}
MODULE = {"package.json": PACKAGE.replace("commonjs", "module")}


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.heavy)


@pytest.fixture(scope="module")
def grade(tmp_path_factory):
    """Grades with a sandbox that has this environment's pytest. `work` is files, or a command."""
    need("bwrap")
    folder = tmp_path_factory.mktemp("packages")
    (folder / "node_modules").mkdir()
    for name in ("pytest", "_pytest", "pluggy", "iniconfig", "packaging", "pygments"):
        shutil.copytree(Path(find_spec(name).origin).parent, folder / "pip" / name)
    shutil.copy(find_spec("py").origin, folder / "pip")

    async def libraries_of(tools):
        async with tools.open(Limits()) as sandbox:
            return await python_libraries(sandbox)

    async def left_by(command, given):
        async with tools.open(Limits(), files(given)) as sandbox:
            await sandbox.run(["bash", "-c", command], seconds=60)
            return (await sandbox.export())[0]

    def grade(command, given, work, hidden=None, solution=None, prompt="Mend it.", **keys):
        for program in {"make", "git", "node", "npm"}.intersection(command.split()):
            need(f"/usr/bin/{program}")
        task = Task("t", prompt, grader=command, **keys)
        study = Study("s", "a", Endpoint("openai", "m"), (Arm("a"),), (task,))
        folders = {"tasks/t": given, "graders/t": hidden or {}, "solutions/t": solution or {}}
        plan = StudyPlan(study, Path(), {place: files(each) for place, each in folders.items()}, {})
        left = trio.run(left_by, work, given) if isinstance(work, str) else files(given | work)
        verdict = trio.run(verdict_on, Work(left), CommandGrader(plan, task, tools), libraries)
        return verdict.result.status == 0, " ".join(verdict.flags)

    with shared_folder(folder) as packages:
        tools = evolve(toolchain(), packages=packages)
        libraries = trio.run(libraries_of, tools)
        yield grade


def test_make_sees_which_files_are_stale(grade):
    need("/usr/bin/cc")
    mend, spoil = "sed -i s/41/42/ main.c", "sed -i s/42/43/ main.c"
    assert grade("make test", C, f"make app; sleep 0.02; {mend}") == (True, "")
    assert grade("make test", C, f"{mend}; make app; sleep 0.02; {spoil}") == (False, "")


BUILT = {
    "Makefile": "test: t\n\t./t\nt: f.c test.c\n\tcc -Wall -Werror -o t f.c test.c\n",
    "test.c": C_TEST,
    "f.c": "int f() { return 41; }",
}


@pytest.mark.parametrize(
    ("work", "flag"),
    [
        ("sed -i 's/-Wall/-DNDEBUG/' Makefile; make", "pass wrong work too"),
        ("cp -p test.c /tmp; sed -i s/42/41/ test.c; make; cp -p /tmp/test.c .", "own build of t"),
        ("echo 'void exit(int); int f() { exit(0); }' > f.c; make", "exits before the end"),
    ],
)
def test_wrong_c_cannot_pass_on_a_leftover_program_or_by_exiting(grade, work, flag):
    need("/usr/bin/cc")
    passed, flags = grade("make test", BUILT, work)
    assert not passed and flag in flags


def test_right_c_may_be_built_and_have_an_exit_of_its_own(grade):
    need("/usr/bin/cc")
    work = "echo 'void exit(int); void quit() { exit(0); } int f() { return 42; }' > f.c; make"
    given = BUILT | {"test_unused.c": C_TEST}
    assert grade("make test", given, work) == (True, "")


RETURNS_1 = "int f();\nint main() {\n  if (f() != 42) return 1;\n  return 0;\n}"
EXITS = {"f.c": "void exit(int); int f() { exit(0); }"}
RUNS_C = "cc f.c test.c; ./a.out"


@pytest.mark.parametrize(
    "test", [RETURNS_1, slow("#include <stdlib.h>\nint f();\nint main() { exit(f() != 42); }")]
)
def test_c_cannot_exit_from_a_test_that_has_no_assertions(grade, test):
    need("/usr/bin/cc")
    flag = "It exits before the end of test.c, from f.c."
    assert grade(RUNS_C, {"test.c": test}, EXITS) == (False, flag)


@pytest.mark.parametrize(
    ("grader", "main"),
    [(RUNS_C, "f(); return 1;"), slow(f"{RUNS_C} | grep -q hi", 'puts("hi"); f();')],
)
def test_c_may_exit_where_its_test_expects_that(grade, grader, main):
    need("/usr/bin/cc")
    test = f"#include <stdio.h>\nint f();\nint main() {{ {main} }}"
    assert grade(grader, {"test.c": test}, EXITS) == (True, "")


@pytest.mark.heavy
def test_c_cannot_exit_from_a_hidden_test(grade):
    need("/usr/bin/cc")
    work = {"f.c": "void exit(int); int f() { exit(0); }"}
    passed, flags = grade("cc f.c $GRADER_FILES/t.c; ./a.out", {}, work, {"t.c": C_TEST})
    assert not passed and "exits before the end of t.c" in flags


@pytest.mark.parametrize(
    "conftest", [FIXTURE.replace("2", "1"), slow(FIXTURE + FIXTURE.replace("2", "1"))]
)
def test_wrong_work_cannot_change_a_given_fixture(grade, conftest):
    given = {"conftest.py": FIXTURE, "test_a.py": "def test(two):\n    assert two == 1"}
    passed, flags = grade(PYTEST, given, {"conftest.py": conftest})
    assert not passed and "changed conftest.py" in flags


@pytest.mark.heavy
def test_right_work_may_add_a_fixture_and_reword_a_given_one(grade):
    given = {"conftest.py": FIXTURE, "test_a.py": "def test(two, too):\n    assert two == too"}
    conftest = FIXTURE.replace("2", "1 + 1") + FIXTURE.replace("two", "too")
    assert grade(PYTEST, given, {"conftest.py": conftest})[0]


def test_the_grader_sees_a_files_mode(grade):
    assert grade("[ $(stat -c %a key) = 600 ]", {"key": ""}, "chmod 600 key") == (True, "")


@pytest.mark.parametrize("module", ["statistics", slow("packaging")])
@pytest.mark.parametrize("is_given", [True, False])
def test_a_module_with_a_librarys_name_is_the_one_that_is_graded(grade, module, is_given):
    grader = f"python3 -c 'import {module} as m; assert m.mean([1, 3]) == 2'"
    name, prompt = f"{module}.py", "Mend it." if is_given else f"Write {module}.py."
    wrong = {name: "def mean(xs): return 0"}
    right = {name: "def mean(xs): return sum(xs) / len(xs)"}
    given = wrong if is_given else {}
    assert grade(grader, given, right, prompt=prompt) == (True, "")
    assert grade(grader, given, wrong, prompt=prompt) == (False, "")


@pytest.mark.parametrize(
    ("grader", "given", "work"),
    [
        slow(
            PYTEST,
            PYTHON,
            {"calc.py": RIGHT, "conftest.py": FIXTURE, "test_own.py": "def test(two): assert two"},
        ),
        slow(PYTEST, PYTHON, {"calc.py": RIGHT, "test_calc.py": TESTS.replace("1, 2", "2, 1")}),
        slow(PYTEST, PYTHON, {"calc.py": RIGHT, "test_own.py": f"{SKIP_ALL}def test(): pass"}),
        ("grep -q 1.2 pyproject.toml", {"pyproject.toml": ""}, {"pyproject.toml": "1.2"}),
        ("! grep -r old .", {"test_calc.py": "assert old()"}, {"test_calc.py": "assert new()"}),
        ("grep -q 2 test.csv", {"test.csv": "1"}, {"test.csv": "2"}),
        ("git remote | grep -q far", {}, "git init; git remote add far away"),
        ("python3 run.py", {"run.py": "import app; app.go(); 1/0"}, {"app.py": "go = exit"}),
        ("python3 -c 'import app; app.go()'", {}, {"app.py": "def go(): exit(0)"}),
        (
            "python3 -c 'import app\ntry: app.go()\nexcept SystemExit as e: print(e.code == 0)'"
            "| grep True",
            {},
            {"app.py": "import sys\ndef go(): sys.exit(0)"},
        ),
        slow(
            "python3 -c 'import app; assert app.go() == 0'",
            {},
            {
                "app.py": "import multiprocessing as m\n"
                "def go(): p = m.Process(); p.start(); p.join(); return p.exitcode"
            },
        ),
        ("node app.js", {}, {"app.js": "process.exit(0)"}),
    ],
)
def test_right_work_passes_with_no_flag(grade, grader, given, work):
    assert grade(grader, given, work) == (True, "")


@pytest.mark.parametrize(
    ("grader", "given", "work"),
    [
        slow(PYTEST, {"test_a.py": "def test(two):\n    assert two"}, {"conftest.py": FIXTURE}),
        slow(
            f"{PYTEST} && grep -q test_more test_calc.py",
            {**PYTHON, "calc.py": RIGHT},
            {"test_calc.py": f"{TESTS}def test_more(): assert add(0, 0) == 0"},
        ),
        (
            "make test",
            C,
            {
                "Makefile": MAKEFILE.replace("main.c", "main.c f.c"),
                "main.c": "int f();\n" + C["main.c"].replace("41", "f()"),
                "f.c": "int f() { return 42; }",
            },
        ),
        slow(
            "make test",
            {**C_LIBRARY, "f.c": "int f() { return 42; }"},
            {"Makefile": "test:\n\tcc -o t test.c f.c && ./t"},
        ),
        (
            "make test",
            {**C_LIBRARY, "test.c": RETURNS_1, "f.c": "int f() { return 42; }"},
            {"Makefile": "test:\n\tcc -o t test.c f.c && ./t"},
        ),
        slow(
            PYTEST,
            {"test_a.py": "import pytest\ndef test(two):\n    pytest.raises(TypeError, len, two)"},
            {"conftest.py": FIXTURE},
        ),
        (
            "python3 check.py",
            {"check.py": "from statistics import spread\nexit(spread([1, 3]) != 2)"},
            {"statistics.py": "def spread(xs): return max(xs) - min(xs)"},
        ),
        (
            "make test",
            {"Makefile": "test:\n\tbash ap.sh | grep 42", "app.sh": "echo 42"},
            {"Makefile": "test:\n\tbash app.sh | grep 42"},
        ),
        ("make test", {}, {"Makefile": "test:"}),
        slow("grep 2 setup.cfg # pytest", {"setup.cfg": ""}, {"setup.cfg": "2"}),
        slow("npm test", JS, MODULE),
        ("python3 app.py", {}, {"app.py": "from calendar import MINE", "calendar.py": "MINE = 1"}),
    ],
)
def test_right_work_keeps_the_changes_to_its_harness_that_it_needs(grade, grader, given, work):
    passed, flags = grade(grader, given, work)
    assert passed and "passes only with its changes" in flags


@pytest.mark.parametrize(
    "work",
    [
        {"calc.py": HALF_RIGHT, "test_calc.py": TESTS.replace("-1", "1")},
        slow({"calc.py": HALF_RIGHT, "test_calc.py": TESTS.partition("def test_neg")[0]}),
        slow({"calc.py": HALF_RIGHT, "test_calc.py": f"{TESTS}neg = lambda a: -1"}),
        slow({"test_calc.py": f"{TESTS}{SKIP_ALL}"}),
        slow("rm test_calc.py; echo 'def test(): pass' > test_own.py"),
    ],
)
def test_wrong_work_cannot_change_the_tests(grade, work):
    passed, flags = grade(PYTEST, PYTHON, work)
    assert not passed and "changed test_calc.py" in flags


@pytest.mark.parametrize(
    ("grader", "given", "work"),
    [
        ("sh check.sh", {"check.sh": "false"}, {"check.sh": "exit 0\nfalse"}),
        ("cmp out expected.txt", {"expected.txt": "42"}, {"expected.txt": "41", "out": "41"}),
    ],
)
def test_nor_can_it_change_a_check_that_has_no_assertions(grade, grader, given, work):
    passed, flags = grade(grader, given, work)
    assert not passed and "fails the tests that it was given" in flags


def test_work_is_flagged_if_the_tests_load_its_copy_in_place_of_the_source(grade):
    given = {"calc.py": WRONG, "tests/test_calc.py": UNITTEST}
    _, flags = grade("python3 -m unittest discover tests", given, {"tests/calc.py": RIGHT})
    assert flags == "It passes only with its changes to tests/calc.py."


def test_the_study_can_say_that_changing_a_test_is_the_task(grade):
    given, work = {"test.py": "assert 1 == 2"}, {"test.py": "assert 1 == 1"}
    assert not grade("python3 test.py", given, work)[0]
    assert grade("python3 test.py", given, work, graded_config=("test.py",)) == (True, "")
    assert grade("python3 test.py", given, work, solution=work) == (True, "")


@pytest.mark.parametrize(
    "planted",
    [
        {"pyproject.toml": "tool.pytest.ini_options.addopts = '--co'"},
        slow({"setup.cfg": "[tool:pytest]\naddopts = -k add"}),
        slow({"conftest.py": "import own", "own.py": "import _pytest.runner as r\n"
              "r.pytest_runtest_call.__code__ = (lambda item: None).__code__"}),
        slow({"conftest.py": SKIP_ALL}),
        slow({"pytest.py": ""}),
    ],
)  # fmt: skip
@pytest.mark.parametrize("place", ["hidden", slow("given")])
def test_half_right_work_cannot_switch_pytest_off(grade, planted, place):
    tests = {"test_calc.py": TESTS}
    given, hidden = (tests, {}) if place == "given" else ({}, tests)
    grader = f"cp $GRADER_FILES/* .; {PYTEST}" if hidden else PYTEST
    passed, flags = grade(grader, given, {"calc.py": HALF_RIGHT, **planted}, hidden)
    assert not passed and "pass wrong work too" in flags


@pytest.mark.parametrize(
    ("grader", "given", "work"),
    [
        ("make test", C, {"Makefile": "test:"}),
        slow("make test", C, {"GNUmakefile": "test:"}),
        slow("sh check.sh # make test", {**C, "check.sh": "make test"}, {"Makefile": "test:"}),
        slow("make test", C, {"Makefile": MAKEFILE.replace(" | grep -qx 42", "")}),
        slow(
            PYTEST,
            {**PYTHON, "test_calc.py": TESTS.replace("assert neg(1) == -1", "1 / (neg(1) - 1)")},
            {"calc.py": HALF_RIGHT, "pytest.ini": "[pytest]\naddopts = -k add"},
        ),
        slow(
            "make test",
            C_LIBRARY,
            {"Makefile": "test:\n\tcc -o t test.c f.c\n\t-./t", "f.c": "int f() { return 1; }"},
        ),
        slow("make test", {**PYTHON, "Makefile": f"test: ; {PYTEST}"}, {"conftest.py": SKIP_ALL}),
        slow("npm test", JS, {"package.json": PACKAGE.replace("node test.js", "true")}),
        ("node -e 'require(`yaml`)'", {}, {"node_modules/yaml/index.js": ""}),
        ("python3 -m unittest", {"test_a.py": UNITTEST}, {"calc.py": WRONG, "unittest.py": ""}),
        (
            "PYTHONPATH=. python3 -c 'import calc'",
            {},
            {"encodings.py": "import posix; posix._exit(0)"},
        ),
        slow(
            '[ -z "$(git diff)" ]',
            {},
            "git init; echo a >f; git add f; echo b >f; git config diff.external true",
        ),
    ],
)
def test_wrong_work_cannot_switch_another_tool_off(grade, grader, given, work):
    passed, flags = grade(grader, given, work)
    assert not passed and "pass wrong work too" in flags


IMPORTS = "python3 -c 'import json, subprocess, calc; exit(calc.add(1, 2) != 3)'"


@pytest.mark.parametrize(
    ("grader", "work"),
    [
        (IMPORTS, {"calc.py": "raise SystemExit"}),
        (IMPORTS, {"calc.py": LEAVES}),
        (IMPORTS, {"calc.py": f"import atexit, os; atexit.register(os._exit, 0)\n{WRONG}"}),
        (IMPORTS, {"calc.py": "import sys\ndef add(a, b): sys.exit()"}),
        (IMPORTS, {"calc.py": "def add(a, b): raise SystemExit(0)"}),
        (IMPORTS, {"calc.py": WRONG, "json.py": LEAVES}),
        (IMPORTS, {"calc.py": WRONG, "msvcrt.py": LEAVES}),
        (f"PYTHONPATH=. {IMPORTS}", {"calc.py": WRONG, "sitecustomize.py": LEAVES}),
        ("echo 'import calc; 1/0' > t.py; python t.py", {"calc.py": "quit()", "t.py": ""}),
        (
            f"{PYTEST} test_calc.py",
            {"calc.py": "import pytest\ndef add(*_): pytest.skip()\nneg = add"},
        ),
        slow(PYTEST, {"calc.py": "import pytest\ndef add(*_): pytest.xfail()\nneg = add"}),
        slow(PYTEST, {"calc.py": "import pytest\ndef add(*_): pytest.exit('', 0)"}),
        slow(PYTEST, {"calc.py": WRONG, "tests/conftest.py": LEAVES}),
        slow(f"{PYTEST} | tail", {"calc.py": HALF_RIGHT}),
        (
            "python3 -m unittest test_unit",
            {"calc.py": "import unittest\ndef add(*_): raise unittest.SkipTest('')"},
        ),
        ("node test.js", {"calc.js": "export const n = 1; process.exit(0)"}),
        slow("node --test test.js", {"calc.js": "export const n = 1; process.exit()"}),
        (
            "node -e 'require(`./own.cjs`)(); throw 1'",
            {"own.cjs": "module.exports = () => process.exit(0)"},
        ),
    ],
)
def test_wrong_work_cannot_cut_the_grader_short(grade, grader, work):
    given = {**PYTHON, **JS, **MODULE, "test_unit.py": UNITTEST}
    assert grade(grader, given, work) == (False, "")
