"""The rules and their arguments, which both the state machine and the seeded driver draw from."""

import random

from model.bank import BANK, SECOND, TENTH
from model.comparison import Comparison
from model.real_kit import KEYS

ROLES = ("server", "client")
SKIP_LOOP = (False, False, False, True)

SLOT = (0, 1)
FLAG = (True, False)
NAME = (*BANK, "Walk", "Run", "Idle", "Typo")
FADE = (None, 0, TENTH, 2 * TENTH, SECOND // 7, SECOND)
SPEED = (1, 2, 0.5, 0, -1, -2)
PLACE = ("workspace", "workspace", "folder", "storage", None)
AGE = (0, 0, 1, 2)
TARGET = (None, "post", (1.0, 2.0, 3.0), (0.0, -4.0, 0.5))
IK_WEIGHT = (1, 0, 0.5, 0.25, 2)
# Multiples of 8 flicks, so that no speed leaves a fraction of one to round.
ANY_STEP = range(0, SECOND // 2, 8)
STEP = (0, 8, SECOND // 60, SECOND // 30, TENTH - 8, TENTH, 2 * TENTH, SECOND, 5 * SECOND)
CONTROLLER = ("Humanoid", "Humanoid", "Humanoid", "AnimationController", None)

# Each is how often the driver picks it, its name, and the choices for each argument.
CALLS = (
    (60, "play", SLOT, NAME, FADE, (None, None, None, *SPEED), (None, None, 1, 0.5, 0, 2, -1)),
    (12, "stop", SLOT, NAME, FADE),
    (4, "stop_all", SLOT, FADE),
    (8, "set_speed", SLOT, NAME, SPEED),
    (8, "set_parameter", SLOT, NAME, KEYS, (0.5, 3.0, "fast", True)),
    (2, "destroy_track", SLOT, NAME),
    (14, "ik", SLOT, ("Aim", "Grab"), TARGET, IK_WEIGHT, FADE),
    (10, "set_weight", SLOT, AGE, IK_WEIGHT, FADE),
    (5, "set_target", SLOT, AGE, TARGET),
    (7, "release", SLOT, AGE, FADE),
    (1, "destroy_control", SLOT, AGE),
    (35, "step", STEP),
    (12, "step", ANY_STEP),
    (4, "step_fades", STEP),
    (10, "move", SLOT, PLACE),
    (3, "move_folder", ("workspace", "storage", None)),
    (1, "replace_folder"),
    (5, "spawn", SLOT, CONTROLLER, FLAG, FLAG, PLACE),
    (24, "attach", SLOT),
    (4, "add_animator", SLOT),
    (2, "register", tuple(BANK), tuple(BANK)),
    (1, "destroy_model", SLOT),
    (2, "destroy_rig", SLOT),
    (1, "destroy_kit"),
    (12, "renew_kit"),
)
RULES = (*CALLS, (3, "snapshot", (0, 1)), (3, "restore", (0, 1)))
REVIVING = ("spawn", "attach", "renew_kit")
HANDLER_SHARE = 0.07


def draw(rng, table):
    _, name, *choices = rng.choices(table, [row[0] for row in table])[0]
    return name, *map(rng.choice, choices)


def biased(rng, table):
    """Favours a few rules and omits others, which reaches states that an even mix rarely does."""
    return [
        (often * (1 if name in REVIVING else rng.choice((0, 1, 1, 6))), name, *choices)
        for often, name, *choices in table
    ]


def episode(seed, length=250):
    """The world's options, and the rules to give it."""
    rng = random.Random(seed)
    options = rng.choice(ROLES), rng.choice(SKIP_LOOP)
    calls, rules = biased(rng, CALLS), biased(rng, RULES)
    return options, [
        ("on_next_event", draw(rng, calls)) if rng.random() < HANDLER_SHARE else draw(rng, rules)
        for _ in range(length)
    ]


def disagreement(options, rules):
    """What differs after the first rule on which the two sides disagree, or None."""
    comparison = Comparison(*options)
    try:
        for rule in rules:
            comparison.apply(*rule)
    except AssertionError as error:
        return str(error)
    finally:
        comparison.close()
    return None


def check_episode(seed):
    options, rules = episode(seed)
    if disagreement(options, rules) is None:
        return
    for size in (64, 16, 4, 1, 1):
        for start in reversed(range(0, len(rules), size)):
            fewer = rules[:start] + rules[start + size :]
            if disagreement(options, fewer) is not None:
                rules = fewer
    raise AssertionError(f"seed {seed}, {options}: {rules}\n{disagreement(options, rules)}")
