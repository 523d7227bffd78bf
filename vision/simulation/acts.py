"""What players do between two pauses, with places, faces and speeds drawn at random."""

import cmath
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

from vision.render.scene import Placed
from vision.render.shapes import shown_by
from vision.render.style import Style
from vision.simulation.hand import DrawnHand
from vision.simulation.script import Point, Script

Act = Callable[[Script, Style], list[int]]
"""Adds to a script in which dice lie, and returns the faces that were thrown, counted from 1."""


def _faces(play: Script, style: Style, count: int | None = None) -> list[int]:
    rng, sides = play.stage.rng, len(style.shape.frames)
    return [int(face) for face in rng.integers(1, sides + 1, count or rng.choice([1, 2, 3, 3, 5, 8]))]


def showing(dice: Sequence[Placed]) -> list[int]:
    return [shown_by(die.rotation, die.style.shape) for die in dice]


def _on_any_face(play: Script, style: Style, at: Point) -> Placed:
    return play.die(_faces(play, style, 1)[0], at, style)


def _free_place(play: Script) -> Point:
    [die] = play.dice([1])
    return die.x, die.y


def throw(play: Script, style: Style, count: int | None = None) -> list[int]:
    dice = play.dice(_faces(play, style, count), style)
    return showing(play.throw(dice, straggles=play.stage.rng.choice([0, 0, 0.3])))


def pick_up(play: Script, dice: Sequence[Placed]) -> None:
    """The hand may never leave the picture before it throws."""
    play.pick_up(dice)
    if play.stage.rng.random() < 0.6:
        play.withdraw()
        play.wait(play.stage.rng.uniform(0, 0.6))


def _sweep_and_throw(play: Script, style: Style) -> list[int]:
    pick_up(play, play.now.lying)
    return throw(play, style)


def _throw_again(play: Script, style: Style, which: slice) -> list[int]:
    pick_up(play, some := play.now.lying[which])
    return throw(play, style, len(some))


def _throw_and_snatch(play: Script, style: Style) -> list[int]:
    faces = throw(play, style)
    play.wait(play.stage.rng.uniform(0.25, 0.5))
    play.pick_up(play.now.lying)
    return faces


def _throw_and_stay(play: Script, style: Style) -> list[int]:
    stage, faces = play.stage, _faces(play, style)
    x, edges = stage.rng.uniform((0.15, 1), (0.85, 3))
    hand = DrawnHand(x * stage.width, stage.height + edges * stage.edge)
    thrown = play.throw(play.dice(faces, style), stays=hand)
    play.wait(stage.rng.uniform(0.6, 1.5))
    return showing(thrown)


def _throw_and_knock(play: Script, style: Style) -> list[int]:
    """An earlier die tips over towards the middle of the tray, if there is room."""
    stage, faces, (die, *others) = play.stage, _faces(play, style), play.now.lying
    here = complex(die.x, die.y)
    to = here + cmath.rect(1.2 * stage.edge, cmath.phase(complex(stage.width, stage.height) / 2 - here))
    has_room = all(abs(to - complex(each.x, each.y)) > 1.6 * stage.edge for each in others)
    tipped = _on_any_face(play, die.style, (to.real, to.imag))
    dice = play.dice(faces, style, beside=[tipped])
    return showing(play.throw(dice, knocks=(die, tipped) if has_room else None))


def _throw_after(play: Script, style: Style, act: Act) -> list[int]:
    act(play, style)
    return throw(play, style)


def _flick(play: Script, _: Style) -> list[int]:
    play.flick(play.now.lying[0], _free_place(play))
    return []


def _brush(play: Script, _: Style) -> list[int]:
    die = play.now.lying[0]
    play.brush(die, _on_any_face(play, die.style, _free_place(play)), play.stage.rng.uniform(0.3, 1.2))
    return []


def _push(play: Script, _: Style) -> list[int]:
    rng = play.stage.rng
    play.slide(play.now.lying[0], _free_place(play), rng.choice([0.3, rng.uniform(0.4, 1.5)]))
    return []


def _shove(play: Script, _: Style) -> list[int]:
    """The side of the hand clears a strip of the tray, and gathers the dice as it comes to them."""
    stage, first, way = play.stage, play.now.lying[0], play.stage.rng.choice([-1, 1])
    edge, y = stage.edge, first.y + stage.edge
    end = stage.width / 2 + way * (stage.width / 2 - 4 * edge)
    # One to a lane, since nothing keeps these dice from running through each other.
    lanes = {n: d for d in play.now.lying for n in (-1, 0, 1) if abs((d.y - first.y) / edge - 1.8 * n) < 0.27}
    strip = sorted(lanes.values(), key=lambda die: way * die.x)
    others = [complex(die.x, die.y) for die in play.now.lying if die not in strip]
    while any(abs(complex(end + way * 2.6 * edge, die.y) - at) < edge for die in strip for at in others):
        end -= way * edge / 2  # or one would be left inside another
    stops = [x for die in strip if way * (end - (x := die.x - way * 2.6 * edge)) > 0]
    speed = stage.rng.uniform(6, 25) * edge
    for count, (here, there) in enumerate(pairwise([*stops, end])):
        play.reach(DrawnHand(here, y))
        gathered = play.now.lying[::-1][:count]  # the script lists them last
        play.reach(DrawnHand(there, y), 0.05 + abs(there - here) / speed, [*gathered, strip[count]])
    return []


def _turn_over(play: Script, _: Style) -> list[int]:
    """A die is set to another face, as a counter or by a cheat."""
    play.pick_up([die := play.now.lying[0]])
    play.wait(play.stage.rng.uniform(0.1, 0.6))
    play.put_down(_on_any_face(play, die.style, (die.x, die.y)))
    return []


def _set_down(play: Script, style: Style) -> list[int]:
    play.put_down(play.die(_faces(play, style, 1)[0], _free_place(play), style))
    play.wait(play.stage.rng.uniform(0.1, 0.4))
    return []


def _take_one(play: Script, _: Style) -> list[int]:
    play.pick_up(play.now.lying[:1])
    return []


def _hover(play: Script, _: Style) -> list[int]:
    play.hover(_free_place(play), play.stage.rng.uniform(0.4, 1.5))
    return []


def _bump(play: Script, _: Style) -> list[int]:
    play.bump(play.stage.rng.uniform(0.1, 0.8))
    return []


def _change_the_light(play: Script, _: Style) -> list[int]:
    red, green, blue = play.stage.rng.uniform(0.5, 1.2) * play.stage.rng.uniform(0.85, 1.1, 3)
    play.light((red, green, blue))
    return []


ACTS: dict[str, Act] = {
    "throw": throw,
    "sweep_and_throw": _sweep_and_throw,
    "throw_one_again": partial(_throw_again, which=slice(1)),
    "throw_some_again": partial(_throw_again, which=slice(None, None, 2)),
    "throw_and_stay": _throw_and_stay,
    "throw_and_knock": _throw_and_knock,
    "push_and_throw": partial(_throw_after, act=_push),
    "push": _push,
    "shove_and_throw": partial(_throw_after, act=_shove),
    "shove": _shove,
    "turn_over": _turn_over,
    "set_down": _set_down,
    "take_one": _take_one,
    "hover": _hover,
    "bump": _bump,
    "change_the_light": _change_the_light,
    "flick": _flick,
    "set_down_and_throw": partial(_throw_after, act=_set_down),
    "throw_and_snatch": _throw_and_snatch,
    "brush": _brush,
    "brush_and_throw": partial(_throw_after, act=_brush),
}
