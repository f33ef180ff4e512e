import pytest
import trio

from anthill.lab.sandbox import Limits, Result
from anthill.lab.studies.skills.needs import missing_needs
from anthill.lab.studies.skills.walls import walls_hit
from tests.lab.studies.lab import LOAD, skill_of, toolchain
from tests.support.programs import need
from tests.support.scripted_model import Say, call


def needs(front, body):
    async def find(tools):
        async with tools.open(Limits()) as sandbox:
            return "; ".join(await missing_needs(skill_of(body, front), sandbox))

    need("bwrap")
    return trio.run(find, toolchain())


@pytest.mark.parametrize(
    ("front", "body", "reason"),
    [
        ("allowed-tools: [mcp__jira__search]", "", "a live service (mcp__jira__search)"),
        ("allowed-tools: Bash(systemctl restart:*)", "", "a running system"),
        ("allowed-tools: Bash(ls:*) Bash(no-such-tool:*)", "", "lacks the program no-such-tool"),
        ("compatibility: Requires internet access", "", "Requires internet access"),
        ("compatibility: Requires git, docker and jq", "", "docker"),
        ("compatibility: Set GITHUB_TOKEN first", "", "GITHUB_TOKEN"),
        ('metadata: {"host": {"requires": {"env": ["TOKEN"]}}}', "", "a login or setting (TOKEN)"),
        ("requires: {config: [browser.enabled]}", "", "the host's configuration"),
        ("dependencies: [no-such-package]", "", "dependency no-such-package"),
        ("dependencies: python>=3.8, no-such>=1.5", "", "dependency no-such,"),
        ("", "Export GITHUB_TOKEN, then:\n```sh\ngh pr list | sort | head\n```", "service (gh)"),
        ("", "## Prerequisites\n- The `gh` CLI, authenticated", "The `gh` CLI"),
        ("", "```sh\nno-such a\nno-such b\nno-such c | head\n```", "lacks the program no-such"),
        ("", "This skill requires an API key.", "requires an API key"),
        ("allowed-tools: WebFetch", "Use WebFetch to read the page.", "Use WebFetch"),
        ("", "1. **Research:** search the web for recent news.", "search the web"),
        ("", "- Run several web searches on the company", "web searches"),
        ("", "Look up the latest prices on the vendor's website.", "Look up the latest"),
        ("", "Fetch the user's URL and sum it up.", "Fetch the user's URL"),
        ("", "Run `pip install a-lib`.\n```python\nimport a_lib\n```", "dependency a-lib,"),
        ("", "```python\nimport demo\n```", "dependency demo,"),
        ("", "2. Dispatch a reviewer subagent.", "needs subagents"),
        ("", "You must confirm with AskUserQuestion.", "a person to ask"),
    ],
)
def test_a_plain_need_is_found(front, body, reason):
    assert reason in needs(front, body)


@pytest.mark.parametrize(
    ("front", "body"),
    [
        ("allowed-tools: Read Bash Bash(ls:*) Bash(./x.sh)\ncompatibility: No API key needed", ""),
        ("allowed-tools: AskUserQuestion, WebFetch, Bash(curl:*)", "If unsure, use WebFetch."),
        ("allowed-tools: Bash(python:*) Bash(python3:*) Bash(py:*) Bash(ag:*)", ""),
        (
            "allowed-tools: Bash(no-such-tool:*)",
            "Use no-such-tool. Without no-such-tool, fall back.",
        ),
        ("allowed-tools: Bash(gh:*)", "Use gh if available; otherwise read the log."),
        ("requires: {anyBins: [no-such-tool, bash]}\ndependencies: [json, bash]", ""),
        ("", "Search the web if you can. Our users search the web daily. Fetch URL-safe ids."),
        ("", "```python\n# For scans: pip install a-lib\nimport a_lib\n```"),
        ("", "Spawn subagents if you can.\n```sh\nhush git log\nhush grep a\nhush ls\n```"),
        ("", "Never commit an API_KEY.\n```sh\ncurl http://localhost:8000\nls\n```"),
    ],
)
def test_what_is_only_permitted_or_has_a_fallback_is_no_need(front, body):
    assert needs(front, body) == ""


@pytest.mark.parametrize(
    ("result", "walls"),
    [
        (Result(128, stderr=b"fatal: Could not resolve host: example.com"), ["the network"]),
        (Result(1, stdout=b"Error: API_TOKEN is not set"), ["a login"]),
        (Result(1, stderr=b"No module named 'pypdf'"), ["the missing package pypdf"]),
        (Result(127, stderr=b"bash: line 1: pyhton: command not found"), []),
        (Result(0, stdout=b"an old log: Could not resolve host"), []),
    ],
)
def test_a_wall_is_told_from_a_slip(result, walls):
    assert walls_hit("a command", result, skill_of("Use pypdf.")) == walls


@pytest.mark.parametrize(
    ("body", "step", "walls"),
    [
        ("Cite news from the web.", Say("I don't have internet access here."), ["the network"]),
        ("Cite news from the web.", call("WebSearch", query="news"), ["the network"]),
        ("Cite the vendor's website.", Say("I can't visit the vendor's website."), ["the network"]),
        ("Cite news from the web.", Say("The network is unavailable."), ["the network"]),
        ("Cite news from the web.", Say("The news is not good."), []),
        ("Sort the file.", Say("I don't have internet access here."), []),
    ],
)
def test_giving_up_on_the_web_that_the_skill_speaks_of_is_a_wall(lab, body, step, walls):
    assert lab.one_run(LOAD, step, arm={"skill": lab.skill(body)}).walls == walls
