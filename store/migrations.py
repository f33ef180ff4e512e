"""The arena's schema. A released migration never changes: add another below it."""

from sqlite_utils import Database, Migrations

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
