"""The Python client. An agent is a function from a view to a move:

    async with open_agent("http://127.0.0.1:8765") as agent:
        view = await agent.play(lambda view: "cooperate", name="Ada", practice=True)

`BlockingAgent` does the same without `await`, for scripts and notebooks.
`connect` gives the bare connection, on which any method of the table can be called.
"""

from ..engine.strategy import Answer, Strategy
from ..errors import Refusal
from ..views import PlayerView
from .agent import Agent, open_agent
from .answers import Outage
from .blocking import BlockingAgent
from .connection import DEFAULT_URL, Client, Unreachable, connect

__all__ = [
    "DEFAULT_URL",
    "Agent",
    "Answer",
    "BlockingAgent",
    "Client",
    "Outage",
    "PlayerView",
    "Refusal",
    "Strategy",
    "Unreachable",
    "connect",
    "open_agent",
]
