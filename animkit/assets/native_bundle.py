"""C's copy of a bundle."""

from typing import Any

from animkit._base.native import ffi, new_def
from animkit.assets.bank.config import write_def
from animkit.assets.bank.layer import write_layer
from animkit.assets.bank.option_kinds import Memory
from animkit.assets.bundle import Bundle


def bundle_def(bundle: Bundle, memory: Memory) -> Any:
    """An ``ak_bundle_def *``. What it points to is added to ``memory``."""
    definition = new_def("ak_bundle_def")
    definition.skeleton = ffi.NULL if bundle.skeleton is None else bundle.skeleton._c
    definition.sheet = ffi.NULL if bundle.sheet is None else bundle.sheet._c
    for kind, assets in ("clip", bundle.clips), ("graph", bundle.graphs):
        names = [memory.text(name, f"a {kind}'s name") for name in assets]
        pointers = [asset._c for asset in assets.values()]
        setattr(definition, f"{kind}s", memory.array(f"ak_{kind} *", pointers))
        setattr(definition, f"{kind}_names", memory.array("char *", names))
        setattr(definition, f"{kind}_count", len(assets))

    layers = [write_layer(name, memory, **keywords) for name, keywords in bundle.layers.items()]
    memory.append(layers)
    definition.layers = memory.array("ak_layer_def *", layers)
    definition.layer_count = len(layers)
    animations = memory.array("ak_anim_def", len(bundle.bank))
    for index, (name, config) in enumerate(bundle.bank.items()):
        write_def(animations + index, name, config, memory)
    pointers = [animations + index for index in range(len(animations))]
    definition.animations = memory.array("ak_anim_def *", pointers)
    definition.animation_count = len(animations)
    definition.smooth_fades = bundle.smooth_fades
    return definition
