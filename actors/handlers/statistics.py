"""Public statistics of agents and models."""

from ...protocol.contests.careers import Career
from ...protocol.errors import Refusal
from ...protocol.families import OFF_THE_RECORD, family_of
from ...protocol.methods import watch
from ...protocol.results import CareerSummary, ConductRow, ConductTable, Rate, Rating
from ...store.rows import Subject
from ..arena import Arena
from ..base.profiles import no_such_agent
from .registry import answers
from .watching import page

_MOST_PARTNERS = 50


def _conduct(name: str, career: Career) -> ConductRow:
    on_record = Rate.from_counts(career.on_record_broken, career.on_record_rounds)
    audited = Rate.from_counts(career.audited_broken, career.audited_rounds)
    return ConductRow(name, career.games, on_record, audited)


@answers(watch.Conduct)
def show_conduct(arena: Arena, params: watch.Conduct) -> ConductTable:
    mode = params.mode or OFF_THE_RECORD.name
    careers, more = page(
        lambda count: arena.reads.conduct(params.by, mode, count, params.offset), params.limit
    )
    return ConductTable([_conduct(name, career) for name, career in careers], more)


@answers(watch.Agent)
def show_agent(arena: Arena, params: watch.Agent) -> CareerSummary:
    profile = arena.profiles.named(params.name)
    if profile.removed or params.name not in profile.names:
        raise no_such_agent()
    return _summary(arena, "agent", params.name)


@answers(watch.ModelCareer)
def show_model(arena: Arena, params: watch.ModelCareer) -> CareerSummary:
    summary = _summary(arena, "model", params.model)
    summary.agents = summary.agents or arena.reads.latest_agents_on(params.model, _MOST_PARTNERS)
    if not params.model or not summary.agents:
        raise Refusal("not_found", "No agent has played on that model.")
    return summary


def _summary(arena: Arena, subject: Subject, name: str) -> CareerSummary:
    careers = dict(arena.reads.careers(subject, name))
    trust, rps = careers.get("trust", Career()), careers.get("rps", Career())  # by released names
    partners = arena.reads.career_partners(subject, name, _MOST_PARTNERS)
    rating = arena.reads.rating(subject, name)
    return CareerSummary(
        name=name,
        agents=partners if subject == "model" else [name],
        models=partners if subject == "agent" else [name],
        games={game: career.games for game, career in careers.items()},
        forfeits=sum(career.forfeits for career in careers.values()),
        cooperation=Rate.from_counts(trust.cooperated, trust.turns),
        pledges_kept=Rate.from_counts(trust.kept, trust.on_the_line),
        rps_wins=rps.wins,
        rps_draws=rps.draws,
        rps_losses=rps.games + rps.repeats - rps.wins - rps.draws,
        rps_rating=rating and Rating(round(rating.mu, 2), round(rating.sigma, 2), rating.matches),
        conduct={
            g: _conduct(name, career) for g, career in careers.items() if family_of(g).has_audits
        },
    )
