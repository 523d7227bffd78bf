"""What the tray has learnt of this table's dice. It is the GM's alone, since secret rolls teach too."""

from typing import Annotated, Literal

from flask import Blueprint, Response, url_for
from flask.typing import ResponseReturnValue
from pydantic import Field
from werkzeug.exceptions import NotFound

from table.play.teaching import Teaching
from web.access.guard import gm_only
from web.requests import Fields, body

_Id = Annotated[int, Field(strict=True, ge=1, lt=2**63)]


class Forget(Fields):
    lessons: Annotated[list[_Id], Field(max_length=1000)] | Literal["all"]


def lesson_routes(teaching: Teaching) -> Blueprint:
    routes = Blueprint("lessons", __name__)

    @routes.get("/api/lessons")
    @gm_only
    def faces() -> ResponseReturnValue:
        shown = [
            {
                "sides": lessons[0].value[0],
                "face": lessons[0].value[1],
                "learnt": learnt,
                "lessons": [lesson.id for lesson in lessons],
                "picture": url_for(".picture", number=lessons[0].id),
            }
            for lessons, learnt in teaching.lessons().faces
        ]
        return {"faces": sorted(shown, key=lambda face: not face["learnt"])}

    @routes.get("/api/lessons/<int:number>/picture")
    @gm_only
    def picture(number: int) -> ResponseReturnValue:
        for lesson in teaching.lessons().all:
            if lesson.id == number:
                return Response(lesson.png, mimetype="image/png")
        raise NotFound("There is no such lesson.")

    @routes.post("/api/lessons/forget")
    def forget() -> ResponseReturnValue:
        ids = body(Forget).lessons
        teaching.forget([each.id for each in teaching.lessons().all] if ids == "all" else ids)
        return {}

    return routes
