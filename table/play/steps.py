"""What each kind of step writes to the journal. Each runs inside the step's transaction."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from engine import Command, Context, Instant, Roll, Seat, State, apply
from engine.core.signals import Signal
from engine.steps.ownership import sheet_in
from table.errors import NotNow
from table.storage.campaign_file import CampaignFile
from table.storage.campaigns import Campaign
from table.storage.journal import Stamp
from table.storage.rolls import ThisEvening
from table.storage.store import Store
from vision.reading.sets import alike, odd_one

FIRST_CAMPAIGN = "First campaign"


@dataclass(frozen=True)
class Done:
    """What came of a step. `game` is the state after it, and `roll` the id of the roll that it concerned.

    `more` goes into its reply. `rolls` are all that it has changed.
    """

    game: State
    roll: int | None = None
    signal: Signal | None = None
    more: dict[str, Any] = field(default_factory=dict)
    rolls: tuple[Roll, ...] = ()


Step = Callable[[Stamp, State], Done]
"""Given the state of the stamp's campaign."""


class Ignored(Exception):
    """A throw that the camera saw came to nothing, so its step is rolled back."""


def play(
    store: Store,
    stamp: Stamp,
    game: State,
    command: Command,
    die: Callable[[int], int],
    now: Instant,
    seat: Seat | None,
) -> Done:
    history = ThisEvening(store.journal, store.rolls, stamp)
    context = Context(store.journal.new_roll_id, die, alike, odd_one, history, now, seat)
    step = apply(game, command, context)
    if step.ignored:
        raise Ignored
    store.journal.play(stamp, step.record, step.name, step.state, step.rolls)
    if command.do == "add_character":
        _unseat_newcomers(store, stamp.campaign, game, step.state)
    rolls = [roll for roll in step.rolls if roll.status != "cancelled"] or step.rolls
    return Done(step.state, rolls[-1].id if rolls else None, step.signal, rolls=step.rolls)


def _unseat_newcomers(store: Store, campaign: int, before: State, after: State) -> None:
    """An undone character's id is given out again, and their seat mustn't go with it."""
    for seat in store.seats.standing().values():
        was, now = (sheet_in(game.world(seat.system), seat) for game in (before, after))
        if seat.campaign == campaign and now and not was:
            store.seats.revoke(seat.id)


def undo(store: Store, stamp: Stamp, game: State) -> Done:
    roll = store.journal.undo(stamp, paused=game.paused)
    return Done(store.journal.game(stamp.campaign), roll)


def redo(store: Store, stamp: Stamp, game: State) -> Done:
    roll = store.journal.redo(stamp, paused=game.paused)
    return Done(store.journal.game(stamp.campaign), roll)


def new_campaign(store: Store, stamp: Stamp, name: str, game: State) -> Done:
    campaign = store.campaigns.add(name, stamp.step)
    stamp = replace(stamp, campaign=campaign, evening=store.campaigns.add_evening(campaign, stamp.at))
    store.journal.begin(stamp, "campaign", {"name": name}, game)
    store.campaigns.open(campaign)
    return Done(game)


def open_campaign(store: Store, stamp: Stamp, state: State, name: str | None, pick: str | None) -> Done:
    """Turn to the stamp's campaign. It takes the name, and the game picked, if they are given."""
    if name is not None:
        store.campaigns.rename(stamp.campaign, name)
    store.campaigns.open(stamp.campaign)
    if pick is None or pick == state.game:
        store.journal.note(stamp, "campaign", {"name": name})
        return Done(state)
    if state.open or state.question:
        raise NotNow("Finish or cancel the open roll before you pick another game.")
    state = state.but(game=pick)
    store.journal.pick_game(stamp, state)
    return Done(state)


def put_away(store: Store, stamp: Stamp, game: State, campaign: int, *, away: bool) -> Done:
    if store.campaigns.get(campaign).id == stamp.campaign and away:
        raise NotNow("This campaign is being played. Turn to another before you put it away.")
    store.campaigns.put_away(campaign, away=away)
    store.journal.note(stamp, "campaign", {"campaign": campaign, "put_away": away})
    return Done(game)


def import_campaign(store: Store, stamp: Stamp, campaign: int, file: CampaignFile) -> Done:
    """Turn to a campaign whose rolls have arrived. Play goes on in a new evening."""
    for other in store.campaigns.all():
        if _is_unused(store, other):
            store.campaigns.forget(other.id)
    stamp = replace(stamp, campaign=campaign, evening=store.campaigns.add_evening(campaign, stamp.at))
    store.journal.begin(stamp, "import", {"name": file.name}, file.state)
    store.campaigns.open(campaign)
    return Done(store.journal.game(campaign))


def _is_unused(store: Store, campaign: Campaign) -> bool:
    """Whether this is the campaign that a new tray makes for itself, with nothing of anybody's in it."""
    if (campaign.id, campaign.name) != (1, FIRST_CAMPAIGN) or store.campaigns.has_had_rolls(campaign.id):
        return False
    game = store.journal.game(campaign.id)
    return not (game.worlds or game.aside or store.journal.redo_name(campaign.id))
