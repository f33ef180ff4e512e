"""Profiles, the names that they own, and their credit."""

from collections import defaultdict

from attrs import Factory, define

from ...protocol.contests import names, prizes
from ...protocol.contests.prizes import Prize
from ...protocol.contests.reserved import NamePolicy
from ...protocol.errors import Refusal
from ...protocol.families import Family
from ...protocol.keys import hash_key, new_key
from ...protocol.results import PassedOver
from ...protocol.settings import Settings
from ...protocol.views import REMOVED_NAME
from ...store.reads import Reads
from ...store.rows import LedgerRow, NameRow, ProfileRow, TournamentRow
from ...store.writes import Writes
from .clock import Clock
from .tickets import Lane, Ticket

_EFFORT_OUTSIDE_ASCII = 3


def no_such_agent() -> Refusal:
    return Refusal("not_found", "No agent has that name. Check its spelling.")


@define(eq=False)
class Profile(ProfileRow):
    names: tuple[str, ...] = ()
    credit: int = 0
    prizes: tuple[Prize, ...] = ()
    tickets: dict[Lane, Ticket] = Factory(dict[Lane, Ticket])

    def last_game(self, family: Family) -> int | None:
        return getattr(self, f"last_{family.name}")


class Profiles:
    def __init__(
        self, settings: Settings, house_names: set[str], clock: Clock, reads: Reads, writes: Writes
    ) -> None:
        self._clock = clock
        self._reads = reads
        self._writes = writes
        self._most_names = settings.limits.names_per_profile
        self._policy = NamePolicy([*sorted(house_names), *settings.reserved_names])
        self.by_id = {profile.id: profile for profile in reads.all(Profile)}
        self.by_key_hash = {profile.key_hash: profile for profile in self.by_id.values()}
        self._last_id = max(self.by_id, default=0)
        self._by_skeleton: dict[str, Profile] = {}
        self._by_name: dict[str, Profile] = {}
        self._by_owner: defaultdict[str | None, set[Profile]] = defaultdict(set)
        for row in reads.all(NameRow):
            self._index_name(self.by_id[row.profile], row.name)
        for profile_id, balance in reads.balances():
            self.by_id[profile_id].credit = balance
        won: defaultdict[int, list[Prize]] = defaultdict(list)
        for profile_id, prize in reads.prizes():
            won[profile_id].append(prize)
        for profile in self.by_id.values():
            profile.prizes = tuple(won.get(profile.id, ()))
            if profile.owner is not None:
                self._by_owner[profile.owner].add(profile)

    def create(self, *, team: bool = False, person: bool = False) -> tuple[Profile, str]:
        """The profile, and its key."""
        self._last_id += 1
        profile = Profile(self._last_id, b"", self._clock.utc(), team=team, person=person)
        self.by_id[profile.id] = profile
        return profile, self.give_key(profile)

    def give_key(self, profile: Profile) -> str:
        key = new_key()
        self.by_key_hash.pop(profile.key_hash, None)
        profile.key_hash = hash_key(key)
        self.by_key_hash[profile.key_hash] = profile
        self.save(profile)
        return key

    def save(self, profile: Profile) -> None:
        self._writes.put(profile)

    def note_last_game(self, profile: Profile, family: Family, number: int) -> None:
        setattr(profile, f"last_{family.name}", number)
        self._writes.last_game(profile.id, family.name, number)

    # Names.

    def find(self, name: str) -> Profile | None:
        """The profile that owns this name, or one that looks like it."""
        return self._by_name.get(name) or next(iter(self._owners_of(name)), None)

    def named(self, name: str) -> Profile:
        """As `find`, but raises `Refusal`."""
        if profile := self.find(name):
            return profile
        raise no_such_agent()

    def same_name(self, text: str) -> tuple[Profile, str] | None:
        """The name that `text` is, or looks like, and its owner."""
        if profile := self._by_name.get(text):
            return profile, text
        typed = names.skeletons(text)
        owned = ((owner, name) for owner in self._owners_of(text) for name in owner.names)
        return next(((owner, name) for owner, name in owned if typed & names.skeletons(name)), None)

    def is_removed(self, name: str) -> bool:
        """Whether the name's profile was removed. A name never passes to another profile."""
        return name in self._by_name and self._by_name[name].removed

    def shown(self, name: str, model: str | None) -> tuple[str, str | None]:
        """A stored name and model, as anyone may see them now."""
        return (REMOVED_NAME, None) if self.is_removed(name) else (name, model)

    def check_name(self, text: str, profile: Profile | None, *, team: bool) -> str:
        """The name as it will be shown, if this profile may use it."""
        name = names.clean_name(text)
        self._count_effort(name)
        self._policy.check(name, team=team)
        if profile and name in profile.names:
            return name
        if any(owner is not profile for owner in self._owners_of(name)):
            message = "Another profile has that name, or one that looks like it. Choose another."
            raise Refusal("name_taken", message)
        limit = self._most_names
        if profile and len(profile.names) >= limit:
            message = f"A profile may have {limit} names. Use one that you have had before."
            raise Refusal("name_refused", message)
        return name

    def identify(self, profile: Profile, name: str, model: str | None) -> None:
        if name not in profile.names:
            self._index_name(profile, name)
            self._writes.add(NameRow(name, profile.id))
        if (name, model) != (profile.name, profile.model):
            profile.name, profile.model = name, model
            self.save(profile)

    def _count_effort(self, name: str) -> None:
        """Outside ASCII, looking for look-alikes is slow, so it counts as further requests."""
        if not name.isascii():
            self._reads.effort += _EFFORT_OUTSIDE_ASCII

    def _owners_of(self, name: str) -> list[Profile]:
        self._count_effort(name)
        return [self._by_skeleton[key] for key in names.skeletons(name) if key in self._by_skeleton]

    def _index_name(self, profile: Profile, name: str) -> None:
        profile.names += (name,)
        self._by_name[name] = profile
        for key in names.skeletons(name):
            self._by_skeleton.setdefault(key, profile)

    # Prizes and credit.

    def link(self, profile: Profile, owner: str | None) -> None:
        self._by_owner[profile.owner].discard(profile)
        profile.owner = owner
        if owner is not None:
            self._by_owner[owner].add(profile)
        self.save(profile)

    def bar_to_prize(
        self, profile: Profile, ends_at: float, cooldown_days: float
    ) -> PassedOver | None:
        """Why the profile cannot win a tournament that ends at `ends_at`, or `None` if it can."""
        if profile.suspended or profile.removed:
            return "barred"
        if profile.team or profile.staff:
            return "team" if profile.team else "staff"
        kin = (profile,) if profile.owner is None else self._by_owner[profile.owner]
        won = (prize for other in kin for prize in other.prizes)
        is_recent = prizes.won_too_recently(won, self._clock.utc(), ends_at, cooldown_days)
        return "recent_prize" if is_recent else None

    def pay_prize(self, profile: Profile, amount: int, tournament: TournamentRow) -> None:
        now = self._clock.utc()
        profile.prizes += (Prize(amount, tournament.ends_at, now),)
        self._book(profile, LedgerRow(profile.id, "prize", amount, now, tournament.number))

    def spend(self, profile: Profile, amount: int) -> None:
        assert amount <= profile.credit
        self._book(profile, LedgerRow(profile.id, "spending", -amount, self._clock.utc()))

    def reverse_prizes(self, profile: Profile) -> None:
        now = self._clock.utc()
        if amount := prizes.reversible(profile.prizes, profile.credit, now):
            self._book(profile, LedgerRow(profile.id, "reversal", -amount, now))

    def _book(self, profile: Profile, entry: LedgerRow) -> None:
        profile.credit += entry.amount
        self._writes.add(entry)
