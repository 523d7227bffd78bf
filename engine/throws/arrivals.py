"""Dice arriving from the camera: each throw is counted, asked about, or held until its turn."""

from engine.core import words
from engine.core.model import MAX_DICE
from engine.state.pending_step import PendingStep
from engine.state.roll import Roll
from engine.state.state import Loose, Question, Seen
from engine.throws import overtaking, rethrows, stragglers, twice, whole_tray
from engine.throws.fit import fit, unread
from engine.throws.loose_dice import use_thrown
from engine.throws.next_dice import may_come_next
from engine.throws.questions import about_dice, count, drop_question

MAX_HELD = 12
STRAY = 2  # with no call open, so few dice are only somebody fiddling


def see(step: PendingStep, seen: Seen) -> None:
    """Take new dice from the camera."""
    roll, question = step.state.roll, about_dice(step.state)
    if seen.outside:
        step.warn(f"Not counted: {words.dice(seen.outside)} just outside the tray.")
    if not seen.dice:
        _see_nothing(step, seen)
    elif len(seen.dice) > MAX_DICE:
        _refuse(step, seen, f"as a throw is at most {MAX_DICE}")
    elif seen.kind == "lying":
        if not seen.doubts:
            step.keep_loose(seen.throw)
    elif seen.timing == "stale":
        _see_stale(step, seen)
    elif roll and seen.timing == "early" and not question:
        _see_fresh(step, None, seen)
    elif roll and seen.timing == "early":
        _see_stale(step, seen)
    elif question:
        _see_during(step, question, seen)
    elif roll and roll.requests[0].kind == "choice":
        _see_before_choice(step, seen)
    elif whole_tray.is_on_offer(step, seen):
        use_thrown(step)
    elif seen.twice or whole_tray.repeats_the_last_throw(step, seen):
        step.update(question=twice.question(seen, roll.waiting_for if roll else None))
        step.alert()
    elif overtaking.follows_the_offer(step, seen):
        _hold_behind_the_offer(step, seen)
    else:
        _see_fresh(step, roll, seen)


def _refuse(step: PendingStep, seen: Seen, why: str) -> None:
    what = words.thrown(seen.throw.faces) if seen.dice else "something that can't be read"
    step.warn(f"Not counted: {what}, {why}.")
    step.alert()


def _see_nothing(step: PendingStep, seen: Seen) -> None:
    """Dice landed outside the tray, or something landed in it that can't be read."""
    roll = step.state.roll
    request = roll and roll.waiting_for
    if seen.doubts and seen.kind in ("thrown", "asked") and seen.timing == "in_time":
        if request and (about_dice(step.state) or request.kind == "choice"):
            _hold(step, seen)  # or the throws after it would count in its place
        elif step.state.question:
            step.warn("Not counted: something landed that can't be read.")
        elif overtaking.follows_the_offer(step, seen):
            _hold_behind_the_offer(step, seen)
        elif not request and (straggler := stragglers.question(step, seen)):
            step.update(question=straggler)
            step.alert()
        else:
            step.update(question=unread(seen, request or None))
    if roll and (step.warning or step.state.question):
        step.alert()


def _see_fresh(step: PendingStep, roll: Roll | None, seen: Seen) -> None:
    if seen.kind == "asked":
        seen = whole_tray.without_counted(step, seen, roll)
    if roll and seen.kind == "asked" and len(seen.dice) == roll.requests[0].count:
        # Everything in the tray was read, the dice already counted too.
        roll = step.advance(roll.without_throws(roll.requests[0].name))
    fitted = stragglers.question(step, seen) or fit(seen, roll, step.alike)
    if isinstance(fitted, Question):
        step.update(question=fitted)
        if fitted.reason == "unsure" and not step.state.roll:
            step.update(open_ended=Loose(throw=seen.throw, at=step.now, lying=seen.lying))
        if roll or len(seen.dice) > STRAY or fitted.reason == "joined":
            step.alert()
    elif fitted:
        count(step, roll, fitted)


def _see_stale(step: PendingStep, seen: Seen) -> None:
    """They may be the very dice that the GM has typed in meanwhile, so they are only offered."""
    if seen.kind != "moved":
        step.warn(f"Not counted: {words.thrown(seen.throw.faces)}, as play had moved on by then.")
        if not seen.doubts:
            step.keep_loose(seen.throw)


def _see_before_choice(step: PendingStep, seen: Seen) -> None:
    """Dice thrown before a choice has been made are offered, or asked about, once it has."""
    if seen.kind == "moved":
        return
    if seen.doubts or step.state.held:
        _hold(step, seen)
    else:
        step.keep_loose(seen.throw)
        step.alert()


def _see_during(step: PendingStep, question: Question, seen: Seen) -> None:
    """Dice that come while a question is open may answer it. If not, they wait their turn."""
    roll = step.state.roll
    if roll is None:
        _see_after_a_free_throw(step, question, seen)
        return
    answer = rethrows.answering(question, seen, roll, step.alike)
    may_be_others = rethrows.none_was_picked_up(question, seen) if answer else seen.kind != "moved"
    if seen.kind == "asked" and question.reason != "damage_die":
        twice.note_given(step, seen.dice, question)
        step.update(question=None)
        _see_fresh(step, roll, seen)
    elif may_be_others or may_come_next(step, roll, question, seen):
        _hold(step, seen)
    elif answer:
        _see_instead(step, answer)


def _see_after_a_free_throw(step: PendingStep, question: Question, seen: Seen) -> None:
    if _goes_on_by_default(step, question, seen):
        _hold(step, seen)
    elif mended := rethrows.free_throw_with(question, seen, step.alike):
        _see_instead(step, mended)
    elif whole := stragglers.with_its_rest(step, question, seen):
        _see_instead(step, whole)
    elif longer := stragglers.extended(step, question, seen):
        step.update(question=longer)
    elif seen.kind != "moved":
        drop_question(step)
        see(step, seen)


def _goes_on_by_default(step: PendingStep, question: Question, seen: Seen) -> bool:
    """Open the default call for the dice in question, if it could want the new ones next."""
    if question.reason != "unsure" or seen.kind != "thrown":
        return False
    roll = step.default_roll(0, question.dice) or step.default_roll(0, question.sure_dice)
    if roll is None:
        return False
    question = question.but(request=roll.requests[0].name)
    if not may_come_next(step, roll, question, seen):
        return False
    step.advance(roll.but(id=step.new_id(), uncalled=True), froze=True)
    has_too_many = not roll.requests[0].completed_by(question.dice)
    step.update(question=fit(question.seen, roll, step.alike) if has_too_many else question)
    return True


def _see_instead(step: PendingStep, seen: Seen) -> None:
    step.update(question=None)
    see(step, seen)


def _hold(step: PendingStep, seen: Seen) -> None:
    if len(step.state.held) >= MAX_HELD:
        _refuse(step, seen, f"as {MAX_HELD} throws are already waiting for an answer")
        return
    step.update(held=(*step.state.held, seen.but(secret=step.waiting().hides_dice)))
    step.alert()


def _hold_behind_the_offer(step: PendingStep, seen: Seen) -> None:
    overtaking.note_followed(step)
    _hold(step, seen)
