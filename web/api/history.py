"""The routes for the past: rolls, evenings, photos, statistics and campaigns."""

import io
import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Annotated, Any

from flask import Blueprint, Response, request, send_file
from flask.typing import ResponseReturnValue
from pydantic import AfterValidator, BaseModel, Field
from pydantic_core import to_json
from werkzeug.exceptions import UnsupportedMediaType

from engine import State
from engine.core.model import Flag, Name, legible
from engine.state.state import GameName
from table.history.labels import zipped_folder
from table.history.spreadsheet import rolls_csv
from table.play.table import Sender, Table
from table.storage.json_pieces import PIECE_BYTES, gathered, with_list
from table.storage.rolls import LAST_ID
from web.access.guard import current_viewer, gm_only
from web.requests import Envelope, Fields, query, write

NewName = Annotated[Name, AfterValidator(legible)]
Whole = Annotated[int, Field(ge=0, le=LAST_ID)]
SHORT_LIST = 200  # up to here a list of rolls is sent whole, and so never waits among the long ones
EVENING = f"/evenings/<int(max={LAST_ID}):evening>"
CAMPAIGN = f"/campaigns/<int(max={LAST_ID}):campaign>"


class Filter(BaseModel):
    evening: Whole | None = None


class Page(Filter):
    limit: Whole = 50
    before: Whole = LAST_ID


class NewCampaign(Fields):
    name: NewName
    game: str = "nanochrome"


class Turning(Fields):
    name: NewName | None = None
    game: GameName | None = None


class PuttingAway(Fields):
    put_away: Flag


class ImportQuery(BaseModel):
    id: str | None = None
    after: Whole | None = None


def history_routes(table: Table) -> Blueprint:
    blueprint = Blueprint("history", __name__, url_prefix="/api")
    archive = table.archive

    @blueprint.get("/rolls")
    def rolls() -> ResponseReturnValue:
        page = query(Page)
        pieces = _listed({}, archive.rolls(current_viewer(), **page.model_dump()))
        return Response(b"".join(pieces) if page.limit <= SHORT_LIST else pieces, mimetype="application/json")

    @blueprint.get("/evenings")
    def evenings() -> ResponseReturnValue:
        return {"evenings": archive.evenings(current_viewer())}

    @blueprint.post("/evenings")
    def new_evening() -> ResponseReturnValue:
        fields, sender = write()
        Fields.model_validate(fields)
        return table.new_evening(sender)

    @blueprint.get(f"{EVENING}/rolls.csv")
    def evening_csv(evening: int) -> ResponseReturnValue:
        viewer = current_viewer()
        _, name = archive.evening(evening, viewer)
        return _download(
            gathered(rolls_csv(archive.rolls_of(evening, viewer), viewer)), f"{name}.csv", "text/csv"
        )

    @blueprint.get(f"{EVENING}/rolls.json")
    def evening_json(evening: int) -> ResponseReturnValue:
        viewer = current_viewer()
        date, name = archive.evening(evening, viewer)
        pieces = _listed({"date": date}, archive.rolls_of(evening, viewer))
        return _download(pieces, f"{name}.json", "application/json")

    @blueprint.get(f"{EVENING}/throws.zip")
    @gm_only
    def labelled_throws(evening: int) -> ResponseReturnValue:
        _, name = archive.evening(evening, current_viewer())
        return _download(zipped_folder(name, archive.samples(evening)), f"{name}.zip", "application/zip")

    @blueprint.get("/statistics")
    @gm_only
    def statistics() -> ResponseReturnValue:
        return {"colours": archive.statistics(query(Filter).evening)}

    @blueprint.get("/photos/<name>")
    def photo(name: str) -> ResponseReturnValue:
        viewer = current_viewer()
        response = Response(archive.photo(name, viewer), mimetype="image/jpeg")
        response.vary.update(["Cookie", "Authorization"])
        if viewer.sees_secrets:
            response.headers["Cache-Control"] = "private, max-age=86400, immutable"
            return response
        # A correction or an undo changes the players' photo, or takes it away.
        response.headers["Cache-Control"] = "private, no-cache"
        response.add_etag()
        return response.make_conditional(request)

    @blueprint.get("/photos/<name>/dice")
    @gm_only
    def photo_dice(name: str) -> ResponseReturnValue:
        return archive.reading(name)

    return blueprint


def campaign_routes(table: Table) -> Blueprint:
    blueprint = Blueprint("campaigns", __name__, url_prefix="/api")

    @blueprint.get("/campaigns")
    @gm_only
    def campaigns() -> ResponseReturnValue:
        return table.archive.campaigns()

    @blueprint.post("/campaigns")
    def new() -> ResponseReturnValue:
        fields, sender = write()
        asked = NewCampaign.model_validate(fields)
        return table.new_campaign(asked.name, State.model_validate({"game": asked.game}), sender)

    @blueprint.post(CAMPAIGN)
    def turn_to(campaign: int) -> ResponseReturnValue:
        fields, sender = write()
        if "put_away" in fields:
            return table.put_away(campaign, sender, away=PuttingAway.model_validate(fields).put_away)
        asked = Turning.model_validate(fields)
        return table.open_campaign(campaign, asked.name, asked.game, sender)

    @blueprint.get(f"{CAMPAIGN}/export")
    @gm_only
    def export(campaign: int) -> ResponseReturnValue:
        name, pieces = table.archive.export(campaign)
        stem = re.sub(r"\W+", "-", name).strip("-") or "campaign"
        return _download(gathered(pieces), f"{stem}.json", "application/json")

    @blueprint.post("/campaigns/import")
    def import_file() -> ResponseReturnValue:
        """`id` and `after` may stand in the query, so that a file can be sent just as it is."""
        if not request.is_json:
            raise UnsupportedMediaType("Send the file as JSON, with Content-Type: application/json.")
        given = query(ImportQuery)
        chunks = iter(partial(request.stream.read, PIECE_BYTES), b"")
        with table.receiving(chunks, request.content_length or 0) as upload:
            sent = Envelope(
                id=upload.outline.pop("id", given.id), after=upload.outline.pop("after", given.after)
            )
            return table.import_campaign(upload, Sender("gm", sent.id, sent.after))

    return blueprint


def _listed(fields: dict[str, object], rolls: Iterable[dict[str, Any]]) -> Iterator[bytes]:
    return gathered(with_list(fields, "rolls", ([to_json(roll)] for roll in rolls)))


def _download(pieces: Iterator[bytes], name: str, mimetype: str) -> Response:
    # Flask encodes a name in any script.
    named = send_file(io.BytesIO(), mimetype, as_attachment=True, download_name=name)
    headers = {"Content-Disposition": named.headers["Content-Disposition"]}
    return Response(pieces, mimetype=mimetype, headers=headers)
