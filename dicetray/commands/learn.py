"""`dicetray learn`: teach the tray from labelled pictures."""

import hashlib
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import click

from dicetray.options import UserPath, config_option, data_option
from dicetray.settings import Settings
from engine.core import words
from table.errors import TableError
from table.storage.database import JOURNAL, open_database
from table.storage.folder import hand_back, sole_use
from table.storage.lessons import MOST_LESSONS, Taught
from vision.labels import LabelledPicture, LabelsError, labels_under
from vision.learning.lesson import Lesson, portrait
from vision.pictures import PictureError, load_reduced
from vision.reading.shared_reader import SharedReader
from vision.scoring import pair_up


@click.command()
@click.argument("folder", type=UserPath(exists=True, file_okay=False))
@data_option
@config_option
def learn(folder: Path, data: Path | None, settings: Settings) -> None:
    """Teach the tray each face that has "mark": "logo" in FOLDER's labels.json. Stop the tray first."""
    data, reader = data or settings.storage.data, SharedReader()
    logos = [logo for path, labelled in _with_logos(folder) for logo in _logos(reader, path, labelled)]
    if not logos:
        raise click.ClickException("No die was found where the labels put a logo, so nothing was learnt.")
    try:
        with sole_use(data), closing(open_database(data)) as db, db:
            hand_back(data / JOURNAL)
            db.execute("BEGIN IMMEDIATE")
            _teach(Taught(db), logos)
    except TableError as error:
        raise click.ClickException(str(error)) from error
    except sqlite3.Error as error:
        raise click.ClickException(f"Nothing was learnt, as {data} can't be written to: {error}.") from error
    for (sides, face), count in Counter(logo.value for logo in logos).items():
        click.echo(f"Learnt the {face} of a d{sides} from {words.counted(count, 'logo')}.")


def _with_logos(folder: Path) -> list[tuple[Path, LabelledPicture]]:
    try:
        sources = labels_under(folder)
    except LabelsError as error:
        raise click.ClickException(str(error)) from error
    pictures = [(source / each.file, each) for source, labels in sources.items() for each in labels.images]
    logos = [(path, die) for path, labelled in pictures for die in labelled.dice if die.mark == "logo"]
    if not logos:
        raise click.ClickException(f'No labels.json at or below {folder} has a die with "mark": "logo".')
    if len(logos) > MOST_LESSONS:
        limit = f"The tray keeps {MOST_LESSONS} lessons, and a few of each face are enough."
        raise click.ClickException(f"{len(logos)} dice are marked as logos. {limit}")
    for path, die in logos:
        if die.face is None:
            raise click.ClickException(
                f"{path}: the logo at {die.x:g}, {die.y:g} needs the face it stands for."
            )
    return [(path, labelled) for path, labelled in pictures if path in dict(logos)]


def _logos(reader: SharedReader, path: Path, labelled: LabelledPicture) -> Iterator[Lesson]:
    """As the reader frames them, since that is how they will be seen again."""
    try:
        picture, reduction = load_reduced(path)
    except PictureError as error:
        raise click.ClickException(f"{path}: {error}") from error
    for index, label in enumerate(labelled.dice):
        if label.mark != "logo" or label.face is None:
            continue
        for size in (None, label.size / reduction):
            reading = reader.read(picture, size, sides=(label.sides,))
            found = pair_up(labelled.dice, reading.enlarged(reduction).dice).get(index)
            if found is not None:
                die = reading.dice[found]
                read_as, value = (die.sides, die.face), (label.sides, label.face)
                yield Lesson(portrait(picture, die), read_as, die.confidence, value, labelled=True)
                break
        else:
            name = click.format_filename(path)
            click.echo(f"{name}: no die was found at {label.x:g}, {label.y:g}.", err=True)


def _teach(taught: Taught, logos: list[Lesson]) -> None:
    for logo in logos:
        # Filed under its own pixels, so that teaching it again replaces it.
        taught.add(None, hashlib.sha256(logo.png).hexdigest(), 0, logo)
