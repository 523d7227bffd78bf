"""Several looks at the same dice may differ in which of them are new."""

from tests.vision.scenes import die, draw
from vision.reading.reading import FoundDie
from vision.tracking.expected import ANYTHING
from vision.tracking.glimpse import Glimpse
from vision.tracking.mark import Mark
from vision.tracking.rest import Rest
from vision.tracking.sight import Sight
from vision.tracking.survey import Noted, Survey

PLACES = 100, 250, 400


def landing_of(*looks):
    """Each look has an `n` for a new die, a `?` for a doubtful new one, and an `o` for an earlier one."""
    sight = Sight.of(Glimpse.of(draw([die("white", 3, x, 240) for x in PLACES]), 0))

    def noted(x, how):
        found = FoundDie(x, 240, 52, 3, 1, (240, 240, 240), "white")
        return Noted(found, Mark.of(x, 240, 52, sight), "maybe_no_die" if how == "?" else None, how != "o")

    surveys = [Survey(sight, "thrown", [*map(noted, PLACES, it)], [], [], [], [], 1, True) for it in looks]
    return Rest(surveys, ANYTHING, 0, 0, 0, sight.hand).landing(1, "thrown", lambda *_: [], None)


def test_looks_that_agree_are_sure():
    landing = landing_of("nno", "nno", "nno")
    assert (landing.new, landing.new_dice.sure) == ((0, 1), True)


def test_a_die_that_only_one_look_of_three_takes_for_new_is_a_doubt():
    landing = landing_of("nnn", "nno", "nno")
    assert [(doubt.die, doubt.reason) for doubt in landing.new_dice.doubts] == [(2, "placed")]


def test_a_die_that_the_best_look_takes_for_an_earlier_one_is_not_left_out_unasked():
    landing = landing_of("n?n", "nno", "n?n")
    assert (landing.new, [doubt.reason for doubt in landing.new_dice.doubts]) == ((0, 1), ["maybe_a_die"])
