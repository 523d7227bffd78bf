"""Dice as rigid bodies: they bounce off the walls, strike each other, and stop where they will."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import mujoco
import numpy as np
from numpy.typing import NDArray

from vision.render.scene import Placed
from vision.simulation.stage import Flying, Stage

# Lengths are in edges of a d6, along the renderer's axes, so up is −z.
_GRAVITY = 9.81 / 0.016
_WALL, _FAR_ABOVE = 1.8, 50
_STEP, _SAMPLE, _LONGEST = 0.0005, 0.005, 5  # seconds
_STIFFNESS = 600  # radians a second: a bounce takes 5 ms
_STILL = 0.02  # how far a corner may creep
_FLOOR = 2  # its bit in the masks that say what meets what


@dataclass(frozen=True)
class Lining:
    friction: float
    damping: float  # of a bounce: 0 for a rubber ball, 1 for clay


@dataclass(frozen=True)
class Release:
    """A die as it is let go, after `delay` seconds. Speeds are in edges and radians a second."""

    die: Placed
    speed: Sequence[float] = (0, 0, 0)
    spin: Sequence[float] = (0, 0, 0)
    delay: float = 0


class Way:
    """One die's places and turns, sample by sample. It is in motion from `begins` until `ends`."""

    def __init__(self, die: Placed, poses: NDArray[Any], stage: Stage) -> None:
        self._die, self._poses, self._stage = die, poses, stage
        left, away = (np.flatnonzero(np.abs(poses - poses[at]).max(1) > _STILL) for at in (0, -1))
        samples = (left[0], away[-1]) if left.size and away.size else (0, 0)
        self.begins, self.ends = (float(each * _SAMPLE) for each in samples)
        self.start, self.rest = die, self._placed(-1) if self.ends else die

    def at(self, t: float) -> Flying:
        sample = int(t / _SAMPLE)
        across, down = (self._poses[sample + 1] - self._poses[sample])[:2] * self._stage.edge / _SAMPLE
        return Flying(self._placed(sample), (across, down))

    def _placed(self, sample: int) -> Placed:
        (x, y, z, *turn), rotation = self._poses[sample], np.zeros(9)
        mujoco.mju_quat2Mat(rotation, np.array(turn))
        edge, focal, lift = self._stage.edge, self._stage.view.focal, -z - self._die.style.shape.depth / 2
        size = edge * focal / (focal - lift * edge)
        turned = rotation.reshape(3, 3).astype(np.float32)
        return replace(self._die, x=x * edge, y=y * edge, size=size, rotation=turned, lift=max(0, lift))


def ways_of(dice: Sequence[Release], stage: Stage, lining: Lining) -> list[Way]:
    """Until all lie still. Dice that start inside each other pass through each other."""
    spec = _tray(stage, lining)
    for at, each in enumerate(dice):
        _add_die(spec, f"{at}", each.die, stage.edge)
    model = spec.compile()
    mujoco.mj_forward(model, data := mujoco.MjData(model))
    for pair in {tuple(model.geom_bodyid[each.geom] - 1) for each in data.contact if each.dist < -0.05}:
        if min(pair) >= 0 and dice[pair[0]].delay == dice[pair[1]].delay:
            spec.add_exclude(bodyname1=f"{pair[0]}", bodyname2=f"{pair[1]}")
    each_die = _poses(spec.compile(), dice).swapaxes(0, 1)
    return [Way(each.die, own, stage) for each, own in zip(dice, each_die, strict=True)]


def _poses(model: Any, dice: Sequence[Release]) -> NDArray[Any]:
    """Sample by sample. A die that has yet to be let go is kept far from the others."""
    data, calm = mujoco.MjData(model), round(0.2 / _SAMPLE)
    places, speeds = data.qpos.reshape(-1, 7), data.qvel.reshape(-1, 6)
    poses, held = [start := places.copy()], [*range(len(dice))]
    while data.time < _LONGEST and (
        held or len(poses) <= calm or np.ptp(poses[-calm:], 0).max() > _STILL / 4
    ):
        for at in held:
            places[at], speeds[at] = start[at], [*dice[at].speed, *dice[at].spin]
        held = [at for at in held if dice[at].delay > data.time]
        places[held, 2] -= _FAR_ABOVE * (1 + np.arange(len(held)))
        mujoco.mj_step(model, data, round(_SAMPLE / _STEP))
        poses.append(places.copy())
        poses[-1][held] = start[held]
    return np.array(poses)


def _tray(stage: Stage, lining: Lining) -> Any:
    spec = mujoco.MjSpec()
    spec.option.timestep, spec.option.gravity = _STEP, (0, 0, _GRAVITY)
    spec.option.cone = mujoco.mjtCone.mjCONE_ELLIPTIC
    spec.default.geom.friction[0] = lining.friction
    spec.default.geom.solref = -(_STIFFNESS**2), -2 * lining.damping * _STIFFNESS
    floor = spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=(0, 0, 1), quat=(0, 1, 0, 0))
    floor.contype, floor.conaffinity = _FLOOR, 0
    (width, height), rim = np.array([stage.width, stage.height]) / stage.edge, stage.rim / stage.edge
    along = (width / 2, rim - 1), (width / 2, height - rim + 1)
    across = (rim - 1, height / 2), (width - rim + 1, height / 2)
    for middles, size in ((along, (width, 1, _WALL)), (across, (1, height, _WALL))):
        for x, y in middles:
            spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_BOX, size=size, pos=(x, y, 0))
    return spec


def _add_die(spec: Any, name: str, die: Placed, edge: float) -> None:
    """It meets the floor with a ball in each corner, since a mesh never quite stops rocking on it."""
    shape, turn = die.style.shape, np.zeros(4)
    mujoco.mju_mat2Quat(turn, die.rotation.astype(float).ravel())
    half, rounding = shape.depth / 2, 2 * die.style.rounding
    body = spec.worldbody.add_body(name=name, pos=(die.x / edge, die.y / edge, -die.lift - half), quat=turn)
    body.add_freejoint()
    spec.add_mesh(name=name, uservert=(shape.corners * half * 0.98).ravel())
    body.add_geom(type=mujoco.mjtGeom.mjGEOM_MESH, meshname=name)
    for corner in shape.corners * half * (1 - rounding):
        body.add_geom(size=(half * rounding, 0, 0), pos=corner, density=0, contype=0, conaffinity=_FLOOR)
