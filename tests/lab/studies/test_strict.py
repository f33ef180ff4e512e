import subprocess

import pytest

from anthill.lab.studies.grading.strict import strict


def status(grader):
    return subprocess.run(["bash", "-c", strict(grader)], capture_output=True).returncode


@pytest.mark.parametrize(
    "grader",
    [
        "false\ntrue",
        "false; true",
        "! true\ntrue",
        "false && true\n# next\ntrue",
        "for each in false true; do $each; done",
        "false | tail",
        "cd / && false 2>&1 | tail -n 5 >/dev/null",
        "false | head -n 1 | cat",
        "false | head -n 1",
        "{ false | tee; }",
        "sh <<END | tail\nexit 1\nEND\ntrue",
        "! (echo FAILED; exit 1) | grep -q FAILED",
        "false\n(exit 2); [ $? = 2 ]",
        "set -o pipefail; (echo ok; exit 1) | grep ok",
        "test -f /none && grep x /none\ntrue",
        "[ -d /none ] && cd /none\ntrue",
        "[ -d / ] && . /none\ntrue",
        "false && export A=1\ntrue",
        "true\n[ -f /none ] && . /none",
        "echo é\nfalse\ntrue",
    ],
)
def test_a_failure_anywhere_fails_the_grader(grader):
    assert status(grader)


@pytest.mark.parametrize(
    "grader",
    [
        "true\ntrue",
        "false || true\ntrue",
        "[ -f /none ] && . /none # if there is one\ntrue",
        "test -d / && export A=1; [[ -d /none ]] && A=2; [ $A = 1 ]",
        "set +e\nfalse\ntrue",
        "(exit 2); [ $? = 2 ]",
        "(exit 2)\nstatus=$?\n[ $status = 2 ]",
        "(echo usage; exit 2) 2>&1 | grep -q usage",
        "seq 100000 2>&1 | head -n 1 2>&1 | cat",
        "echo a > /dev/null | cat; head -n 1 /dev/null | cat",
        "seq 100000 | grep -q 1",
        "seq 100000 | head -n 1 >/dev/null",
        "seq 100000 | head -n 1 | tail",
        "count=$(grep x /dev/null | wc -l)\n[ $count = 0 ]",
        "cat <<END | tail\nfalse\nEND\ncat <<END\n)\nEND\ntrue",
        "own() { true; }\nif false; then false; fi\nown &\nwait",
    ],
)
def test_a_failure_that_the_grader_expects_does_not(grader):
    assert not status(grader)


@pytest.mark.parametrize(
    ("grader", "line"),
    [
        ("! true\ntrue", "line 1: ! true"),
        ("true\n\n[ 'a' = b ] || exit 3\ntrue", "line 3: [ 'a' = b ] || exit 3"),
        ("true\n(exit 2)\n[ $? = 3 ]", "line 2: (exit 2); [ $? = 3 ]"),
    ],
)
def test_the_line_that_failed_is_named(grader, line):
    done = subprocess.run(["bash", "-c", strict(grader)], capture_output=True, text=True)
    assert done.returncode and done.stderr == f"The grader failed at {line}\n"
