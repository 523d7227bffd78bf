"""Rolls as CSV that a spreadsheet shows as it was typed."""

import csv
import io
from collections.abc import Iterable
from typing import Any

COLUMNS = (
    *("id", "at", "system", "kind", "title", "label", "who", "status", "verdict", "outcome", "critical"),
    *("total", "target", "margin", "damage", "luck", "sixes", "dice", "sources", "working"),
)


def rolls_csv(rolls: Iterable[dict[str, Any]]) -> bytes:
    """One row for each roll's view, so that the players' file holds no more than their page."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    for roll in rolls:
        throws = roll["throws"]
        row = roll | {
            # In brackets, or a spreadsheet would take "3 4 6" for a date.
            "dice": " ".join(f"[{' '.join(str(die['face']) for die in throw['dice'])}]" for throw in throws),
            "sources": " ".join(throw["source"] for throw in throws),
            "working": "; ".join(roll.get("working") or ()),
        }
        writer.writerow(_cell(row.get(column)) for column in COLUMNS)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def _cell(value: object) -> object:
    """Keep text from being run as a formula. Numbers stay numbers, negative ones too."""
    if isinstance(value, str) and value.lstrip().startswith(tuple("=+-@＝＋－＠")):
        return f"'{value}"
    return value
