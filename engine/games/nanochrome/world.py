"""A nanoChrome campaign between rolls: settings, characters and fights."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Literal, Self

from pydantic import Field

from engine.core.errors import Conflict, Refused
from engine.core.game import Call, Json
from engine.core.model import Flag, Model, Number
from engine.core.party import Party
from engine.core.result import Effect
from engine.core.viewer import Viewer
from engine.games.nanochrome import house_rules
from engine.games.nanochrome.fight import Fight, fallen
from engine.games.nanochrome.sheet import MAX_RANK, Character
from engine.games.nanochrome.views import world_view

RESERVES = ("hit_points", "luck", "connection")


class Settings(Model):
    """`tray_rolls` is how the pages make their calls: with "tray" set to "auto", or not."""

    matrix_margin: Annotated[int, Field(strict=True, ge=1, le=MAX_RANK)] = 5
    tray_rolls: Flag = True


class _LiveNumbers(Model):
    """Numbers that the GM sets as they stand now, although no field of the sheet holds them."""

    defence: Number | None = None
    initiative: Number | None = None


def _named(data: object) -> Iterator[str]:
    """Everyone whom a call names."""
    if isinstance(data, dict):
        for key, value in data.items():
            if key in ("who", "against", "ally", "patient") and value:
                yield value
            if key == "also":
                yield from value
            yield from _named(value)
    elif isinstance(data, tuple | list):
        for item in data:
            yield from _named(item)


class NanoChrome(Party[Character]):
    """`prepared` are the fights whose initiative was drawn in advance."""

    system: Literal["nanochrome"] = "nanochrome"
    settings: Settings = Settings()
    fight: Fight | None = None
    prepared: tuple[Fight, ...] = ()
    fights_made: int = 0

    @property
    def fights(self) -> tuple[Fight, ...]:
        return (self.fight, *self.prepared) if self.fight else self.prepared

    def running(self) -> Fight:
        if self.fight is None:
            raise Conflict("There is no fight.")
        return self.fight

    def find_fight(self, number: int) -> Fight | None:
        return next((fight for fight in self.fights if fight.number == number), None)

    def numbered(self, number: int) -> Fight:
        if fight := self.find_fight(number):
            return fight
        raise Refused(f"There is no fight {number}.")

    def with_fight(self, fight: Fight) -> Self:
        if self.fight and self.fight.number == fight.number:
            return self.but(fight=fight)
        return self.but(prepared=tuple(fight if old.number == fight.number else old for old in self.prepared))

    def fight_of(self, sheet: Character | None) -> Fight | None:
        return self.fight if sheet and self.fight and self.fight.fighter(sheet.id) else None

    def defence(self, sheet: Character) -> int:
        """With Caution and Hazard."""
        return sheet.defence + (self.fight.amount(sheet.id, "defence") if self.fight else 0)

    def easiest_beside(self, victim: Character, attacker: Character | None) -> Character | None:
        """Of the others who stand on a victim's side, the one with the lowest defence."""
        others = [
            sheet
            for sheet in self.characters
            if sheet.extra == victim.extra and sheet not in (victim, attacker) and not sheet.down
            if self.fight_of(sheet) or not self.fight_of(victim)
        ]
        return min(others, key=self.defence, default=None)

    def frozen(self, call: Call) -> Self:
        """Those whom the call names. An attack keeps one more, who tells whether its damage can be split."""
        fields = call.model_dump()
        cast = [self.sheet(who) for who in _named(fields)]
        fight = self.fight if fields.get("fight") is None else self.numbered(fields["fight"])
        if call.kind == "initiative" and fight and not fields["members"]:
            cast = [self.sheet(fighter.who) for fighter in fight.unrolled]
        if call.kind == "attack" and fields["against"]:
            bystander = self.easiest_beside(self.sheet(fields["against"]), self.find(fields["who"] or ""))
            cast += [bystander] if bystander else []
        ids = {sheet.id for sheet in cast}
        return self.only(ids).but(fight=fight.only(ids) if fight and ids else None, prepared=())._for_a_roll()

    def including(self, whole: Self, names: Iterable[str]) -> Self:
        world = super().including(whole, names)
        new = {sheet.id for sheet in world.characters[len(self.characters) :]}
        if new and self.fight and whole.fight and self.fight.number == whole.fight.number:
            theirs = whole.fight.only(new)
            marks = tuple(dict.fromkeys((*self.fight.marks, *theirs.marks)))
            world = world.but(
                fight=self.fight.but(fighters=self.fight.fighters + theirs.fighters, marks=marks)
            )
        return world._for_a_roll()

    def _for_a_roll(self) -> Self:
        return self.but(characters=tuple(sheet.for_a_roll() for sheet in self.characters))

    def warnings(self) -> list[str]:
        margin = self.settings.matrix_margin
        found = {sheet.name: house_rules.of_sheet(sheet) for sheet in self.characters}
        found["the matrix effect"] = house_rules.beyond("matrix_margin", margin, f"a margin of {margin}")
        return [f"A house rule for {name}: {', '.join(each)}." for name, each in found.items() if each]

    def hides(self, call: Call) -> bool:
        """So is the fighting in a secret fight, and whatever its extras take part in."""
        fight = self.find_fight(number) if (number := getattr(call, "fight", None)) else self.fight
        if fight is None or not fight.secret:
            return super().hides(call)
        fighters = [sheet for who in call.named if (sheet := self.find(who)) and fight.fighter(sheet.id)]
        fighting = call.kind == "initiative" or (fighters and call.kind in ("attack", "stunt", "feat"))
        return bool(fighting) or any(sheet.extra for sheet in fighters) or super().hides(call)

    def showing_fight(self) -> Self:
        """Players meet everybody in a fight that isn't secret."""
        fighters = self.fight.fighters if self.fight and not self.fight.secret else ()
        return self.introducing(fighter.who for fighter in fighters)

    def _watched(self, known: Self) -> tuple[Fight, Fight] | None:
        """The fight as it is and as players know it, if they know of it."""
        if self.fight and known.fight and self.fight.number == known.fight.number and not known.fight.secret:
            return self.fight, known.fight
        return None

    def as_known(self, known: Self) -> Self:
        world, fights = super().as_known(known), self._watched(known)
        return world.but(fight=fights[0].as_known(fights[1])) if fights else world

    def paced_by(self, known: Self) -> Self:
        fights = self._watched(known)
        if fights is None or (known is self and not fights[0].is_paced):
            return self
        down = fallen(known.characters)
        return self.but(
            fight=fights[0].paced_by(fights[1], None if down == fallen(self.characters) else down)
        )

    def told(self, known: Self, about: str) -> Self:
        sheet, fights = self.find(about), self._watched(known)
        known = super().told(known, about)
        return known.but(fight=fights[0].told(fights[1], sheet.id)) if sheet and fights else known

    def changed(self, effect: Effect, instead_of: Effect) -> tuple[Self, Effect]:
        sheet = self.find(effect.who)
        if sheet and effect.what in RESERVES:
            sheet, effect = sheet.changed(effect, instead_of)
            return self.with_sheet(sheet), effect
        for fight in self.fights:
            if fight.owns(effect):
                return self.with_fight(fight.changed(effect, instead_of)), effect
        return self, effect

    def afford(self, effect: Effect) -> None:
        sheet = self.find(effect.who)
        if sheet and effect.what in ("luck", "connection") and getattr(sheet, effect.what) + effect.by < 0:
            left = getattr(sheet, effect.what)
            raise Refused(f"{sheet.name} has {f'only {left}' if left else 'no'} {effect.what} to spend.")

    def with_edits(self, who: str, changes: Mapping[str, object]) -> Self:
        live = _LiveNumbers.parse(
            {name: changes[name] for name in _LiveNumbers.model_fields if name in changes}
        )
        world = super().with_edits(who, {name: it for name, it in changes.items() if name not in dict(live)})
        sheet = world.sheet(self.sheet(who).id)
        if live.defence is not None:
            change = sheet.defence_change + live.defence - world.defence(sheet)
            world = world.with_sheet(sheet.edited({"defence_change": change}))
        if live.initiative is not None:
            fighter = world.running().fighter(sheet.id)
            if fighter is None:
                raise Refused(f"{sheet.name} isn't in the fight.")
            world = world.with_fight(world.running().with_fighter(fighter.but(initiative=live.initiative)))
        return world

    def leaving(self, fight: Fight, who: str) -> Self:
        turn = fight.turn(self.characters)
        if fight is self.fight and turn and turn.who == who:
            fight = fight.next_turn(self.characters)
        fight = fight.but(fighters=tuple(fighter for fighter in fight.fighters if fighter.who != who))
        return self.with_fight(fight.lapsed())

    def without(self, who: str) -> Self:
        world: Self = self
        for fight in self.fights:
            world = world.leaving(fight, self.sheet(who).id)
        return super(NanoChrome, world).without(who)

    def summary(self) -> dict[str, object]:
        numbers: dict[str, object] = {}
        for sheet in self.characters:
            for name in (*RESERVES, "wounds"):
                numbers[f"{sheet.name}'s {name.replace('_', ' ')}"] = getattr(sheet, name)
            numbers[f"{sheet.name}'s defence"] = self.defence(sheet)
            if self.fight and (fighter := self.fight.fighter(sheet.id)) and fighter.initiative is not None:
                numbers[f"{sheet.name}'s initiative"] = fighter.initiative
        if self.fight and (turn := self.fight.turn(self.characters)):
            numbers["The turn"] = f"{self.sheet(turn.who).name}'s, in round {self.fight.round}"
        return numbers

    def view(self, viewer: Viewer) -> Json:
        view = world_view(self.characters, self.fight, self.prepared, viewer)
        return (
            view | {"settings": self.settings.model_dump(), "met": list(self.met)}
            if viewer.sees_secrets
            else view
        )
