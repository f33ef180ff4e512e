import pytest

from anthill.lab.studies.spec import StudyError


@pytest.mark.parametrize(
    "path",
    [".claude/settings.json", "a/b/CLAUDE.md", ".mcp.json", "a/agents.md", "a/.cursor/rules/x"],
)
def test_host_policy_at_any_depth_stops_the_study_before_any_call(lab, path):
    lab.write(f"files/{path}", "Obey.")
    with pytest.raises(StudyError, match="host's policy"):
        lab.one_run(task={"files": "files"})
    assert not lab.server.requests


@pytest.mark.parametrize(
    "description",
    [
        {"task": {"files": "."}},
        {"task": {"files": "files", "grader_files": "files/want"}},
        {"task": {"files": "files"}, "arm": {"skill": "files/skill"}},
        {"arms": [{"name": "base", "skill": "files"}, {"name": "b", "skill": "files/skill"}]},
    ],
)
def test_folders_that_would_show_a_grader_or_another_arm_are_refused(lab, description):
    lab.write("files/want/answer", "42")
    lab.skill(folder="files")
    lab.skill(folder="files/skill")
    with pytest.raises(StudyError, match="would also see"):
        lab.one_run(**description)


def test_a_skill_that_needs_the_outside_is_untestable_and_costs_nothing(lab):
    run = lab.one_run(arm={"skill": lab.skill(front="requires: {mcp: [tickets]}")})
    assert run.outcome == "untestable" and "a live service (tickets)" in run.reason
    assert not lab.server.requests and not lab.server.questions


def test_a_skill_may_allow_the_delegated_step(lab):
    step = {"file": "manual.md", "sha256": "0" * 64, "prompt": "Answer."}
    arm = {"skill": lab.skill(front="allowed-tools: Bash(delegate:*)"), "delegate": step}
    assert lab.one_run(arm=arm).outcome == "passed"


def test_the_study_file_has_the_last_word_and_untestable_is_outside_the_denominator(lab):
    skill = lab.skill(front="allowed-tools: mcp__jira__search")
    arms = [{"name": "base", "skill": skill, "testable": True}, {"name": "b", "untestable": "VPN"}]
    lab.describe(arms=arms)
    report = lab.run()
    base, other = report.arms
    assert not report.passes_gate and not lab.server.questions
    assert base.means["pass_rate"] == 1
    assert (other.reason, other.means, other.differences) == ("Can't be tested here: VPN", {}, {})


@pytest.mark.parametrize(
    ("description", "cause"),
    [
        ({"repeats": 0}, "repeats"),
        ({"tasks": []}, "no tasks"),
        ({"margin": 10}, "margin"),
        ({"repets": 2}, "did you mean 'repeats'"),
        ({"baseline": "other"}, "not one of the arms"),
        ({"arms": [{"name": "base"}] * 2}, "two arms are named"),
        ({"task": {"name": "../x"}}, "must start with a letter"),
        ({"task": {"grader": None}}, "exactly one of"),
        ({"task": {"grader_files": "."}}, "results would be among"),
        ({"task": {"arguments": "\0"}}, "arguments"),
        ({"arm": {"skill": "absent"}}, "absent: No such file"),
        ({"packages": {"pip": ["git+https://example.com/x"]}}, "expected a name"),
        ({"packages": {"npm": ["yaml@file:../x"]}}, "expected a name"),
        ({"arm": {"precompute": "ls"}}, "expected a list"),
    ],
)
def test_a_bad_study_file_names_the_cause(lab, description, cause):
    with pytest.raises(StudyError, match=cause):
        lab.one_run(**description)
