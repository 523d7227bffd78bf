"""The commands that run a fight."""

from typing import Annotated, Literal

from pydantic import Field

from engine.core import words
from engine.core.errors import Conflict, Refused
from engine.core.game import Call, GameCommand, Tray
from engine.core.model import ANY_CASE, MAX_MEMBERS, Flag, Label, Model, Name, Serial
from engine.core.result import Effect
from engine.games.nanochrome.commands import Extras
from engine.games.nanochrome.fight import Fight, Fighter, Turn
from engine.games.nanochrome.initiative import Combatant, Initiative
from engine.games.nanochrome.sheet import Character
from engine.games.nanochrome.world import NanoChrome

MAX_PREPARED = 20


class _Entering(GameCommand):
    """Characters and new extras entering a fight. `ambush` is the side that surprises."""

    fighters: tuple[Name, ...] | None = Field(default=None, max_length=MAX_MEMBERS)
    extras: tuple[Extras, ...] = Field(default=(), max_length=MAX_MEMBERS)
    ambush: Annotated[Literal["party", "extras"], ANY_CASE] | None = None
    tray: Tray = "auto"

    def entered(self, world: NanoChrome, fight: Fight, usual: list[Character]) -> tuple[NanoChrome, Fight]:
        world.each_once(self.fighters or ())
        sheets = usual if self.fighters is None else [world.sheet(who) for who in self.fighters]
        known = len(world.characters)
        for extras in self.extras:
            world = extras.added_to(world)
        sheets = [*sheets, *world.characters[known:]]
        if not sheets:
            raise Refused("Say who fights: give fighters or extras.")
        if len(fight.fighters) + len(sheets) > MAX_MEMBERS:
            raise Refused(f"A fight holds at most {MAX_MEMBERS}.")
        for sheet in sheets:
            if fight.fighter(sheet.id):
                raise Refused(f"{sheet.name} is already in the fight.")
        new = [Fighter(who=it.id, ambush=self.ambush == ("extras" if it.extra else "party")) for it in sheets]
        return world, fight.but(fighters=(*fight.fighters, *new))

    def initiative(self, fight: Fight) -> Initiative:
        """A secret initiative is rolled by the tray, since throwing for it would give it away."""
        members = [Combatant(who=it.who, ambush=it.ambush) for it in fight.unrolled]
        tray = "all" if fight.secret else self.tray
        call = Initiative(members=tuple(members), fight=fight.number, secret=fight.secret, tray=tray)
        return call.but(joining=len(members) < len(fight.fighters))


class StartFight(_Entering):
    """With `later`, the initiative is drawn now, in secret, and the fight waits for `begin_fight`."""

    do: Literal["start_fight"] = "start_fight"
    label: Label | None = None
    secret: Flag = False
    later: Flag = False

    def run(self, world: NanoChrome) -> NanoChrome:
        if world.fight and not self.later:
            raise Conflict("A fight is already under way: end it, or join it.")
        if self.later and len(world.prepared) >= MAX_PREPARED:
            raise Refused(f"At most {MAX_PREPARED} fights can be prepared.")
        fight = Fight(number=world.fights_made + 1, label=self.label, secret=self.secret or self.later)
        world, fight = self.entered(world, fight, [sheet for sheet in world.characters if not sheet.extra])
        world = world.but(fights_made=fight.number)
        return (
            world.but(prepared=(*world.prepared, fight))
            if self.later
            else world.but(fight=fight).showing_fight()
        )

    def opens(self, world: NanoChrome) -> Call:
        return self.initiative(world.numbered(world.fights_made))

    def described(self, world: NanoChrome) -> str:
        return "Preparing a fight" if self.later else "Starting the fight"


class JoinFight(_Entering):
    do: Literal["join_fight"] = "join_fight"

    def run(self, world: NanoChrome) -> NanoChrome:
        fight = world.running()
        # A quick newcomer mustn't interrupt the turn under way.
        world, fight = self.entered(world, fight.but(begun=fight.turn(world.characters)), [])
        return world.with_fight(fight).showing_fight()

    def opens(self, world: NanoChrome) -> Call:
        return self.initiative(world.running())

    def described(self, world: NanoChrome) -> str:
        names = [world.sheet(who).name for who in self.fighters or ()] + [it.name for it in self.extras]
        return f"{words.listed(names)} joining the fight"


class BeginFight(GameCommand):
    """Begin a fight that was prepared earlier."""

    do: Literal["begin_fight"] = "begin_fight"
    fight: Serial
    secret: Flag = False

    def run(self, world: NanoChrome) -> NanoChrome:
        fight = world.numbered(self.fight)
        if world.fight:
            raise Conflict("A fight is already under way: end it first.")
        prepared = tuple(other for other in world.prepared if other is not fight)
        return world.but(fight=fight.but(secret=self.secret), prepared=prepared).showing_fight()

    def described(self, world: NanoChrome) -> str:
        return "Beginning the prepared fight"


