"""From the tracker's landing to the engine's command."""

from engine import Die, DoubtAbout, Seen, SeenDoubt, Timing
from vision.kinds import faces_of
from vision.reading.reading import Doubt, Reading
from vision.tracking.landing import Landing


def as_seen(landing: Landing, photo: str | None, timing: Timing = "in_time") -> Seen:
    reading = landing.new_dice
    return Seen(
        dice=tuple(
            Die(
                face=die.face,
                sides=die.sides,
                rgb=die.rgb,
                contrast=die.contrast,
                tones=die.tones,
                colour=die.colour,
                spot=spot,
            )
            for spot, die in zip(landing.new, reading.dice, strict=True)
        ),
        damage_die=reading.damage_die,
        doubts=tuple(_seen_doubt(doubt, reading) for doubt in reading.doubts),
        kind=landing.kind,
        outside=len(landing.outside),
        lying=landing.lying,
        timing=timing,
        photo=photo,
    )


def _seen_doubt(doubt: Doubt, reading: Reading) -> SeenDoubt:
    either, about = _either(doubt, reading), _about(doubt, reading)
    return SeenDoubt(
        die=doubt.die, why=doubt.why, either=either, about=about, cocked=doubt.reason == "cocked"
    )


def _about(doubt: Doubt, reading: Reading) -> DoubtAbout:
    unseen = {each.die for each in reading.doubts if each.reason in ("placed", "stalled", "swept")} - {None}
    if doubt.reason not in ("knocked", "late") and doubt.die not in unseen:
        return "face"
    return "throw" if len(unseen) == len(reading.dice) else "new"


def _either(doubt: Doubt, reading: Reading) -> tuple[int, int] | None:
    if doubt.reason not in ("six_or_nine", "misread_before") or doubt.die is None:
        return None
    die = reading.dice[doubt.die]
    if doubt.reason == "misread_before":
        return die.either
    pair = (60, 90) if die.sides == 100 else (6, 9)
    return pair if die.face in pair and pair[1] in faces_of(die.sides) else None
