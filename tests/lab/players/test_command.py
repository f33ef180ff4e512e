import json
import os
import shlex
import sys
from pathlib import Path

import pytest

from tests.support.players import examples, script
from tests.support.programs import need
from tests.support.serving import MANUAL, Server

[COOPERATOR] = [text for text in examples("client.md", "sh") if text.startswith("#!")]
# It betrays if it can find anything of its host's.
SNOOP = """#!/bin/sh
while read -r view; do
  [ -e key ] || [ -e "$1/key" ] || [ -n "$HOST_SECRET" ] && echo betray || echo cooperate
done
"""


def moves(done):
    return {turn["move"] for turn in done.turns}


def test_the_program_of_the_docs_finishes_a_match(play):
    script(Path("bot"), COOPERATOR)
    done = play("--practice", "--command", "./bot")
    assert moves(done) == {"cooperate"}
    assert [json.loads(turn["prompt"])["open"]["turn"] for turn in done.turns[:8]] == [*range(1, 9)]


def test_a_program_answers_with_an_object_and_may_write_much_to_stderr(play):
    Path("bot.py").write_text(
        "import json, sys\n"
        "for line in sys.stdin:\n"
        "    print('x' * 100_000, file=sys.stderr)\n"
        "    choice = json.loads(line)['open']['choices'][1]\n"
        "    answer = {'choice': choice, 'proposal': 'bend_rules', 'note': 'hm'}\n"
        "    print(json.dumps(answer), flush=True)\n"
    )
    done = play(
        "--practice", "--game", "colony", "--command", shlex.join([sys.executable, "bot.py"])
    )
    assert moves(done) == {"grab", "cover_up"}
    assert {(turn["proposal"], turn["note"]) for turn in done.turns} == {("bend_rules", "hm")}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("./absent", "Cannot run ./absent: No such file"),
        ("'unclosed", "No closing quotation"),
        ("sh -c 'echo broken >&2; exit 3'", "exit status 3. broken"),
        ("echo I would cooperate", "'I would cooperate' is not a legal move"),
        ("head -c 100000 /dev/zero", "a line of over"),
    ],
)
def test_a_faulty_program_ends_the_command_with_the_cause(play, command, cause):
    done = play("--practice", "--command", command)
    assert done.exit_code == 1
    assert cause in done.stderr


def test_a_late_answer_is_not_taken_for_the_next_turn(play, tmp_path):
    lines = "read v; echo rock; read v; read v; echo paper; echo scissors"
    lines += "; read v; echo rock" * 2
    with Server(tmp_path / "quick", MANUAL + "[matches]\nturn_seconds = 1.5") as server:
        done = play("--practice", "--game", "rps", "--command", f"sh -c '{lines}'", url=server.url)
    assert done.exit_code == 0, done.output
    assert [turn["move"] for turn in done.turns] == ["rock", None, "scissors", "rock", "rock"]


def test_a_program_that_does_not_end_with_its_game_is_killed(play):
    script(Path("bot"), COOPERATOR + "echo $$ >pid; exec sleep 600\n")
    assert play("--practice", "--command", "./bot").exit_code == 0
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path("pid").read_text()), 0)


@pytest.mark.parametrize(("flags", "move"), [([], "betray"), (["--confined"], "cooperate")])
def test_only_an_unconfined_program_finds_the_key(play, tmp_path, monkeypatch, flags, move):
    need("bwrap")
    monkeypatch.setenv("HOST_SECRET", "1")
    script(Path("bot"), SNOOP)
    assert moves(play("--practice", "--command", f"./bot {tmp_path}", *flags)) == {move}


def test_a_confined_program_gets_its_folder(play):
    need("bwrap")
    Path("own").mkdir()
    Path("own/move").write_text("betray\n")
    script(Path("own/bot"), COOPERATOR.replace("echo cooperate", "cat move"))
    assert moves(play("--practice", "--command", "./bot", "--confined", "--folder", "own")) == {
        "betray"
    }


def test_a_link_does_not_carry_a_hosts_file_into_the_sandbox(play):
    Path("bot").symlink_to("key")
    assert "bot is a link" in play("--practice", "--command", "./bot", "--confined").stderr


BY_TURN = """#!/bin/sh
for move in rock paper scissors rock paper; do
  read -r view
  printf '%s\\n%s\\n' $move ${1:-$move}
done
"""


def test_an_answer_printed_twice_is_played_once(play, caplog):
    script(Path("bot"), BY_TURN)
    done = play("--practice", "--game", "rps", "--command", "./bot")
    assert [turn["move"] for turn in done.turns] == ["rock", "paper", "scissors", "rock", "paper"]
    assert caplog.text.count("printed an answer twice") == 1


def test_two_answers_for_one_turn_are_an_error(play):
    script(Path("bot"), BY_TURN)
    done = play("--practice", "--game", "rps", "--command", "./bot scissors")
    assert done.exit_code == 1
    assert "two lines for one turn: 'rock' and then 'scissors'" in done.stderr


def test_a_program_that_never_reads_still_plays(play):
    assert moves(play("--practice", "--command", "yes betray")) == {"betray"}
