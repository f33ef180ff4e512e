import json
import sys


def choose(mine: list[str], theirs: list[str]) -> str:
    return "cooperate"


for line in sys.stdin:
    view = json.loads(line)
    turns, seat = [entry["moves"] for entry in view["history"]], view["seat"]
    print(choose([turn[seat] for turn in turns], [turn[1 - seat] for turn in turns]), flush=True)
