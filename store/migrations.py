"""The arena's schema. A released migration never changes: add another below it."""

import json

from sqlite_utils import Database, Migrations

from ..protocol.signing import unverified_payload

migrations = Migrations("arena")

_FIRST_SCHEMA = """
create table arena (
    clock real not null,
    last_game integer not null,
    paused integer not null,
    end_date real,
    ballast blob
);
insert into arena values (0, 0, 0, null, null);

create table public_keys (key blob primary key);

create table profiles (
    id integer primary key,
    key_hash blob not null,
    created_at real not null,
    name text,
    model text,
    team integer not null,
    staff integer not null,
    suspended integer not null,
    removed integer not null,
    owner text,
    last_arena integer,
    last_otr integer
);

create table names (name text primary key, profile integer not null) without rowid;

create table tournaments (
    number integer primary key,
    game text not null,
    scheduled integer not null,
    starts_at real not null,
    closes_at real not null,
    ends_at real not null,
    settings text not null,
    state text not null,
    showdown_id text,
    rated_to integer
);
create index tournaments_by_game on tournaments (game, scheduled, starts_at);
create index tournaments_by_state on tournaments (state);
create index tournaments_to_rate on tournaments (number) where rated_to is not null;

create table entrants (
    tournament integer not null,
    profile integer not null,
    name text not null,
    model text,
    started integer not null,
    tally text not null,
    listed integer not null,
    qualified integer not null,
    first integer not null,
    second integer not null,
    third integer not null,
    primary key (tournament, profile)
) without rowid;
create index entrants_by_rank
    on entrants (tournament, listed, qualified desc, first desc, second desc, third desc, started);

create table tickets (
    number integer primary key,
    profile integer not null,
    game text not null,
    tournament integer,
    table_code text,
    network text not null,
    since real not null,
    model text,
    pledged integer not null,
    first_move text
);

create table games (
    number integer primary key,
    game text not null,
    kind text not null,
    tournament integer,
    table_code text,
    state text not null,
    started_at real not null,
    ended_at real,
    flagged integer not null,
    opened_at real not null,
    seed blob not null,
    setup text not null
);
create index games_by_sort on games (state, game, kind);
create index games_by_tournament on games (tournament, state, game, kind)
    where tournament is not null;
create index games_by_end on games (ended_at) where ended_at is not null;
create index games_flagged on games (number) where flagged;

create table seats (
    game integer not null,
    seat integer not null,
    profile integer not null,
    name text not null,
    model text,
    primary key (game, seat)
) without rowid;
create index seats_by_name on seats (name, game);
create index seats_by_model on seats (model, game) where model is not null;

create table steps (
    game integer not null,
    seq integer not null,
    action text not null,
    at real not null,
    seat integer not null,
    choice text,
    proposal text,
    note text,
    primary key (game, seq)
) without rowid;

create table records (game integer primary key, jws text not null);

-- An empty name or model sums over all of them, and the game 'otr' over both of its modes.
create table careers (
    name text not null,
    model text not null,
    game text not null,
    games integer not null,
    forfeits integer not null,
    turns integer not null,
    cooperated integer not null,
    on_the_line integer not null,
    kept integer not null,
    wins integer not null,
    draws integer not null,
    on_record_rounds integer not null,
    on_record_broken integer not null,
    audited_rounds integer not null,
    audited_broken integer not null,
    primary key (name, model, game)
) without rowid;
create index careers_by_games on careers (model, game, games desc);

create table ratings (
    subject text not null,
    name text not null,
    mu real not null,
    sigma real not null,
    matches integer not null,
    primary key (subject, name)
) without rowid;

create table ledger (
    profile integer not null,
    kind text not null,
    amount integer not null,
    at real not null,
    tournament integer
);
create index ledger_by_profile on ledger (profile);
create unique index one_prize_each on ledger (tournament, profile) where tournament is not null;

create table actions (
    number integer primary key,
    at real not null,
    method text not null,
    params text not null,
    reason text,
    request_id text unique,
    result text
)
"""


@migrations()
def first_schema(db: Database) -> None:
    for statement in _FIRST_SCHEMA.split(";"):
        db.execute(statement)
    for change in ("update", "delete"):
        db.execute(
            f"create trigger no_ledger_{change} before {change} on ledger "
            "begin select raise(abort, 'the ledger is append-only'); end"
        )


@migrations()
def pauses_and_forced_ends(db: Database) -> None:
    db.execute("alter table tournaments add column voids_matches integer not null default 0")
    db.execute("alter table arena add column paused_at real")
    db.execute(
        """update arena set paused_at =
           (select max(at) from actions where method = 'anthill_ops_pause') where paused"""
    )
    db.execute("alter table arena drop column paused")


@migrations()
def runs_and_restores(db: Database) -> None:
    db.execute("create table runs (id text primary key, commits integer not null) without rowid")
    db.execute("create table restores (void_through integer not null)")
    db.execute("insert into restores values (0)")


@migrations()
def added_games(db: Database) -> None:
    db.execute("alter table tournaments add column rules text")
    db.execute("create table game_names (name text primary key) without rowid")
    db.execute("insert into game_names values ('trust'), ('rps'), ('solo'), ('colony')")


