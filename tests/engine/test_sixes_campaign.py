"""Sixes rolls among a cast: who may step in, what projects outlive, and what is stored and shown."""

import json

import pytest

import engine
from engine import Refused
from tests.engine.evening import Evening, offers

ADA = {"who": "Ada", "stat": "Science", "purpose": "Learn", "skill": "Physics"}  # 9 dice
BRAWN = {"stat": "Strength", "skill": "Brawl"}  # Bo's 7 dice


@pytest.fixture
def evening():
    evening = Evening("sixes")
    skills = {"Physics": 3, "Maths": 2, "Chess": 1}
    evening.add("Ada", stats={"Science": 8}, purposes={"Learn": 2}, skills=skills, equipment={"Lab": 1})
    evening.add("Bo", stats={"Strength": 10}, skills={"Brawl": 2})
    return evening


def start(evening, **pool):
    evening.tray = [1, 2] + [4] * 20
    evening.game("start_project", name="Drive", target=60, **(pool or ADA))


def milestone(evening, *throws, **fields):
    return evening.call("milestone", *throws, project="Drive", obstacle="problem.1", target=30, **fields)


def projects(evening, gm=True):
    return evening.view(gm)["sixes"]["projects"]


def test_a_second_chance_or_a_rescue_may_be_built_from_anothers_sheet(evening):
    roll = evening.call("check", [2] * 9, **ADA, target=30)
    with pytest.raises(Refused, match="Bo has no stat called Science: give a pool from their own sheet"):
        evening.take(roll, "second_chance", who="Bo")
    second = evening.take(roll, "second_chance", who="Bo", pool=BRAWN)
    assert (second.title, second.waiting_for.colours, second.target) == ("Bo's Brawl check", (5, 2), 26)
    evening.do("cancel")

    roll = evening.call(
        "constructive", [1] * 9, [3, 3], parts=[{**ADA, "target": 30}, {"pool": 2, "target": 5}]
    )
    with pytest.raises(Refused, match="bars another try"):
        evening.take(roll, "rescue.1", who="Ada", pool={"pool": 12})
    waiting = evening.take(roll, "rescue.1", who="Bo", pool=BRAWN, number=7)
    assert (waiting.target, waiting.odds.success, len(waiting.parts)) == (7, 1, 2)
    roll = evening.throw([3] * 7)
    assert (roll.outcome, roll.totals, roll.parts[-1].who, roll.target) == ("success", (9, 6, 21), "Bo", None)


@pytest.mark.parametrize(
    ("pick", "why"),
    [
        ({"pool": {"pool": 3}, "dice": 3}, "not both"),
        ({"pool": {"who": "Bo", "pool": 3}}, "beside the pool"),
        ({"pool": {"stat": "Science"}}, "needs a sheet"),
        ({"pool": {"pool": 61}}, "less than or equal to 60"),
        ({"pool": {"target": 3}}, "no such field"),
    ],
)
def test_a_pool_that_makes_no_sense_is_refused(evening, pick, why):
    with pytest.raises(Refused, match=why):
        evening.take(evening.call("check", [2] * 9, **ADA, target=30), "second_chance", **pick)


