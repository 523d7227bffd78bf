"""Takes a survey: which dice of a reading are new, and which are in doubt."""

import math
from collections.abc import Sequence

from vision.reading.leaning import cocked_among
from vision.reading.reading import Doubt, FoundDie, Reading
from vision.tracking.account import account_for, doubts_about
from vision.tracking.clearing import SOFT, is_in_focus, only_cleared, softness
from vision.tracking.flight import seen_rolling
from vision.tracking.height import too_tall
from vision.tracking.hindsight import Hindsight
from vision.tracking.memory import Memory
from vision.tracking.outline import Outline
from vision.tracking.pairs import IN_PLACE, apart
from vision.tracking.story import TOUCH, Story
from vision.tracking.strays import snatched, unread_things
from vision.tracking.survey import PLAIN, Noted, Survey

JUST_OUTSIDE = 1.5  # edges beyond the outline
_A_PART = 0.75  # of an edge


def take_survey(reading: Reading, past: Hindsight, memory: Memory, outline: Outline) -> Survey:
    sight = past.sight
    stories = [Story(die, mark, past) for die, mark in zip(reading.dice, past.marks, strict=True)]

    def told(group: Sequence[Noted]) -> list[Story]:
        return [Story(each.die, each.mark, past) for each in group]

    def beyond(story: Story) -> float:
        return outline.beyond(*story.mark.place_in(sight), sight.levels) / story.mark.size

    earlier, soft = told(memory.known), softness(past)
    present = [each for each in stories if not (beyond(each) or _peeps_out(each, earlier))]
    account = account_for(earlier, told(memory.vanished), present, past)
    doubts = {stories[doubt.die]: doubt.reason for doubt in reading.doubts if doubt.die is not None}
    new = [each for each in account.new if each not in doubts or not each.may_be_clutter]
    new = [each for each in new if each.was_looked_for]
    if len(new) == sight.expected.count:  # then none of them is under another
        flat = [each.die for each in present if each not in doubts]
        clear = [s for s in new if doubts.get(s) == "stacked" and _lies_clear(s, present, earlier, flat)]
        doubts = {each: reason for each, reason in doubts.items() if each not in clear}
    elif account.kind == "thrown":
        doubts = doubts_about(told(memory.set_down), new) | doubts
        doubts |= {each: "stacked" for each in too_tall(new, present) if each not in doubts}
    outside = [each for each in stories if 0 < beyond(each) <= JUST_OUTSIDE and each.came and each.by_itself]

    things = unread_things(reading, past, [each.mark for each in earlier if each.shows], memory.glimpsed, new)
    unread = [each for each in things.suspects if not beyond(each)]
    if soft > SOFT:  # a blur where a die lay is that die
        unread = [b for b in unread if all(apart(a, b) > IN_PLACE or a.was_away for a in earlier)]
    beside = [s for s in new + unread if s.mark.cut(past.beside, past.sights[0], 0.4).mean() > 0.5]
    unread = [each for each in unread if each not in beside or seen_rolling(each)]  # or else fingers
    doubts |= {each: "no_plain_face" for each in new if account.kind == "thrown" and each.half_hidden}
    doubts |= dict.fromkeys(beside, "off_the_tray")
    doubts = account.doubts | doubts | dict.fromkeys(unread, "maybe_a_die")
    kind = account.kind if new else None
    plain = (each for each in account.unnoticed if not (new or each.unclear or each in doubts))
    if late := [each for each in plain if memory.came_with_the_last_throw(each.mark, sight.t)]:
        new, kind, doubts = late, "thrown", doubts | dict.fromkeys(late, "late")
    if not new and (outside or (not sight.hand.any() and any(each.by_itself for each in unread))):
        kind = None if only_cleared(past) else "thrown"

    def seen(group: list[Story]) -> list[Noted]:
        return [Noted(each.die, each.mark, doubts.get(each), each in new + things.strays) for each in group]

    unseen = [each for each in account.gone if each.unseen]
    others = [doubt for doubt in reading.doubts if doubt.die is None and doubt.reason != "maybe_a_die"]
    if more := kind == "thrown" and len(new) != sight.expected.count:
        others += [Doubt("swept", x, y, None) for x, y, _ in snatched(past, new)]
        more = things.may_be_more()
    focus = soft, soft > SOFT and is_in_focus(past, reading.dice)
    return Survey(sight, kind, seen(present), seen(unseen), seen(outside), seen(unread), others, *focus, more)


def _peeps_out(story: Story, earlier: Sequence[Story]) -> bool:
    """What fingers leave showing of an earlier die may pass for a small one."""
    wholes = [a for a in earlier if apart(a, story) <= IN_PLACE and story.die.edge < _A_PART * a.die.edge]
    sight = story.shown_in
    return bool(wholes) and story.mark.clearance(sight.hand, sight) <= TOUCH and not wholes[0].was_away


def _lies_clear(
    story: Story, present: Sequence[Story], earlier: Sequence[Story], flat: list[FoundDie]
) -> bool:
    """Whether it has a plain face, lies flat, and is on no die that was seen."""
    overlaps = any(story.mark.edges_to(other.mark) < 0.9 for other in present if other is not story)
    covers = any(story.mark.edges_to(other.mark) < 1.5 for other in earlier)
    diagonal = math.hypot(*story.shown_in.levels.shape[:2]) / story.shown_in.scale
    leans = story.die in cocked_among([*flat, story.die], diagonal)
    return story.die.confidence >= PLAIN and not (overlaps or covers or leans)
