"""The whole state of a campaign's game between two steps."""

import math
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from engine.core.dice import Die, Face, Rgb, Throw
from engine.core.game import Command, GameCommand, World
from engine.core.model import Model
from engine.core.requests import Option, Pick
from engine.games import GAMES, AnyCall, AnyWorld, tagged
from engine.state.roll import Roll
from engine.state.tray_die import Rolled

Reason = Literal[
    "unsure",
    "moved",
    "too_many",
    "fiddled",
    "other_colour",
    "other_kind",
    "unread",
    "joined",
    "twice",
    "earlier",
    "dependent",
    "damage_die",
]
Timing = Literal["in_time", "early", "stale"]
DoubtAbout = Literal["face", "new", "throw"]


class SeenDoubt(Model):
    """Why a reading isn't sure. `die` is an index, or None for something that wasn't counted.

    `either` are the two faces that the die may show, if it is plainly one of them. The doubt is `about` what
    the die shows, whether it is one of the "new" ones, or whether there was a "throw" at all.
    """

    die: int | None = None
    why: str
    either: tuple[Face, Face] | None = None
    about: DoubtAbout = "face"
    cocked: bool = False  # so its thrower will throw it again, whatever it shows


class Seen(Command):
    """The new dice that the camera saw come to rest.

    They were "thrown", "moved" under a hand with no tumble seen, found "lying" there at start-up, or read
    because somebody "asked". `outside` counts dice just beyond the tray's outline, which may be all of them.
    They are "early" if they landed before the open call was made, and "stale" if for a roll that has gone.
    """

    do: Literal["seen"] = "seen"
    dice: tuple[Die, ...]
    damage_die: int | None = None
    doubts: tuple[SeenDoubt, ...] = ()
    kind: Literal["thrown", "moved", "lying", "asked"] = "thrown"
    outside: int = 0
    lying: int = 0  # dice that lay in the tray before, and still do
    secret: bool = False  # held while the GM was throwing in secret
    sent: bool = False  # "asked" of a picture, which may show other dice than the tray does
    twice: bool = False  # held while the GM gave dice that may be these very ones
    timing: Timing = "in_time"
    photo: str | None = None

    @property
    def throw(self) -> Throw:
        return Throw(dice=self.dice, source="seen", damage_die=self.damage_die, photo=self.photo)

    @property
    def may_have_lain(self) -> set[int | None]:
        """Those of these dice that may be earlier ones, knocked or pushed."""
        return {doubt.die for doubt in self.doubts if doubt.about == "new"}

    @property
    def most_lying(self) -> int:
        """How many earlier dice may still lie there."""
        return self.lying + len(self.may_have_lain)

    @property
    def fewest_new(self) -> int:
        """How many the camera saw come, and so will find lying there next. The GM may have added others."""
        return sum(die.rgb is not None for die in self.dice) - len(self.may_have_lain)


class Question(Model):
    """Dice that aren't counted until the GM has looked. The first option, with `faces`, is the best guess.

    In `faces`, None stands for a die to be left out.
    """

    reason: Reason
    prompt: str
    dice: tuple[Die, ...]
    faces: tuple[Face | None, ...]
    damage_die: int | None = None
    marks_damage_die: bool = False
    doubtful: tuple[int, ...] = ()
    doubts: tuple[SeenDoubt, ...] = ()
    options: tuple[Option, ...]
    photo: str | None = None
    lying: int = 0  # as in `Seen`
    of_all_that_lay: bool = False  # and not only of dice that were seen to come
    request: str | None = None
    roll: int | None = None  # the finished roll that it is about
    differences: tuple[str, ...] = ()
    tray_dice: tuple[Rolled, ...] = ()  # that went into those differences

    @property
    def seen(self) -> Seen:
        """Its dice, as a throw that has yet to be fitted."""
        doubts, photo = self.doubts, self.photo
        return Seen(dice=self.dice, damage_die=self.damage_die, doubts=doubts, photo=photo, lying=self.lying)

    @property
    def sure_dice(self) -> list[Die]:
        """Those whose faces are not in doubt."""
        unclear = {doubt.die for doubt in self.doubts if doubt.about == "face"}
        return [die for at, die in enumerate(self.dice) if at not in unclear]

    @property
    def flat(self) -> list[int]:
        """The doubtful dice that a player may see no reason to throw again."""
        return [doubt.die for doubt in self.doubts if doubt.die is not None and not doubt.cocked]


