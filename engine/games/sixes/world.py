"""A Sixes System campaign between rolls: settings, characters and projects."""

from collections.abc import Iterator, Mapping
from typing import Literal, Self

from engine.core.errors import Conflict, Refused
from engine.core.game import Call, Json
from engine.core.model import Model, folded
from engine.core.result import Effect
from engine.core.viewer import Viewer
from engine.games.sixes.pools import Cast, Pool
from engine.games.sixes.project import Project
from engine.games.sixes.sheet import LISTS, Character


class Sixes(Cast):
    system: Literal["sixes"] = "sixes"
    projects: tuple[Project, ...] = ()
    turn: int = 1

    def find_project(self, name: str) -> Project | None:
        """The latest with this id or name."""
        named = (it for it in reversed(self.projects) if name == it.id or folded(name) == folded(it.name))
        return next(named, None)

    def project(self, name: str) -> Project:
        """An open project."""
        project = self.find_project(name)
        if project is None:
            raise Refused(f"There is no project called {name}.")
        if project.status != "open":
            raise Conflict(f"{project.name} has been {project.status}.")
        return project

    def with_project(self, project: Project) -> Self:
        return self.but(projects=tuple(project if old.id == project.id else old for old in self.projects))

    def pool_of(self, project: Project) -> Pool:
        """A project's pool. If today's sheet can't build it, it is as many dice as it began with."""
        pool = Pool().with_pool(project.task)
        pool = pool if self.find(pool.who or "") else pool.but(who=None)
        try:
            pool.built(self)
        except Refused:
            return Pool(who=pool.who, pool=sum(project.rolled) or None)
        return pool

    def added(self, sheet: Character) -> Self:
        sheet.refuse_repeats()
        return super().added(sheet)

    def with_edits(self, who: str, changes: Mapping[str, object]) -> Self:
        old, world = self.sheet(who), super().with_edits(who, changes)
        new = world.sheet(old.id)
        new.refuse_repeats(field for field in LISTS if field in changes)
        for project in self._projects_of(old):
            world = world.with_project(project.but(task=project.task.following(old, new)))
        return world

    def without(self, who: str) -> Self:
        """Their projects go on with the dice that they last had, and no more secret or public than before."""
        world = super().without(who)
        for project in self._projects_of(self.sheet(who)):
            task = project.task.with_pool(self.pool_of(project).in_numbers(self))
            world = world.with_project(project.but(task=task, secret=self.is_hidden(project)))
        return world

    def _projects_of(self, sheet: Character) -> list[Project]:
        return [project for project in self.projects if project.task.who == sheet.id]

    def frozen(self, call: Call) -> Self:
        name = getattr(call, "project", None)
        projects = (self.project(name),) if name else ()
        owners = [it.task.who for it in projects if it.task.who and self.find(it.task.who)]
        return self.only([*_rolling(call), *owners]).but(projects=projects)

    def is_hidden(self, project: Project) -> bool:
        return project.secret or not (project.shown or self._is_a_players(project))

    def _is_a_players(self, project: Project) -> bool:
        sheet = self.find(project.task.who or "")
        return not (sheet.extra if sheet else project.task.who)

    def hides(self, call: Call) -> bool:
        name = getattr(call, "project", None)
        project = self.find_project(name) if name else None
        if project is None:
            return super().hides(call)
        return self.is_hidden(project) or self.is_stranger(getattr(call, "who", None) or project.task.who)

    def as_known(self, known: Self) -> Self:
        theirs = {it.id: it for it in known.projects if not known.is_hidden(it)}
        projects = [it.as_known(theirs[it.id]) if it.id in theirs else it for it in self.projects]
        return super().as_known(known).but(projects=tuple(projects))

    def _project_named(self, about: str) -> Project | None:
        return None if self.find(about) else self.find_project(about)

    def told(self, known: Self, about: str) -> Self:
        project = self._project_named(about)
        return known.with_project(project) if project else super().told(known, about)

    def revealing(self, about: str) -> Self:
        project = self._project_named(about)
        if project is None:
            return super().revealing(about)
        return self.with_project(project.but(secret=False, shown=True))

    def changed(self, effect: Effect, instead_of: Effect) -> tuple[Self, Effect]:
        by, sheet = effect.by - instead_of.by, self.find(effect.who)
        if effect.what in ("recovered", "rolls_left", "reached"):
            if sheet and effect.during == self.stamp(sheet, effect.what):
                sheet, effect = sheet.changed(effect, instead_of)
                return self.with_sheet(sheet), effect
            return self, effect
        projects = [it.changed(effect, by) if it.id == effect.who else it for it in self.projects]
        return self.but(projects=tuple(projects)), effect

    def stamp(self, sheet: Character, what: str) -> str:
        """Recovery belongs to one surprise, and a used roll to one turn of it."""
        return f"{sheet.times_surprised}/{self.turn if what == 'rolls_left' else 0}"

    def summary(self) -> dict[str, object]:
        numbers: dict[str, object] = {
            f"{it.name}'s recovery": it.recovered for it in self.characters if it.surprise
        }
        return numbers | {it.name: f"{it.total} ({it.status})" for it in self.projects}

    def view(self, viewer: Viewer) -> Json:
        gm = viewer.sees_secrets
        sheets = [sheet for sheet in self.characters if gm or not sheet.extra]
        # A count of surprises could tell of a recovery made in secret.
        unseen = set() if gm else {"times_surprised"}
        view: Json = {
            "characters": [
                sheet.model_dump(mode="json", exclude=unseen) | {"surprised": sheet.surprised}
                for sheet in sheets
            ],
            "projects": [
                self._project_view(it, viewer) for it in self.projects if gm or not self.is_hidden(it)
            ],
            "turn": self.turn,
        }
        return view | {"settings": self.settings.model_dump(), "met": list(self.met)} if gm else view

    def _project_view(self, project: Project, viewer: Viewer) -> Json:
        view = project.view(viewer)
        if not viewer.sees_secrets:
            return view | {"who": project.task.who if self._is_a_players(project) else None}
        pool = self.pool_of(project).model_dump(mode="json", exclude_defaults=True)
        return view | {"who": project.task.who, "secret": self.is_hidden(project), "pool": pool}


def _rolling(model: Model) -> Iterator[str]:
    """Everybody who has a pool in a call: its own `who`, its parts' and its defenders'."""
    if isinstance(model, Pool) and model.who:
        yield model.who
    for _, value in model:
        for inner in value if isinstance(value, tuple) else (value,):
            if isinstance(inner, Model):
                yield from _rolling(inner)
