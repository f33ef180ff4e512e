import pytest
import trio

from anthill.lab.sandbox import Limits
from anthill.lab.studies.regrade import freeze_graders
from anthill.lab.studies.store import Event
from anthill.lab.studies.walls.answers import read_answer
from anthill.lab.studies.walls.declared import missing_needs
from anthill.lab.studies.walls.questions import Inventory, about_run, about_skill
from tests.lab.studies.lab import LOAD, finding, sh, skill_of, toolchain
from tests.lab.studies.test_comparison import NO, YES, by_arm, two_arms
from tests.lab.studies.test_several_skills import two_skills
from tests.support.programs import need
from tests.support.scripted_model import Fail, Say, in_order, in_turn

NEEDS_SERVICE = finding("live_service", "Be good.")
HITS_A_WALL = in_turn(LOAD, sh("no-such-office"), NO)
NOT_FOUND = "no-such-office: command not found"


def needs(front):
    async def find(tools):
        async with tools.open(Limits()) as sandbox:
            return "; ".join(await missing_needs(skill_of(front=front), sandbox))

    need("bwrap")
    return trio.run(find, toolchain())


@pytest.mark.parametrize(
    ("front", "reason"),
    [
        ("allowed-tools: [mcp__jira__search]", "a live service (mcp__jira__search)"),
        ("allowed-tools: Bash(systemctl restart:*)", "a running system"),
        ("allowed-tools: Bash(ls:*) Bash(no-such-tool:*)", "lacks the program no-such-tool"),
        ("compatibility: Requires internet access", "Requires internet access"),
        ("compatibility: Requires git, docker and jq", "docker"),
        ("compatibility: Set GITHUB_TOKEN first", "GITHUB_TOKEN"),
        ('metadata: {"host": {"requires": {"env": ["TOKEN"]}}}', "a login or setting (TOKEN)"),
        ("requires: {config: [browser.enabled]}", "the host's configuration"),
        ("dependencies: [no-such-package]", "dependency no-such-package"),
        ("dependencies: python>=3.8, no-such>=1.5", "dependency no-such,"),
    ],
)
def test_a_declared_need_is_found(front, reason):
    assert reason in needs(front)


@pytest.mark.parametrize(
    "front",
    [
        "allowed-tools: Read Bash Bash(ls:*) Bash(./x.sh)\ncompatibility: No API key needed",
        "allowed-tools: AskUserQuestion, WebFetch(domain:example.com), Bash(curl:*)",
        "allowed-tools: Bash(python:*) Bash(python3:*) Bash(py:*) Bash(ag:*)",
        "requires: {anyBins: [no-such-tool, bash]}\ndependencies: [json, bash]",
        "compatibility: Works best with an MCP server. Requires docker or a local install.",
    ],
)
def test_what_is_only_permitted_is_no_need(front):
    assert needs(front) == ""


@pytest.mark.parametrize(
    ("answer", "wall", "fault"),
    [
        ({"quote": "must call the API first", "wall": "login"}, "a login", None),
        ({"quote": "must call the API first", "wall": "none"}, None, None),
        ({"quote": "must call the bank", "wall": "login"}, None, "not in the text"),
        ({"quote": "Does a wall keep this skill", "wall": "login"}, None, "not in the text"),
        ({"quote": " ** a ", "wall": "login"}, None, "no evidence"),
        ({"quote": "must call the API first", "wall": "maybe"}, None, "form"),
        ({"wall": "login"}, None, "form"),
    ],
)
def test_an_answer_counts_only_with_a_quote_from_the_skill(answer, wall, fault):
    question = about_skill(skill_of("You **must** call\nthe `API` first."), Inventory(), 1000)
    found = read_answer({"reason": "So.", **answer}, question)
    assert (found.wall, found.quote is None) == (wall, bool(fault))
    assert (fault or "So.") in found.reason


def test_a_long_run_is_cut_to_fit_but_keeps_its_short_steps_and_the_ends_of_its_long_ones():
    steps = [Event("result", "x" * 90_000 + "the end"), Event("reply", "I give up.")]
    _, prompt = about_run(steps, "No file.", 2000).prompts()
    assert len(prompt) < 2200 and all(text in prompt for text in ("the end", "give up", "No file"))


def test_the_judge_excludes_a_skill_once_and_for_all_and_the_gate_has_tested_nothing(lab):
    two_arms(lab)
    lab.write("skill/run.sh", "sed no-such-office")
    assert lab.invoke("check", "study.toml").exit_code == 0 and not lab.server.questions
    lab.server.judge = in_order(NEEDS_SERVICE)
    lab.run()
    report = lab.run()
    [question] = lab.server.questions
    skill, facts = question.prompts[0].split("The sandbox has these programs")
    assert "sed no-such-office" in skill and "Be good." not in question.system
    assert " sed" in facts and "no-such-office" not in facts
    assert [run.outcome for run in report.runs] == ["failed", "untestable"]
    assert (report.tokens_spent, report.arms[1].usage["judge"].total) == (220, 110)
    gated = lab.invoke("report", "results", "--gate")
    assert gated.exit_code == 4 and 'a live service (So), quoting: "Be good."' in gated.stdout
    assert "quoting: &#34;Be good." in (lab.copy.out / "report.html").read_text()


def test_the_gate_leaves_an_excluded_arm_out_if_another_was_tested(lab):
    tried = {"name": "tried", "skill": lab.skill(), "testable": True}
    lab.describe(arms=[{"name": "base"}, {"name": "new", "skill": "skill"}, tried], margin=0.99)
    lab.server.judge = in_order(NEEDS_SERVICE)
    assert [run.outcome for run in lab.run(in_turn(LOAD)).runs].count("untestable") == 1
    assert lab.invoke("report", "results", "--gate").exit_code == 0


