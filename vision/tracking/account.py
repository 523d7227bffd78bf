"""Which of the dice at rest lay there before, and how the others came. Every one is accounted for."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import product

from vision.reading.colour import alike
from vision.reading.doubts import SURE
from vision.reading.reading import FoundDie, Reason
from vision.tracking.again import UNMOVED, all_in_old_places, in_an_old_pattern, was_emptied
from vision.tracking.clearing import only_cleared
from vision.tracking.flight import seen_rolling, seen_thrown, stayed_in_sight
from vision.tracking.glide import glided
from vision.tracking.landing import Kind
from vision.tracking.mark import SAME
from vision.tracking.story import Hindsight, Story

# Distances are in edges of a die.
IN_PLACE = 0.6  # a die that tips over goes further
NUDGE = 1.5  # a hand that moves a die no further, face unchanged, has only nudged it
TIP = 2.2  # a die that tips over goes no further
JOLT = 4  # nor does one that slides when the table is bumped
WELL_CLEAR = 2  # a die that stops this far from any hand wasn't pushed there
IDENTICAL = 0.95  # so like its earlier self that another face is only the reader's wavering
A_THROW = 0.8  # seconds between the first die of a throw to stop and the last, as a rule


@dataclass
class Account:
    """`kind` is None if nothing came. `gone` are the earlier dice that no present one stands for."""

    new: list[Story]
    gone: list[Story]
    kind: Kind | None = None
    doubts: dict[Story, Reason] = field(default_factory=dict)

    def pair_off(self, same: Callable[[Story, Story], bool]) -> list[tuple[Story, Story]]:
        """Take out the earlier and present dice that pass the test, nearest first."""
        pairs = []
        for a, b in sorted(((a, b) for a in self.gone for b in self.new), key=lambda pair: _apart(*pair)):
            if a in self.gone and b in self.new and same(a, b):
                self.gone.remove(a)
                self.new.remove(b)
                pairs.append((a, b))
        return pairs


def account_for(
    earlier: Sequence[Story], vanished: Sequence[Story], present: Sequence[Story], past: Hindsight
) -> Account:
    """Explain the tray with as few new dice as the evidence allows. The expected count settles a tie.

    `vanished` are the dice that have gone from sight since the last sure throw.
    """
    old, clear = [*earlier, *vanished], [b for b in present if not _unclear(b)]
    if was_emptied(old, clear, past) and any(_tumbled(b, old) for b in clear):
        # Or else the camera turned away, or a sheet of the floor's colour lay over them.
        unseen = not any(map(seen_rolling, clear)) or glided(clear)
        return Account([*present], [*earlier], "thrown", {b: "placed" for b in present if unseen})
    account = Account(list(present), list(earlier))
    alone = _take_out_the_unmoved(account)
    back = [b for _, b in account.pair_off(_just_as)]  # whatever hid them meanwhile
    back += [b for b in account.new if any(_just_as(a, b) for a in vanished)]
    account.new = [b for b in account.new if b not in back]
    if past.is_relit and all_in_old_places(old, account.new):  # in glare they look, and are read, otherwise
        account.new = []
    if not account.new:
        return account
    nudged = account.pair_off(_shifted)
    _pair_off_knocked(account)
    handled = [a for a in account.gone if not a.struck]
    tumbled = next((b for b in account.new if _tumbled(b, handled)), None)
    if tumbled and _pushed(account.new, account.gone):
        account.kind = "moved"
        return account
    if tumbled and not only_cleared(past):
        # One that the camera has only just turned to may have come with the others, or long before.
        late = [b for b in alone if not b.in_backdrop and b not in account.new + back]
        late += back if len(back) == 1 and back[0].bare_at else []  # one may, by chance
        late += [b for a, b in nudged if not a.struck and b.arrival.t > tumbled.arrival.t - A_THROW / 2]
        _sort_out_the_touched(account, late, tumbled.arrival.t, past)
        if not seen_thrown(account.new) or in_an_old_pattern(old, [b for b in account.new if b in clear]):
            account.doubts |= dict.fromkeys(account.new, "placed")
        return account
    # All of it happened by hand. Dice that were shaken may keep their faces, and then only seem slid.
    slid = [b for _, b in account.pair_off(lambda a, b: _same_face(a, b) and _alike(a, b))]
    if account.new or not any(b.arrival.clearance for b in slid):
        account.new += slid
        account.new += [b for _, b in nudged if _uncovered_with(b, account.new)]
    account.kind = "moved" if account.new else None
    return account


def same_face(a: FoundDie, b: FoundDie) -> bool:
    return (a.sides, a.face) == (b.sides, b.face)


def _take_out_the_unmoved(account: Account) -> list[Story]:
    """Returns the dice that are in no earlier one's place, be they new or not."""
    others_came = not all(b.as_before for b in account.new)

    def went_away(b: Story) -> bool:
        return b.was_away and not (others_came and b.was_only_passed)

    account.pair_off(lambda a, b: _in_place(a, b) and not went_away(b))
    # A die that the backdrop shows too lay there unread, or is a print on the tray's floor.
    alone = [b for b in account.new if all(_apart(a, b) > IN_PLACE or _unclear(a) for a in account.gone)]
    account.new = [b for b in account.new if b not in alone or not b.as_before or went_away(b)]
    return alone