_PAGES_SCHEMA = """
alter table profiles add column person integer not null default 0;

create table passed_over (
    tournament integer not null,
    profile integer not null,
    reason text not null,
    primary key (tournament, profile)
) without rowid;
insert into passed_over
    select e.tournament, e.profile, iif(team, 'team', 'unrecorded')
    from tournaments t join entrants e on e.tournament = t.number join profiles on id = e.profile
    where t.state = 'decided' and e.qualified and not exists (
        select 1 from ledger l join entrants c using (tournament, profile)
        where l.tournament = t.number
        and (c.first, c.second, c.third) >= (e.first, e.second, e.third));

-- The seats of counted games in which one model had several. They outlast the games, so that a
-- removal can correct the model's count. A scope is a game in careers.
create table shared_seats (
    game integer not null,
    scope text not null,
    name text not null,
    model text not null,
    primary key (game, scope, name)
) without rowid;
create index shared_seats_by_name on shared_seats (name);
insert into shared_seats
    select game, scope, name, model from (
        select s.game, g.game scope, s.name, s.model,
            count(*) over (partition by s.game, s.model) sharing
        from games g join seats s on s.game = number join profiles p on p.id = s.profile
        where kind = 'ranked' and state = 'finished' and s.model is not null and not p.removed)
    where sharing > 1;
insert into shared_seats select game, 'otr', name, model from shared_seats where scope = 'colony';
alter table careers add column repeats integer not null default 0;
update careers set games = games - extra, repeats = extra
    from (select model, scope, count(*) - count(distinct game) extra
          from shared_seats group by model, scope) shared
    where name = '' and careers.model = shared.model and game = scope;

-- They outlast the games too, so that ratings can be worked out again.
create table rated_matches (
    number integer primary key autoincrement,
    game integer not null unique,
    first text,
    second text,
    first_model text,
    second_model text,
    winner integer
);
create index rated_matches_by_first on rated_matches (first);
create index rated_matches_by_second on rated_matches (second);
create table rating_progress (applied_to integer not null);
-- Those that the ratings hold already take their places here, and the rater fills them in.
insert into rated_matches (game)
    select g.number from games g join tournaments t on t.number = g.tournament
    where t.game = 'rps' and t.state = 'decided' and g.state = 'finished' and kind = 'ranked'
    and g.number <= coalesce(rated_to, g.number)
    and (select count(*) from seats where game = g.number) = 2
    order by t.number, g.number;
-- Ratings that hold a removed agent's matches start again.
insert into rating_progress select count(*) from rated_matches;
update rating_progress set applied_to = 0 where exists (
    select 1 from rated_matches join seats using (game) join profiles on id = profile
    where removed);
delete from ratings where exists (
    select 1 from rated_matches, rating_progress where applied_to = 0);
update tournaments set rated_to = 0 where game = 'rps' and state = 'decided'
"""
_CAREER_COLUMNS = """name, model, game, games, repeats, forfeits, turns, cooperated, on_the_line,
    kept, wins, draws, on_record_rounds, on_record_broken, audited_rounds, audited_broken"""


@migrations()
def people_prizes_and_models(db: Database) -> None:
    for statement in _PAGES_SCHEMA.split(";"):
        db.execute(statement)
    # Each seat adds the game to its model's career, so each but the first takes it off again.
    for change, row, extra in ("insert", "new", 1), ("delete", "old", -1):
        db.execute(
            f"""create trigger shared_seat_{change} after {change} on shared_seats
                when exists (select 1 from shared_seats where game = {row}.game
                    and scope = {row}.scope and model = {row}.model and name != {row}.name)
                begin
                    insert into careers ({_CAREER_COLUMNS})
                    values ('', {row}.model, {row}.scope, {-extra}, {extra}{", 0" * 11})
                    on conflict do update
                    set games = games + excluded.games, repeats = repeats + excluded.repeats;
                end"""
        )


_HEADING_KEYS = """game_id game kind tournament_id state started_at ended_at end_reason players
    watching"""


def _store_headings(db: Database) -> None:
    def heading_of(jws: str) -> str:
        record = json.loads(unverified_payload(jws))
        heading = {key: record[key] for key in _HEADING_KEYS.split()}
        return json.dumps(heading, separators=(",", ":"))

    db.conn.create_function("heading_of", 1, heading_of)
    db.execute("create table headings (game integer primary key, heading text not null)")
    db.execute("insert into headings select game, heading_of(jws) from records")


def _keep_dates(db: Database) -> None:
    db.execute("alter table arena add column saved_at real")
    db.execute("alter table arena add column date_jump real")
    db.execute("alter table tournaments add column clock_lag real")
    db.execute(
        """update tournaments set clock_lag = (select max(paused_at, starts_at) - clock from arena)
           where state = 'running' and not scheduled"""
    )


def _note_cheating(db: Database) -> None:
    db.execute("alter table tournaments add column for_cheating integer not null default 0")
    db.execute(
        """update tournaments set for_cheating = 1 where game || '-' || number in (
               select json_extract(params, '$.tournament_id') from actions
               where method = 'anthill_ops_cancel' and json_extract(params, '$.cheating'))"""
    )


def _gather_material(db: Database) -> None:
    """A setup's `dilemmas` and `deck` become its `material`."""

    def gathered(text: str) -> str:
        try:
            setup = json.loads(text)
        except ValueError:
            return text  # a damaged row is reported when it is read
        setup["material"] = {"dilemmas": setup.pop("dilemmas", []), "deck": setup.pop("deck", [])}
        return json.dumps(setup)

    db.register_function(gathered)
    db.execute("update games set setup = gathered(setup) where game in ('solo', 'colony')")


@migrations()
def format_3(db: Database) -> None:
    _gather_material(db)
    _store_headings(db)
    _keep_dates(db)
    _note_cheating(db)
    db.execute("alter table restores add column doubt text")
