"""A GM who does anything at all, at random, whether or not it makes sense just then."""

FEATS = [None, None, "violent_hit", "precise_strike", "cascade", "caution", "vivacity"]
NAMES = ["Mara", "Ivo", "Guard 1", "Guard 2"]
CAST = [
    {
        "system": "nanochrome",
        "do": "add_character",
        "sheet": {"name": "Mara", "strength": 3, "constitution": 3},
    },
    {
        "system": "nanochrome",
        "do": "add_character",
        "sheet": {"name": "Ivo", "intelligence": 6, "charisma": 3},
    },
    {"system": "nanochrome", "do": "add_extras", "name": "Guard", "power": 3, "count": 2},
    {"system": "sixes", "do": "add_character", "sheet": {"name": "Ada", "skills": {"Locks": 2}}},
    {"system": "nanochrome", "do": "start_fight", "fighters": NAMES, "tray": "all"},
]


def faces(rng, count):
    return [rng.choice([1, 1, 2, 3, 4, 5, 6, 6]) for _ in range(count)]


def any_call(rng):
    who, other = rng.sample(NAMES, 2)
    wits = {"who": who, "characteristic": "wisdom"}
    part = {"pool": rng.randint(2, 6), "target": rng.randint(8, 20)}
    attack = {"kind": "attack", "who": who, "against": other, "feat": rng.choice(FEATS)}
    nanochrome = [
        *[attack] * 4,
        {"kind": "stunt", "against": other, **wits},
        {"kind": "check", "target": 12, **wits},
        {"kind": "save", "rolled_difficulty": 2, **wits},
        {"kind": "opposed", **wits, "opponent": {**wits, "who": other}},
        {"kind": "group", "target": 12, "members": [wits, {**wits, "who": other}]},
        {"kind": "heal", "who": who, "patient": other},
        {"kind": "golden_rule"},
    ]
    sixes = [
        {"kind": "check", "who": "Ada", "stat": "Dexterity", "skill": "Locks", "average": 3.5},
        {"kind": "check", "target": 12},
        {"kind": "coordinated", "parts": [part, part]},
        {"kind": "constructive", "parts": [part, part]},
        {"kind": "collaborative", "members": [3, 4], "form": "rolls", "target": 18},
        {"kind": "uncoordinated", "pools": [3, 4, 5], "target": 17},
        {"kind": "initiative", "members": [2, 3]},
    ]
    system, calls = rng.choice([("nanochrome", nanochrome)] * 2 + [("sixes", sixes)])
    how = {"tray": rng.choice(["none", "auto", "auto", "all"]), "secret": rng.random() < 0.1}
    return {"system": system, **rng.choice(calls), **how}


def any_command(rng, rolls):
    who = rng.choice(NAMES)
    roll = rng.choice(rolls[:6]) if rolls else {"id": 1, "offers": []}
    offer = rng.choice(roll["offers"] or [{"name": "luck_reroll"}])
    mode = rng.choice([None, "replay", "difference"])
    correction = {"do": "correct", "roll": roll["id"], "mode": mode}
    one_face = {**correction, "throw": rng.randint(0, 1), "die": rng.randint(0, 2), "face": rng.randint(1, 6)}
    nanochrome = [
        *[{"do": "next_turn"}] * 3,
        {"do": "refill", "who": who, "wounds": True},
        {"do": "spend_luck", "who": who, "on": "hit_points"},
        {"do": "edit_character", "who": who, "set": {"hit_points": rng.randint(0, 10)}},
        {"do": "manoeuvre", "support": True},
    ]
    return rng.choice(
        [
            *({"system": "nanochrome", **command} for command in nanochrome),
            *[one_face, {"do": "take", "roll": roll["id"], "offer": offer["name"]}] * 3,
            {**correction, "throw": 0, "faces": faces(rng, rng.randint(2, 4))},
            {**correction, "call": {"modifier": rng.randint(-5, 5)}},
            {"do": "claim", "roll": roll["id"], "call": any_call(rng)},
            {"do": "cancel", "roll": roll["id"]},
            {"system": "sixes", "do": "start_project", "name": "Vault", "pool": 5, "target": 20},
            *({"do": do} for do in ("again", "cancel", "not_a_roll", "use_thrown", "tray_roll", "answer")),
        ]
    )


def any_write(rng, state):
    """A path and a body. Most often it is what the game is waiting for."""
    game, luck = state["game"], rng.random()
    wanted = game["open"] and game["open"]["waiting_for"]
    if luck < 0.08:
        return rng.choice(["undo", "undo", "redo"]), {}
    if luck < 0.4:
        return "commands", any_command(rng, state["rolls"])
    if game["question"]:
        return "commands", {"do": "answer"}
    if wanted and wanted["kind"] == "choice":
        return "commands", {"do": "choose", "option": rng.choice(wanted["options"])["option"]}
    if wanted or luck < 0.5:
        count = wanted["count"] - wanted["have"] if wanted and wanted["count"] else 3
        return "throws", {"faces": faces(rng, count), "damage_die": 0}
    return "calls", any_call(rng)
