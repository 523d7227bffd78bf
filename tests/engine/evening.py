"""An evening of play held in memory: the engine, with the least that it needs around it."""

from itertools import count

import engine
from vision.reading.sets import alike, odd_one

WHITE, RED, BLUE, BLACK = (240, 240, 235), (200, 30, 30), (30, 60, 200), (20, 20, 20)
COLOURS = {WHITE: "white", RED: "red", BLUE: "blue", BLACK: "black"}


class Evening:
    """Every state, roll and record passes through JSON, as it does through the journal."""

    def __init__(self, system="nanochrome"):
        self.system = system
        self.state = engine.State(game=system)
        self.tray = []  # what the tray's own dice will show
        self.steps = []  # (state before, step)
        self.rolls = {}
        self.run, self.now = 1, 1000.0
        self.ids = count(1)

    def roll(self, roll_id):
        return self.rolls.get(roll_id)

    def since(self, roll_id):
        for index, (before, step) in enumerate(self.steps):
            if any(roll.id == roll_id for roll in step.rolls):
                return before, [stored(step.record) for _, step in self.steps[index:]]
        return None

    def die(self, sides):
        return self.tray.pop(0)

    def apply(self, command):
        now = engine.Instant(run=self.run, seconds=self.now)
        context = engine.Context(lambda: next(self.ids), self.die, alike, odd_one, self, now)
        self.step = step = engine.apply(self.state, command, context)
        if not step.ignored:
            self.steps.append((self.state, step))
            self.state = stored(step.state)
            self.rolls.update({roll.id: stored(roll) for roll in step.rolls})
        return step.rolls[-1] if step.rolls else None

    def do(self, do, **fields):
        return self.apply(engine.parse_command({"do": do, **fields}))

    def game(self, do, **fields):
        return self.do(do, system=self.system, **fields)

    def call(self, kind, *throws, **fields):
        roll = self.do("call", call={"system": self.system, "kind": kind, **fields})
        for throw in throws:
            roll = self.throw(throw)
        return roll

    def throw(self, faces, **fields):
        """Type dice in. Of three, the last is the damage die."""
        return self.do("throw", faces=faces, **({"damage_die": 2} if len(faces) == 3 else {}) | fields)

    def see(self, *dice, doubt=(), cocked=False, **fields):
        """The camera's throw. A die is a white face, or (face, colour)."""
        dice = [(die, WHITE) if isinstance(die, int) else die for die in dice]
        colours = [rgb for _, rgb in dice]
        odd = [at for at, rgb in enumerate(colours) if colours.count(rgb) == 1]
        seen = engine.Seen(
            dice=[
                engine.Die(face=face, rgb=rgb, colour=COLOURS[rgb], spot=at)
                for at, (face, rgb) in enumerate(dice)
            ],
            damage_die=odd[0] if len(odd) == 1 and len(dice) > 2 else None,
            doubts=[engine.SeenDoubt(die=at, why="its face is hard to read", cocked=cocked) for at in doubt],
            photo=f"photo{len(self.steps)}",
            **fields,
        )
        return self.apply(seen)

    def take(self, roll, offer, **fields):
        return self.do("take", roll=roll.id, offer=offer, **fields)

    def add(self, name, **sheet):
        self.game("add_character", sheet={"name": name, **sheet})

    def view(self, gm=True):
        return engine.state_view(self.state, engine.GM if gm else engine.PLAYERS)

    def sheet(self, name):
        return next(it for it in self.view()[self.system]["characters"] if it["name"] == name)

    @property
    def fight(self):
        return self.view()["nanochrome"]["fight"]

    @property
    def order(self):
        return [turn["name"] + "+" * turn["extra_action"] for turn in self.fight["order"]]

    @property
    def signals(self):
        return [step.signal for _, step in self.steps if step.signal]


def stored(model):
    again = type(model).model_validate_json(model.model_dump_json())
    assert again == model
    return again


def offers(roll):
    return [offer.name for offer in roll.offers]


def party():
    """Mara: 20 hit points, defence 10, luck 2, connection 3. Ivo: 15, 9, 1, 2."""
    evening = Evening()
    pistol = {"name": "Pistol", "damage": 3, "ranged": True}
    ranks = {"dexterity": 2, "constitution": 3, "intelligence": 3, "wisdom": 2, "charisma": 2}
    evening.add("Mara", **ranks, armour=1, skills=["Locks"], weapons=[pistol])
    evening.add("Ivo", strength=4, constitution=2, intelligence=2, wisdom=2)
    return evening


def brawl():
    """Round 1, in the order Mara 17, Ivo 12, Guard 1 10, Guard 2 7. Guards: 10 hit points, defence 9."""
    evening = party()
    evening.tray = [3, 3, 3, 1, 2, 3]
    evening.game("start_fight", extras=[{"name": "Guard", "power": 1, "count": 2}])
    evening.throw([4, 4, 6])
    evening.throw([3, 3, 4])
    return evening
