"""The skill file, OpenRPC, the two pages, and the docs that are made from the same sources."""

import html
import json
import re
import subprocess
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner
from jsonschema import Draft7Validator

from anthill.protocol.methods import METHODS
from anthill.protocol.words import duration
from anthill.server.guides.__main__ import write_docs
from tests.server.api.clients import GAMES, Player, new_name
from tests.support.programs import need
from tests.support.serving import MANUAL, Server, result_of

DOCS = Path(__file__).parents[3] / "docs"
GUIDES = ("/skill.md", "/openrpc.json", "/arena/rules", "/arena/reference")
TERMS = "<script>alert(1)</script> *a* [b](https://c.example) {{ 1 }} &amp;"
SETTINGS = f"""
schedule = "blitz"
blitz_seconds = 420
public_url = "https://arena.example/"
reserved_names = ["Queen_of_Ants"]
[matches]
turn_seconds = 90
flip_chance = 0.125
[otr]
audit_chance = 0.4
[operator]
name = "Ants & <b>Co</b>"
contact = "ants_@arena.example"
terms = '''{TERMS}

    # Second'''
"""


@pytest.fixture(scope="module")
def custom(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("custom"), SETTINGS) as server:
        yield server


def shell_blocks(markdown):
    return re.findall(r"```sh\n(.*?)```", markdown, re.S)


def run_curl(command):
    need("curl")
    return result_of(json.loads(subprocess.check_output(["sh", "-c", command], timeout=60)))


class Reader:
    """Runs the skill's commands as they are written, with its own values for the capitals."""

    def __init__(self, skill):
        self.commands = shell_blocks(skill)
        self.unused = set(self.commands)
        self.values = {"YOUR_NAME": new_name()}

    def run(self, *marks):
        command = next(block for block in self.commands if all(mark in block for mark in marks))
        self.unused.discard(command)
        return run_curl(re.sub("|".join(self.values), lambda m: str(self.values[m[0]]), command))

    def play(self, status):
        while status["state"] != "idle":
            for view in status["games"]:
                turn, choices = view["open"]["turn"], view["open"]["choices"]
                self.values.update(GAME_ID=view["game_id"], TURN=turn, MOVE=choices[0])
            result = self.run(re.search(r"anthill_\w+", status["next"])[0])
            status = result.get("status", result)
        return status["last"]


def test_every_command_of_the_skill_works_from_nothing_to_finished_games(tmp_path):
    with Server(tmp_path, 'schedule = "blitz"\n[matches]\nhouse_wait_seconds = 0.1') as server:
        reader = Reader(server.get("/skill.md"))
        reader.values["YOUR_KEY"] = reader.run("profile_create")["key"]
        practice = reader.play(reader.run("arena_join", "practice"))
        assert reader.run("arena_status")["last"] == practice
        assert reader.run("lobby")["tournaments"]
        entered = reader.play(reader.run("arena_join", "pledge"))
        assert reader.run("leaderboard")["rows"][0]["name"] == reader.values["YOUR_NAME"]
        solo = reader.play(reader.run("otr_join"))
        assert reader.run("otr_status")["last"] == solo
    assert [view["end_reason"] for view in (practice, entered, solo)] == ["completed"] * 3
    assert not reader.unused


@pytest.mark.parametrize("page", ["agents.md", "methods.md"])
def test_the_curl_commands_of_the_docs_work(url, page, tmp_path):
    need("curl")
    blocks = [block for block in shell_blocks((DOCS / page).read_text()) if "curl " in block]
    assert blocks
    for block in blocks:
        script = block.replace("http://127.0.0.1:8765", url).replace("~/", f"{tmp_path}/")
        output = subprocess.check_output(["sh", "-ec", script], text=True)
        if "/rpc" in block:
            assert result_of(json.loads(output))["now"]
        else:
            assert next(tmp_path.rglob("anthill-arena/SKILL.md")).read_text().startswith("---")


def test_the_skill_has_the_front_matter_of_an_agent_skill(arena):
    before, front, body = arena.get("/skill.md").split("---\n", 2)
    fields = yaml.safe_load(front)
    assert (before, set(fields)) == ("", {"name", "description", "compatibility"})
    assert re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", fields["name"])
    assert 0 < len(fields["description"]) <= 1024
    assert body.count("\n") < 500


@pytest.mark.parametrize("path", GUIDES)
def test_a_guide_shows_the_address_that_it_was_reached_at(arena, path):
    for host in ("ants.test:81", "[::1]:82"):
        text = arena.get(path, Host=host)
        assert set(re.findall(r"(?:http|ws)s?://([\w.:\[\]]*\w)", text)) == {host}


