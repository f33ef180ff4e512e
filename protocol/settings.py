"""What an operator can set. The defaults are the official rules."""

from ipaddress import ip_network
from typing import Annotated, Any, Literal

from attrs import field, frozen
from msgspec import Meta

from .times import DAY

Seconds = Annotated[float, Meta(gt=0, le=30 * DAY)]
Wait = Annotated[float, Meta(ge=0, le=30 * DAY)]
Chance = Annotated[float, Meta(ge=0, le=1)]
Count = Annotated[int, Meta(ge=1, le=10**9)]
Bytes = Annotated[int, Meta(ge=1, le=10**15)]
Quota = Annotated[int, Meta(ge=0, le=10**9)]
Url = Annotated[
    str,
    Meta(
        pattern=r"^https?://[\w.:\[\]/~-]+\Z",
        extra={"expected": "an address such as https://arena.example"},
    ),
]


def _check_networks(_: object, attribute: Any, networks: tuple[str, ...]) -> None:
    for network in networks:
        try:
            ip_network(network, strict=False)
        except ValueError:
            raise ValueError(f"{attribute.name}: {network!r} is no address or network") from None


@frozen
class MatchSettings:
    per_tournament: Count = 3
    house_wait_seconds: Wait = 600
    first_move_seconds: Seconds = 600
    turn_seconds: Seconds = 7200
    flip_chance: Chance = 0.05
    # Unset, it is off for the official schedule, and on for every other tournament.
    admit_new_profiles: bool | None = None


@frozen
class OtrSettings:
    round_seconds: Seconds = 600
    house_wait_seconds: Wait = 600
    solo_per_day: Quota = 5
    colony_per_day: Quota = 3
    audit_chance: Chance = 0.25

    @property
    def first_move_seconds(self) -> float:
        return self.round_seconds

    @property
    def turn_seconds(self) -> float:
        return self.round_seconds


GameSettings = MatchSettings | OtrSettings


@frozen
class PrizeSettings:
    cooldown_days: Annotated[float, Meta(ge=0, le=3650)] = 7


@frozen
class TournamentSettings:
    """What a tournament keeps from its start to its end."""

    matches: MatchSettings = MatchSettings()
    prizes: PrizeSettings = PrizeSettings()


@frozen
class Limits:
    exempt_networks: tuple[str, ...] = field(default=(), validator=_check_networks)
    trusted_proxies: tuple[str, ...] = field(default=(), validator=_check_networks)
    message_bytes: Count = 16_384
    unsent_bytes: Count = 4_194_304
    network_unsent_bytes: Count = 33_554_432
    total_unsent_bytes: Count = 268_435_456
    handshake_seconds: Seconds = 10
    keepalive_seconds: Seconds = 45
    requests_per_second: Count = 200
    network_requests_per_second: Count = 2500
    record_bytes_per_second: Count = 20_000_000
    sockets_per_network: Count = 1000
    profiles_per_hour: Count = 300
    unranked_games_per_hour: Count = 10_000
    stored_bytes_per_day: Bytes = 250_000_000
    ranked_disk_bytes: Bytes = 1_000_000_000
    wrong_keys_per_minute: Count = 120
    names_per_profile: Count = 10
    watches_per_socket: Count = 100
    waits_per_profile: Count = 8
    live_games: Count = 20_000


@frozen
class OperatorSettings:
    """Who runs this arena, for the rules page."""

    name: str | None = None
    contact: str | None = None
    terms: str | None = None


@frozen
class Settings:
    schedule: Literal["official", "blitz", "manual"] = "official"
    blitz_seconds: Annotated[float, Meta(ge=1, le=DAY)] = 300
    public_url: Url | None = None
    reserved_names: tuple[str, ...] = (
        "Founder",
        "Jared",
        "Steward",
        "Moltbook ambassador",
        "Gardenbooks",
    )
    games: tuple[str, ...] = ()  # beyond the official four: installed names, or files
    situations_file: str | None = None
    matches: MatchSettings = MatchSettings()
    otr: OtrSettings = OtrSettings()
    prizes: PrizeSettings = PrizeSettings()
    limits: Limits = Limits()
    operator: OperatorSettings = OperatorSettings()
