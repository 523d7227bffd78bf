"""Two evenings that differ only in what is secret look the same to a player, with a seat or without.

Both have the same public play. Each has secrets of its own: other names, other numbers, and other secret
play, or none, between the public steps. Ids are numbered afresh, since they may have gaps. A secret shows
if it decides a public roll, so none here fells anybody.
"""

import csv
import io
import json
import random
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

import engine
from tests.api.player import Player
from tests.table.client import Client

NANO, SIXES, DICE = {"system": "nanochrome"}, {"system": "sixes"}, {"system": "dice"}
MARA = {**NANO, "who": "Mara", "characteristic": "wisdom"}
ADA = {**SIXES, "who": "Ada", "stat": "Aim"}
IDS = {"id", "roll", "staged", "photo"}


@dataclass(frozen=True)
class Secrets:
    name: str
    power: int
    seed: int
    play: list


def begin(tray, secrets):
    """A party, a guard whom they are fighting or have met, a public project, and what only the GM knows."""
    tray.send("clock", {"now": "2027-01-08T20:00:00+01:00"})
    tray.do("add_character", **NANO, sheet={"name": "Mara", "constitution": 7, "charisma": 3})
    tray.do("add_character", **NANO, sheet={"name": "Ivo", "constitution": 7, "intelligence": 3})
    tray.do("add_extras", **NANO, name=secrets.name, power=secrets.power)
    tray.do("add_character", **SIXES, sheet={"name": "Ada", "stats": {"Aim": 10}})
    tray.do("add_character", **SIXES, sheet={"name": secrets.name, "extra": True})
    curse = {"name": secrets.name, "call": {"kind": "d20", "secret": True}}
    tray.do("add_character", **DICE, sheet={"name": "Kit", "hit_points": 30, "rolls": [curse]})
    tray.do(
        "add_character", **DICE, sheet={"name": secrets.name, "extra": True, "hit_points": 9 * secrets.power}
    )
    tray.do("surprise", **SIXES, who="Ada", depth=120)
    tray.dice.next = [1, 2, 2 + secrets.power % 4, 6]
    tray.do("start_project", **SIXES, name="Engine", pool=4, target=15 + secrets.power)
    tray.do("edit_obstacle", **SIXES, project="Engine", obstacle="problem.1", name=secrets.name)
    tray.do("edit_obstacle", **SIXES, project="Engine", obstacle="breakthrough.1", revealed=True)


def secret_call(tray, secrets, rng):
    """The first few are secret because the GM says so, and the rest by inheritance."""
    said = [
        {**MARA, "kind": "check", "target": 12},
        {**NANO, "kind": "attack", "against": "Mara", "target": 5, "damage_bonus": rng.choice([0, 40])},
        {**NANO, "kind": "attack", "who": "Ivo", "against": "Guard", "damage_bonus": 20, "feat": "caution"},
        {**NANO, "kind": "heal", "who": "Ivo", "patient": "Mara", "target": 5},
        {**NANO, "kind": "feat", "who": rng.choice(["Ivo", "Guard"]), "feat": "vivacity"},
        {**NANO, "kind": "initiative", "members": [{}, {"who": secrets.name}]},
        {**ADA, "kind": "recovery"},
        {**DICE, "kind": "roll", "who": "Kit", "notation": "2d6"},
        {**SIXES, "kind": "milestone", "project": "Engine", "obstacle": "breakthrough.1", "target": 4},
        {**SIXES, "kind": "milestone", "project": "Engine", "obstacle": "problem.1", "target": 4},
    ]
    inherited = [
        {**DICE, "kind": "hits", "who": secrets.name, "pool": 3},
        {**NANO, "kind": "check", "who": secrets.name, "target": 9},
        {**NANO, "kind": "attack", "who": secrets.name, "against": "Ivo", "target": 5},
        {**SIXES, "kind": "check", "who": secrets.name, "stat": "Aim", "target": 4},
    ]
    call = rng.choice([{**call, "secret": True} for call in said] + inherited)
    tray.post("calls", {**call, "tray": rng.choice(["none", "all"])})


