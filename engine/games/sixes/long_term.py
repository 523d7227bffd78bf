"""The rolls and commands of long-term projects."""

from functools import partial
from typing import Annotated, Literal, Self

from engine.core import words
from engine.core.errors import Conflict, Refused
from engine.core.game import Call, GameCommand, Tray
from engine.core.model import ANY_CASE, Flag, Name
from engine.core.requests import Pick, Rule
from engine.core.result import Draft
from engine.games.sixes.checks import added_to, check
from engine.games.sixes.failures import failed_check, retaken
from engine.games.sixes.project import Kind, Project
from engine.games.sixes.rolling import Roller, SixesCall, roller, show
from engine.games.sixes.targets import Task
from engine.games.sixes.world import Sixes

MAX_PROJECTS = 200


class ProjectRoll(SixesCall):
    """The GM's secret roll, whose low dice are the work to be done."""

    kind: Literal["project"] = "project"
    project: Name
    secret: Literal[True] = True

    def rule(self, world: Sixes, roll: Draft) -> Rule[None]:
        project = world.project(self.project)
        if any(project.rolled):
            raise Conflict(f"{project.name} has had its roll.")
        by = roller(self, world, roll, world.pool_of(project))
        roll.title, roll.who, roll.target = f"The secret roll for {project.name}", by.name, project.target
        faces = yield from added_to(by, project.target)
        roll.total, working = words.add_up(sorted(faces, reverse=True), [(self.modifier, "modifier")])
        by.say(f"{working} against {project.target}")
        roll.change(project.id, "modifier", self.modifier)
        for face in range(1, 7):
            roll.change(project.id, "rolled", faces.count(face), part=str(face))
        problems = faces.count(2) + faces.count(3) * project.threes_are_problems
        roll.verdict = (
            f"{words.counted(faces.count(1), 'breakthrough')} and {words.counted(problems, 'problem')}"
        )


class Milestone(SixesCall, Task):
    """Success turns an obstacle's die into a 6. By default the pool is the project's, from today's sheet."""

    kind: Literal["milestone"] = "milestone"
    project: Name
    obstacle: Name

    def rule(self, world: Sixes, roll: Draft) -> Rule[None]:
        project = world.project(self.project)
        obstacle = project.obstacle(self.obstacle)
        if obstacle.solved:
            raise Conflict(f"{obstacle.name} is already solved.")
        usual = world.pool_of(project)
        task = self if self.pool or self.stat else self.with_pool(usual.but(dice=usual.dice + self.dice))
        task = task.but(who=self.who or usual.who)
        by = roller(self, world, roll, task)
        roll.title = f"{project.name}: {obstacle.name if obstacle.known else 'a milestone'}"
        if not obstacle.known:
            roll.say(f"{obstacle.name}, which players don't know of", public=False)
        if project.task.stat and not (self.pool or task.stat):
            roll.say(
                "Its pool is no longer on the sheet, so it has the dice that it began with", public=False
            )
        show(roll, [by], target=self.is_announced(world, by_extra=not by.public))
        score = yield from check(by, self)
        if by.pool and not score.success:
            yield from failed_check(by, self, score, by.pool, partial(task._retry, by, usual.who))
        if roll.outcome == "success":
            roll.change(project.id, "solved", 1, part=obstacle.key)
            total = project.total + 6 - obstacle.face
            roll.say(
                f"A {obstacle.face} becomes a 6: the project is at {total} of {project.target}", public=False
            )

    def _retry(self, by: Roller, owner: str | None, pick: Pick) -> Self:
        again = retaken(self, by, pick)
        if owner and not again.who:
            raise Refused("This project is a character's, so say who rolls.")
        return again


class StartProject(GameCommand, Task):
    do: Literal["start_project"] = "start_project"
    name: Name
    secret: Flag = False
    tray: Tray = "auto"

    def run(self, world: Sixes) -> Sixes:
        if len(world.projects) >= MAX_PROJECTS:
            raise Refused(f"A campaign holds at most {MAX_PROJECTS} projects.")
        pool = self.built(world)
        if pool is None:
            raise Refused("A project needs a pool, or a stat to build one from.")
        task = Task(**{field: getattr(self, field) for field in Task.model_fields})
        project = Project(
            id=f"p{len(world.projects) + 1}",
            name=self.name,
            secret=self.secret,
            task=task.but(who=world.sheet(self.who).id if self.who else None),
            target=self.number(world, pool)[0],
            threes_are_problems=world.settings.threes_are_problems,
        )
        return world.but(projects=(*world.projects, project))

    def opens(self, world: Sixes) -> Call:
        return ProjectRoll(project=world.projects[-1].id, tray="none" if self.tray == "none" else "all")

    def described(self, world: Sixes) -> str:
        return f"Starting {self.name}"


class AddObstacle(GameCommand):
    """One more breakthrough or problem, in place of the highest die."""

    do: Literal["add_obstacle"] = "add_obstacle"
    project: Name
    obstacle: Annotated[Kind, ANY_CASE]
    name: Name | None = None

    def run(self, world: Sixes) -> Sixes:
        project = world.project(self.project)
        if not project.spare_dice:
            raise Refused(f"{project.name} has no die left to turn into an obstacle.")
        project = project.but(added=(*project.added, self.obstacle))
        return world.with_project(project.noted(f"added.{len(project.added)}", name=self.name))

    def described(self, world: Sixes) -> str:
        return f"Adding a {self.obstacle} to {world.project(self.project).name}"


class EditObstacle(GameCommand):
    """Name an obstacle, or reveal it to the players."""

    reveals = True

    do: Literal["edit_obstacle"] = "edit_obstacle"
    project: Name
    obstacle: Name
    name: Name | None = None
    revealed: Flag | None = None

    def run(self, world: Sixes) -> Sixes:
        project = world.project(self.project)
        changes = self.model_dump(include={"name", "revealed"}, exclude_none=True)
        return world.with_project(project.noted(project.obstacle(self.obstacle).key, **changes))

    def run_both(self, world: Sixes, known: Sixes) -> tuple[Sixes, Sixes]:
        """An obstacle is revealed as it really stands."""
        after = self.run(world)
        project = after.project(self.project)
        obstacle = project.obstacle(world.project(self.project).obstacle(self.obstacle).key)
        if self.revealed:
            known = known.with_project(known.project(project.id).noted(obstacle.key, revealed=False))
        return after, known

    def described(self, world: Sixes) -> str:
        verb = "Revealing" if self.revealed else "Changing"
        return f"{verb} an obstacle of {world.project(self.project).name}"


class EndProject(GameCommand):
    """What is unsolved stays as flaws. Short of its target, a project can only be abandoned."""

    do: Literal["end_project"] = "end_project"
    project: Name
    abandon: Flag = False

    def run(self, world: Sixes) -> Sixes:
        project = world.project(self.project)
        if project.total < project.target and not self.abandon:
            raise Refused(f"{project.name} stands at {project.total} and needs {project.target}.")
        return world.with_project(project.but(status="abandoned" if self.abandon else "ended"))

    def described(self, world: Sixes) -> str:
        return f"{'Abandoning' if self.abandon else 'Ending'} {world.project(self.project).name}"
