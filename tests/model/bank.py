"""The clips and configs that both sides of the comparison play. Times are flicks."""

from typing import NamedTuple

SECOND = 705_600_000
TENTH = SECOND // 10


class Clip(NamedTuple):
    length: int
    markers: tuple[tuple[int, str], ...] = ()


class Config(NamedTuple):
    id: str
    group: str | None = None
    loop: str = "once"
    speed: float = 1
    fade_in: int = TENTH
    fade_out: int = 3 * TENTH
    hold: bool = False
    resume: bool = False
    markers: tuple[str, ...] = ()


CLIPS = {
    "cycle": Clip(SECOND, ((0, "Left"), (5 * TENTH, "Right"), (SECOND, "Lap"))),
    "strike": Clip(4 * TENTH, ((0, "Start"), (TENTH, "Whoosh"), (2 * TENTH, "Hit"))),
    "pose": Clip(0, ((0, "Struck"),)),
}

BANK = {
    "Idle": Config("cycle", "Legs", "pingpong", markers=("Left", "Lap")),
    "Walk": Config("cycle", "Legs", "loop", markers=("Left", "Right", "Lap")),
    "Run": Config("cycle", "Legs", "loop", speed=2, fade_in=3 * TENTH, resume=True),
    "Jump": Config("strike", "Legs", fade_out=2 * TENTH, markers=("Hit",)),
    "Guard": Config("strike", "Arms", hold=True, markers=("Hit",)),
    "Pose": Config("pose", "Arms", fade_in=0, markers=("Struck",)),
    "Swing": Config("strike", markers=("Start", "Hit")),
    "Dash": Config("strike", fade_out=SECOND, resume=True, markers=("Start", "Whoosh")),
    "Tap": Config("strike", "Arms", speed=-2, fade_out=0, markers=("Start", "Hit")),
    "Lost": Config("absent", speed=0.5),
}