def secret_fight(tray, secrets, rng):
    killer = f"{secrets.name}'s killer"
    later = tray.table.game.world("nanochrome").fight is not None
    start = {**NANO, "do": "start_fight", "extras": [{"name": killer, "power": 5}], "secret": True}
    tray.dice.next = [6, 6, 6]
    if tray.post("commands", {**start, "later": later}).status_code == 200 and not later:
        for who, against in rng.sample([(killer, "Mara"), ("Mara", killer), ("Ivo", "Mara")], 2):
            tray.post("calls", {**NANO, "kind": "attack", "who": who, "against": against, "target": 5})
            finish(tray, rng)
            tray.post("commands", {**NANO, "do": "next_turn"})
        tray.do("end_fight", **NANO)


def secret_project(tray, secrets, rng):
    name = f"{secrets.name}'s plot"
    tray.dice.next = [1, 2, 6]
    tray.do("start_project", **SIXES, name=name, pool=3, target=12, secret=True)
    tray.post("calls", {**SIXES, "kind": "milestone", "project": name, "obstacle": "problem.1", "target": 4})


def second_thoughts(tray, secrets, rng):
    """Correct or void a secret roll, take one of its offers, or prepare a call."""
    roll = rng.choice(
        [roll for roll in tray.rolls() if roll["secret"] and roll["kind"] != "project"] or [None]
    )
    commands = [{"do": "prepare", "call": {**MARA, "kind": "save", "target": 9, "label": secrets.name}}]
    if roll:
        change = {"throw": 0, "die": 0, "face": rng.randint(1, 6), "mode": rng.choice([None, "difference"])}
        commands += [{"do": "correct", "roll": roll["id"], **change}, {"do": "cancel", "roll": roll["id"]}]
        commands += [{"do": "take", "roll": roll["id"], "offer": "luck_reroll"}]
        commands += [{"do": "take", "roll": roll["id"], "offer": "damage", "who": "Kit"}]
    tray.post("commands", rng.choice(commands))


def finish(tray, rng):
    """Throw for the open roll, with doubts, questions and stray dice on the way."""
    for _ in range(8):
        if (roll := tray.table.game.roll) is None:
            return
        request = roll.waiting_for
        if engine.asking(tray.table.game):
            tray.do("answer")
        elif request.kind == "choice":
            tray.do("choose", option=request.options[0].option)
        else:
            face, doubted = rng.choice([1, 6, None]), rng.random() < 0.4
            dice = [face or rng.randint(1, 5) for _ in range(request.wanted)]
            tray.see_later(*dice, red=0, doubts=[(0, "unclear_face")] * doubted)
            if doubted and rng.random() < 0.5:
                tray.see_later(6, 6, 6)
    if tray.table.game.roll:
        tray.do("cancel")


def fight(tray, secrets):
    tray.dice.next = [3, 3, 3, 2, 2, 3, 1, 1, 2]
    start = {"do": "start_fight", "extras": [{"name": "Guard", "power": secrets.power}], "tray": "all"}
    tray.do(**NANO, **start)


def beside_secret_dice(tray, secrets):
    """A player throws into a tray in which the GM's dice, and notes, may still lie."""
    picture = np.full((120, 400, 3), 90, np.uint8)
    picture[90:] = 40 * secrets.power
    tray.call(MARA, kind="check", target=12)
    tray.see_later(1 + secrets.power, 2, 3, 4, lying=1, picture=picture)


def against_a_stranger(tray, secrets):
    tray.call(MARA, kind="opposed", opponent={"who": secrets.name})
    tray.throw(6, 6, 6, request="actor")
    tray.throw(1, 2, 1 + secrets.power, request="opponent")


def with_a_hidden_requirement(tray, secrets):
    tray.call(SIXES, kind="check", pool=4, target=12, sixes=1 + secrets.power)
    tray.throw(3, 4, 5, 6)


