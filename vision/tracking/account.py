"""Which of the dice at rest lay there before, and how the others came. Every one is accounted for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import product

from vision.reading.reading import Reason
from vision.tracking import pairs
from vision.tracking.again import all_in_old_places, in_an_old_pattern, was_emptied
from vision.tracking.clearing import only_cleared
from vision.tracking.flight import WELL_CLEAR, flew_in, moved_there, rolled_off, seen_rolling, seen_thrown
from vision.tracking.glide import glided
from vision.tracking.hindsight import Hindsight
from vision.tracking.landing import Kind
from vision.tracking.pairs import IN_PLACE, apart
from vision.tracking.story import PASSING, Story

A_THROW = 0.8  # seconds between the first die of a throw to stop and the last, as a rule
AHEAD = 0.38  # seconds: a die that is moved out of the way lies there so long before a thrown one

Pair = tuple[Story, Story]  # an earlier die, and a present one


@dataclass
class Account:
    """`kind` is None if nothing came. `gone` are the earlier dice that no present one stands for."""

    new: list[Story]
    gone: list[Story]
    kind: Kind | None = None
    doubts: dict[Story, Reason] = field(default_factory=dict)
    unnoticed: list[Story] = field(default_factory=list)  # lay there, though no earlier look read them

    def pair_off(self, same: Callable[[Story, Story], bool]) -> list[Pair]:
        """Take out the earlier and present dice that pass the test, nearest first."""
        found = []
        for a, b in sorted(product(self.gone, self.new), key=lambda pair: apart(*pair)):
            if a in self.gone and b in self.new and same(a, b):
                self.gone.remove(a)
                self.new.remove(b)
                found.append((a, b))
        return found


def account_for(
    earlier: Sequence[Story], vanished: Sequence[Story], present: Sequence[Story], past: Hindsight
) -> Account:
    """Explain the tray with as few new dice as the evidence allows. The expected count settles a tie.

    `vanished` are the dice that have gone from sight since the last sure throw, or under its hand.
    """
    old, clear = [*earlier, *vanished], [b for b in present if not b.unclear]
    if was_emptied(earlier, old, clear, past) and any(_tumbled(b, old) for b in clear):
        # Or else the camera turned away, or a sheet of the floor's colour lay over them.
        unseen = not any(map(seen_rolling, clear)) or glided(clear)
        return Account([*present], [*earlier], "thrown", {b: "placed" for b in present if unseen})
    account = Account(list(present), list(earlier))
    late, in_place = _take_out_the_unmoved(account, vanished)
    if past.is_relit and all_in_old_places(old, account.new):  # in glare they look, and are read, otherwise
        account.new = []
    nudged = account.pair_off(pairs.shifted)
    fallen = [(a, b) for a, b in in_place + nudged if pairs.may_have_fallen_back(a, b)]
    if not account.new:  # under a hand of the floor's colour, any die seems to go and to come back
        account.new = [b for a, b in fallen if not pairs.exactly_as(a, b) and b.by_itself and seen_rolling(b)]
        account.kind = "moved" if account.new else None
        return account
    _pair_off_knocked(account, past.sight.expected.count, swept=len(account.gone) == len(earlier))
    handled = [a for a in account.gone if not a.struck]
    if not any(_tumbled(b, handled) for b in account.new) or only_cleared(past):
        return _by_hand(account, [b for _, b in nudged])
    pushed = _pushed(account)
    free = [b for b in account.new if b not in pushed]
    if not any(b.by_itself for b in free):
        return Account(account.new, account.gone, "moved", account.doubts)
    flown = next((b for b in free if flew_in(b, account.new)), None)
    t, early = _first_to_land(account.new, free, flown)
    early += [b for b in pushed if any(pairs.never_left(a, b) for a in account.gone)]
    early += [b for b, came in pushed.items() if came < t - AHEAD / 2 and not b.by_itself]
    early += [b for b in account.new if b.came_from_under_a_hand(by=t)]
    late += _sort_out_the_nudged(account, [(a, b) for a, b in nudged if b.arrival.t > t - A_THROW])
    late += [b for a, b in in_place if (a, b) in fallen and b not in late and b.arrival.t > t - A_THROW]
    _sort_out_the_touched(account, early, late, pushed, t, past.sight.expected.count)
    _doubt_the_half_covered(account, vanished)
    plain = [b for b in account.new if b in clear]
    if not seen_thrown(account.new, free, flown) or in_an_old_pattern(old, plain):
        account.doubts |= dict.fromkeys(account.new, "placed")
    return account


def doubts_about(set_down: Sequence[Story], thrown: Sequence[Story]) -> dict[Story, Reason]:
    """Dice were read where a hand had left them. Once the throw has struck them, they seem a part of it."""
    doubts: dict[Story, Reason] = {}
    for a in (each for each in set_down if each.seen_in):
        first, last = a.seen_in[0].t, a.seen_in[-1].t
        if jogged := [b for b in thrown if apart(a, b) <= IN_PLACE and pairs.faces_match(a, b)]:
            others = [b.arrival.t for b in thrown if b not in jogged]
            doubts |= {b: "placed" for b in jogged if others and first < min(others) - AHEAD}
        elif last < a.shown_in.t and a.lay_on_the_floor:
            soon = (b for b in thrown if 0 <= b.arrival.t - last < pairs.IN_HAND)
            doubts |= {b: "knocked" for b in soon if pairs.alike(a, b)}
    return doubts


def _take_out_the_unmoved(account: Account, vanished: Sequence[Story]) -> tuple[list[Story], list[Pair]]:
    """Returns those that may be new all the same if others were thrown, and all in earlier dice's places."""
    in_place = account.pair_off(lambda a, b: pairs.in_place(a, b) and not b.went_away)
    # A die that the backdrop shows too lay there unread, or is a print on the tray's floor.
    alone = [b for b in account.new if all(apart(a, b) > IN_PLACE or a.unclear for a in account.gone)]
    unread = [b for b in alone if b.as_before and not b.went_away]
    old = [*account.gone, *vanished]  # whatever hid them meanwhile
    back = [b for b in account.new if b not in unread and any(pairs.just_as(a, b) for a in old)]
    account.new, account.unnoticed = [b for b in account.new if b not in unread + back], unread
    in_place += [(a, b) for a, b in product(account.gone, back) if apart(a, b) <= IN_PLACE]
    account.gone = [a for a in account.gone if all(apart(a, b) > IN_PLACE for b in back)]
    # The camera may only just have turned to a die, and one may fall just as another lay.
    fell = len(back) == 1 and back[0].bare_at and (account.gone or vanished)
    return [b for b in unread if not b.in_backdrop] + (back if fell else []), in_place


