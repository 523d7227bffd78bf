"""What a game provides: its world, its calls and its commands."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, Self

from engine.core.errors import Refused
from engine.core.kinds import Sides
from engine.core.model import ANY_CASE, Flag, Label, Model, Number, texts
from engine.core.requests import Rule
from engine.core.result import Draft, Effect, Result
from engine.core.viewer import Viewer

Json = dict[str, Any]
Tray = Annotated[Literal["none", "auto", "all"], ANY_CASE]


class World(Model):
    """A game's settings, sheets and whatever else lasts between rolls. Plain data."""

    system: str

    def frozen(self, call: "Call") -> Self:
        """As much of this world as the call's rule reads, to be kept with its roll."""
        return self

    def including(self, whole: Self, names: Iterable[str]) -> Self:
        """This frozen world, with whoever an answer has named since."""
        return self

    def changed(self, effect: Effect, instead_of: Effect) -> tuple[Self, Effect]:
        """Apply an effect in place of an earlier version of it, and return it with what was done."""
        return self, effect

    def afford(self, effect: Effect) -> None:
        """Refuse an effect that spends what isn't there."""

    def default_call(self) -> "Call | None":
        """The call that judges a throw made with no call open, if the dice fit it."""
        return None

    def summary(self) -> dict[str, object]:
        """The numbers that a correction may change, under names that a GM would use."""
        return {}

    def warnings(self) -> list[str]:
        """Whatever in it goes beyond the game's rules. The GM is told of each once, when it appears."""
        return []

    def hides(self, call: "Call") -> bool:
        """Whether a call is about something that players don't know of, and so is secret too."""
        return False

    def introducing(self, names: Iterable[str]) -> Self:
        """This world, once players have met these characters."""
        return self

    def masked(self, names: Iterable[str]) -> Self | None:
        """This world with strangers made nameless, or None if players know all those named."""
        return None

    def as_known(self, known: Self) -> Self:
        """This world, but for the numbers that rolls change, which stand as in the players' world."""
        return self

    def paced_by(self, known: Self) -> Self:
        """This world, with its turns coming in the order that the players' world gives them."""
        return self

    def told(self, known: Self, about: str) -> Self:
        """The players' world, once they have learnt how one character or thing really stands."""
        return known

    @abstractmethod
    def view(self, viewer: Viewer) -> Json:
        """The world for the GM, or only what players may be shown."""


class Call(Model):
    """The GM asking for a roll. `tray` says which dice the tray rolls: "auto" is all but the players' own."""

    introduces: ClassVar[bool] = False  # players meet everybody in it, as at the start of a fight

    system: str
    kind: str
    label: Label | None = None
    modifier: Number = 0
    secret: Flag = False
    tray: Tray = "none"

    @abstractmethod
    def rule(self, world: Any, roll: Draft) -> Rule[None]:
        """Resolve the call against its game's world, asking for dice and choices as they are needed."""

    @property
    def actors(self) -> list[str | None]:
        """Who makes this roll: its `who`, or that of each member. None is somebody with no sheet."""
        members = [it for _, value in self if isinstance(value, tuple) for it in value if hasattr(it, "who")]
        return [getattr(it, "who", None) for it in members or [self]]

    @property
    def named(self) -> list[str]:
        """Every word in it that could be a character's name."""
        return list(texts(self.model_dump(exclude=set(Call.model_fields), exclude_defaults=True)))

    def again(self, last: Result) -> Self:
        """The call that Again makes, once this one has had that result."""
        return self

    def by_tray(self, *, chore: bool) -> bool:
        """Whether the tray rolls some dice. A chore is an extra's dice, or a die that the GM throws."""
        return self.tray == "all" or (chore and self.tray == "auto")


class Command(Model):
    """One input to the game."""

    do: str


class GameCommand(Command):
    """A command that belongs to one game, and changes its world without dice."""

    reveals: ClassVar[bool] = False  # it may show players what secret rolls have done

    system: str

    @abstractmethod
    def run(self, world: Any) -> World:
        """The world afterwards."""

    def run_both(self, world: Any, known: Any) -> tuple[World, World]:
        """The world afterwards, and the players'. Theirs stays as it is if the command fails there."""
        after = self.run(world)
        with suppress(Refused):
            known = after if known is world else self.run(known)
        return after, known

    def recorded(self, world: Any) -> "GameCommand":
        """This command as a replay should run it, given the world before."""
        return self

    @abstractmethod
    def described(self, world: Any) -> str:
        """What undo would take back, given the world before."""

    def opens(self, world: Any) -> Call | None:
        """The roll that this command calls for, given the world afterwards."""
        return None


@dataclass(frozen=True)
class Game:
    """One game. `free` is the call that judges a throw made with no call open.

    Its `figures` are the numbers or words of its own that a roll's JSON has, and `secret_figures` the GM's.
    """

    world: type[World]
    calls: Iterable[type[Call]]
    commands: tuple[type[GameCommand], ...]
    free: Call
    rulebook: Mapping[str, object]
    kinds: tuple[Sides, ...] = (6,)  # of the real dice that it is played with
    usual_dice: int | None = None  # the size of a whole throw, if the game has one
    figures: tuple[str, ...] = ()
    secret_figures: tuple[str, ...] = ()
