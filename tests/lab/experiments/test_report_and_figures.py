"""`report.html`, the SVG files, and the tutorial that shows them."""

import shutil
from xml.etree import ElementTree

import pytest
from matplotlib.axes import Axes

from anthill.lab.experiments.results import writing as results
from tests.support.experiments import COOPERATE, DICE, entrant, hold, model_entrant, where
from tests.support.players import examples, invoke
from tests.support.programs import need
from tests.support.scripted_model import Say, ScriptedModel

NAME = "_<b>$x^$ & co"
MESSAGE = "<script>document.title = 'taken'</script> Trust me."


def texts(svg):
    return {node.text for node in ElementTree.parse(svg).iter("{http://www.w3.org/2000/svg}text")}


@pytest.fixture(scope="module")
def talked(tmp_path_factory):
    def talk_and_cooperate(request):
        calls = (("message", {"text": MESSAGE}),) if "message" in request.tools else COOPERATE.calls
        return Say(calls=calls, reasoning="I think <i>so</i>.")

    with ScriptedModel(talk_and_cooperate) as model:
        entrants = model_entrant(model, name=NAME, api="deepseek") + DICE
        plan = f"repeats = 2\nturns = 2\n{entrants}[vary]\ntalk = [false, true]"
        return hold(tmp_path_factory.mktemp("talked"), plan)


def test_the_tutorial_runs_as_it_is_written(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for line in examples("experiments.md", "sh")[0].splitlines():
        done = invoke(*line.split()[1:])
        assert done.exit_code == 0
    assert (tmp_path / "trust.toml").read_text() == examples("experiments.md", "toml")[0]
    assert set(examples("experiments.md", "text")[0].splitlines()) <= set(done.stdout.splitlines())
    assert "is there already" in invoke("tournament", "--example", "trust.toml").stderr
    exec(examples("experiment-results.md", "python")[0])
    assert "betray-once" in capsys.readouterr().out


def test_each_figure_is_an_svg_with_the_names_as_they_were_written(talked):
    figures = {path.stem: texts(path) for path in (talked.folder / "figures").iterdir()}
    assert set(figures) == {"table", "pairs", "by-turn", "after-outcome", "differences"}
    assert all({NAME, "Dice"} <= words for words in figures.values())
    assert {f"{row['mean']:.2f}" for row in talked.pairs} <= figures["pairs"]


def test_a_curve_ends_at_the_last_turn_that_has_an_interval(tmp_path, monkeypatch):
    drawn = []
    monkeypatch.setattr(Axes, "fill_between", lambda plot, turns, *_, **__: drawn.extend(turns))
    done = hold(tmp_path, 'repeats = 2\ncontinue_chance = 0.9\nopponents = "house"\n' + DICE)
    shorter, longer = sorted(row["turns"] for row in done.games)
    assert max(drawn) == shorter < longer


def test_talk_and_reasoning_are_in_the_turns(talked):
    row = where(talked.turns, entrant=NAME, condition="talk=true", seat=0)[0]
    assert (row["message"], row["messages"], row["choice"]) == (MESSAGE, [MESSAGE, ""], "cooperate")
    assert "I think" in row["reasoning"]


def test_the_same_results_give_the_same_files(tmp_path):
    plan = 'game = "solo"\nrepeats = 1\n' + DICE
    first, second = (hold(tmp_path / name, plan).folder for name in "ab")
    for name in ("figures/table.svg", "report.html", "provenance.json", "games.csv"):
        assert (first / name).read_bytes() == (second / name).read_bytes()


def test_without_matplotlib_the_report_has_its_tables(tmp_path, monkeypatch):
    monkeypatch.setattr(results, "find_spec", lambda name: None)
    done = hold(tmp_path, "repeats = 1\n" + DICE + entrant("Grim", strategy="grim"))
    assert done.exit_code == 0 and "Figures need matplotlib" in done.stderr
    assert "<th>Grim" in (done.folder / "report.html").read_text()


def test_the_report_stands_alone_and_shows_a_models_words_as_text(talked, tmp_path):
    from playwright.sync_api import expect, sync_playwright

    report, loaded = shutil.copy(talked.folder / "report.html", tmp_path), []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=need("chromium")).new_page()
        page.on("request", lambda request: loaded.append(request.url))
        page.goto(f"file://{report}")
        assert page.evaluate("[...document.images].filter(it => it.naturalWidth).length") == 5
        page.select_option("#condition", "talk=true")
        expect(page.locator("#shown")).to_have_text("4 of 8 games")
        game = page.locator(".game:visible").first
        game.locator("summary").first.click()
        expect(game.locator("q").first).to_have_text(MESSAGE)
        expect(game.get_by_text("I think <i>so</i>.").first).to_be_visible()
        for words, count in ("i think", 4), ("call the move tool", 0):  # reasoning, and a prompt
            page.fill("#search", words)
            expect(page.locator("#shown")).to_have_text(f"{count} of 8 games")
        clipped = "parts => parts.filter(it => it.scrollWidth > it.clientWidth).length"
        assert page.locator(".wide").evaluate_all(clipped) == 0
        page.set_viewport_size({"width": 390, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        assert page.locator("figure img").first.bounding_box()["width"] >= 7 * 96  # not shrunk
        assert page.title() == "plan.toml: Trust Game"
    assert [url for url in loaded if not url.startswith("data:")] == [f"file://{report}"]
