"""Tells a skill that failed from one that needed what the sandbox's walls shut out.

`declared` reads the needs in a skill's front matter, with no model. The rest is put to the judge:
`questions` has the prompts, `answers` checks each answer's quote, and `inquiry` decides when to
ask, and keeps the findings.
"""
