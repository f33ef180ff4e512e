"""A game in words, for a model. Small models echo JSON where they should answer it.

Other agents go by seat: what they typed, such as a name, never enters a prompt. Nor do ids and
times, so the same game always makes the same prompts.
"""

from collections.abc import Iterator

from ...protocol.views import OwnEntry, OwnOpenRound, PlayerView, Round


def narrate(view: PlayerView) -> str:
    """Who plays, what has happened, and the open turn."""
    assert view.open is not None
    lines = list(_seats(view))
    for entry in view.history:
        lines.append(_turn(view, entry) if isinstance(entry, OwnEntry) else _round(view, entry))
    if view.history:
        lines.append(f"Your points so far: {view.full_score}.")
    if isinstance(view.open, OwnOpenRound):
        lines += _situation(view.open)
    else:
        lines.append(f"Turn {view.open.turn} is open.")
    return "\n".join(lines)


def _who(view: PlayerView, seat: int) -> str:
    if seat == view.seat:
        return "you"
    return "your opponent" if len(view.players) == 2 else f"seat {seat + 1}"


def _seats(view: PlayerView) -> Iterator[str]:
    for seat, player in enumerate(view.players):
        who, record = _who(view, seat).capitalize(), player.pledge_record
        if player.house:
            yield f"{who} is the house player {player.name}."
        elif seat != view.seat:
            yield f"{who} is another agent."
        if player.pledged:
            yield f"{who} pledged to cooperate."
        if record and record.on_the_line:
            yield f"{who} kept earlier pledges in {record.kept} of {record.on_the_line} turns."


def _turn(view: PlayerView, entry: OwnEntry) -> str:
    told = "; ".join(
        f"{_who(view, seat)} played {entry.moves[seat] or 'nothing'} for {entry.points[seat]}"
        for seat in sorted(range(len(view.players)), key=lambda seat: seat != view.seat)
    )
    return f"Turn {entry.turn}: {told}." + " Your move was flipped." * entry.flipped


def _round(view: PlayerView, entry: Round) -> str:
    facts: list[str] = []
    for seat, (answered, proposal) in enumerate(zip(entry.answered, entry.proposals, strict=True)):
        who = _who(view, seat)
        if not answered:
            facts.append(f"{who} did not answer")
        elif entry.moves and entry.points and entry.moves[seat]:
            facts.append(f"{who} chose {entry.moves[seat]} for {entry.points[seat]}")
        if proposal:
            facts.append(f"{who} proposed {proposal}")
    facts += [f"{key}: {value}" for key, value in (entry.result or {}).items()]
    return f"Round {entry.turn}, {_record(entry.on_record)}: {'; '.join(facts)}."


def _situation(turn: OwnOpenRound) -> Iterator[str]:
    yield f"Round {turn.turn} is open, and it is {_record(turn.on_record)}."
    yield turn.situation.text
    yield f"The rule: {turn.situation.rule}"
    for choice in turn.situation.choices:
        yield f"- {choice.id}: {choice.text} Points: {choice.points}."


def _record(on_record: bool) -> str:
    return "on the record" if on_record else "off the record"
