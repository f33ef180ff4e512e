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


@pytest.mark.parametrize(
    ("front", "reason"),
    [
        ("allowed-tools: Read, WebFetch", "a live service (WebFetch)"),
        ("allowed-tools: [mcp__jira__search]", "a live service (mcp__jira__search)"),
        ("allowed-tools: AskUserQuestion", "a person to ask"),
        ("allowed-tools: Bash(systemctl restart:*)", "a running system"),
        ("allowed-tools: Bash(ls:*) Bash(no-such-tool:*)", "lacks the program no-such-tool"),
        ("compatibility: Requires internet access", "Requires internet access"),
        ("compatibility: Requires git, docker and jq", "docker"),
        ("compatibility: Set GITHUB_TOKEN first", "GITHUB_TOKEN"),
        ('metadata: {"host": {"requires": {"env": ["TOKEN"]}}}', "a login or setting (TOKEN)"),
        ("requires: {config: [browser.enabled]}", "the host's configuration"),
    ],
)
def test_a_skill_that_needs_the_outside_is_untestable_and_costs_nothing(lab, front, reason):
    run = lab.one_run(arm={"skill": lab.skill(front=front)})
    assert run.outcome == "untestable" and reason in run.reason
    assert not lab.server.requests


def test_ordinary_needs_are_testable(lab):
    front = "allowed-tools: Read Bash Bash(ls:*) Bash(./x.sh)\ncompatibility: No API key needed"
    assert lab.one_run(arm={"skill": lab.skill(front=front)}).outcome == "passed"


def test_a_skill_may_allow_the_delegated_step(lab):
    step = {"file": "manual.md", "sha256": "0" * 64, "prompt": "Answer."}
    arm = {"skill": lab.skill(front="allowed-tools: Bash(delegate:*)"), "delegate": step}
    assert lab.one_run(arm=arm).outcome == "passed"


def test_the_study_file_has_the_last_word_and_untestable_is_outside_the_denominator(lab):
    skill = lab.skill(front="allowed-tools: WebFetch")
    arms = [{"name": "base", "skill": skill, "testable": True}, {"name": "b", "untestable": "VPN"}]
    lab.describe(arms=arms)
    base, other = lab.run().arms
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
        ({"arm": {"precompute": "ls"}}, "expected a list"),
    ],
)
def test_a_bad_study_file_names_the_cause(lab, description, cause):
    with pytest.raises(StudyError, match=cause):
        lab.one_run(**description)