def _pair_off_knocked(account: Account, count: int | None, *, swept: bool) -> None:
    """If the tray was `swept`, no earlier die is left in its place, and all may have been thrown again."""
    struck = _struck(account, count or (len(account.gone) if swept else None))
    if len(account.new) <= len(struck) and not account.doubts:  # nothing came in to strike them
        if all(any(pairs.jolted(a, b) for a in struck) for b in account.new):
            # One that is unlike them all may have been thrown, and hide the one that it struck.
            unlike = [b for b in account.new if not any(pairs.alike(a, b) for a in struck)]
            account.doubts |= dict.fromkeys(unlike, "knocked")
            account.pair_off(lambda a, b: a in struck and b not in unlike)
        return
    for a, b in product(account.gone, account.new):  # one that the rim cut off may be knocked into view
        if a.unclear and not a.shows and a.struck and pairs.tipped(a, b):
            account.doubts[b] = "knocked"
    with_others = swept and len(account.gone) > 1  # a hand that has taken all the others took that one too
    for a in struck:
        _follow_the_knock(account, a, taken=with_others and not a.struck)


def _struck(account: Account, likely: int | None) -> list[Story]:
    """`likely` is a number of new dice that needs no knock to explain it."""
    gone = [a for a in account.gone if not a.unclear]
    struck = [a for a in gone if a.struck or any(pairs.tipped(a, b) for b in account.new)]
    if len(account.new) <= len(struck):
        struck = [a for a in gone if a.struck]
    elif len(account.new) == likely:  # as it may be by chance, if this is one handful of several
        struck = [a for a in gone if a.struck or any(pairs.tipped_at_once(a, b) for b in account.new)]
    for a, b in product(struck, account.new):
        # No knock leaves a die on its spot: it was taken away and thrown again, or another lies on it.
        if apart(a, b) <= IN_PLACE and (b.was_away if pairs.faces_match(a, b) else not a.was_away):
            if pairs.turned(a, b):  # or has struck it away, and stopped in its place
                account.doubts |= {each: "knocked" for each in account.new if pairs.tipped(a, each)}
                account.doubts[b] = "stacked"
            struck = [each for each in struck if each is not a or b.unclear]
    return struck


def _follow_the_knock(account: Account, a: Story, *, taken: bool) -> None:
    """Take out the die that it most likely became, and doubt the others if it matters which."""
    alike = [] if a.unseen else [b for b in account.new if pairs.alike(a, b)]
    suspects = [b for b in alike if b.arrival.t >= a.departure.t]
    if not (a.shows or any(apart(a, b) <= pairs.JOLT for b in suspects)):
        # A coloured light may have changed its looks, or pass for a cover.
        near = [b for b in account.new if apart(a, b) <= pairs.TIP and b.arrival.t >= a.departure.t]
        account.doubts |= dict.fromkeys(near and near + suspects, "knocked")
    in_time = any(pairs.in_time(a, b) and b.arrival.t <= a.departure.t + 2 * A_THROW for b in suspects)
    if taken or not in_time:
        account.doubts |= dict.fromkeys(suspects, "knocked")  # more likely, a hand took it
    else:
        account.gone.remove(a)
        likely = [b for b in suspects if pairs.tipped(a, b)] or suspects
        account.new.remove(min(likely, key=lambda b: apart(a, b) - pairs.faces_match(a, b) / 2))
        may_have_been_taken = not a.struck or a.uncovered_at - a.departure.t > PASSING
        matters = may_have_been_taken or len({b.die.face for b in suspects}) > 1
        account.doubts |= {b: "knocked" for b in suspects if matters}


