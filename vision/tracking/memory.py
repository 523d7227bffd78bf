"""The dice that earlier looks found, by which the next look is explained."""

from collections import deque

from vision.reading.doubts import SURE
from vision.reading.reading import MAX_DICE, Reading
from vision.tracking.mark import OTHER, Mark
from vision.tracking.pairs import IDENTICAL, IN_PLACE, UNMOVED
from vision.tracking.rest import Rest
from vision.tracking.sight import Sight
from vision.tracking.survey import Noted, Survey
from vision.tracking.trail import Trail

_UNDER_FINGERS = 2  # edges from the rim: fingers that show no more can hide a die unnoticed
_STILL_ITS_ROLL = 5  # seconds after a throw


class Memory:
    def __init__(self) -> None:
        self.known: list[Noted] = []  # as the tray was last accounted for
        self.vanished: deque[Noted] = deque(maxlen=2 * MAX_DICE)  # or half hidden, since the last sure throw
        self.set_down: deque[Noted] = deque(maxlen=MAX_DICE)  # since the tray was last accounted for
        self.glimpsed: deque[Mark] = deque(maxlen=2 * MAX_DICE)  # new since then, whole and with a clear face
        self.swept: Rest | None = None  # the fullest throw since then that lost dice before it stood
        self._last_throw: tuple[Sight, float] | None = None  # a sure one's backdrop, and when it lay still

    def has_seen_all_of(self, survey: Survey) -> bool:
        plain = [each.mark for each in survey.dice if not each.doubt]
        return all(any(old.mark.edges_to(mark) <= UNMOVED for old in self.known) for mark in plain)

    def note(self, survey: Survey) -> None:
        """Of a look that may yet be replaced."""
        clear = [each.mark for each in survey.new if not each.doubt or each.die.confidence >= SURE]
        self.glimpsed += [mark for mark in clear if mark.room_in(survey.sight) > 1]
        if not (survey.kind == "thrown" and survey.plain):
            old = [*self.known, *self.set_down]
            plain = [each for each in survey.dice if each.doubt in (None, "placed")]
            self.set_down += [each for each in plain if not any(map(each.lies_as, old))]

    def begin_with(self, survey: Survey) -> None:
        """Until the tray is first accounted for, what is not new lay there."""
        self.known = self.known or [each for each in survey.dice if not each.new]

    def give_up(self, rest: Rest, later: Survey, trail: Trail) -> None:
        """A later survey shows other dice, before those could count."""
        is_fullest = not self.swept or self.swept.best.legible <= rest.best.legible
        if is_fullest and rest.has_lost_dice_by(later) and rest.lay_a_while(trail):
            self.swept = rest

    def swept_leaving(self, rest: Rest) -> Rest | None:
        return self.swept if self.swept and self.swept.has_lost_dice_by(rest.best) else None

    def swept_before(self, rest: Rest) -> Rest | None:
        """Once only, since it is then reported."""
        if not (self.swept and self.swept.is_followed_by(rest)):
            return None
        swept, self.swept = self.swept, None
        return swept

    def came_with_the_last_throw(self, mark: Mark, t: float) -> bool:
        """Of a die that lies there unread. The tray before that throw doesn't show it."""
        if self._last_throw is None or t - self._last_throw[1] > _STILL_ITS_ROLL:
            return False
        before = self._last_throw[0]
        is_known = any(mark.edges_to(old.mark) <= IN_PLACE for old in self.vanished)
        return not is_known and (mark.room_in(before) < 0.5 or mark.resemblance(before) < OTHER)

    def know(self, reading: Reading, backdrop: Sight) -> None:
        """These lie there, in place of whatever was read at their places."""
        found = [Noted(d, Mark.of(d.x, d.y, d.edge, backdrop), None, new=False) for d in reading.dice]
        rest = [old for old in self.known if all(old.mark.edges_to(each.mark) > IN_PLACE for each in found)]
        self.known = found + rest

    def settle(self, survey: Survey, backdrop: Sight, *, sure_throw: bool) -> None:
        """The tray is accounted for, as in that survey."""
        if survey.kind:
            self._last_throw = (backdrop, survey.sight.t) if sure_throw else None
        gone = [old for old in self.known if not _is_as_it_was(old, survey)]
        if sure_throw:
            self.vanished.clear()
            gone = [old for old in gone if old.mark.room_in(survey.sight) < _UNDER_FINGERS]
        self.vanished += gone
        self.known = survey.dice + survey.unseen
        self.set_down.clear()
        self.glimpsed.clear()
        self.swept = None


def _is_as_it_was(old: Noted, survey: Survey) -> bool:
    return any(map(old.lies_as, survey.dice)) and old.mark.resemblance(survey.sight) >= IDENTICAL
