"""Warm the bank behind a loading screen, and learn which ids are broken."""

import animkit as ak

world = ak.World()
kit = ak.Kit(world)
kit.register_bank({name: {"id": f"builtin#{name}"} for name in ("Idle", "Walk", "Run")})
kit.register("Stroll", id="builtin#Walk", speed=0.7)  # a shared id counts once
kit.register("Dance", id="rbxassetid://404")


def show_progress(topic: str, loaded: int, total: int, asset_id: str, ok: bool) -> None:
    print(f"[{'#' * loaded:<{total}}] {asset_id}{'' if ok else ' is missing'}")


world.bus.subscribe("Preload.Progress", show_progress)
result = kit.preload()
print(f"{len(result.failed)} of {result.total} failed")