def _tumbled(b: Story, handled: list[Story]) -> bool:
    is_clear = b.arrival.clearance >= WELL_CLEAR
    return b.by_itself and (is_clear or not any(pairs.faces_match(a, b) for a in handled))


def _by_hand(account: Account, nudged: list[Story]) -> Account:
    """Dice that were shaken may keep their faces, and then only seem slid or nudged."""
    twins = account.pair_off(pairs.twins)
    slid = [b for _, b in twins]
    # Those that went out of sight may have been picked up, and have fallen on the same faces.
    dropped = ((b.by_itself or not pairs.too_soon(a, b)) and not rolled_off(a, b) for a, b in twins)
    if account.new or not any(b.arrival.clearance for b in slid) or all(dropped):
        account.new += slid
        times = [b.arrival.t for b in account.new]
        hidden = [b for b in nudged if not b.arrival.clearance]
        account.new += [b for b in hidden if any(abs(b.arrival.t - t) < A_THROW for t in times)]
    account.kind = "moved" if account.new else None
    return account


def _pushed(account: Account) -> dict[Story, float]:
    """The new dice that may only have been pushed, and when each came."""
    pushed: dict[Story, float] = {}
    for a in (each for each in account.gone if not each.shows):
        times = [(b, t) for b in account.new if b not in pushed and (t := moved_there(a, b))]
        pushed.update(sorted(times, key=lambda each: each[1])[:1])
    return pushed


def _first_to_land(dice: list[Story], free: list[Story], flown: Story | None) -> tuple[float, list[Story]]:
    """When the first thrown die stopped, and which lay there well before. If none did, any will do."""
    t = flown.showed_at if flown else max(b.showed_at for b in free if b.by_itself)
    if not (early := _there_before(dice, t)):  # it is dear to work out how more of them came
        return t, []
    sooner = {b: sight.t for b in free if (sight := b.showed_by(t - AHEAD / 2))}
    t = next((b.showed_at for b in sorted(sooner, key=sooner.__getitem__) if flew_in(b, dice)), t)
    return t, _there_before(early, t)


def _there_before(dice: list[Story], t: float) -> list[Story]:
    """Not by their arrivals: if the others fly over a die that was set down, it seems to come with them."""
    shown = ((b, sight) for b in dice if (sight := b.showed_by(t - AHEAD / 2)))
    return [b for b, sight in shown if b.showed_by(t - AHEAD) or b.was_under_a_hand(sight.t)]


def _sort_out_the_nudged(account: Account, nudged: list[Pair]) -> list[Story]:
    """Of those that stopped with the throw, returns the ones that may have been thrown again."""
    late = []
    for a, b in nudged:
        if not (a.struck or pairs.too_soon(a, b)):
            late.append(b)
        elif pairs.may_have_swapped(a, b):
            rivals = (each for each in account.new if pairs.tipped(a, each))
            account.doubts |= {each: "knocked" for each in rivals if not pairs.faces_match(each, b)}
    return late


def _doubt_the_half_covered(account: Account, vanished: Sequence[Story]) -> None:
    """Fingers over an earlier die may change its face. An unnoticed hand may hide one until it is jogged."""
    for a, b in product(account.gone, account.new):
        if apart(a, b) <= IN_PLACE and a.unseen and not b.was_away:
            account.doubts.setdefault(b, "no_plain_face")
    for a, b in product(vanished, account.new):
        if apart(a, b) <= pairs.NUDGE and pairs.twins(a, b) and not b.was_away:
            account.doubts.setdefault(b, "knocked")


def _sort_out_the_touched(
    account: Account,
    early: list[Story],
    late: list[Story],
    pushed: dict[Story, float],
    t: float,
    count: int | None,
) -> None:
    """Beside dice that tumbled by `t`, one that a hand was near may be thrown too, or only moved."""
    account.kind = "thrown"
    account.new = [b for b in account.new if pushed.get(b, t) > t - A_THROW or b.by_itself]
    early = [b for b in early if b in account.new]
    if count != len(account.new) and any(pushed.get(b, t) < t - AHEAD for b in account.new):
        early = account.new = [b for b in account.new if pushed.get(b, t) >= t - AHEAD]
    if count != len(account.new):
        account.new = [*account.new, *late]
    if count != len(account.new):
        account.doubts |= dict.fromkeys(early + late, "placed")
