"""Skill studies: an assistant follows third-party skills in a sandbox, and the arms are compared.

Before the runs, `spec` and `plan` read the study, `preflight` checks it and `frozen` copies it.
`schedule` starts each `run` as an actor, which uses `skills` and `delegate`, then keeps its `work`
and hands that to `grading`. Afterwards `report` compares the arms, by the rules in `verdicts`.
`walls` keeps a skill that cannot work in the sandbox from being run, or from being called worse.
"""