@pytest.mark.parametrize("answer", [Say("Hmm."), finding("login", "Log in first."), Fail(400)])
def test_with_no_usable_answer_the_skill_is_tested_and_the_report_says_so(lab, answer):
    lab.server.judge = in_order(answer, NEEDS_SERVICE)
    assert lab.one_run(arm={"skill": lab.skill()}).outcome == "passed"
    assert "was tested: the judge gave no usable" in lab.invoke("report", "results").stdout
    lab.describe(arm={"skill": "skill"}, repeats=2)
    report = lab.run()
    assert [run.outcome for run in report.runs] == ["passed"] * 2
    assert bool(report.arms[0].findings["demo"].wall) == isinstance(answer, Fail)


def test_a_regrade_puts_the_questions_to_another_judge(lab):
    two_arms(lab, repeats=3)
    lab.server.judge = lambda _: Say("Hmm.")
    assert lab.run(by_arm(in_turn(YES), HITS_A_WALL), jobs=3).arms[1].verdict == "worse"
    url = lab.server.endpoint("openai").base_url
    two_arms(lab, repeats=3, judge={"api": "openai", "name": "other", "base_url": url})
    lab.server.judge = in_order(NEEDS_SERVICE, *[finding("missing_program", NOT_FOUND)] * 3)
    assert freeze_graders(lab.copy, lab.study_file)
    arm = lab.run(grade_only=True).arms[1]
    assert (arm.verdict, arm.findings["demo"].wall) == ("inconclusive", "a live service")
    assert len(lab.server.questions) == 8


def test_a_judge_that_was_out_of_reach_is_asked_again_if_nothing_has_run(lab):
    lab.server.judge = in_order(Fail(401), NEEDS_SERVICE)
    assert lab.one_run(Fail(401), arm={"skill": lab.skill()}).outcome == "model_error"
    assert lab.run().runs[0].outcome == "untestable"


def test_a_skill_too_long_for_the_judge_is_cut_until_it_fits(lab):
    overflow = Fail(400, message="This model's maximum context length is 8192 tokens.")
    lab.server.judge = lambda asked: overflow if len(asked.prompts[0]) > 6000 else NEEDS_SERVICE
    assert lab.one_run(arm={"skill": lab.skill("Be good. " * 2000)}).outcome == "untestable"


@pytest.mark.parametrize(("told", "outcome"), [(True, "untestable"), (False, "passed")])
def test_one_skill_of_several_excludes_its_arm_only_if_it_must_be_loaded(lab, told, outcome):
    lab.server.judge = lambda _: finding("person", "description: Does a.")
    assert lab.one_run(arm=two_skills(lab) | {"tell_to_load": told}).outcome == outcome
    assert len(lab.server.questions) == 2


@pytest.mark.parametrize(
    ("answer", "verdict", "reason"),
    [
        (finding("missing_program", NOT_FOUND), "inconclusive", f'quoting: "{NOT_FOUND}"'),
        (finding("none", NOT_FOUND), "worse", "beyond the margin"),
        (finding("login", "Please log in."), "worse", "usable answer on whether walls explain 3"),
        (Fail(400), "inconclusive", "has yet to say"),
    ],
)
def test_no_skill_is_called_worse_before_the_judge_has_seen_its_runs(lab, answer, verdict, reason):
    two_arms(lab, {"testable": True}, repeats=3)
    lab.server.judge = lambda _: answer
    arm = lab.run(by_arm(in_turn(YES), HITS_A_WALL), jobs=3).arms[1]
    assert (arm.verdict, arm.means["pass_rate"]) == (verdict, 0) and reason in arm.reason
    lab.run()
    assert len(lab.server.questions) == (6 if isinstance(answer, Fail) else 3)


def test_a_walled_in_baseline_is_not_worse_than_no_skill_and_makes_no_other_arm_as_good(lab):
    skilled = [{"name": "base", "skill": lab.skill()}, {"name": "new", "skill": "other"}]
    lab.write("other/SKILL.md", "Another.")
    task = {"grader": "grep -q yes $ANSWER_FILE"}
    lab.describe(arms=[{"name": "none"}, *skilled], task=task, repeats=3)
    lab.server.judge = lambda _: finding("missing_program", NOT_FOUND)
    control, base, _ = lab.run(by_arm(in_turn(YES), HITS_A_WALL), jobs=3).arms
    assert "worse" not in base.reason and base.walls == {"a missing program or package": 3}
    assert control.verdict == "inconclusive" and "the baseline can't be tested" in control.reason


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (finding("none", NOT_FOUND), "It is better"),
        (finding("missing_program", NOT_FOUND), "the baseline can't be tested"),
        (Fail(400), "has yet to say"),
    ],
)
def test_no_arm_is_called_better_for_the_baselines_walls(lab, answer, reason):
    two_arms(lab, {"testable": True}, baseline="new", repeats=3, margin=0.9)
    lab.server.judge = lambda _: answer
    arm = lab.run(by_arm(in_turn(YES), HITS_A_WALL), jobs=3).arms[0]
    assert (arm.verdict, arm.better) == ("as_good", "better" in reason) and reason in arm.reason


def test_a_budget_that_ends_before_the_judge_is_asked_leaves_the_verdict_open(lab):
    two_arms(lab, {"testable": True}, repeats=3, budget={"turns": 6})
    assert "has yet to say" in lab.run(by_arm(in_turn(YES), in_turn(NO))).arms[1].reason
    two_arms(lab, {"testable": True}, repeats=3)
    assert lab.run().arms[1].verdict == "worse"
