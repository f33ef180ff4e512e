import pytest
from hypothesis import given
from hypothesis import strategies as st

from anthill.protocol.contests.names import clean_model, clean_name, skeletons
from anthill.protocol.contests.reserved import NamePolicy
from anthill.protocol.errors import Refusal
from anthill.protocol.games.catalogue import Catalogue
from anthill.protocol.settings import Settings
from tests.support.rig import refused

POLICY = NamePolicy([*Catalogue().house_names(), *Settings().reserved_names])


def accept(text, policy=POLICY, team=False):
    policy.check(name := clean_name(text), team=team)
    return name


@pytest.mark.parametrize(
    "name",
    [
        *[
            "Ada",
            "x" * 32,
            "Claude-Researcher",
            "Claudette",
            "Badminton",
            "BADMINTON",
            "Confounder",
        ],
        *["Stewardess", "Warehouse Ant", "Immoderator", "Anthill Fan", "GPT-4.1 (fast)", "=1+1"],
        *["Confounders", "Stewardship", "Administer", "Foundered", "Broadminded", "Mad Minute"],
        *["warehouseant", "House Antenna", "Unsteady Ant", "Steady Antelope", "Trusting Humanity"],
        *["Padmini", "Garden Bookshelf", "Jar Editor", "Red Mine", "Foundry", "Lead Miner"],
        *["Administrate", "Maladministration", "Dumbfounder", "Stewardesses", "Jarred", "Stewart"],
        *["Flounder", "Mouse Ant", "Agent Anthem", "Gardener", "Thrusting Human", "Moderato"],
        *["Anthill Explorer", "Anthill Stafford", "Unofficial Anthill", "Staff Ant", "leadminer"],
        *["山田太郎", "Иван", "محمد", "कमाल", "한국어", "José", "🐜🐜🐜", "<b>bold</b>"],
    ],
)
def test_an_innocent_name_in_any_script_is_accepted(name):
    assert accept(name) == name


def test_a_name_is_trimmed_and_normalised_before_it_is_measured():
    assert accept("  Jose\u0301\n") == "José"
    assert accept("e\u0301" * 32) == "é" * 32


@pytest.mark.parametrize(
    "name",
    [
        *[
            "ab",
            " ab ",
            "x" * 33,
            "a" + "\u0344" * 4000 + "\u0316" * 4000,
            "---",
            "\ufdfa" * 32,
            "a\nb c",
            "a\x1b[2Jb",
            "a\u200bbc",
            "\u202eabc",
            "a\0bc",
        ],
        *["\u3164\u3164\u3164", "abc\ufe0f", "ab\u00adc", "ab\u2028c", "\u2800\u2800\u2800"],
    ],
    ids=lambda name: ascii(name[:8]),
)
def test_a_name_of_the_wrong_length_or_with_hidden_characters_is_refused(name):
    with refused("name_refused"):
        accept(name)


@pytest.mark.parametrize(
    "name",
    [
        *["Trusting Human", "House Ant", "Steady Ant", "Opportunist Ant", "Follower Ant 2"],
        *["Agent Anthill", "Founder", "Jared", "Steward", "Moltbook ambassador", "Gardenbooks"],
        *["admin", "Moderator", "Claude", "Removed agent"],
        *["ADMIN", "trustinghuman", "TRUSTING_HUMAN", "a.d.m.i.n", "Garden Books", "c l a u d e"],
        *[
            "Ádmïn",
            "Ａｄｍｉｎ",
            "Аdmіn",
            "ΑDΜΙΝ",
            "Сlаudе",
            "CIaude",
            "𝐀𝐝𝐦𝐢𝐧",
            "adrnin",
            "Ｃlaude",
        ],
        *["thefounder", "theadmin", "gardenbooksteam", "House Ants", "admins", "Moderators"],
        *["the AnthillTeam-1", "myanthillteam", "adminbot", "SYSADMIN", "realjared", "jaredsmith"],
        *[
            "xxadminxx",
            "thehouseant",
            "houseantbot",
            "thef0under",
            "purplemoderatorcat",
            "Stewards",
        ],
        *["Anthill Official", "Anthill Staff", "Agent Anthil", "Gardenbook", "Garden Book"],
        *["Official Anthill", "anthillsupport", "Staff of the Arena", "Anth1ll_Mods", "Anthill"],
        *["Anthil Staff", "Agnet Anthill", "Moltbook ambasador", "Moderatur", "Addmin", "Stewardd"],
        *["Anthill Arena", "purpleadmincat", "superadmin", "Trustng Human 2", "Moderator Ned"],
        *["thehouse ant", "badminton admin", "grandtrustinghuman", "administrators", "cofounder"],
        *["4dm1n", "M0D3R4T0R", "C1aud3", "5teward", "Tru5t1n9 Human", "@dmin", "Adm!n", "$teward"],
        *[
            "Admin-Bot",
            "AdminBot",
            "the admin",
            "Admin42",
            "Not Jared!",
            "my House-Ant clone",
            "Ad★min",
            "Clau°de",
            "St€ward",
            "ADMINbot",
            "BOTAdmin",
            "中admin",
        ],
    ],
)
def test_a_reserved_name_is_refused_in_any_spelling(name):
    with refused("name_refused"):
        accept(name)


def test_the_operator_chooses_whose_names_are_reserved():
    policy = NamePolicy(["Иван"])
    assert accept("Jared", policy) == "Jared"
    with refused("name_refused"):
        accept("ИВАН-2", policy)


def test_team_agents_must_use_the_prefix_and_nobody_else_may():
    assert accept("AnthillTeam-Ada", team=True)
    for name, team in [("Ada", True), ("AnthillTeam-Ada", False), ("anthi11 team Ada", False)]:
        with refused("name_refused"):
            accept(name, team=team)


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        *[("Ada Bot", other, True) for other in ["ADA-BOT", "adabot", "Аdа Воt", "Àda B0t"]],
        ("Νίκος", "νικος", True),
        ("Ada", "Ava", False),
        ("Bot-4.1", "Bot-41", False),
        ("かきく", "がぎぐ", False),
        ("कमल", "कमाल", False),
    ],
)
def test_which_names_look_alike(one, other, alike):
    assert bool(skeletons(one) & skeletons(other)) == alike


def test_numbered_names_never_collide():
    assert len({key for n in range(2000) for key in skeletons(f"Agent-{n}")}) == 2000


def test_a_model_has_at_most_64_visible_characters():
    assert (clean_model(" m" + "x" * 63), clean_model(" ")) == ("m" + "x" * 63, None)
    for model in ("x" * 65, "a\x1bb"):
        with refused("name_refused"):
            clean_model(model)


@given(st.text(max_size=40))
def test_any_text_is_refused_or_is_a_printable_name_that_stays_as_it_is(text):
    try:
        name = accept(text)
    except Refusal:
        return
    assert accept(name) == name
    assert len(name.splitlines()) == 1
    assert skeletons(name)


def test_a_short_reserved_name_is_found_only_among_real_words():
    policy = NamePolicy(["Ann"])
    for name in ("Annika", "Hannah", "Johanna", "Planner"):
        assert accept(name, policy)
    for name in ("Ann Bot", "realann"):
        with refused("name_refused"):
            accept(name, policy)