def _uncovered_with(b: Story, others: list[Story]) -> bool:
    return not b.arrival.clearance and any(abs(b.arrival.t - c.arrival.t) < A_THROW for c in others)


def _in_place(a: Story, b: Story) -> bool:
    least = IDENTICAL if _turned(a, b) else SAME
    return _apart(a, b) <= IN_PLACE and a.mark.resemblance(b.shown_in) >= least


def _just_as(a: Story, b: Story) -> bool:
    return _apart(a, b) <= UNMOVED and _same_face(a, b) and _in_place(a, b)


def _shifted(a: Story, b: Story) -> bool:
    # Colours are left out for a die in its place: a coloured lamp may have come on.
    if _unclear(a) or not _same_face(a, b) or _apart(a, b) > (NUDGE if _alike(a, b) else IN_PLACE):
        return False
    if a.struck or a.mark.resemblance(b.shown_in) >= SAME:
        return _apart(a, b) > IN_PLACE or not b.was_away
    return not (b.by_itself and b.arrival.t - a.departure.t > 0.3)  # for a while it was in neither place


def _pair_off_knocked(account: Account) -> None:
    struck = [a for a in account.gone if not _unclear(a) and a.struck]
    for a, b in product(struck, account.new):
        # No knock leaves a die on its spot: it was taken away and thrown again, or another lies on it.
        if _apart(a, b) <= IN_PLACE and (b.was_away if _same_face(a, b) else not a.was_away):
            account.doubts |= {b: "stacked"} if _turned(a, b) else {}
            struck = [each for each in struck if each is not a or _unclear(b)]
    if len(account.new) < 0.6 * len(struck):  # no knock makes dice vanish: an unnoticed hand took them
        return
    if len(account.new) <= len(struck) and not account.doubts:  # nothing came in to strike them
        if all(any(_jolted(a, b) for a in struck) for b in account.new):
            account.pair_off(lambda a, _: a in struck)
        return
    for a in (a for a in struck if not a.unseen):
        if suspects := [b for b in account.new if _alike(a, b) and b.arrival.t >= a.departure.t]:
            account.gone.remove(a)
            account.new.remove(min(suspects, key=lambda b: _apart(a, b)))
            account.doubts |= {b: "knocked" for b in suspects if len({c.die.face for c in suspects}) > 1}


def _jolted(a: Story, b: Story) -> bool:
    if _same_face(a, b):
        return _apart(a, b) <= JOLT
    left_at = next((each.t for each in a.past.sights if each.t > a.departure.t), a.departure.t)
    return _apart(a, b) <= TIP and b.arrival.t - left_at < A_THROW  # no die takes longer to tip over


def _pushed(dice: list[Story], gone: list[Story]) -> bool:
    """A finger is too thin to be noticed every time, but the dice that it pushes keep their faces."""
    if Counter(b.die.face for b in dice) - Counter(a.die.face for a in gone):
        return False
    return all(any(_same_face(a, b) and _alike(a, b) and stayed_in_sight(a, b) for a in gone) for b in dice)


def _pushed_beforehand(account: Account, t: float) -> list[Story]:
    """Those that were pushed out of the way of the others, which came to rest by `t`."""
    for before in (0.4, 0.55, 0.7, 0.85, 1, 1.2) if account.gone else ():  # flying dice hide them in some
        first = [b for b in account.new if b.lay_there_at(t - before)]
        if 0 < len(first) < len(account.new) and _pushed(first, account.gone):
            return first
    return []


def _tumbled(b: Story, handled: list[Story]) -> bool:
    return b.by_itself and (b.arrival.clearance >= WELL_CLEAR or not any(_same_face(a, b) for a in handled))


def _sort_out_the_touched(account: Account, late: list[Story], t: float, past: Hindsight) -> None:
    """Beside dice that tumbled at about `t`, one that a hand was near may be thrown too, or only moved."""
    early = [b for b in account.new if b.lay_there_at(t - A_THROW) and not b.by_itself]
    account.pair_off(lambda a, b: b in early and _same_face(a, b) and _alike(a, b))
    account.kind, count = "thrown", past.sight.expected.count
    if count != len(account.new) and (first := _pushed_beforehand(account, past.rolled_at)):
        account.new = [b for b in account.new if b not in first]
        early += account.new
    if count != len(account.new):
        account.new += late
    if count != len(account.new):
        account.doubts |= dict.fromkeys(early + late, "placed")


def _apart(a: Story, b: Story) -> float:
    return max(a.mark.edges_to(b.mark), b.mark.edges_to(a.mark))  # a whole tray can pass for a die


def _same_face(a: Story, b: Story) -> bool:
    """Of the other kinds, many a die is plainly a die, and its face a guess."""
    guessed = a.die.sides == b.die.sides != 6 and min(a.die.confidence, b.die.confidence) < SURE
    return guessed or same_face(a.die, b.die)


def _alike(a: Story, b: Story) -> bool:
    return a.die.sides == b.die.sides and alike(a.die.rgb, b.die.rgb)


def _turned(a: Story, b: Story) -> bool:
    """The same pixels may be read as another kind, once other kinds are expected."""
    return a.die.sides == b.die.sides and not (_same_face(a, b) or _unclear(a) or _unclear(b))


def _unclear(story: Story) -> bool:
    """It may be no die at all, so it explains no other."""
    return story.die.sides == 6 and story.die.confidence < SURE
