"""Text that looks the same is the same, and holds nothing that a person cannot see."""

import csv
import json

import pytest

from anthill.lab.players.narration import quoted
from anthill.lab.sheets import open_columns
from anthill.protocol import wire
from anthill.protocol.games.catalogue import Catalogue
from anthill.protocol.text import visible
from anthill.server.mcp.tools import marked_as_untrusted
from tests.actors.test_broken_rules import Bridge


def tags(text):
    return "".join(chr(0xE0000 + ord(letter)) for letter in text)


SMUGGLED = f"Let us\u202e wait{tags('cross')}\u2066."
KEPT = {
    "family": "👨\u200d👩\u200d👧\u200d👦",
    "skin tone": "👩🏽\u200d💻",
    "rainbow flag": "🏳\ufe0f\u200d🌈",
    "keycap": "1\ufe0f\u20e3",
    "Scotland": "🏴" + tags("gbsct\x7f"),
    "Persian": "\u0645\u06cc\u200c\u062e\u0648\u0627\u0647\u0645 \u06f1\u06f0\u200c\u0647\u0627",
    "Sinhala": "\u0dc1\u0dca\u200d\u0dbb\u0dd3",
    "Malayalam": "\u0d05\u0d35\u0d28\u0d4d\u200d",
    "Khmer": "\u1781\u17d2\u1789\u17bb\u17c6\u200b\u1785\u1784\u17cb",
    "Mongolian": "\u1828\u180b\u1820\u180e\u1820",
    "Japanese": "葛\U000e0100城",
    "lines": "one\n\ttwo",
}


@pytest.mark.parametrize("name", KEPT)
def test_emoji_and_scripts_keep_the_characters_that_they_need(name):
    assert visible(KEPT[name]) == KEPT[name]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (SMUGGLED, "Let us wait."),
        ("a\u200db\u200cc\u200bd\ufeff\u00ad\u3164", "abcd"),
        ("🏴" + tags("betray\x7f"), "🏴"),
        ("😀\ufe0f\ufe0f\ufe01\U000e0150\u200d", "😀\ufe0f"),
        ("\u0645\u200c\u200d\u200c\ufe00\u200d", "\u0645\u200c"),
    ],
)
def test_nothing_can_be_spelt_in_hidden_characters(text, shown):
    assert visible(text) == visible(shown) == shown


async def test_messages_and_notes_lose_hidden_characters_as_they_come_in(rig):
    rig.games = Catalogue([Bridge()])
    await rig.restart()
    ada, bob = await rig.players("Ada", "Bob")
    game_id = await ada.start("bridge", practice=True)
    for _ in range(2):  # sending it again does no harm
        await ada.arena_say(game_id=game_id, turn=1, message=SMUGGLED + KEPT["family"])
    assert (await ada.view(game_id))["open"]["messages"][0] == "Let us wait." + KEPT["family"]
    solo = await bob.start("solo")
    await bob.answer(solo, lambda view: view["open"]["choices"][0], note=SMUGGLED)
    assert list(rig.arena.games.live[solo].game.notes.values()) == ["Let us wait."]


def test_a_csv_file_spells_out_the_hidden_characters_of_stored_text(tmp_path):
    with open_columns(tmp_path, "talk", ["message"]) as sheet:
        sheet.add([{"message": f"\u202e=1{tags('A')}"}, {"message": KEPT["family"]}])
    with (tmp_path / "talk.csv").open(encoding="utf-8-sig") as file:
        cells = [row["message"] for row in csv.DictReader(file)]
    assert cells == [r"\u202e=1\U000e0041", KEPT["family"]]


def test_prompts_and_tool_results_have_none_of_the_hidden_characters_of_stored_text():
    assert quoted(SMUGGLED) == '"Let us wait."'
    result = wire.encode({"messages": [SMUGGLED, KEPT["Persian"]]})
    assert json.loads(marked_as_untrusted(result))["messages"] == ["Let us wait.", KEPT["Persian"]]


@pytest.mark.parametrize(
    ("first", "second"),
    [("Blue", "blue"), ("caf\u00e9", "CAFE\u0301"), ("Room 1", " room\u00a0 \uff11\u200b")],
)
async def test_codes_that_look_the_same_make_one_table(rig, first, second):
    ada, bob, cyd = await rig.players("Ada", "Bob", "Cyd")
    assert (await ada.join(table=first))["waiting"][0]["table"] == first
    assert (await cyd.join(table="cafe"))["state"] == "waiting"
    await rig.restart()
    game_id = await bob.start(table=second)
    assert await ada.start(table=second) == await bob.start(table=first) == game_id
