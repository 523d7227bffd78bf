"""Small rendered scenes. `python -m tests.vision.scenes` draws fixtures/pictures again."""

import json
from pathlib import Path

import cv2
import numpy as np

from vision.render.backdrop import felt
from vision.render.scene import Placed, View, draw_dice
from vision.render.shapes import resting
from vision.render.solid import Light
from vision.render.style import plain_style

FIXTURES = Path(__file__).parents[2] / "fixtures" / "pictures"
WIDTH, HEIGHT = 640, 480
BLACK, WHITE = (22, 22, 24), (238, 236, 228)
STYLES = {
    "white": plain_style(WHITE, BLACK),
    "black": plain_style(BLACK, WHITE),
    "red": plain_style((200, 28, 34), WHITE),
    "blue": plain_style((30, 70, 190), (235, 200, 90)),
    "yellow": plain_style((240, 210, 40), BLACK),
    "purple": plain_style((110, 40, 160), WHITE, numerals=True),
}


def die(colour, face, x, y, size=52, turn=None):
    return Placed(STYLES[colour], x, y, size, resting(face, x * 0.37 + y if turn is None else turn))


def row(*dice):
    """Dice, each a colour and a face, from the top left down to the right: the order they are read in."""
    return [die(colour, face, 130 + 130 * n, 120 + 80 * n) for n, (colour, face) in enumerate(dice)]


def draw(dice, floor=(30, 92, 64), width=WIDTH, height=HEIGHT, light=None):
    backdrop = felt(np.random.default_rng(0), width, height, floor)
    picture = draw_dice(backdrop, dice, View((width / 2, height / 2), 1.5 * width), light or Light())
    return cv2.GaussianBlur(picture, (0, 0), 0.6)


PICTURES = {
    "empty": [],
    "red-among-white": [("white", 4, 170, 150), ("white", 5, 430, 210), ("red", 6, 300, 340)],
    "white-among-black": [("white", 1, 200, 130), ("black", 2, 450, 260), ("black", 3, 230, 350)],
    "numeral-among-pips": [("yellow", 6, 180, 120), ("purple", 3, 420, 230), ("yellow", 2, 260, 360)],
    "touching": [("white", n + 1, 270 + 53 * (n % 3), 210 + 53 * (n // 3), 52, 0) for n in range(6)],
    "forty": [
        ("blue", n * 5 % 6 + 1, 70 + 71 * (n % 8), 80 + 78 * (n // 8) + n % 3 * 6, 36) for n in range(40)
    ],
}


def write_fixtures():
    images = []
    for name, dice in PICTURES.items():
        placed = [die(*given) for given in dice]
        cv2.imwrite(str(FIXTURES / f"{name}.jpg"), draw(placed), [cv2.IMWRITE_JPEG_QUALITY, 85])
        labels = [
            {"x": one.x, "y": one.y, "size": one.size, "face": face, "colour": colour}
            for one, (colour, face, *_) in zip(placed, dice, strict=True)
        ]
        tags = {"numeral-among-pips": ["numerals"], "touching": ["touching"], "empty": ["empty"]}.get(
            name, []
        )
        images.append({"file": f"{name}.jpg", "view": "overhead", "tags": tags, "dice": labels})
    about = {"source": "rendered by tests/vision/scenes.py", "licence": "MIT", "labelled_by": "the renderer"}
    (FIXTURES / "labels.json").write_text(json.dumps({**about, "images": images}) + "\n")


if __name__ == "__main__":
    write_fixtures()
