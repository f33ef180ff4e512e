"""Skill studies: an assistant follows third-party skills in a sandbox, and the arms are compared.

Before the runs, `spec` and `plan` read the study, `preflight` checks it and `frozen` copies it.
`schedule` starts each `run` as an actor, which uses `hooks`, `facts` and `delegate`, and ends in
`grading`. Afterwards `report` compares the arms, with the intervals of `statistics`.
"""
