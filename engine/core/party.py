"""Character sheets, and the commands that keep them, as far as they are alike in every game."""

from collections.abc import Iterable, Mapping
from typing import Any, Generic, Literal, Self, TypeVar

from pydantic import Field, model_validator

from engine.core import words
from engine.core.errors import Refused
from engine.core.game import Call, GameCommand, World
from engine.core.model import MAX_CHARACTERS, Flag, Model, Name, folded


class Sheet(Model):
    """A player's character, or one of the GM's extras, whose numbers are secret."""

    id: Name = "new"
    name: Name
    extra: Flag = False

    def as_known(self, known: Self) -> Self:
        """This sheet, with the numbers that rolls change as the players know them."""
        return self


S = TypeVar("S", bound=Sheet)


class Party(World, Generic[S]):
    """A world with characters in it. They are found by id or by name.

    `met` are the ids of the extras whom players know of.
    """

    characters: tuple[S, ...] = Field(default=(), max_length=MAX_CHARACTERS)
    entered: int = 0
    met: tuple[str, ...] = ()
    real_names: dict[str, str] = Field(default_factory=dict, exclude=True)  # to ids, while masked

    @model_validator(mode="after")
    def _ids_differ(self) -> Self:
        if len({sheet.id for sheet in self.characters}) < len(self.characters):
            raise ValueError("two characters have the same id")
        return self

    def find(self, who: str) -> S | None:
        who = self.real_names.get(folded(who), who)
        by_name = (sheet for sheet in self.characters if folded(sheet.name) == folded(who))
        return next((sheet for sheet in self.characters if sheet.id == who), None) or next(by_name, None)

    def sheet(self, who: str) -> S:
        if sheet := self.find(who):
            return sheet
        raise Refused(f"There is no character called {who}.")

    def each_once(self, names: Iterable[str | None]) -> None:
        """Refuse a list in which somebody appears twice."""
        sheets = [self.sheet(who) for who in names if who]
        for index, sheet in enumerate(sheets):
            if sheet in sheets[:index]:
                raise Refused(f"{sheet.name} can take only one part in this.")

    def only(self, names: Iterable[str]) -> Self:
        ids = {self.sheet(who).id for who in names}
        characters = tuple(sheet for sheet in self.characters if sheet.id in ids)
        return self.but(characters=characters, met=tuple(who for who in self.met if who in ids))

    def including(self, whole: Self, names: Iterable[str]) -> Self:
        new = whole.only(who for who in names if whole.find(who) and not self.find(who))
        ids = {sheet.id for sheet in self.characters}
        sheets = [sheet for sheet in new.characters if sheet.id not in ids]
        return self.but(characters=(*self.characters, *sheets), met=(*self.met, *new.met))

    def is_stranger(self, who: str | None) -> bool:
        """Whether this is an extra whom players haven't met."""
        sheet = self.find(who) if who else None
        return bool(sheet and sheet.extra and sheet.id not in self.met)

    def hides(self, call: Call) -> bool:
        return all(map(self.is_stranger, call.actors))

    def introducing(self, names: Iterable[str]) -> Self:
        new = dict.fromkeys(self.sheet(who).id for who in names if self.is_stranger(who))
        return self.but(met=(*self.met, *new))

    def masked(self, names: Iterable[str]) -> Self | None:
        strangers = {self.sheet(who).id: self.sheet(who) for who in names if self.is_stranger(who)}
        world = self.but(real_names={folded(sheet.name): sheet.id for sheet in strangers.values()})
        for number, sheet in enumerate(strangers.values(), 1):
            world = world.with_sheet(sheet.but(name=f"Somebody {number}" if number > 1 else "Somebody"))
        return world if strangers else None

    def as_known(self, known: Self) -> Self:
        theirs = {sheet.id: sheet for sheet in known.characters if not known.is_stranger(sheet.id)}
        sheets = [it.as_known(theirs[it.id]) if it.id in theirs else it for it in self.characters]
        return self.but(characters=tuple(sheets))

    def told(self, known: Self, about: str) -> Self:
        sheet = self.find(about)
        return known.with_sheet(sheet) if sheet else known

    def revealing(self, about: str) -> Self:
        """This world, with something that players didn't know of out in the open."""
        return self.introducing([self.sheet(about).id])

    def with_sheet(self, sheet: S) -> Self:
        return self.but(characters=tuple(sheet if old.id == sheet.id else old for old in self.characters))

    def added(self, sheet: S) -> Self:
        if len(self.characters) >= MAX_CHARACTERS:
            raise Refused(f"A campaign holds at most {MAX_CHARACTERS} characters: remove some first.")
        sheet = sheet.but(id=f"c{self.entered + 1}")
        self._refuse_namesake(sheet)
        return self.but(characters=(*self.characters, sheet), entered=self.entered + 1)

    def with_edits(self, who: str, changes: Mapping[str, object]) -> Self:
        if "id" in changes:
            raise Refused("A character's id can't be changed.")
        sheet = self.sheet(who).edited(changes)
        self._refuse_namesake(sheet)
        return self.with_sheet(sheet)

    def without(self, who: str) -> Self:
        gone = self.sheet(who)
        return self.only(sheet.id for sheet in self.characters if sheet is not gone)

    def _refuse_namesake(self, sheet: S) -> None:
        if any(
            other.id != sheet.id and folded(other.name) == folded(sheet.name) for other in self.characters
        ):
            raise Refused(f"There is already a character called {sheet.name}.")


class AddCharacter(GameCommand, Generic[S]):
    do: Literal["add_character"] = "add_character"
    sheet: S

    def run(self, world: Party[S]) -> World:
        return world.added(self.sheet)

    def described(self, world: Party[S]) -> str:
        return f"Adding {self.sheet.name}"


class EditCharacter(GameCommand):
    do: Literal["edit_character"] = "edit_character"
    who: Name
    set: dict[Name, Any] = Field(min_length=1)

    def run(self, world: Party[Any]) -> World:
        return world.with_edits(self.who, self.set)

    def described(self, world: Party[Any]) -> str:
        fields = (
            words.listed([field.replace("_", " ") for field in self.set]) if len(self.set) < 3 else "sheet"
        )
        return f"The change to {world.sheet(self.who).name}'s {fields}"


class RemoveCharacter(GameCommand):
    do: Literal["remove_character"] = "remove_character"
    who: Name

    def run(self, world: Party[Any]) -> World:
        return world.without(self.who)

    def described(self, world: Party[Any]) -> str:
        return f"Removing {world.sheet(self.who).name}"


class ChangeSettings(GameCommand):
    do: Literal["settings"] = "settings"
    set: dict[Name, Any] = Field(min_length=1)

    def run(self, world: Any) -> World:
        changed: World = world.but(settings=world.settings.edited(self.set))
        return changed

    def described(self, world: World) -> str:
        return "The change of settings"


class Reveal(GameCommand):
    """Let players see what secret rolls have done, or all about one character or thing."""

    reveals = True

    do: Literal["reveal"] = "reveal"
    about: Name | None = None

    def run(self, world: Party[Any]) -> Party[Any]:
        return world.revealing(self.about) if self.about else world

    def run_both(self, world: Party[Any], known: Party[Any]) -> tuple[World, World]:
        after = self.run(world)
        return after, after.told(known, self.about) if self.about else after

    def described(self, world: Party[Any]) -> str:
        sheet = world.find(self.about or "")
        return (
            f"Revealing {sheet.name if sheet else 'a secret' if self.about else 'what was rolled in secret'}"
        )


SHEET_COMMANDS = (EditCharacter, RemoveCharacter, ChangeSettings, Reveal)
