"""Plans for `anthill tournament`, and what comes of them."""

import json

from tests.support.players import invoke, rows
from tests.support.scripted_model import call

COOPERATE = call("move", choice="cooperate")
SHEETS = (
    "table",
    "games",
    "turns",
    "pairs",
    "behaviour",
    "differences",
    "conditions",
    "roles",
    "comparisons",
)


def entrant(name, **keys):
    lines = [f"{key} = {json.dumps(value)}\n" for key, value in {"name": name, **keys}.items()]
    return "[[entrants]]\n" + "".join(lines)


def model_entrant(server, name="Model", model="m", api="openai", **keys):
    url = server.endpoint(api).base_url
    table = f'{{ api = "{api}", name = "{model}", base_url = "{url}" }}'
    return f"{entrant(name, **keys)}model = {table}\n"


DICE = entrant("Dice", strategy="random")


def hold(folder, plan, *options):
    """The command's result, with each sheet's rows as an attribute, and the results' `folder`."""
    folder.mkdir(exist_ok=True)
    (folder / "plan.toml").write_text(plan)
    done = invoke("tournament", folder / "plan.toml", *options)
    done.folder = folder / "plan-results"
    for name in SHEETS:
        path = done.folder / f"{name}.jsonl"
        setattr(done, name, rows(path) if path.exists() else None)
    return done


def where(rows, **values):
    return [row for row in rows if values.items() <= row.items()]


def figure(done, name, measure, **more):
    [row] = where(done.table, entrant=name, measure=measure, **more)
    return row


def offered(request):
    """The choices of the tool that a scripted OpenAI model is given."""
    return request.body["tools"][0]["function"]["parameters"]["properties"]["choice"]["enum"]
