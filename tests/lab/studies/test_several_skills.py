import pytest

from anthill.lab.studies.spec import StudyError
from tests.lab.studies.lab import sh
from tests.lab.studies.test_hooks import declare
from tests.support.scripted_model import call, in_turn

LOAD_A, LOAD_B = (call("load_skill", name=name) for name in "ab")


def two_skills(lab, body="Use ${CLAUDE_SKILL_DIR}.", front="", under="."):
    for name in "ab":
        text = f"---\nname: {name}\ndescription: Does {name}.\n{front}\n---\n{body}"
        lab.write(f"{under}/{name}/SKILL.md", text)
        lab.write(f"{under}/{name}/own", f"from {name}")
    return {"skills": [f"{under}/a", f"{under}/b"]}


def test_each_skill_is_offered_and_has_its_own_folder(lab):
    lab.describe(arm=two_skills(lab))
    report = lab.run(in_turn(LOAD_B, sh("cat $CLAUDE_SKILL_DIR/own /skills/a/own")))
    system = lab.server.requests[0].system
    assert "- a: Does a.\n- b: Does b." in system and '"a", and with the name "b"' in system
    assert "Use /skills/b." in lab.results[0] and "from bfrom a" in lab.results[1]
    assert report.arms[0].skills_chosen == {"a": 0, "b": 1}


def test_the_hooks_of_every_loaded_skill_fire_with_their_own_files(lab):
    arm = two_skills(lab, front=declare("cat $CLAUDE_SKILL_DIR/own >&2; exit 2"))
    lab.one_run(LOAD_A, sh(":"), LOAD_B, sh(":"), arm=arm)
    assert "from b" not in lab.results[1]
    assert "from a" in lab.results[3] and "from b" in lab.results[3]


def test_a_prepared_fact_goes_to_the_skill_that_asks_for_it_or_else_to_the_first(lab):
    arm = two_skills(lab) | {"precompute": ["echo wanted", "echo spare"]}
    lab.write("a/SKILL.md", "Fact: !`echo wanted`")
    lab.one_run(LOAD_B, LOAD_A, arm=arm)
    assert lab.results[0].endswith("\nspare") and "wanted" not in lab.results[0]
    assert lab.results[1].endswith("Fact: wanted")


@pytest.mark.parametrize(("step", "outcome"), [(LOAD_A, "failed"), (LOAD_B, "passed")])
def test_a_task_can_expect_one_description_to_win(lab, step, outcome):
    run = lab.one_run(step, arm=two_skills(lab), task={"loads_skill": ["b"]})
    assert run.outcome == outcome and "load_skill" not in lab.server.requests[0].system


def test_skills_may_share_a_plugin_and_a_skill_with_another_arm(lab):
    both = two_skills(lab, under="plugin/skills") | {"name": "both", "plugin": "plugin"}
    lab.describe(arms=[{"name": "base", "skills": ["plugin/skills/a"]}, both])
    base, both = lab.run(in_turn(LOAD_A, sh("ls -d /skill* /plugin"))).runs
    assert "/skills" not in str(base.transcript) and "/plugin\\n/skills" in str(both.transcript)


@pytest.mark.parametrize(
    ("description", "cause"),
    [
        ({"arm": {"skills": ["a", "a"]}}, "two skills of arm"),
        ({"arm": {"skills": ["a"], "skill": "b"}}, "both skill and skills"),
        ({"arm": {"skills": ["a", "b"]}, "task": {"loads_skill": ["c"]}}, "The skills are: a, b"),
    ],
)
def test_a_bad_list_of_skills_names_the_cause(lab, description, cause):
    two_skills(lab)
    with pytest.raises(StudyError, match=cause):
        lab.one_run(**description)