@pytest.mark.parametrize(("form", "throws"), [("skills", [[2] * 11]), ("rolls", [[2] * 9, [2] * 7])])
def test_a_failed_collaborative_action_has_a_checks_offers(evening, form, throws):
    def failed():
        members = [ADA, {"who": "Bo", **BRAWN}]
        return evening.call("collaborative", *throws, members=members, form=form, target=40, label="Heave")

    assert offers(failed()) == ["partial", "more_time", "outright", "second_chance"]
    again = evening.take(failed(), "second_chance")
    assert (again.call.kind, again.target) == ("collaborative", 40 - len(throws[0]) // 2)
    evening.do("cancel")
    alone = evening.take(failed(), "second_chance", who="Bo", number=20)
    assert (alone.title, alone.waiting_for.count, alone.target, alone.label) == (
        "Bo's Brawl check",
        7,
        20,
        "Heave",
    )


def test_a_failed_uncoordinated_action_may_yet_succeed(evening):
    roll = evening.call("uncoordinated", [2, 2], pools=[2], target=9)
    assert offers(roll) == ["partial", "more_time", "outright"]
    assert evening.take(roll, "more_time").outcome == "success"


def test_a_failed_milestone_has_them_too_and_only_success_solves_it(evening):
    start(evening)
    before = projects(evening)[0]["total"]
    evening.take(milestone(evening, [2] * 9), "partial")
    assert projects(evening)[0]["total"] == before
    roll = evening.take(milestone(evening, [2] * 9), "more_time")
    assert projects(evening)[0]["total"] == before + 4
    evening.do("cancel", roll=roll.id)
    second = evening.take(milestone(evening, [1] * 9), "second_chance", who="Bo", pool=BRAWN)
    assert (second.call.kind, second.who, second.target) == ("milestone", "Bo", 26)
    evening.throw([4] * 7)
    assert projects(evening)[0]["total"] == before + 4


def test_a_helper_who_adds_nothing_is_pointed_out(evening):
    roll = evening.call("collaborative", members=[8, 4, {"skill": 2}], target=30)
    assert (roll.waiting_for.count, roll.notes[1:]) == (10, ("Member 2 has no skill ranks to add",))


def test_a_project_follows_renamed_entries_and_keeps_the_value_of_one_that_has_gone(evening):
    def dice_after(**changes):
        evening.game("edit_character", who="Ada", set=changes)
        count = milestone(evening).waiting_for.count
        evening.do("cancel")
        return count

    start(evening, **ADA, related=["Maths"], equipment=["Lab"])
    renamed = {"stats": {"Wits": 8}, "purposes": {"Study": 2}, "equipment": {"Shed": 1}}
    assert dice_after(**renamed, skills={"Astrophysics": 3, "Sums": 2, "Chess": 1}) == 11
    assert dice_after(skills={"Astrophysics": 5, "Sums": 2, "Chess": 1}) == 13
    assert dice_after(skills={"Sums": 2, "Chess": 1, "Cooking": 5}, equipment={}) == 12
    assert projects(evening)[0]["pool"]["skill"] == 5


@pytest.mark.parametrize("extra", [False, True])
def test_a_project_outlives_its_character_and_is_as_secret_as_it_was(evening, extra):
    evening.game("edit_character", who="Ada", set={"extra": extra})
    start(evening, **ADA, related=["Maths", "Physics"], equipment=["Lab"])
    evening.game("remove_character", who="Ada")
    roll = milestone(evening)
    assert (roll.waiting_for.colours, roll.call.secret) == ((6, 5), extra)
    assert len(projects(evening, gm=False)) == (not extra)


@pytest.mark.parametrize("sheets", [[], [{"id": "c1", "name": "Ada"}]])
def test_a_project_stored_with_a_broken_pool_has_the_dice_that_it_began_with(evening, sheets):
    start(evening)
    stored = evening.state.model_dump(mode="json")
    stored["worlds"]["sixes"]["characters"] = sheets
    evening.state = engine.State.model_validate(stored)
    roll = milestone(evening)
    assert roll.waiting_for.count == 9
    assert "the dice that it began with" in " ".join(roll.working)


def test_again_adds_up_a_recovery_with_no_sheet(evening):
    totals = [evening.call("recovery", [6] * 4, pool=4, depth=60).total]
    for faces in ([3] * 4, [6] * 4, [2] * 4):
        evening.do("again")
        totals.append(evening.throw(faces).total)
    assert totals == [24, 36, 60, 8]
    assert evening.call("recovery", [6] * 4, pool=4, depth=60).total == 24


def test_changing_the_depth_of_a_surprise_keeps_the_total_so_far(evening):
    def after(depth):
        evening.game("surprise", who="Bo", depth=depth)
        return [evening.sheet("Bo")[name] for name in ("recovered", "rolls_left", "surprised")]

    after(60)
    evening.call("recovery", [5] * 7, who="Bo", **BRAWN)
    assert [after(60), after(90), after(30), after(30)] == [[35, 0, True]] * 2 + [
        [35, 0, False],
        [0, 1, True],
    ]


def test_whom_players_see_recover_is_not_surprised_whatever_was_rolled_in_secret(evening):
    def known():
        sheet = evening.view(gm=False)["sixes"]["characters"][1]
        return sheet["recovered"], sheet["surprised"]

    evening.game("surprise", who="Bo", depth=30)
    evening.call("recovery", [3] * 7, who="Bo", **BRAWN, secret=True)
    evening.game("next_turn")
    roll = evening.call("recovery", [2] * 7, who="Bo", **BRAWN)
    assert (engine.roll_view(roll, engine.PLAYERS)["verdict"], known()) == ("Recovered", (30, False))
    assert evening.sheet("Bo")["recovered"] == 35
    evening.do("correct", roll=roll.id, faces=[1] * 7)
    assert (known(), evening.sheet("Bo")["recovered"]) == ((7, True), 28)


@pytest.mark.parametrize("second", ["maths", "Maths "])
def test_a_name_entered_twice_is_refused(evening, second):
    with pytest.raises(Refused, match="twice"):
        evening.add("Cy", skills={"Maths": 2, second: 3})
    with pytest.raises(Refused, match="twice"):
        evening.game("edit_character", who="Bo", set={"purposes": {"Maths": 2, second: 3}})


def test_what_a_roll_stores_does_not_grow_with_the_cast(evening):
    def stored():
        rolls = [
            evening.call("check", [2] * 9, **ADA, average=4, defender={"who": "Bo", **BRAWN}),
            evening.call("coordinated", [3] * 9, parts=[{**ADA, "target": 9}]),
            milestone(evening, [2] * 9),
            evening.throw([4, 4]),
        ]
        rescued = evening.call("constructive", [2, 2], parts=[{"pool": 2, "target": 9}])
        evening.take(rescued, "rescue.1", who="Bo", pool=BRAWN)
        return [*rolls, evening.throw([3] * 7)]

    start(evening)
    few = stored()
    for number in range(90):
        evening.add(f"Dalek {number}", extra=True)
        evening.game("reveal", about=f"Dalek {number}")
    assert [[sheet.name for sheet in it.sheets.characters] for it in few] == [
        ["Ada", "Bo"],
        ["Ada"],
        ["Ada"],
        [],
        ["Bo"],
    ]
    for small, large in zip(few, stored(), strict=True):
        assert len(large.model_dump_json()) <= len(small.model_dump_json()) + 2  # a digit in an id or a count


def test_a_call_can_be_corrected_to_somebody_whom_its_roll_did_not_store(evening):
    roll = evening.call("check", [3] * 7, who="Ada", pool=7, target=9)
    assert evening.do("correct", roll=roll.id, call={"who": "Bo", "pool": None, **BRAWN}).who == "Bo"


def with_dalek(evening, power):
    """An extra whose pool is 2 dice with a power of 0, and 4 with 1."""
    evening.add("Dalek", extra=True, stats={"Aim": 2 + 2 * power}, skills={"Guns": 1 + power})
    evening.game("reveal", about="Dalek")
    evening.game("surprise", who="Dalek", depth=60 + 30 * power)
    evening.die = lambda sides: 3
    return {"who": "Dalek", "stat": "Aim", "skill": "Guns"}


def second_chance(evening, kind, **fields):
    evening.take(evening.call(kind, [2] * 9, tray="auto", **fields), "second_chance")


def rescue(evening, dalek):
    roll = evening.call("constructive", [2] * 9, parts=[{**ADA, "target": 30}], tray="auto")
    evening.take(roll, "rescue.1", who="Dalek", pool={"stat": "Aim", "skill": "Guns"})


def team(kind, members, **fields):
    return lambda evening, dalek: evening.call(kind, [3] * 9, **members(dalek), **fields, tray="auto")


WITH_AN_EXTRA = {
    "its worked-out target": lambda evening, dalek: evening.call("check", **dalek, average=6, tray="auto"),
    "its second chance": lambda evening, dalek: evening.take(
        evening.call("check", **dalek, target=50, tray="auto"), "second_chance"
    ),
    "its surprise": lambda evening, dalek: evening.call("recovery", **dalek, tray="auto"),
    "its defence": lambda evening, dalek: second_chance(
        evening, "check", **ADA, average=6, defender={**dalek, "purpose": 9}
    ),
    "its rescue": rescue,
    "its part": team("constructive", lambda it: {"parts": [{**it, "average": 6}, {**ADA, "target": 9}]}),
    "its broad part": team(
        "coordinated", lambda it: {"parts": [{**ADA, "target": 9}, {**it, "target": 50, "broad": True}]}
    ),
    "its ranks": lambda evening, dalek: second_chance(
        evening, "collaborative", members=[ADA, dalek], target=50
    ),
    "its pips": team("collaborative", lambda it: {"members": [ADA, it]}, form="rolls", average=1),
    "its smallest pool": team("uncoordinated", lambda it: {"pools": [ADA, it]}, average=4),
    "its initiative": lambda evening, dalek: evening.call(
        "initiative",
        [6] * 4,
        members=[{"who": "Ada", "stat": "Science"}, {"who": "Dalek", "stat": "Aim"}],
        tray="auto",
    ),
}


def seen_by_players(evening):
    return [
        (
            engine.state_view(step.state, engine.PLAYERS),
            [engine.roll_view(roll, engine.PLAYERS) for roll in step.rolls],
            step.signal,
        )
        for _, step in evening.steps
    ]


@pytest.mark.parametrize("play", WITH_AN_EXTRA.values(), ids=WITH_AN_EXTRA)
def test_nothing_of_an_extras_sheet_reaches_players(evening, play):
    other = Evening("sixes")
    other.state, evening.steps = evening.state, []
    for power, each in enumerate((evening, other)):
        play(each, with_dalek(each, power))
    assert seen_by_players(evening) == seen_by_players(other)
    assert engine.roll_view(evening.rolls[1], engine.PLAYERS)["status"] == "done"
    assert evening.rolls[1].working != other.rolls[1].working


def test_a_tie_with_an_extras_pool_is_broken_out_of_sight(evening):
    dalek = with_dalek(evening, 0)
    evening.die = lambda sides, faces=iter([2, 5, 3, 3]): next(faces)  # noqa: B008
    roll = evening.call("uncoordinated", pools=[{"who": "Ada", "pool": 2}, dalek], target=9, tray="auto")
    assert (len(roll.throws), engine.roll_view(roll, engine.PLAYERS)["throws"]) == (3, [])


def test_a_target_can_be_hidden_while_the_roll_is_public(evening):
    evening.call("check", [4, 4], target=777, handfuls=True, hide_target=True)
    roll = evening.take(evening.state.roll, "that_was_all")
    assert (engine.roll_view(roll, engine.PLAYERS)["total"], roll.target) == (8, 777)
    assert "777" not in json.dumps(seen_by_players(evening))


def test_an_extras_project_can_be_revealed_without_its_owner(evening):
    evening.add("Davros", extra=True)
    start(evening, who="Davros", pool=4)
    assert (projects(evening)[0]["secret"], projects(evening, gm=False)) == (True, [])
    evening.game("reveal", about="p1")
    assert [(it["name"], it["who"]) for it in projects(evening, gm=False)] == [("Drive", None)]
    assert milestone(evening, [3] * 4).call.secret
    assert "Davros" not in json.dumps(seen_by_players(evening))


def test_the_gm_alone_is_told_which_unrevealed_obstacle_a_milestone_is_for(evening):
    start(evening)
    evening.game("edit_obstacle", project="Drive", obstacle="problem.1", name="Cavitation")
    roll = milestone(evening, [2] * 9)
    evening.take(roll, "second_chance")
    evening.throw([5] * 9)
    assert "Cavitation" in " ".join(roll.working)
    assert "Cavitation" not in json.dumps(seen_by_players(evening))
