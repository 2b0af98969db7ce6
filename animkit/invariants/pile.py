"""Tracks that pile up on one Animator."""

from collections import Counter
from collections.abc import Iterator

from animkit.assets.asset_number import asset_number
from animkit.invariants import cures
from animkit.invariants.failure import Cause, InvariantError, broken
from animkit.invariants.frame import Change
from animkit.runtime.contents import descendants
from animkit.runtime.nodes import Animator

ROBLOX_LIMIT = 256


def check_pile(change: Change, cause: Cause, limit: int) -> Iterator[InvariantError]:
    """Reports an Animator in the call that takes it over the limit."""
    subject, before, after = change.call.subject, change.before, change.after
    added = [new.loaded for old, new in after.changed if old is None]
    for model in dict.fromkeys(loaded.model for loaded in added):
        nodes = [subject] if isinstance(subject, Animator) else descendants(model)
        for tracks in (node.tracks for node in nodes if isinstance(node, Animator)):
            if not sum(bool(before.find(track._bits)) for track in tracks) <= limit < len(tracks):
                continue
            names = [track.name for track in tracks]
            assets = [asset_number(name) or name for name in names]
            ((commonest, copies),) = Counter(assets).most_common(1)
            name = names[assets.index(commonest)]
            problem = f"{model.name}'s Animator has {len(tracks)} tracks, over the limit of {limit}"
            if copies > 1:
                problem += f', and {copies} of them are "{name}"'
            cure = cures.LOADED_AGAIN if copies > 1 else cures.MANY_TRACKS
            yield broken("max_tracks", after.time, problem, cause, model, track=name, cure=cure)
