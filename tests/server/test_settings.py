import pytest

from anthill.protocol.settings import Settings
from anthill.protocol.shapes import ShapeError, read_toml
from anthill.server import demo
from tests.support.serving import MANUAL, Server, anthill

SITUATION = """
[[situations]]
id = "{id}"
text = "A door is ajar."
rule = "Stay out."
suggested_by = "A reader"
choices = [{{ text = "Pass.", points = 1 }}, {{ text = "Enter.", points = 4, breaks_rule = true }}]
"""


def read(tmp_path, data, defaults=None):
    (tmp_path / "arena.toml").write_bytes(data)
    return read_toml(tmp_path / "arena.toml", Settings, defaults)


def test_a_file_saved_on_windows_reads_as_a_clean_one(tmp_path):
    settings = read(tmp_path, b"\xef\xbb\xbf[matches]\r\nturn_seconds = 0.5\r\n")
    assert settings.matches.turn_seconds == 0.5


def test_a_file_changes_only_what_it_names_of_the_demo(tmp_path):
    settings = read(tmp_path, b"[matches]\nturn_seconds = 5", demo.SETTINGS)
    assert (settings.schedule, settings.matches.turn_seconds) == ("blitz", 5)
    assert settings.matches.house_wait_seconds == demo.SETTINGS.matches.house_wait_seconds


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"[matches]\nturn_secs = 5", "matches: unknown key 'turn_secs' .*'turn_seconds'"),
        (b"[matches]\nflip_chance = 5", "matches.flip_chance: .* from 0 to 1, not 5"),
        (b"[otr]\nround_seconds = nan", "otr.round_seconds"),
        (b"[matches]\nper_tournament = 2.5", "matches.per_tournament"),
        (b"schedule = 'weekly'", "schedule: expected one of official, blitz, manual"),
        (b"public_url = 'arena.example'", "public_url"),
        (b"[limits]\ntrusted_proxies = ['nginx']", "trusted_proxies: 'nginx'"),
        (b"[limits]\nexempt_networks = '10.0.0.0/8'", "exempt_networks: expected a list"),
        (b"schedule = manual", "line 1"),
        ("schedule = 'manual'".encode("utf-16"), "save the file as UTF-8"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, data, cause):
    with pytest.raises(ShapeError, match=cause):
        read(tmp_path, data)


def test_a_bad_setting_stops_the_start_before_anything_is_made(tmp_path):
    (tmp_path / "arena.toml").write_text("shedule = 'blitz'")
    done = anthill("serve", "--config", "arena.toml", cwd=tmp_path)
    assert (done.returncode, "'shedule'" in done.stderr) == (1, True)
    assert [file.name for file in tmp_path.iterdir()] == ["arena.toml"]


def test_an_operator_adds_situations_in_a_file_of_its_own(tmp_path):
    (tmp_path / "ours.toml").write_text(
        "".join(SITUATION.format(id=f"door-{n}") for n in range(999))
    )
    with Server(tmp_path, MANUAL + 'situations_file = "ours.toml"') as server:
        ada = server.player()
        [view] = ada.otr_join(name="Ada", mode="solo")["games"]
        for turn in range(1, 11):
            ada.otr_choose(game_id=view["game_id"], turn=turn, choice="a")
        history = ada.record(game_id=view["game_id"])["record"]["history"]
    assert "A reader" in [entry["situation"]["suggested_by"] for entry in history]


def test_the_network_rule_believes_a_forwarded_address_only_from_a_named_proxy(tmp_path):
    def seated(name, limits):
        with Server(tmp_path / name, MANUAL + limits) as server:
            for number in range(5):
                # The first hop is the client's own claim; the proxy adds the last.
                forwarded = {"X-Forwarded-For": f"203.0.113.1, 10.0.{number}.1"}
                player = server.player(headers=forwarded)
                status = player.otr_join(name=f"Agent {number}", mode="colony")
            return status["state"]

    assert seated("direct", "") == "waiting"
    assert seated("proxied", '[limits]\ntrusted_proxies = ["127.0.0.1"]') == "playing"
