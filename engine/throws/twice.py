"""The GM gives the dice as they lie. Some may have been counted, and the throw of others may be held."""

from collections import Counter
from collections.abc import Iterable, Sequence

from engine.core.dice import Die
from engine.core.kinds import Sides
from engine.core.requests import Request, options
from engine.state.pending_step import Alike, PendingStep
from engine.state.state import Question, Seen, SeenDoubt
from engine.throws.fit import ask, same_colour


def note_given(step: PendingStep, given: Sequence[Die], instead_of: Question | None) -> None:
    """Mark the held throws that show these faces, or some of those that the tray hadn't read for sure."""
    sure = _faces(instead_of.sure_dice if instead_of else ())

    def is_among_them(seen: Seen) -> bool:
        faces = _faces(seen.dice)
        return bool(faces) and (faces == _faces(given) or faces <= _faces(given) - sure)

    step.update(held=tuple(it.but(twice=True) if is_among_them(it) else it for it in step.state.held))


def repeats_the_last_throw(step: PendingStep, seen: Seen) -> bool:
    """That of the open roll, or with none open, of the roll on the stage."""
    roll = step.state.roll or step.find(step.state.staged or 0)
    thrown = [it for it in roll.throws if it.source != "tray"] if roll and roll.status != "cancelled" else []
    return any(_faces(last.dice) == _faces(seen.dice) for last in thrown[-1:])


def question(seen: Seen, request: Request | None) -> Question:
    prompt = "Have you just counted this throw?"
    labels = {"dismiss": "Yes, the same dice", "apart": "No, another throw"}
    return ask("twice", prompt, seen, request).but(options=options(labels))


def take_as_another_throw(step: PendingStep, asked: Question) -> None:
    seen = Seen(dice=asked.dice, damage_die=asked.damage_die, doubts=asked.doubts, photo=asked.photo)
    step.update(held=(seen, *step.state.held))


def without_lying(seen: Seen, counted: Sequence[Die], request: Request, alike: Alike) -> Seen:
    """A reading of the whole tray, less those counted dice, if they all still lie there."""
    left = list(range(len(seen.dice)))
    for die in counted:
        same = [at for at in left if (seen.dice[at].sides, seen.dice[at].face) == (die.sides, die.face)]
        found = next((at for at in same if same_colour(die, seen.dice[at], alike)), None)
        if found is None or len(left) == 1:
            return seen
        left.remove(found)
    if (
        counted and len(seen.dice) == request.wanted
    ):  # they may have been taken out, and new ones show the same
        why = "a die that has been counted showed the same"
        doubted = (SeenDoubt(die=at, why=why, about="new") for at in range(len(seen.dice)) if at not in left)
        return seen.but(doubts=(*doubted, *seen.doubts))
    doubts = [it.but(die=left.index(it.die) if it.die in left else None) for it in seen.doubts]
    return seen.but(dice=tuple(seen.dice[at] for at in left), damage_die=None, doubts=tuple(doubts))


def _faces(dice: Iterable[Die]) -> Counter[tuple[Sides, int]]:
    return Counter((die.sides, die.face) for die in dice)
