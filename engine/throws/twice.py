"""The GM may give the dice as they lie by now, and so give some whose own throw is still held."""

from collections.abc import Sequence

from engine.core.dice import Die, tally
from engine.core.requests import Request, options
from engine.state.pending_step import PendingStep
from engine.state.state import Question, Seen
from engine.throws.fit import ask


def note_given(step: PendingStep, given: Sequence[Die], instead_of: Question | None) -> None:
    """Mark the held throws that show these faces, or some of those that the tray hadn't read for sure."""
    sure = tally(instead_of.sure_dice if instead_of else ())

    def is_among_them(seen: Seen) -> bool:
        faces = tally(seen.dice)
        return bool(faces) and (faces == tally(given) or faces <= tally(given) - sure)

    step.update(held=tuple(it.but(twice=True) if is_among_them(it) else it for it in step.state.held))


def question(seen: Seen, request: Request | None) -> Question:
    prompt = "Have you just counted this throw?"
    labels = {"dismiss": "Yes, the same dice", "apart": "No, another throw"}
    return ask("twice", prompt, seen, request).but(options=options(labels))
