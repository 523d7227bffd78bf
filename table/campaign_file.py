"""A campaign as one JSON file: its sheets, settings, whatever is in progress, and every evening's rolls."""

import datetime
from collections import Counter
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, StringConstraints, ValidationError

from engine import Roll, State, resume, state_view
from table.errors import BadFile
from table.problems import explain

FORMAT = "dicetray-campaign"
VERSION = 1
MOST_BYTES = 100_000_000
LAST_ROLL_ID = 10**9

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80)]


class _Model(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class FiledRoll(_Model):
    at: AwareDatetime | None
    roll: Roll


class FiledEvening(_Model):
    date: datetime.date | None
    rolls: tuple[FiledRoll, ...]


class CampaignFile(_Model):
    format: Literal["dicetray-campaign"] = "dicetray-campaign"
    version: int = VERSION
    name: Name
    state: State
    evenings: tuple[FiledEvening, ...]


def parse(given: dict[str, Any]) -> CampaignFile:
    if given.get("format") != FORMAT:
        raise BadFile(f'This isn\'t a campaign file: it lacks "format": "{FORMAT}".')
    version = given.get("version")
    if type(version) is not int or version < 1:
        raise BadFile("The campaign file's version must be a whole number, 1 or more.")
    if version > VERSION:
        raise BadFile(
            f"The campaign file has format {version}, from a newer release: this one reads up to "
            f"format {VERSION}. Upgrade dicetray."
        )
    try:
        file = CampaignFile.model_validate(given)
    except ValidationError as error:
        raise BadFile(f"The campaign file can't be imported: {explain(error)}.") from error
    rolls = [filed.roll for evening in file.evenings for filed in evening.rolls]
    for roll, times in Counter(roll.id for roll in rolls).items():
        if times > 1 or not 0 < roll <= LAST_ROLL_ID:
            why = "is used twice" if times > 1 else "is out of range"
            raise BadFile(f"The campaign file can't be imported: the roll id {roll} {why}.")
    waiting = {roll.id for roll in rolls if roll.status == "waiting"}
    if waiting != {roll.id for roll in file.state.open}:
        raise BadFile(
            "The campaign file can't be imported: its state and its evenings differ on what is open."
        )
    try:
        for gm in (True, False):
            state_view(resume(file.state), gm=gm)
    except (ValueError, LookupError) as error:
        raise BadFile(f"The campaign file can't be imported: its parts don't agree ({error}).") from error
    return file
