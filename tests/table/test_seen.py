"""What the GM is asked, given the tracker's doubts."""

import pytest

from table.play.seen import as_seen
from tests.table.client import thrown


@pytest.mark.parametrize(("placed", "about"), [([0], "new"), ([0, 1], "throw")])
def test_a_die_that_has_gone_does_not_count_among_those_that_may_not_have_been_thrown(placed, about):
    landing = thrown(2, 5, doubts=[*((at, "placed") for at in placed), (None, "swept")])
    assert as_seen(landing, None).doubts[0].about == about


def test_only_a_die_that_leans_is_sure_to_be_thrown_again():
    landing = thrown(2, 5, 6, doubts=enumerate(["cocked", "unclear_face", "no_plain_face"]))
    assert [doubt.cocked for doubt in as_seen(landing, None).doubts] == [True, False, False]
