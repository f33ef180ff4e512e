import pytest

from anthill.lab.sandbox import Entry
from anthill.lab.studies.skills.hooks import read_hooks
from anthill.lab.studies.skills.skill import read_skill
from anthill.lab.studies.spec import StudyError


def read(text, file="SKILL.md"):
    return read_skill({file: Entry(text.encode())}, "folder")


@pytest.mark.parametrize(
    ("text", "name", "description"),
    [
        ("---\nname: a\ndescription: d\nversion: 2\nmetadata: {x: y}\n---\nBody", "a", "d"),
        (
            "---\nname: My Skill!\ndescription: >\n  two\n  lines\n---\nBody",
            "My Skill!",
            "two lines",
        ),
        ("---\nname: no\ndescription: 2024-13-45\n---\nBody", "no", "2024-13-45"),
        ("\ufeff---\r\nname: a\r\ndescription: d\r\n---\r\nBody", "a", "d"),
        ("---\nname: a\ndescription: Use when: x\n  or y\n---\nBody", "a", "Use when: x or y"),
        ("---\nname: a\nargument-hint: [file] [mode]\n---\nBody", "a", "Body"),
        ("---\nallowed-tools:\n  - Read\n  - Bash(ls:*)\n---\nBody", "folder", "Body"),
        ("---\n---\nBody", "folder", "Body"),
        ("Body", "folder", "Body"),
    ],
)
def test_skills_as_people_write_them_load(text, name, description):
    skill = read(text)
    assert (skill.name, skill.description, skill.body) == (name, description, "Body")


def test_a_missing_description_is_the_first_line_of_text():
    skill = read("---\nwhen_to_use: Daily.\n---\n\n# Sorts files.\nMore.")
    assert skill.description == "Sorts files. Daily."


def test_the_description_and_when_to_use_are_cut_together():
    skill = read(f"---\ndescription: {'a' * 1530}\nwhen_to_use: bcdefgh\n---\nBody")
    assert skill.description == "a" * 1530 + " bcdef" and "1,536" in skill.notes[0]


def test_keys_that_do_nothing_here_are_named(lab):
    lab.describe(arm={"skill": lab.skill(front="effort: high\ndisallowed-tools: Bash(rm *)")})
    assert "ignored here: disallowed-tools, effort." in lab.invoke("check", "study.toml").stdout


def test_the_files_name_may_be_in_capitals():
    assert read("Body", file="SKILL.MD").body == "Body"


def test_an_unquoted_colon_does_not_lose_the_hooks():
    skill = read("""---
description: Use when: always
hooks:
  PreToolUse:
    - matcher: Bash
      hooks:
        - type: command
          command: ./check.sh
          timeout: 5
---
""")
    [hook], _ = read_hooks(skill)
    assert (hook.command, hook.timeout_s) == ("./check.sh", 5)


@pytest.mark.parametrize(
    ("text", "file", "cause"),
    [
        ("", "SKILL.md", "is empty"),
        ("Body", "README.md", "no plain file named SKILL.md"),
        ('---\nname: "open\n---\n', "SKILL.md", "not YAML"),
        ("---\na: &a [x]\nb: [*a, *a]\n---\n", "SKILL.md", "aliases"),
    ],
)
def test_what_cannot_load_names_the_cause(text, file, cause):
    with pytest.raises(StudyError, match=cause):
        read(text, file)


@pytest.mark.parametrize("description", ['"Deploy" means: ship it', "'It's quick'"])
def test_a_description_that_only_opens_with_a_quote_loads(description):
    text = f'---\nname: "a \\"b\\""\ndescription: {description}\n---\nBody'
    skill = read(text)
    assert (skill.name, skill.description) == ('a "b"', description)


def test_a_colon_in_the_description_leaves_the_hooks_as_written():
    skill = read("""---
description: Cleans: fast
hooks:
  PreToolUse:
    - matcher: Bash  # the shell
      hooks:
        - command: |
            cat <<END
            reason: no
            END
---
""")
    [hook], notes = read_hooks(skill)
    assert (hook.command, notes) == ("cat <<END\nreason: no\nEND\n", [])


HOOKED = "---\nname: a\nhooks:\n  Stop:\n    - hooks:\n        - command: ./check.sh\n---\n"


@pytest.mark.parametrize(
    "text",
    [
        f"<!-- A licence,\nof two lines -->\n{HOOKED}Body",
        f"# generated\n\n{HOOKED}Body",
        f"```yaml\n{HOOKED}```\nBody",
        f"````markdown\n{HOOKED}Body\n````\n",
        HOOKED.replace(" ", "\u00a0") + "Body",
    ],
)
def test_front_matter_that_was_pasted_keeps_its_hooks_and_is_noted(text):
    skill = read(text)
    [hook], _ = read_hooks(skill)
    assert (skill.name, hook.command, skill.body.strip()) == ("a", "./check.sh", "Body")
    assert "a real host may ignore it" in skill.notes[0]


def test_hooks_outside_any_front_matter_are_noted():
    assert "never fire" in read(f"Some words.\n{HOOKED}").notes[0]


def test_two_rules_under_a_title_are_not_front_matter():
    text = "# Title\n---\nNote: this\n---\nBody"
    assert read(text).body == text
