import hashlib

from anthill.lab.models import Usage
from tests.lab.studies.lab import sh
from tests.support.scripted_model import Fail, Say, in_order

REFERENCE = "A long manual."
STEP = {
    "file": "manual.md",
    "sha256": hashlib.sha256(REFERENCE.encode()).hexdigest(),
    "prompt": "Answer from the manual.",
    "max_tokens": 77,
    "model": "small",
}


def run_with_step(lab, *steps, **limits):
    lab.write("files/manual.md", REFERENCE)
    lab.describe(arm={"delegate": STEP}, task={"files": "files"}, limits=limits)
    report = lab.run(in_order(*steps))
    return report, [request for request in lab.server.requests if not request.tools]


def test_the_step_asks_once_with_no_tools_and_has_its_own_usage(lab):
    answer = Say("Page 3.", usage=Usage(900, 5))
    report, [asked] = run_with_step(lab, sh("delegate Which page"), answer, sh("delegate Again"))
    assert (asked.system, asked.prompts) == (STEP["prompt"], [f"{REFERENCE}\n\nWhich page"])
    assert (asked.max_tokens, asked.body["model"]) == (77, "small")
    assert lab.results[0] == "Page 3.\n[exit status 0]"
    assert "only once a run" in lab.results[1]
    assert report.arms[0].usage == {"assistant": Usage(300, 30), "delegate": Usage(900, 5)}
    assert report.runs[0].tokens == 1235


def test_a_file_without_the_pinned_hash_is_refused(lab):
    report, asked = run_with_step(lab, sh("echo more >> manual.md; delegate"))
    assert not asked
    assert "pinned hash" in lab.results[0] and "pinned hash" in report.runs[0].flags[0]


def test_a_question_cannot_carry_another_file(lab):
    _, asked = run_with_step(lab, sh("delegate $(seq 9999)"))
    assert not asked and "at most 2000 bytes" in lab.results[0]


def test_a_rate_limit_does_not_use_up_the_commands_time(lab):
    run_with_step(lab, sh("delegate"), Fail(429, retry_after=3), Say("Late."), command_seconds=3)
    assert lab.results == ["Late.\n[exit status 0]"]


def test_a_step_whose_model_fails_is_a_model_error(lab):
    report, _ = run_with_step(lab, sh("delegate"), Fail(404))
    assert report.runs[0].outcome == "model_error"


def test_an_arm_that_declares_no_step_cannot_reach_the_host(lab):
    connect = "import socket; socket.socket(socket.AF_UNIX).connect('\\0host')"
    lab.one_run(sh("delegate"), sh(f'python3 -c "{connect}"'))
    assert "command not found" in lab.results[0] and "refused" in lab.results[1]
