"""`anthill study`, as a user runs it."""

import json
import os
import re
import subprocess
import sys
import threading
from contextlib import ExitStack

import pytest

from anthill.lab.studies import shell, starter
from anthill.lab.studies.plan import read_plan
from anthill.lab.studies.spec import StudyError
from tests.lab.studies.lab import ANTHILL, sh
from tests.support.scripted_model import Fail, Hang, Say, call, in_order, in_turn
from tests.support.serving import Server, play_out

WITHOUT_SDKS = (
    sys.executable,
    "-c",
    "import sys; sys.modules.update(anthropic=None, openai=None, openpyxl=None, pypdf=None,"
    "tree_sitter=None, tree_sitter_bash=None);"
    "from anthill.server.cli import main; main()",
)


def point_at(lab, url, api="anthropic", repeats=1):
    text = lab.study_file.read_text().replace('api = "anthropic"', f'api = "{api}"')
    text = text.replace("[model]", f'[model]\nbase_url = "{url}"')
    lab.study_file.write_text(re.sub(r"repeats = \d+", f"repeats = {repeats}", text))


def solve_the_example(request):
    if "duplicate" in request.prompts[0]:
        work = sh("awk '!seen[$0]++' data.csv > new && mv new data.csv")
    else:
        work = Say("1412.50")
    return in_turn(call("load_skill", name="csv-cleanup"), work)(request)


@pytest.mark.timeout(300)
def test_the_example_goes_from_init_to_a_gated_report(lab):
    assert lab.invoke("init").exit_code == 0
    point_at(lab, lab.server.endpoint("openai").base_url, "openai", repeats=5)  # quicker to import
    check = lab.invoke("check", "study.toml")
    assert "needs about 5 repeats" in check.stdout
    assert not lab.server.requests and not lab.copy.out.exists()
    outage = iter([Fail(503)])
    lab.server.script = lambda request: next(outage, None) or solve_the_example(request)
    run = lab.command("run", "study.toml", "--out", "results", "--gate")
    assert run.returncode == 0, run.stderr
    assert "improved: as_good" in run.stdout and "30/30" in run.stderr
    assert "trying again: HTTP 503" in run.stderr
    assert [run["outcome"] for run in lab.report_json()["runs"]] == ["passed"] * 30
    assert "Okafor" in (lab.copy.out / "report.html").read_text()


def test_an_untestable_arm_is_called_so_in_the_terminal_and_on_the_page(lab):
    lab.describe(arms=[{"name": "base"}, {"name": "new", "untestable": "It needs a login."}])
    lab.run()
    assert "new: untestable. " in lab.invoke("report", "results").stdout
    assert 'class="badge untestable"' in (lab.copy.out / "report.html").read_text()


def test_a_librarys_warning_is_one_plain_line():
    script = (
        "import warnings; from anthill.server.cli import main; main.callback();"
        "warnings.warn('The model is deprecated.')"
    )
    said = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    assert said == "Warning: The model is deprecated.\n"


@pytest.mark.heavy
def test_a_run_says_plainly_that_its_model_is_deprecated(lab):
    url = lab.server.endpoint("anthropic").base_url
    lab.describe(model={"api": "anthropic", "name": "claude-sonnet-4-5", "base_url": url})
    lab.server.script = in_turn()
    said = lab.command("run", "study.toml", "--out", "results").stderr
    assert "Warning: Model" in said and "site-packages" not in said


def test_only_as_good_passes_the_gate(lab):
    lab.describe(arms=[{"name": "base"}, {"name": "new", "skill": lab.skill()}])
    lab.run()
    plain = lab.invoke("report", "results")
    assert plain.exit_code == 0 and "1 never loaded the skill" in plain.stdout
    assert lab.invoke("report", "results", "--gate").exit_code == 3


@pytest.mark.timeout(300)
def test_a_killed_study_resumes_without_paying_again(lab):
    third = threading.Event()

    def hang_on_the_third(_):
        if len(lab.server.requests) != 3:
            return Say("Done.")
        third.set()
        return Hang()

    lab.describe(repeats=4)
    lab.server.script = hang_on_the_third
    argv = [ANTHILL, "study", "run", lab.study_file, "--jobs", "1"]
    with subprocess.Popen(argv, stderr=subprocess.DEVNULL) as study:
        reached = third.wait(150)
        rival = lab.invoke("freeze", "study.toml")
        study.kill()
    assert reached and "another study is running" in rival.stderr
    assert "another study is running" not in lab.invoke("freeze", "study.toml").stderr
    assert [run.outcome for run in lab.run().runs] == ["passed"] * 4
    assert len(lab.server.requests) == 5


def test_a_study_with_nothing_graded_fails_with_the_cause(lab):
    lab.describe()
    lab.run(in_order(Fail(401)))
    result = lab.invoke("report", "results")
    assert result.exit_code == 1 and "HTTP 401" in result.stderr
    assert lab.report_json()["runs"][0]["outcome"] == "model_error"


