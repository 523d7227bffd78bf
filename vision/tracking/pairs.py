"""Whether a die at rest, `b`, may be an earlier one, `a`."""

from vision.reading import sets
from vision.reading.doubts import SURE
from vision.reading.reading import FoundDie
from vision.tracking.mark import OTHER, SAME
from vision.tracking.story import FLIGHT, TOUCH, Story

# Distances are in edges of a die.
_WAVERS = 0.04  # between two readings of one die
UNMOVED = 0.15
IN_PLACE = 0.6  # a die that tips over goes further
NUDGE = 1.5  # a hand that moves a die no further, face unchanged, has only nudged it
TIP = 2.2  # a die that tips over goes no further
JOLT = 4  # nor does one that slides when the table is bumped
_FLUNG = 5  # nor one that is struck
IDENTICAL = 0.95  # so like its earlier self that another face is only the reader's wavering
_JOGGED, _KNOCKED = 0.3, 0.65  # seconds for which a die that is struck slides on, and rolls on
IN_HAND = 0.75  # seconds: a die that is picked up and thrown takes longer to land


def same_face(a: FoundDie, b: FoundDie) -> bool:
    return (a.sides, a.face) == (b.sides, b.face)


def apart(a: Story, b: Story) -> float:
    return max(a.mark.edges_to(b.mark), b.mark.edges_to(a.mark))  # a whole tray can pass for a die


def faces_match(a: Story, b: Story) -> bool:
    """Of the other kinds, many a die is plainly a die, and its face a guess."""
    guessed = a.die.sides == b.die.sides != 6 and min(a.die.confidence, b.die.confidence) < SURE
    return guessed or same_face(a.die, b.die)


def alike(a: Story, b: Story) -> bool:
    return a.die.sides == b.die.sides and sets.alike(a.die.colouring, b.die.colouring)


def twins(a: Story, b: Story) -> bool:
    return faces_match(a, b) and alike(a, b)


def turned(a: Story, b: Story) -> bool:
    """The same pixels may be read as another kind, once other kinds are expected."""
    return a.die.sides == b.die.sides and not (faces_match(a, b) or a.unclear or b.unclear)


def in_place(a: Story, b: Story) -> bool:
    least = IDENTICAL if turned(a, b) else SAME
    return apart(a, b) <= IN_PLACE and a.mark.resemblance(b.shown_in) >= least


def just_as(a: Story, b: Story) -> bool:
    """On its very spot, it may still be partly covered. And the reader's place for a small die wavers."""
    if not faces_match(a, b) or apart(a, b) > IN_PLACE:
        return False
    return a.mark.resemblance(b.shown_in) >= (OTHER if apart(a, b) <= UNMOVED else IDENTICAL)


def exactly_as(a: Story, b: Story) -> bool:
    return apart(a, b) <= _WAVERS and a.mark.resemblance(b.shown_in) >= IDENTICAL


def shifted(a: Story, b: Story) -> bool:
    # Colours are left out for a die in its place: a coloured lamp may have come on.
    if a.unclear or not faces_match(a, b) or apart(a, b) > (NUDGE if alike(a, b) else IN_PLACE):
        return False
    if apart(a, b) <= UNMOVED:  # though its place seemed bare, as it does under a hand of the floor's colour
        return True
    if apart(a, b) <= IN_PLACE:
        return too_soon(a, b) or not (b.by_itself and (b.was_away or a.was_away_before(b.arrival.t)))
    if (a.struck and jolted(a, b)) or a.mark.resemblance(b.shown_in) >= SAME:
        return True
    return not (b.by_itself and b.arrival.t - a.departure.t > 0.3)  # for a while it was in neither place


def tipped(a: Story, b: Story) -> bool:
    """However near a hand was."""
    if apart(a, b) > _FLUNG or not alike(a, b) or b.arrival.t < a.departure.t:
        return False
    return in_time(a, b)


def tipped_at_once(a: Story, b: Story) -> bool:
    return tipped(a, b) and b.arrival.t - a.departure.t < _KNOCKED


def in_time(a: Story, b: Story) -> bool:
    return b.arrival.t - a.uncovered_at < _KNOCKED


def may_have_swapped(a: Story, b: Story) -> bool:
    """A thrown die may stop about where one lay that it struck. One that is only jogged stops sooner."""
    return apart(a, b) > (IN_PLACE / 2 if b.arrival.t - a.uncovered_at < _JOGGED else _WAVERS)


def may_have_fallen_back(a: Story, b: Story) -> bool:
    """Of one that seems to lie as it did: it may have been picked up, and thrown to that spot and face."""
    if a.unclear or (apart(a, b) <= _WAVERS and not b.went_away):
        return False
    return b.arrival.t - a.departure.t >= IN_HAND and a.departure.clearance <= TOUCH


def too_soon(a: Story, b: Story) -> bool:
    return 0 <= b.arrival.t - a.departure.t < IN_HAND


def never_left(a: Story, b: Story) -> bool:
    """Of one that may have been pushed: it came too soon, or lies beside that place on the same face."""
    return not a.unseen and (too_soon(a, b) or (apart(a, b) <= NUDGE and twins(a, b)))


def jolted(a: Story, b: Story) -> bool:
    return apart(a, b) <= (JOLT if faces_match(a, b) else TIP) and b.arrival.t - a.departure.t < FLIGHT
