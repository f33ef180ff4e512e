"""Tells a skill that failed from one that needed something that the sandbox shuts out.

Each such thing, like the network or a login, is called a *wall*. `declared` reads the needs in a
skill's front matter, with no model. The rest is put to the judge: `questions` has the prompts,
`answers` checks each answer's quote, and `inquiry` decides when to ask, and keeps the findings.
"""