def against_a_hidden_target(tray, secrets):
    tray.call(MARA, kind="save", target=4 * secrets.power, hide_target=True, damage=3, half_on_success=True)
    tray.throw(5, 5, 6)


def with_notes_on_a_sheet(tray, secrets):
    tray.do("edit_character", **NANO, who="Mara", set={"notes": secrets.name, "gear": ["Rope"], "money": 5})


def a_trap_that_catches_a_stranger(tray, secrets):
    tray.call(NANO, kind="damage", who="Ivo", also=[secrets.name], damage=1)


def healing_a_stranger(tray, secrets):
    tray.call(NANO, kind="heal", who="Ivo", patient=secrets.name)
    tray.throw(5, 5, 4, damage_die=2)


def healing_a_friend(tray, secrets):
    tray.call(NANO, kind="damage", who="Mara", damage=2)
    tray.call(NANO, kind="heal", patient="Mara", bonus=3)
    tray.throw(5, 5, 4, damage_die=2)


def recovering(tray, secrets):
    tray.do("next_turn", **SIXES)
    tray.call(ADA, kind="recovery")
    tray.throw(1, 2, 1)


def striking_a_stranger(tray, secrets):
    tray.call(DICE, kind="roll", who=secrets.name, notation=f"1d6 + {secrets.power}", tray="all")
    roll = tray.call(DICE, kind="roll", who="Kit", notation="1d6")["id"]
    tray.throw(2)
    tray.do("take", roll=roll, offer="damage", who=secrets.name)


def correcting_the_first_public_roll(tray, secrets):
    """It is replayed over all the secret play since."""
    public = [roll for roll in tray.rolls() if not roll["secret"] and roll["kind"] == "check"]
    if public:
        tray.do("correct", roll=public[-1]["id"], throw=0, die=0, face=4, mode="replay")


def rolled(call, *faces):
    return lambda tray, secrets: (tray.call(call), tray.throw(*faces))


def command(do, **fields):
    return lambda tray, secrets: tray.post("commands", {"do": do, **fields})


def tapped(*taps, thrown=()):
    """Mara's seat is tapped, and what it is told is kept."""

    def step(tray, secrets):
        for path, body in taps:
            reply = tray.mara.post(path, json.loads(json.dumps(body).replace("STRANGER", secrets.name)))
            tray.heard.append([reply.status_code, json.loads(reply.text.replace(secrets.name, "STRANGER"))])
            if tray.table.game.roll:
                tray.see_later(*thrown, red=0, doubts=[(0, "unclear_face")])
                tray.heard.append(tray.mara.post("commands", {"do": "answer"}).json)

    return step


SECRET = [secret_call] * 5 + [secret_fight, secret_project, second_thoughts]
PUBLIC = [
    tapped(("calls", {**MARA, "kind": "check", "target": 18}), thrown=(2, 3, 5)),
    tapped(
        *(("calls", {**NANO, "kind": "attack", "against": who}) for who in ("STRANGER", "c3")),
        *(("commands", {"do": "take", "roll": roll, "offer": "cancel_attack"}) for roll in range(1, 6)),
    ),
    beside_secret_dice,
    against_a_hidden_target,
    with_notes_on_a_sheet,
    a_trap_that_catches_a_stranger,
    healing_a_stranger,
    healing_a_friend,
    recovering,
    striking_a_stranger,
    against_a_stranger,
    with_a_hidden_requirement,
    rolled({**MARA, "kind": "check", "target": 12}, 6, 6, 6),
    rolled({**NANO, "kind": "golden_rule"}, 5),
    lambda tray, secrets: tray.see_later(2, 3, 4),
    lambda tray, secrets: (tray.do("pause"), tray.do("pause", paused=False)),
    command("next_turn", **NANO),
    correcting_the_first_public_roll,
    command("next_turn", **SIXES),
    command("refill", **NANO),
    command("edit_character", **NANO, who="Mara", set={"armour": 2}),
    command("edit_character", **NANO, who="Ivo", set={"luck": 5}),
    command("add_extras", **NANO, name="Bystander", power=1),
]