class RevealFight(GameCommand):
    reveals = True

    do: Literal["reveal_fight"] = "reveal_fight"

    def run(self, world: NanoChrome) -> NanoChrome:
        return world.with_fight(world.running().but(secret=False)).showing_fight()

    def run_both(self, world: NanoChrome, known: NanoChrome) -> tuple[NanoChrome, NanoChrome]:
        """What the fighting has done is revealed with it."""
        after = self.run(world)
        for fighter in after.running().fighters:
            known = after.told(known, fighter.who)
        return after, known

    def described(self, world: NanoChrome) -> str:
        return "Showing the fight to the players"


class LeaveFight(GameCommand):
    do: Literal["leave_fight"] = "leave_fight"
    who: Name

    def run(self, world: NanoChrome) -> NanoChrome:
        sheet, fight = world.sheet(self.who), world.running()
        if not fight.fighter(sheet.id):
            raise Refused(f"{sheet.name} isn't in the fight.")
        return world.leaving(fight, sheet.id)

    def described(self, world: NanoChrome) -> str:
        return f"{world.sheet(self.who).name} leaving the fight"


class Ended(Model):
    round: int
    turn: Turn


class NextTurn(GameCommand):
    """The record lists the turns that it `ended`, those of the fallen included, so that a replay in which
    somebody else has fallen ends the same ones.
    """

    do: Literal["next_turn"] = "next_turn"
    ended: tuple[Ended, ...] | None = Field(default=None, max_length=4 * MAX_MEMBERS)

    def run(self, world: NanoChrome) -> NanoChrome:
        fight, sheets = world.running(), world.characters
        if self.ended is None:
            fight = fight.next_turn(sheets)
            if fight.begun is None:
                raise Conflict("Nobody in the fight can act: they are down, or have no initiative yet.")
        for ended in self.ended or ():
            if ended.round == fight.round and ended.turn == fight.turn(sheets):
                fight = fight.next_turn(sheets)
            elif ended.round == fight.round and ended.turn not in fight.taken:
                fight = fight.but(taken=(*fight.taken, ended.turn))
        return world.with_fight(fight)

    def recorded(self, world: NanoChrome) -> "NextTurn":
        before, after = world.running(), self.run(world).running()
        if before.turn(world.characters) is None:
            return self  # it ends no turn, and only starts the next round
        gone = after.taken if after.round == before.round else before.order(world.characters)
        ended = [Ended(round=before.round, turn=turn) for turn in gone if turn not in before.taken]
        if after.round != before.round:
            ended += [Ended(round=after.round, turn=turn) for turn in after.taken]
        return self.but(ended=tuple(ended))

    def described(self, world: NanoChrome) -> str:
        turn = world.running().turn(world.characters)
        return f"Ending {world.sheet(turn.who).name}'s turn" if turn else "Starting the next round"


class Manoeuvre(GameCommand):
    """The turn's manoeuvre, or its action used as one. With `support` it adds 1 to the action."""

    do: Literal["manoeuvre"] = "manoeuvre"
    support: Flag = False

    def run(self, world: NanoChrome) -> NanoChrome:
        fight = world.running()
        turn = fight.turn(world.characters)
        if turn is None:
            raise Conflict("It is nobody's turn.")
        spends = "manoeuvre" if fight.manoeuvres_left(turn.who) > 0 else "action"
        if fight.amount(turn.who, "action") > 0 and (spends == "action" or self.support):
            raise Refused(f"{world.sheet(turn.who).name} has already used this turn's action.")
        if spends == "action" and self.support:
            raise Refused("That manoeuvre would take the very action that it supports.")
        for what in (spends, "support") if self.support else (spends,):
            mark = Effect(who=turn.who, what=what, by=1, during=fight.stamp("turn", turn.who))
            fight = fight.changed(mark, mark.but(by=0))
        return world.with_fight(fight)

    def described(self, world: NanoChrome) -> str:
        return "The manoeuvre"


class EndFight(GameCommand):
    """End the fight, or drop a prepared one. Extras who are out of it are cleared away."""

    do: Literal["end_fight"] = "end_fight"
    fight: Serial | None = None

    def run(self, world: NanoChrome) -> NanoChrome:
        fight = world.running() if self.fight is None else world.numbered(self.fight)
        if fight is not world.fight:
            return world.but(prepared=tuple(other for other in world.prepared if other is not fight))
        world = world.but(fight=None)
        for sheet in world.characters:
            if sheet.extra and sheet.down and fight.fighter(sheet.id):
                world = world.without(sheet.id)
        return world

    def described(self, world: NanoChrome) -> str:
        return "Ending the fight"
