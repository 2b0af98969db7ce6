"""Pictures of clips and traces. Most modules here import Matplotlib: import them only to draw."""

from typing import Literal

Theme = Literal["light", "dark"]
View = Literal["front", "back", "side", "top"] | tuple[float, float]
