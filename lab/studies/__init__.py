"""Skill studies: an assistant follows third-party skills in a sandbox, and the arms are compared.

Before the runs, `spec` and `plan` read the study, `preflight` checks it and `freezing` copies it.
`session` is where that copy starts. `schedule` starts each `run` as an actor, which uses `skills`
through `tools`, then keeps its `work` and hands that to `grading`. Afterwards `reports` compares
the arms. `walls` keeps a skill that cannot work in the sandbox from being run, or called worse.
"""
