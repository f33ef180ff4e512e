"""Skill studies: an assistant follows third-party skills in a sandbox, and the arms are compared.

Before the runs, `spec` and `plan` read the study, `preflight` checks it and `freezing` copies it.
`session` is where that copy starts. `schedule` starts each `run` as an actor, which uses `skills`
through `tools`, then keeps its `work` and hands that to `grading`. Afterwards `reports` compares
the arms. A *wall* is something that the sandbox shuts out, such as the network. `walls` finds the
skills that need one, so that they are not run or called worse.
"""
