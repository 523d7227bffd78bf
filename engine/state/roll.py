"""A roll: its call, the sheets as they were, its answers, and what came of them."""

from typing import TYPE_CHECKING, Literal, Self

from pydantic import Field

from engine.core.dice import Hand, Throw
from engine.core.errors import Refused
from engine.core.model import Model
from engine.core.requests import Offer, Pick, Request
from engine.core.result import Effect, Result
from engine.games import FIGURES, SECRET_FIGURES, AnyCall, AnyWorld

SET_ASIDE = "set_aside"


class Finished(Model):
    """How far a roll's answers went when it was done, before an offer reopened it."""

    throws: int
    picks: tuple[str, ...]


class Roll(Result):
    """A call resolved by throws. All but `call`, `sheets`, `throws` and `picks` is worked out from those."""

    id: int
    revision: int = 1
    status: Literal["waiting", "done", "cancelled"] = "waiting"
    call: AnyCall
    sheets: AnyWorld
    throws: tuple[Throw, ...] = ()
    picks: dict[str, Pick] = Field(default_factory=dict)
    uncalled: bool = False  # thrown with no call open, so it may still be claimed
    next_thrower: str | None = None
    requests: tuple[Request, ...] = ()
    effects: tuple[Effect, ...] = ()
    known_effects: tuple[Effect, ...] | None = None  # as done in the players' world, if that differed
    known_sheets: AnyWorld | None = None  # as players knew them, if that differed
    known_offers: tuple[Offer, ...] | None = None  # as those sheets would have them
    masked: Result | None = None  # as players are told it, if its names or numbers would tell a secret
    finished: Finished | None = None
    unsettled: Literal["ask", "replay"] | None = None  # a correction reopened it: what of later play?

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> object:
            """A game's own figures read as they do in the JSON, as in `roll.luck`."""
            if name in FIGURES + SECRET_FIGURES:
                return self.figures.get(name)
            return super().__getattr__(name)

    @property
    def label(self) -> str | None:
        return self.call.label

    @property
    def free(self) -> bool:
        return self.call.kind == "free"

    @property
    def waiting_for(self) -> Request | None:
        """The request that the next throw answers. In a group, the other `requests` are open too."""
        return self.requests[0] if self.requests else None

    @property
    def hides_dice(self) -> bool:
        """Whether dice that come now may be the GM's secret."""
        return self.call.secret or any(request.private for request in self.requests)

    @property
    def picked(self) -> list[str]:
        """Every name in its picks."""
        return [who for pick in self.picks.values() for who in (pick.who, *(pick.shares or ())) if who]

    @property
    def named(self) -> list[str]:
        """Everybody whom its call and picks may name."""
        return [*self.call.named, *self.picked]

    def cancelled(self, verdict: str) -> Self:
        ended = self.but(status="cancelled", verdict=verdict, outcome=None, critical=None, finished=None)
        return ended.but(requests=(), offers=(), effects=())

    def as_finished(self, finished: Finished) -> Self:
        picks = {name: pick for name, pick in self.picks.items() if name in finished.picks}
        return self.but(throws=self.throws[: finished.throws], picks=picks, finished=None)

    def hand(self, request: str) -> Hand:
        return Hand.gather(request, self.throws)

    def dice_request(self, name: str | None = None) -> Request:
        """The open request for dice with this name, or else the first."""
        for request in self.requests:
            if request.kind == "choice":
                raise Refused(f"The roll is waiting for a choice, not for dice. {request.prompt}")
            if name in (None, request.name):
                return request
        wanted = ", ".join(request.name for request in self.requests) or "nothing"
        raise Refused(f"The roll isn't waiting for {name or 'dice'}: it wants {wanted}.")

    def with_throw(self, throw: Throw, request: str) -> Self:
        return self.but(throws=(*self.throws, throw.but(request=request)))

    def without(self, throw: Throw) -> Self:
        return self.but(throws=tuple(other for other in self.throws if other is not throw))

    def without_throws(self, request: str) -> Self:
        return self.but(throws=tuple(throw for throw in self.throws if throw.request != request))

    def with_pick(self, name: str, pick: Pick) -> Self:
        return self.but(picks={**self.picks, name: pick})

    def with_damage_die(self, request: str, index: int) -> Self:
        """Mark one die of a request's hand, whichever of its throws that die came in."""
        throws = []
        for throw in self.throws:
            if throw.request == request:
                throw = throw.but(damage_die=index if 0 <= index < len(throw.dice) else None)
                index -= len(throw.dice)
            throws.append(throw)
        return self.but(throws=tuple(throws))

    def setting_aside(self, names: tuple[str, ...]) -> Self:
        """Have these requests asked afresh. Their dice stay on record."""
        return self.but(
            throws=tuple(old.but(request=SET_ASIDE) if old.request in names else old for old in self.throws),
            picks={name: pick for name, pick in self.picks.items() if name not in names},
        )