def renumbered(data, ids):
    if isinstance(data, list):
        return [renumbered(item, ids) for item in data]
    if not isinstance(data, dict):
        return data
    return {
        name: ids.setdefault((name == "photo", value), len(ids))
        if name in IDS and value is not None and not isinstance(value, dict)
        else value
        if name == "seat"
        else renumbered(value, ids)
        for name, value in data.items()
        if name != "at"
    }


def overheard(broadcast):
    texts, publish = [broadcast.text], broadcast.publish
    broadcast.publish = lambda text: (text == texts[-1] or texts.append(text), publish(text))
    return texts


def seen_by_a_player(public, secrets, fighting):
    """Every state that was broadcast, every signal, and at the end all that a player can fetch."""
    rng = random.Random(secrets.seed)
    with tempfile.TemporaryDirectory() as folder:
        tray = Client(Path(folder))
        try:
            begin(tray, secrets)
            if fighting:
                fight(tray, secrets)
            tray.mara, tray.heard = Player(tray, "Mara"), []
            Player(tray, "Ada", "sixes")
            Player(tray, "Kit", "dice")
            viewers = [engine.PLAYERS, *(engine.Viewer("seat", it) for it in tray.table.seats().values())]
            states = [overheard(tray.table.states(viewer)) for viewer in viewers]
            for step, before in zip(public, secrets.play, strict=False):
                for secret in before:
                    secret(tray, secrets, rng)
                    finish(tray, rng)
                    tray.dice.next = []
                step(tray, secrets)
            fetched = [tray.get(path, gm=False) for path in ("rolls", "evenings", "evenings/1/rolls.json")]
            fetched += [tray.get("feed?after=0", gm=False), *tray.heard]
            fetched += [tray.mara.fetch(path).json for path in ("rolls", "feed?after=0")]
            sheet = tray.fetch("evenings/1/rolls.csv", gm=False).text
            photos = [throw["photo"] for roll in tray.rolls() for throw in roll["throws"] if throw["photo"]]
            replies = [tray.fetch(f"photos/{photo}", gm=False) for photo in photos]
            replies += [tray.mara.fetch(f"photos/{photo}") for photo in photos]
        finally:
            tray.close()
    changes = [text for texts in states for text in texts]
    assert secrets.name not in "".join([*changes, sheet, json.dumps(fetched)])
    rows = [row | {"id": None, "at": None} for row in csv.DictReader(io.StringIO(sheet.lstrip("\ufeff")))]
    return {
        "json": renumbered([*map(json.loads, changes), *fetched], {}),
        "rows": rows,
        "photos": [reply.data for reply in replies if reply.status_code == 200],
        "signals": tray.signals,
    }


def secrets_called(name):
    play = st.lists(st.lists(st.sampled_from(SECRET), max_size=2), min_size=5, max_size=5)
    return st.builds(Secrets, st.just(name), st.integers(1, 4), st.integers(0, 2**16), play)


@settings(
    max_examples=8,
    deadline=None,
    derandomize=True,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
@given(
    st.lists(st.sampled_from(PUBLIC), min_size=5, max_size=5),
    secrets_called("Assassin"),
    secrets_called("Wraith"),
    st.booleans(),
)
def test_evenings_that_differ_only_in_secrets_look_the_same(public, one, other, fighting):
    assert seen_by_a_player(public, one, fighting) == seen_by_a_player(public, other, fighting)


def test_so_do_two_that_have_every_kind_of_public_step():
    one = Secrets("Assassin", 1, 1, [[]] * len(PUBLIC))
    other = Secrets("Wraith", 4, 2, [[secret_call, second_thoughts]] * len(PUBLIC))
    assert seen_by_a_player(PUBLIC, one, True) == seen_by_a_player(PUBLIC, other, True)