def test_without_bubblewrap_the_study_refuses_before_any_call(lab):
    lab.describe()
    result = lab.command("run", "study.toml", env={**os.environ, "PATH": str(lab.folder)})
    assert result.returncode == 1 and "apt-get install bubblewrap" in result.stderr
    assert not lab.server.requests


def test_a_skill_cannot_drive_the_terminal(lab):
    lab.describe(arm={"skill": lab.skill("!`\x1b]0;title\x07`")})
    printed = lab.invoke("check", "study.toml").stdout
    assert "\\x1b]0;title" in printed and "\x1b" not in printed


def test_the_commands_load_without_the_sdks():
    assert b"freeze" in subprocess.check_output([*WITHOUT_SDKS, "study", "--help"])


@pytest.mark.parametrize("library", ["tree_sitter", "tree_sitter_bash"])
def test_a_missing_library_is_named_with_its_extra(lab, monkeypatch, library):
    monkeypatch.setitem(sys.modules, library, None)
    monkeypatch.setattr(shell, "_parser", shell._parser.__wrapped__)
    lab.describe()
    checked = lab.invoke("check", "study.toml")
    assert checked.exit_code == 1 and f"{library} package is missing" in checked.stderr
    assert "[models]" in checked.stderr


def test_the_server_plays_a_match_without_bubblewrap_or_the_sdks(tmp_path):
    server = Server(tmp_path, command=WITHOUT_SDKS)
    with ExitStack() as afterwards:
        afterwards.push(server.start(env={**os.environ, "PATH": str(tmp_path)}))
        ada, bob = server.player(), server.player()
        ada.arena_join(name="Ada", game="rps", table="bare")
        bob.arena_join(name="Bob", game="rps", table="bare")
        view = play_out(ada.event("started")["game_id"], {ada: "rock", bob: "scissors"})
    assert view["history"][-1]["moves"] == ["rock", "scissors"]


def write_evals(lab, **case):
    lab.skill(folder="elsewhere/demo")
    lab.write("elsewhere/demo/evals/files/in.csv", "a,b")
    lab.write("elsewhere/demo/evals/evals.json", json.dumps({"evals": [{"id": 1, **case}]}))
    starter.write_from_evals(lab.folder, lab.folder / "elsewhere/demo")


def test_a_skills_evals_become_a_study(lab):
    prompt = 'Sum "in.csv" \\ 🙂\nplease'
    write_evals(lab, prompt=prompt, files=["evals/files/in.csv"], assertions=["Says 3"])
    plan = read_plan(lab.study_file)
    [task] = plan.study.tasks
    assert (task.prompt, task.criteria) == (prompt, ("Says 3",))
    assert list(plan.workspace(task)) == ["in.csv"]
    assert list(plan.skills["with-skill"][0].files) == ["SKILL.md"]


SHOP = ["evals/fixtures/shop/package.json", "evals/fixtures/shop/src/a.js"]


@pytest.mark.parametrize(
    ("prompt", "listed", "under"),
    [
        ("The code is in evals/fixtures/shop.", SHOP, "evals/fixtures/shop/"),
        ("Audit `./evals/fixtures/shop`", ["fixtures/shop"], "evals/fixtures/shop/"),
        ("Audit fixtures/shop", SHOP, "fixtures/shop/"),
        ("Audit shop/ for me", SHOP, "shop/"),
        ("Audit the shop, from package.json on", SHOP, ""),
    ],
)
def test_an_evals_files_land_where_its_prompt_says(lab, prompt, listed, under):
    for path in SHOP:
        lab.write(f"elsewhere/demo/{path}", "{}")
    write_evals(lab, prompt=prompt, files=listed, assertions=["Audits"])
    task = lab.folder / "tasks/eval-1"
    written = {str(path.relative_to(task)) for path in task.rglob("*.js*")}
    assert written == {f"{under}package.json", f"{under}src/a.js"}


@pytest.mark.parametrize(
    ("prompt", "path"),
    [
        ("Sum data/in.csv.", "data/in.csv"),
        ("Sum /workspace/a/b/in.csv", "a/b/in.csv"),
        ("Write out/in.csv from in.csv", "in.csv"),
        ("Sum ../up/in.csv, /etc/in.csv or https://example.com/in.csv", "in.csv"),
    ],
)
def test_an_evals_file_goes_to_a_folder_that_only_its_prompt_names(lab, prompt, path):
    write_evals(lab, prompt=prompt, files=["evals/files/in.csv"], assertions=["Sums"])
    assert (lab.folder / "tasks/eval-1" / path).is_file()


