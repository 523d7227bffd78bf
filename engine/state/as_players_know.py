"""What a roll keeps for the players' sake, where what they know differs from what is so."""

from engine.core.game import World
from engine.core.result import Result
from engine.state.roll import Roll
from engine.state.rule_run import rerun


def with_known_sheets(roll: Roll, known: World | None) -> Roll:
    """The roll with its sheets as players know them, if secret rolls have changed any."""
    sheets = known.frozen(roll.call) if known and not roll.call.secret else roll.sheets
    return roll.but(known_sheets=None if sheets == roll.sheets else sheets)


def as_told(roll: Roll) -> Roll:
    """The roll on the sheets that players know, unless a secret decides how it comes out."""
    return _told(roll, _on_known_sheets(roll))


def with_mask_and_offers(roll: Roll) -> Roll:
    """Whether a player is offered a use of luck mustn't tell them that it has changed in secret."""
    known = _on_known_sheets(roll)
    return roll.but(masked=_mask(roll, known), known_offers=known.offers if known else None)


def _mask(roll: Roll, known: Roll | None) -> Result | None:
    """The roll's words for the players, if they mustn't learn a name or a number in it."""
    if roll.status == "cancelled":
        return roll.masked and roll.masked.but(verdict=roll.verdict, outcome=None, critical=None)
    told = _told(roll, known)
    nameless = None if roll.call.secret or roll.call.introduces else told.sheets.masked(roll.named)
    if nameless:
        told = rerun(told.but(sheets=nameless))
    if told is roll:
        return None
    return Result(**{name: getattr(told, name) for name in Result.model_fields}).but(offers=())


def _told(roll: Roll, known: Roll | None) -> Roll:
    return known if known and _upshot(known) == _upshot(roll) else roll


def _on_known_sheets(roll: Roll) -> Roll | None:
    if roll.known_sheets is None or roll.status == "cancelled":
        return None
    return rerun(roll.but(sheets=roll.known_sheets.including(roll.sheets, roll.named)))


def _upshot(roll: Roll) -> tuple[object, ...]:
    """What the table acts on. Where nothing succeeds or fails, that is the numbers."""
    numbers = None if roll.outcome or roll.requests else [roll.total, *(part.total for part in roll.parts)]
    parts = [(part.outcome, part.critical) for part in roll.parts]
    wanted = [(request.name, request.count) for request in roll.requests]
    return roll.outcome, roll.critical, roll.damage, roll.notes, numbers, parts, wanted