class Instant(Model):
    """Seconds on a clock that never jumps, but starts afresh with each `run` of the tray."""

    run: int = -1
    seconds: float = 0

    def since(self, earlier: Self) -> float:
        comparable = self.run == earlier.run and self.seconds >= earlier.seconds
        return self.seconds - earlier.seconds if comparable else math.inf


class Loose(Model):
    """A recent throw that no call has used, and the free roll that it became, if any."""

    throw: Throw
    roll: int | None = None
    at: Instant = Instant()
    lying: int = 0  # as in `Seen`, if that is known
    confirmed: bool = True  # if not, it is never offered, and keeps later dice from taking its place
    followed: bool = False  # on offer, by dice that wait until the GM has said whether it counts


class Aside(Model):
    """A call that waits for the GM to take it up, with the answers that it had."""

    id: int
    title: str
    call: AnyCall
    throws: tuple[Throw, ...] = ()
    picks: dict[str, Pick] = Field(default_factory=dict)


class Unanswered(Model):
    """The question, and the throws held or on offer, of a roll that doesn't take the dice for now."""

    roll: int
    question: Question | None = None
    held: tuple[Seen, ...] = ()
    loose: tuple[Loose, ...] = ()

    @property
    def faces(self) -> list[int]:
        """Those that no free roll records."""
        offered = [it.throw for it in self.loose if it.roll is None]
        throws = filter(None, (*offered, self.question, *self.held))
        return [die.face for throw in throws for die in throw.dice]


def _known_game(name: str) -> str:
    tagged({"game": name}, "game", GAMES)
    return name.lower()


GameName = Annotated[str, AfterValidator(_known_game)]


class State(Model):
    """Everything that the rules need to go on. Finished rolls aren't here; the journal has them.

    The first of the `open` rolls takes the dice. There are others only when a correction or an offer has
    reopened an earlier roll. `known` has the players' world, wherever secret rolls have made it differ.
    """

    game: GameName = "nanochrome"
    worlds: dict[GameName, AnyWorld] = Field(default_factory=dict)
    known: dict[GameName, AnyWorld] = Field(default_factory=dict)
    open: tuple[Roll, ...] = ()
    question: Question | None = None
    dependent: Question | None = None  # a correction is complete, and later play depends on it
    aside: tuple[Aside, ...] = ()
    held: tuple[Seen, ...] = ()  # throws that came while the question was open
    unanswered: tuple[Unanswered, ...] = ()
    loose: tuple[Loose, ...] = ()
    open_ended: Loose | None = None  # the last throw, unless a call said how many dice
    damage_colours: dict[str, Rgb] = Field(default_factory=dict)  # by character
    last_call: AnyCall | None = None
    last_roll: int | None = None  # the one that the last call opened
    last_thrown: int | None = None  # the last roll that real dice were counted for
    called_from_a_seat: int | None = None  # the last roll that a player called for
    staged: int | None = None  # the roll that was last acted on
    staged_for_players: int | None = None
    paused: bool = False
    warning: str | None = None

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        if any(name != world.system for name, world in (*self.worlds.items(), *self.known.items())):
            raise ValueError("a world is filed under another game's name")
        if any(roll.sheets.system != roll.call.system or not roll.requests for roll in self.open):
            raise ValueError("an open roll has another game's sheets, or waits for nothing")
        return self

    @property
    def roll(self) -> Roll | None:
        """The roll that is waiting now."""
        return self.open[0] if self.open else None

    @property
    def roll_id(self) -> int | None:
        return self.roll.id if self.roll else None

    def world(self, system: str) -> World:
        return self.worlds.get(system) or GAMES[system].world(system=system)

    def known_world(self, system: str) -> World:
        return self.known.get(system) or self.world(system)

    def both(self, system: str) -> tuple[World, World]:
        world = self.world(system)
        return world, self.known.get(system, world)

    def with_worlds(self, world: World, known: World) -> Self:
        others = {system: it for system, it in self.known.items() if system != world.system}
        if known is not world and (known := world.as_known(known)) != world.paced_by(world):
            others[world.system] = known
        return self.but(worlds={**self.worlds, world.system: world.paced_by(known)}, known=others)

    def after(self, command: GameCommand) -> Self:
        return self.with_worlds(*command.run_both(*self.both(command.system)))

    def introducing(self, roll: Roll) -> Self:
        if roll.call.secret or not roll.call.introduces:
            return self
        world, known = self.both(roll.call.system)
        return self.with_worlds(world.introducing(roll.named), known)