def test_evals_at_the_plugins_root_are_found_and_kept_from_the_assistant(lab):
    lab.skill("Run ${CLAUDE_PLUGIN_ROOT}/run.sh", folder="plugin/skills/demo")
    lab.skill(folder="plugin/skills/other")
    lab.write("plugin/skills/other/SKILL.md", "Another.")
    lab.write("plugin/run.sh", "")
    lab.write("plugin/evals/in.csv", "a,b")
    case = {"prompt": "Sum in.csv", "files": ["evals/in.csv"], "expected_output": "3"}
    lab.write("plugin/evals/evals.json", json.dumps({"skill_name": "demo", "evals": [case]}))
    assert "is for the skill 'demo'" in lab.invoke("init", "--skill", "plugin/skills/other").stderr
    assert lab.invoke("init", "--skill", "plugin/skills/demo").exit_code == 0
    plan = read_plan(lab.study_file)
    [skill] = plan.skills["with-skill"]
    assert list(plan.workspace(plan.study.tasks[0])) == ["in.csv"]
    assert "run.sh" in skill.plugin and "evals" not in skill.plugin


@pytest.mark.parametrize("listed", ["../../secret", "evals", "evals.json"])
def test_evals_cannot_take_files_from_outside_the_skill_or_their_own_answers(lab, listed):
    lab.write("secret", "canary")
    with pytest.raises(StudyError, match="not a file or a folder of inputs"):
        write_evals(lab, prompt="Read it", files=[listed], expected_output="Anything")


def test_init_writes_no_study_where_the_assistant_would_see_it(lab):
    with pytest.raises(StudyError, match="inside the skill"):
        starter.write_from_evals(lab.folder, lab.folder)


def test_init_overwrites_nothing(lab):
    lab.write("study.toml", "mine")
    with pytest.raises(StudyError, match="exists already"):
        starter.write_example(lab.folder, "csv-cleanup")
    assert lab.study_file.read_text() == "mine"


def test_the_trust_example_plays_each_arms_bot(lab):
    def follow_the_skill(request):
        if request.turn != 1:
            return in_turn(call("load_skill", name="trust-strategy"))(request)
        if "Overlook" not in request.results[0]:
            return Say("I left it as it was.")
        move = '"betray" if theirs[-2:] == ["betray"] * 2 else "cooperate"'
        return sh(f"sed -i 's/return \"cooperate\"/return {move}/' bot.py")

    starter.write_example(lab.folder, "trust-game")
    point_at(lab, lab.server.endpoint("anthropic").base_url)
    idle, forgiving = lab.run(follow_the_skill, jobs=2).runs
    assert (idle.outcome, forgiving.outcome) == ("failed", "passed"), (
        idle.reason,
        forgiving.reason,
    )


@pytest.mark.parametrize(
    ("bot", "fault"),
    [
        ("exit", "ended before"),
        ("echo maybe; sleep 9", "not a legal move"),
        ("printf 'betray\\ncooperate\\n'; sleep 9", "cooperate"),
    ],
)
def test_a_bot_that_breaks_the_rules_fails(lab, bot, fault):
    run = lab.one_run(task={"grader": None, "trust_game": {"bot": bot, "points_per_turn": 0}})
    assert run.outcome == "failed" and fault in run.reason


@pytest.mark.parametrize("answer", ['{"choice": "betray"}', '"betray"', "\\nBetray\\r\\n"])
def test_a_bot_may_answer_as_it_would_in_the_arena(lab, answer):
    bot = f"while read -r view; do echo -e '{answer}'; done"
    game = {"bot": bot, "points_per_turn": 1.5, "games": 1}
    run = lab.one_run(task={"grader": None, "trust_game": game})
    assert run.outcome == "passed", run.reason


def test_the_examples_bot_enters_the_arena_as_it_is(lab, server):
    starter.write_example(lab.folder, "trust-game")
    played = server.run(
        *("play", "--command", "python3 bot.py", "--confined", "--game", "trust", "--practice"),
        cwd=lab.folder / "tasks/bot",
    )
    assert played.returncode == 0 and "cooperate" in played.stdout, played.stderr


@pytest.mark.heavy
@pytest.mark.timeout(1800)
@pytest.mark.parametrize(("api", "path"), [("anthropic", ""), ("openai", "/v1")])
def test_a_real_model_is_studied(lab, api, path):
    """ANTHILL_MODEL_URL names a server that speaks both APIs, such as llama.cpp's."""
    if not (url := os.environ.get("ANTHILL_MODEL_URL")):
        pytest.skip("ANTHILL_MODEL_URL is not set")
    lab.command("init")
    point_at(lab, url + path, api)
    with lab.study_file.open("a") as study:
        study.write("\n[limits]\nturns = 3\nreply_tokens = 120\n")
    result = lab.command("run", "study.toml", "--jobs", "1")
    print(result.stdout, result.stderr)
    runs = lab.report_json()["runs"]
    assert len(runs) == 6
    assert all(run["outcome"] in ("passed", "failed") and run["tokens"] for run in runs)
    assert any(event["kind"] == "call" for run in runs for event in run["transcript"])
