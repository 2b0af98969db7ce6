"""What to do about each failure."""

from animkit.assets.graph import Graph
from animkit.invariants.frame import Change, TrackState
from animkit.runtime.ik import Handle

LEAK = "play the group's next clip in place of a stop, at full weight, or keep a loop under it"
UNGROUPED_LEAK = (
    "play the next track with the same fade as the stop, at full weight, or keep a loop under it"
)
LOADED_AGAIN = "load each animation once and keep its track, or destroy each track after its play"
MANY_TRACKS = "destroy the tracks that are no longer needed, or raise max_tracks"
NOT_FINITE = "look for a huge scale or translation in that joint's keys, with animkit check"

CUT = 'give it a fade; with blend="inertial" a short one is smooth'
END_OF_ONE_SHOT = "give it a fade_out, or hold=True"
FAST_MOTION = "lengthen the fade or the smoothing, slow the clip down, or raise max_joint_speed"
FAST_FADE = "give it a longer fade"
HANDLE = "give it a fade; with Kit(smooth_fades=True) its weight then changes on every step"
RESTART = 'play it with blend="inertial", or give it resume=True in the bank'
SEEK = 'restart it with blend="inertial" in place of the seek'

MARKER_AGAIN = 'play it anew in place of the seek or reversal, or make it a window with "until"'
HANDLER_TWICE = "connect the handler once, when the track loads"

MARKER_PAIR = 'make the first a window with "until", which closes however its play ends'
STILL_WINDOW = "stop the track, or let it play on; for a long hold, raise stuck_after"
RESTARTED_FADE = "make the call once, when its goal changes"
LEFT_BEHIND = "destroy what a clone copied, or clone the model before it has a rig"
QUEUED = "attach the rig again"


def for_cut(change: Change) -> str:
    """For a call that moves a joint at once."""
    call, before, after = change.call, change.before, change.after
    if call.method == "set_parameter":
        return f'give the graph smoothing={{"{call.arguments["key"]}": 0.15}}'
    if call.method == "time_position":
        return SEEK
    if isinstance(call.subject, Handle) or after.handles.keys() - before.handles.keys():
        return HANDLE
    return CUT if call.method == "play" else "make the change with a fade"


def for_slide(tracks: list[TrackState]) -> str:
    """``tracks`` has an item for each clip that moves the foot."""
    pace = "match the model's speed to its feet, with ak.gait_space or root_motion"
    if len(tracks) > 1 and not all(map(_is_synced, tracks)):
        return f"keep the gaits in step with sync, on markers from ak.mark_footsteps, and {pace}"
    return pace


def _is_synced(state: TrackState) -> bool:
    motion = state.loaded.motion
    return bool(motion.sync if isinstance(motion, Graph) else state.loaded.config.sync)
