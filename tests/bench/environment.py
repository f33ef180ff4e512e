"""A step of `parallel_env` beside a step of PettingZoo's own rock-paper-scissors."""

import time
from itertools import cycle

from pettingzoo.classic.rps import rps

from anthill.lab import parallel_env
from tests.bench.report import Target, heading, table, verdicts

THEIRS, OURS = "PettingZoo's `rps`", "`rps`"
OTHERS = ("trust", "ultimatum", "commons", "punishment", "werewolf")


def microseconds(env, steps):
    """CPU time for each step. Resets are timed apart, and choosing the actions is not timed."""
    games, played = [], 0
    for seed in range(20):
        observations, actions = env.reset(seed=seed)[0], []
        while env.agents:
            actions.append({agent: sample(env, agent, observations) for agent in env.agents})
            observations = env.step(actions[-1])[0]
        games.append((seed, actions))
    stepping, started = 0, time.process_time()
    for seed, actions in cycle(games):
        env.reset(seed=seed)
        before = time.process_time()
        for action in actions:
            env.step(action)
        stepping += time.process_time() - before
        if (played := played + len(actions)) >= steps:
            whole = time.process_time() - started
            return {"step": 1e6 * stepping / played, "with resets": 1e6 * whole / played}


def sample(env, agent, observations):
    seen = observations[agent]
    return env.action_space(agent).sample(seen["action_mask"] if isinstance(seen, dict) else None)


def main(plan):
    steps = plan.size(2000, 200)
    envs = {THEIRS: rps.parallel_env(), OURS: parallel_env("rps")}
    envs |= {f"`{game}`": parallel_env(game) for game in OTHERS}
    heading(
        "Environment",
        f"CPU µs for a step of all seats, over {steps:,} steps of random legal actions. Each "
        "environment has its defaults.",
    )
    figures = plan.repeat(lambda name: microseconds(envs[name], steps), list(envs), 5)
    rows = [[name, len(envs[name].possible_agents), *own.values()] for name, own in figures.items()]
    table(["game", "seats", "a step", "with resets"], rows)
    return verdicts(
        [
            Target(
                f"{what}, PettingZoo's ÷ ours",
                figures[THEIRS][what].median / figures[OURS][what].median,
                least=2,
            )
            for what in ("step", "with resets")
        ]
    )
