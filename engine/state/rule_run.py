"""Running a roll's rule from the top, over its stored answers, as far as they go."""

from dataclasses import dataclass, field

from engine.core import kinds, piles, words
from engine.core.dice import Hand, Throw
from engine.core.errors import Refused
from engine.core.game import Call, World
from engine.core.requests import MISFIT, Asked, Either, Offer, Pick, Request, SoFar, options
from engine.core.result import Draft
from engine.state.roll import SET_ASIDE, Roll
from engine.state.tray_die import TrayDie

# A die that keeps showing 6 is broken; past this many throws a person has to throw it.
MAX_TRAY_THROWS = 500


@dataclass
class Run:
    """One pass through a rule. With no `die`, even the tray's own dice are waited for."""

    roll: Roll
    die: TrayDie | None = None
    draft: Draft = field(default_factory=Draft)
    asked: dict[str, Request] = field(default_factory=dict)
    picked: list[str] = field(default_factory=list)
    waiting: list[Request] = field(default_factory=list)

    def through(self) -> Roll:
        """The roll as its answers now leave it. The rule refuses an impossible call or pick."""
        rule = self.roll.call.rule(self.roll.sheets, self.draft)
        reply: object = None
        try:
            while not self.waiting:
                reply = self._reply(rule.send(reply))
        except StopIteration:
            pass
        return self.written()

    def written(self) -> Roll:
        # Whoever has begun throwing finishes first, and then whoever the GM has named.
        waiting = sorted(self.waiting, key=lambda it: (not it.have, it.name != self.roll.next_thrower))
        return self.roll.but(
            **dict(self.draft.result()),
            status="waiting" if waiting else "done",
            throws=tuple(self._filed(throw) for throw in self.roll.throws),
            requests=tuple(waiting),
            finished=self.roll.finished if waiting else None,
            effects=tuple(effect for effect in self.draft.effects if effect.by),
        )

    def _reply(self, question: Asked) -> object:
        if isinstance(question, SoFar):
            return self.roll.hand(question.request)
        if isinstance(question, Either):
            return self._either(question.requests)
        if isinstance(question, tuple):
            return [self._hand(request) for request in question]
        pick = self.roll.picks.get(question.name)
        if isinstance(question, Offer):
            return self._offered(question, pick)
        if pick and any(pick.option == option.option for option in question.options):
            return pick.option
        self.waiting.append(question)
        return None

    def _either(self, requests: tuple[Request, ...]) -> Hand:
        chosen = next((request for request in requests if self.roll.hand(request.name).dice), requests[0])
        hand = self._hand(chosen)
        if not hand.dice:
            self.waiting += [request.but(alternative=True) for request in requests[1:]]
        return hand

    def _offered(self, offer: Offer, pick: Pick | None) -> Pick | None:
        if pick is None:
            self.draft.offers += [offer] if offer.listed else []
            return None
        self.picked.append(offer.name)
        for name in pick.model_dump(exclude_none=True):
            if name not in offer.needs:
                raise Refused(f"The offer {offer.name} takes no {name}.")
        return pick

    def _hand(self, request: Request) -> Hand:
        self.asked[request.name] = request
        hand = self.roll.hand(request.name)
        have, count = len(hand.dice), request.count
        if count is not None and have > count:
            why = f"{request.title} now takes {words.dice(count)}, but {have} were thrown."
            self.waiting[:] = [misfit(why, request.name)]
        elif spare := request.spare(hand.dice):
            why = f"{request.title} has no use for {piles.worded(piles.of([hand.dice[at] for at in spare]))}."
            self.waiting[:] = [misfit(why, request.name)]
        elif count is None:
            self.waiting += [] if have else [request]
        elif have < count and not any(other.stopped for other in self.waiting):
            request = request.but(have=have, dice=piles.filled(request.dice, hand.dice)[0])
            if request.tray and self.die and len(self.roll.throws) < MAX_TRAY_THROWS:
                self.roll = self.roll.with_throw(rolled(request, self.die), request.name)
                return self.roll.hand(request.name)
            rest = piles.worded(request.dice) or f"{count - have} more"
            more = words.to(request.who, f"{have} of {count} dice, throw {rest}")
            self.waiting.append(request.but(prompt=more) if have else request)
        return hand

    def _filed(self, throw: Throw) -> Throw:
        if request := self.asked.get(throw.request):
            throw = throw.but(title=request.title, who=request.who, private=request.private)
            full = len(self.roll.hand(request.name).dice) == request.count
            return throw.but(marks_damage_die=request.damage_die, full=full, used=True)
        return throw.but(used=False)


def rolled(request: Request, die: TrayDie) -> Throw:
    """The dice that a request still wants, rolled by the tray. The last stands for the damage die."""
    if request.wanted is None:
        raise Refused("The tray can't roll this: the call doesn't say how many dice.")
    damage_die = request.wanted - 1 if request.damage_die and not request.have else None
    dice = map(kinds.faces_of, piles.die_by_die(request.piles))
    return Throw.of(request.showing([faces[die(len(faces)) - 1] for faces in dice]), "tray", damage_die)


def misfit(why: str, *names: str) -> Request:
    """The request with which a roll stops when its stored answers no longer fit its rule."""
    return Request(
        kind="choice",
        name=MISFIT,
        title="This no longer fits",
        prompt=f"{why} Correct or cancel the roll, or set that aside.",
        options=options({SET_ASIDE: "Set it aside and ask again"}),
        misfits=names,
    )


def begun(roll_id: int, call: Call, world: World) -> Roll:
    """A roll with no answers yet. An impossible call is refused here."""
    return refrozen(Roll(id=roll_id, call=call, sheets=world), call, world)


def refrozen(roll: Roll, call: Call, world: World) -> Roll:
    """The roll with this call, and with this world's numbers frozen in."""
    roll = roll.but(call=call, sheets=world.frozen(call).including(world, roll.picked))
    Run(roll.but(throws=(), picks={})).through()
    return roll


def rerun(roll: Roll, die: TrayDie | None = None) -> Roll:
    """Run a roll on after a new answer or a correction. A pick that has become impossible stops it."""
    run = Run(roll, die)
    try:
        return run.through()
    except Refused as refusal:
        run.waiting = [misfit(str(refusal), *run.picked[-1:])]
        return run.written()


def inheriting(call: Call, world: World) -> Call:
    """The call, made secret if it is about a secret."""
    return call.but(secret=True) if world.hides(call) else call


def checked(roll: Roll) -> Roll:
    """A stored open roll, held against its rule as this release has it."""
    if roll.waiting_for and roll.waiting_for.stopped:
        return roll
    now = rerun(roll)
    lost = {
        old.request for old, new in zip(roll.throws, now.throws, strict=True) if old.used and not new.used
    }
    if now.waiting_for and (now.waiting_for.stopped or not lost):
        return roll.but(requests=now.requests)
    why = "The dice already thrown no longer fit this roll's rule."
    return roll.but(requests=(misfit(why, *sorted(lost or {throw.request for throw in roll.throws})),))