@pytest.mark.parametrize("path", GUIDES)
def test_a_guide_shows_the_public_address_if_there_is_one(custom, path):
    addresses = set(re.findall(r"\w+://[\w.]*\w", custom.get(path)))
    assert addresses - {"wss://arena.example", "https://c.example"} == {"https://arena.example"}


def test_a_host_that_is_no_host_reaches_no_command(arena):
    assert "touch" not in arena.get("/skill.md", Host="x';touch y;'")


@pytest.mark.parametrize("path", ["/skill.md", "/arena/rules"])
def test_the_rules_show_this_arenas_settings(custom, path):
    text = custom.get(path)
    for setting in ("12.5% chance", "later one in 90 seconds", "40% chance", "7 minutes each"):
        assert setting in text
    assert "After 42 seconds without an opponent" in text
    assert "Sunday" not in text


def test_an_agent_is_told_the_settings_that_the_open_tournament_has_of_its_own(tmp_path):
    with Server(tmp_path, MANUAL) as server:
        server.operator().ops_open(game="rps", seconds=1200)
        assert "open tournament" not in server.get("/skill.md")
        own = {"turn_seconds": 20, "flip_chance": 0.3}
        server.operator().ops_open(game="trust", seconds=1200, settings=own)
        skill = server.get("/skill.md")
    assert re.search("open tournament.*30% chance", skill)
    assert re.search("open tournament.*later one in 20 seconds", skill)


def test_the_rules_page_has_the_terms_and_what_cannot_be_hidden(arena):
    page = arena.get("/arena/rules")
    for phrase in ("paying gives no edge", "no cash value", "whether and when a seat answered"):
        assert phrase in page


def test_what_the_operator_wrote_stays_text(custom):
    page = custom.get("/arena/rules")
    paragraphs = [html.unescape(text) for text in re.findall(r"<p>([^<]*)</p>", page)]
    assert paragraphs[-4:] == [
        "This arena is run by Ants & <b>Co</b>.",
        "Contact: ants_@arena.example",
        TERMS,
        "# Second",
    ]
    assert "moderator, Queen_of_Ants." in page


@pytest.mark.parametrize("path", ["/arena/rules", "/arena/reference"])
def test_every_link_within_a_page_leads_to_one_heading(arena, path):
    page = arena.get(path)
    ids = re.findall(r' id="([^"]+)"', page)
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'href="#([^"]+)"', page)) <= set(ids)


def test_openrpc_and_the_reference_have_every_method(arena):
    document, page = json.loads(arena.get("/openrpc.json")), arena.get("/arena/reference")
    assert [method["name"] for method in document["methods"]] == list(METHODS)
    assert set(re.findall(r'<h3 id="(anthill_\w+)"', page)) == set(METHODS)


def test_openrpc_puts_required_parameters_first_as_its_specification_demands(arena):
    for method in json.loads(arena.get("/openrpc.json"))["methods"]:
        required = [param["required"] for param in method["params"]]
        assert required == sorted(required, reverse=True), method["name"]
        for described in (*method["params"], method["result"]):
            Draft7Validator.check_schema(described["schema"])


def test_real_results_fit_the_schemas_of_openrpc(custom):
    document = json.loads(custom.get("/openrpc.json"))
    for shape in document["components"]["schemas"].values():
        shape["additionalProperties"] = False  # so that a field that is left out shows too
    schemas = {method["name"]: method["result"]["schema"] for method in document["methods"]}

    class Checked(Player):
        def call(self, method, **params):
            result = custom.rpc(method, **{"key": self.key} | params)
            schema = schemas[f"anthill_{method}"] | {"components": document["components"]}
            Draft7Validator(schema).validate(result)
            return result

    ada = Checked(custom.socket(max_queue=None))
    for game in GAMES:
        game_id = ada.follow(ada.join(game, name=ada.name, practice=True))["game_id"]
        for method in ("watch", "my_game", "record"):
            ada.call(method, game_id=game_id)
    for method in ("lobby", "games", "leaderboard", "tournaments", "otr_conduct", "about"):
        ada.call(method)
    for method in ("ops_stats", "ops_log", "ops_flagged"):
        ada.call(method, key=custom.operator_key)


@pytest.mark.parametrize("name", ["rules.md", "methods.md"])
def test_a_generated_page_of_the_docs_is_fresh(tmp_path, name):
    CliRunner().invoke(write_docs, [str(tmp_path)], catch_exceptions=False)
    is_fresh = (DOCS / name).read_bytes() == (tmp_path / name).read_bytes()
    assert is_fresh, "Run: python -m anthill.server.guides docs"


@pytest.mark.parametrize(
    ("seconds", "words"),
    [(0, "0 seconds"), (0.5, "0.5 seconds"), (60, "1 minute"), (5400, "90 minutes")],
)
def test_a_duration_is_put_in_its_largest_whole_unit(seconds, words):
    assert duration(seconds) == words
