"""The figures of docs/reading.md must not fall back by more than their margins."""

from collections import Counter, defaultdict

from vision.labels import labels_under
from vision.pictures import load
from vision.reader import Reader
from vision.scoring import judge

# The margins allow for another processor's rounding, which can tip a die that is near a threshold.
AT_LEAST = {  # (kind of photo, what is counted): (published, margin)
    ("overhead", "right"): (1259, 5),
    ("overhead", "exact"): (160, 3),
    ("overhead", "odd_found"): (14, 1),
    ("overhead", "grouped"): (3358, 35),
    ("overhead", "split"): (147, 5),
    ("tilted", "right"): (181, 2),
    ("numerals", "right"): (12, 1),
}
AT_MOST = {
    ("overhead", "ghosts"): (2, 3),
    ("overhead", "silent"): (0, 1),
    ("overhead", "asked"): (28, 3),
}


def test_the_published_figures_hold(real_data):
    reader, totals = Reader(), defaultdict(Counter)
    for source, labels in labels_under(real_data / "photos" / "check").items():
        for image in labels.images:
            counts, _ = judge(image, reader.read(load(source / image.file)), colours=not labels.loose_colours)
            totals["numerals" if "numerals" in image.tags else image.view].update(counts)
    found = {(kind, name): totals[kind][name] for kind, name in AT_LEAST | AT_MOST}
    worse = [key for key, (published, margin) in AT_LEAST.items() if found[key] < published - margin]
    worse += [key for key, (published, margin) in AT_MOST.items() if found[key] > published + margin]
    assert not worse, found
