"""What differs between two sights, in ways that light, shadows, noise and a drifting camera don't upset."""

from collections.abc import Iterator
from functools import cached_property, partial

import cv2
import numpy as np

from vision.reading.reading import Picture
from vision.tracking.masks import Mask, area, grown, pieces, shrunk, where
from vision.tracking.sight import LINEAR, Sight, specks_of, strongest

STEP = 11  # the least difference in level that counts
FAINT = 20  # levels of 255. Heavy compression flips whole blocks by less, and a rolling die changes more
OTHER_HUE, OTHER_LEVEL = 25, 70  # differences in level that a shadow or an exposure seldom makes
WOBBLE = 3  # pixels that a thing may shift, without turning, and still be at rest
_CELLS = 16, 12
_X, _Y = (axis.ravel() for axis in np.meshgrid(*(np.linspace(-1, 1, cells) for cells in _CELLS)))
_SMOOTH = np.stack([_X**0, _X, _Y, _X * _X, _X * _Y, _Y * _Y], axis=1)


class Difference:
    """Every mask lies over the thumbnail of `now`."""

    def __init__(self, now: Sight, then: Sight) -> None:
        self._now, self._other, self._size = now, then, now.levels.shape[1::-1]
        self._then, self.contrast_then, self._in_both = then.levels, then.contrast, then.in_view
        if now.pose is not then.pose:
            aligned = partial(cv2.warpAffine, M=(now.pose @ np.linalg.inv(then.pose))[:2], dsize=self._size)
            self._then = aligned(then.levels, borderMode=cv2.BORDER_REPLICATE)
            self.contrast_then, self._in_both = aligned(then.contrast), aligned(self._in_both)
        self._delta = cv2.addWeighted(now.levels, 1, self._then, -1, 128)
        # What a shift of under a pixel explains.
        self._slack = cv2.convertScaleAbs(cv2.min(now.contrast, self.contrast_then), alpha=0.4)

    @cached_property
    def sharp(self) -> Mask:
        """Where an edge came, went or moved. Lamps and soft shadows change the level smoothly."""
        light = cv2.medianBlur(cv2.resize(self._delta, None, fx=0.25, fy=0.25), 5)
        return self._beyond(cv2.resize(light, self._size))

    @cached_property
    def fresh(self) -> Mask:
        """The sharp changes of things that are here now, as opposed to things that have gone."""
        return self.sharp & where(grown(self._now.contrast, 2) > grown(self.contrast_then, 2))

    @property
    def new_specks(self) -> Picture:
        return cv2.subtract(self._now.specks, grown(specks_of(self._then), 1))

    def patterned(self, radius: float) -> Mask:
        """Patches of that radius, full of new detail. A shadow adds some only along its edge."""
        detail = self.changed & where(cv2.subtract(self._now.contrast, grown(self.contrast_then, 1)) > STEP)
        share = cv2.blur(detail.astype(np.float32), (2 * round(radius) + 1,) * 2)
        return grown(where(share > 0.9), radius)

    @cached_property
    def changed(self) -> Mask:
        """Every change but that of the room's light, so shadows too."""
        return self._beyond(self._light, hue=True)

    @property
    def relit(self) -> Picture:
        """The other sight's levels, in this one's light."""
        return cv2.addWeighted(self._then, 1, self._light, 1, -128)

    @cached_property
    def solid(self) -> Mask:
        """The changes that no shadow makes: to another hue, or brighter."""
        a, b = cv2.LUT(self._now.levels, LINEAR), cv2.LUT(self.relit, LINEAR)
        aa, ab, bb, grey = (cv2.transform(each, np.ones((1, 3))) for each in (a * a, a * b, b * b, b))
        saturation = 1 - grey * grey / (3 * bb)  # cameras shift the hue of a shadow on a vivid floor
        off_hue = aa - ab * ab / bb > 20 + (0.003 + 0.05 * saturation) * aa
        return self.changed & where(off_hue | (aa > 1.05 * bb))

    @cached_property
    def foreign(self) -> Mask:
        """Quite another colour, whatever the light. What fills half of the picture passes for light."""
        blue, green, red = cv2.split(self._delta)
        most, least = cv2.max(cv2.max(blue, green), red), cv2.min(cv2.min(blue, green), red)
        return where((most - least > OTHER_HUE) | (least > 128 + OTHER_LEVEL) | (most < 128 - OTHER_LEVEL))

    def unlike_all_within(self, pixels: float) -> Mask:
        """Brighter or darker than anything so near in the other sight, which no blur could make it."""
        now, then = self._now.levels, self.relit
        beyond = cv2.max(cv2.subtract(now, grown(then, pixels)), cv2.subtract(shrunk(then, pixels), now))
        return where(strongest(beyond) > STEP) & self._in_both

    @cached_property
    def rim(self) -> Mask:
        inner = cv2.erode(self._in_both, np.ones((7, 7)), borderType=cv2.BORDER_CONSTANT, borderValue=(0,))
        return 1 - inner

    def reaching_in(self, thickness: float, but: Mask | None = None) -> tuple[Mask, bool]:
        """What is that thick, comes from the picture's rim and has an outline, and whether it is solid.

        What isn't solid has skin's hue: a hand in a dark sleeve, or on wood a hand or a hard shadow.
        """
        changed = self.changed if but is None else self.changed & (1 - but)
        things = np.zeros_like(changed)
        bulky = [piece for piece, _ in pieces(changed, thickness**2) if self._bulky(piece, thickness)]
        for piece in bulky:
            for part, _ in pieces(shrunk(grown(self.solid & piece, 1), 1), thickness**2):
                if self._bulky(part, thickness) and any(
                    self._outlined(p, thickness, STEP // 2) for p in (part, piece)
                ):
                    things |= part
        if things.any() or not bulky:
            return things, bool(bulky)
        palm = shrunk(self._now.flesh & changed, thickness / 3)
        hands = (p for p in bulky if (p & palm).any() and self._outlined(p, thickness, STEP + 3))
        return sum(hands, things), False

    def turning(self, within: Mask, die: float) -> Iterator[Mask]:
        """The sharp changes that no slight shift explains. `die` is the edge of one."""
        sharp, least = self.sharp & within, max(3, min(0.04 * die**2, 12))
        for piece, box in pieces(grown(sharp, 2), 25 + least):
            # The edge of a shadow is faint in itself, or faint for so deep a change.
            edge = max(self._now.contrast[box].max(), self.contrast_then[box].max())
            soft = edge < 2.5 * STEP and edge < 0.5 * np.ptp(self._delta[box], (0, 1)).max()
            length = max(sharp[box].shape)
            sliver = length > 3 * die and area(sharp & piece) < 0.3 * die * length  # an arm's outline
            faint = (
                cv2.absdiff(*(cv2.LUT(each[box], LINEAR) for each in (self._now.levels, self._then))).max()
                < FAINT
            )
            if not (soft or sliver or faint) and area(self._left_at_best_shift(box) & sharp[box]) >= least:
                yield piece

    def _left_at_best_shift(self, box: tuple[slice, slice]) -> Mask:
        now = self._now.levels[box]
        height, width = now.shape[:2]
        middle = box[1].start + (width - 1) / 2, box[0].start + (height - 1) / 2
        around = cv2.getRectSubPix(self._then, (width + 2 * WOBBLE, height + 2 * WOBBLE), middle)
        x, y = cv2.minMaxLoc(cv2.matchTemplate(around, now, cv2.TM_CCOEFF_NORMED))[3]
        then = around[y : y + height, x : x + width]
        then = cv2.add(then, np.array([*np.median(now.astype(np.int16) - then, (0, 1)), 0]))
        # Each pixel is held against the range of its neighbours, for shifts of under a pixel.
        beyond = [cv2.subtract(a, grown(b, 1)) for a, b in ((now, then), (then, now))]
        beyond += [cv2.subtract(shrunk(b, 1), a) for a, b in ((now, then), (then, now))]
        return where(strongest(np.maximum.reduce(beyond)) > STEP)

    def _beyond(self, light: Picture, *, hue: bool = False) -> Mask:
        excess = strongest(cv2.absdiff(self._delta, light))
        if hue:  # a pink hand on a grey floor is a little redder and a little less blue
            blue, _, red = cv2.split(cv2.addWeighted(self._delta, 1, light, -1, 128))
            excess = cv2.max(excess, cv2.absdiff(red, blue))
        noise = float(np.percentile(excess[::6, ::6], 30))
        return where(cv2.subtract(excess, self._slack) > max(STEP, 4 * noise)) & self._in_both

    def _bulky(self, piece: Mask, thickness: float) -> bool:
        x, y, width, height = cv2.boundingRect(piece)
        alone = np.pad(piece[y : y + height, x : x + width], 1)
        if 2 * cv2.distanceTransform(alone, cv2.DIST_L2, 3).max() <= thickness:
            return False
        return bool((piece & self.rim).any()) or area(piece & self._arms) > area(piece) / 3

    @cached_property
    def _arms(self) -> Mask:
        """Skin's colour that is new, and joined to the rim: on a wooden wall, an arm hardly shows."""
        flesh = self._now.flesh
        parts = cv2.connectedComponents(flesh)[1]
        return where(np.isin(parts, parts[(flesh & self.rim) == 1]) > self._other.flesh)

    @cached_property
    def _gain(self) -> Picture:
        return cv2.subtract(grown(self._now.contrast, 3), grown(self.contrast_then, 3), dtype=cv2.CV_16S)

    def _outlined(self, piece: Mask, thickness: float, least: int) -> bool:
        """A soft shadow or a glow has no outline, and that of a hole is in the other sight."""
        outline, wood = (piece ^ shrunk(piece, 1)) & (1 - self.rim), self._now.flesh & self._other.flesh
        is_floor = area(piece & wood) > area(piece) / 4 or area(self._other.flesh) > piece.size / 2
        if not is_floor:  # then it is the tray's wall, whose edge a hand wipes out
            outline &= 1 - grown(wood, 4)
        gain = self._gain[outline == 1]
        if area(gain > least) <= max(0.3 * len(gain), 0.7 * area(gain < -least)):
            return False
        body = grown(shrunk(piece, 0.4 * thickness), 0.4 * thickness + 1)  # dice beside a hole lend it theirs
        gain = self._gain[(outline & body) == 1]
        return area(gain < -least) <= max(0.3 * len(gain), 1.5 * area(gain > least))

    @cached_property
    def _light(self) -> Picture:
        """How the room's light has changed: a smooth field, fitted to the parts that agree."""
        cells = cv2.resize(self._delta[::4, ::4], _CELLS, interpolation=cv2.INTER_AREA).reshape(-1, 3) - 128.0
        terms, field = _SMOOTH, np.median(cells, axis=0)
        for _ in range(3):
            misfit = np.abs(cells - field).max(axis=1)
            agree = misfit <= max(3, 1.5 * float(np.median(misfit)))
            used = terms[agree]
            field = terms @ np.linalg.solve(used.T @ used + np.diag([0, *[0.3] * 5]), used.T @ cells[agree])
        light = np.clip(field + 128.5, 0, 255).astype(np.uint8)
        return cv2.resize(light.reshape(*_CELLS[::-1], 3), self._size)
