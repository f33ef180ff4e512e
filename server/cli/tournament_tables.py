"""What `anthill tournament` prints."""

from collections.abc import Iterable, Sequence

import click
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ...lab.experiments.planning.plan import Budget
from ...lab.experiments.playing.dry_run import REPLY_TOKENS, Forecast
from ...lab.experiments.results.report import counted
from ...lab.experiments.results.statistics import FEWEST_THAT_AGREE
from ...lab.experiments.results.summary import EntrantSummary, Estimate, InRole, Summary, grouped
from ...protocol.terminal import printable

_MOST_DIFFERENCES = 20


def show_summary(summary: Summary) -> None:
    conditions = grouped(summary.lines, lambda line: line.condition)
    roles = grouped(summary.roles, lambda row: row.condition)
    for name, lines in conditions.items():
        if len(conditions) > 1:
            click.echo(f"\n{printable(name)}")
        _show_lines(summary, lines)
        if name in roles:
            _show_roles(summary, roles[name])
    click.echo("In brackets: the 95% interval. n is the number of repeats that a figure rests on.")
    clear = [row for row in summary.differences if row.is_clear]
    judged = sum(row.low is not None for row in summary.differences)
    if judged:
        click.echo(f"\nOf {counted(judged, 'paired difference')}, {len(clear):,} leave out zero.")
    shown = grouped(clear[:_MOST_DIFFERENCES], lambda row: f"{row.condition} minus {row.baseline}")
    for contrast, rows in shown.items():
        click.echo(printable(f"{contrast}:"))
        for row in rows:
            title, figure = summary.measures[row.measure].title, " ".join(summary.words(row))
            click.echo(printable(f"  {row.entrant}, {title}: {figure}"))
    if len(clear) > _MOST_DIFFERENCES:
        click.echo("The others are in the report.")
    if unjudged := len(summary.differences) - judged:
        click.echo(
            f"\nToo few repeats to judge {counted(unjudged, 'paired difference')}. An interval "
            f"needs 2 repeats, or {FEWEST_THAT_AGREE} if all give the same difference."
        )


def _cell(summary: Summary, estimate: Estimate | None) -> str:
    if estimate is None:
        return "-"
    mean, ends, count = summary.words(estimate)
    return "\n".join(filter(None, (f"{mean} {count}".strip(), ends)))


def _show_roles(summary: Summary, rows: list[InRole]) -> None:
    names = list(grouped(rows, lambda row: row.measure))
    lines = grouped(rows, lambda row: f"{row.entrant} as {row.role}")
    by_measure = {who: {row.measure: row for row in own} for who, own in lines.items()}
    _show_table(
        ["by role", *(summary.measures[name].title for name in names)],
        (
            [printable(who), *(_cell(summary, own.get(name)) for name in names)]
            for who, own in by_measure.items()
        ),
    )


def _show_lines(summary: Summary, lines: list[EntrantSummary]) -> None:
    # How many answers were invalid is said in words below, as the table is wide enough.
    names = [name for name in lines[0].estimates if name != "invalid_answers"]
    _show_table(
        ["entrant", "games", *(summary.measures[name].title for name in names), "forfeits"],
        (
            [
                printable(line.entrant),
                f"{line.games:,}",
                *(_cell(summary, line.estimates[name]) for name in names),
                f"{line.endings['forfeit']:,}",
            ]
            for line in lines
        ),
    )
    for line in lines:
        if line.replies or line.tokens:
            used = f"{line.tokens_in_words} tokens"
            used += "" if line.usd is None else f", {_dollars(line.usd)}"
            used += " (its server did not report them all)" if line.is_estimate else ""
            invalid = f"{line.invalid:,} of {line.replies:,} answers were invalid"
            click.echo(printable(f"{line.entrant}: {invalid}; {used}."))
        for ending, cause in line.causes.items():
            games = counted(line.endings[ending], "game")
            click.echo(printable(f"{line.entrant}: {ending} in {games}. The first: {cause}"))


def show_forecast(forecasts: list[Forecast], budget: Budget, spent: tuple[int, float]) -> None:
    if not forecasts:
        click.echo("No model has a game to play: 0 requests, 0 tokens, $0.00.")
        return
    _show_table(
        ["entrant", "games", "requests", "tokens in", "tokens out", "price", "at max_tokens"],
        (
            [
                printable(each.entrant),
                *(f"{n:,.0f}" for n in (each.games, each.requests)),
                *(f"{n:,.0f}" for n in (each.input_tokens, each.output_tokens)),
                *map(_dollars, (each.usd, each.most_usd)),
            ]
            for each in forecasts
        ),
    )
    requests = sum(each.requests for each in forecasts)
    tokens = sum(each.input_tokens + each.output_tokens for each in forecasts)
    prices = [each.usd for each in forecasts if each.usd is not None]
    price = f"a price of {_dollars(sum(prices))}" if prices else "an unknown price"
    if 0 < len(prices) < len(forecasts):
        price += " for the models whose price is known"
    click.echo(f"In all: {requests:,.0f} requests, about {tokens:,.0f} tokens, and {price}.")
    click.echo(f"That is with valid answers of {REPLY_TOKENS} tokens. Reasoning takes many more.")
    for key, limit, used, more in (
        ("tokens", budget.tokens, spent[0], tokens),
        ("usd", budget.usd, spent[1], sum(prices)),
    ):
        if limit is not None and used + more > limit:
            spent_part = f"of which {round(used, 4):,} is spent"
            click.echo(f"budget.{key} ({limit:,}, {spent_part}) would stop it early.")


def _dollars(usd: float | None) -> str:
    return "unknown" if usd is None else f"${usd:,.{4 if 0 < usd < 0.1 else 2}f}"


def _show_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for at, heading in enumerate(headings):
        table.add_column(heading, justify="right" if at else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(Text, row))
    console = Console()
    if not console.is_terminal:  # a file has room for any line
        console.width = 200
    with console.capture() as drawn:
        console.print(table)
    click.echo(drawn.get(), nl=False)
