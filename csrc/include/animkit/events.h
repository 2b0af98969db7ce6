// Nothing calls the host back to say what happened. Events wait in a queue, in time order, until
// the host reads them, so whatever it does in response meets a finished step.
#pragma once

#include "animkit/node.h"

AK_BEGIN_DECLS

// Each comment names the fields that the event fills.
typedef enum ak_event_type {
    AK_EVENT_WARNING = 0, // value

    AK_EVENT_DESTROYING = 1,       // node, node_class, name
    AK_EVENT_ANCESTRY_CHANGED = 2, // those, and moved, parent

    // These fill node (the model), track, animation and, for a kit's track, rig.
    AK_EVENT_TRACK_MARKER = 3,  // any marker; also name, value
    AK_EVENT_TRACK_LOOPED = 4,  // a wrap, or a ping-pong's round trip
    AK_EVENT_TRACK_STOPPED = 5, // it no longer plays
    AK_EVENT_TRACK_ENDED = 6,   // its weight is gone
    AK_EVENT_MARKER = 7,        // "Anim.Marker": one that the bank lists; also name, value
    AK_EVENT_FINISHED = 8,      // "Anim.Finished": a kit's one-shot ended, or the state in value

    AK_EVENT_PRELOAD_STARTED = 9,   // "Preload.Started": total
    AK_EVENT_PRELOAD_PROGRESS = 10, // "Preload.Progress": loaded, total, value (the id), ok
    AK_EVENT_PRELOAD_DONE = 11,     // "Preload.Done": loaded, total

    // These fill node (the model), rig, name (the handle's) and weight.
    AK_EVENT_HANDLE_FADED = 12,    // "IK.Faded": a fade arrived
    AK_EVENT_HANDLE_RELEASED = 13, // "IK.Released": its node is gone

    AK_EVENT_TWEEN_FINISHED = 14, // "Tween.Finished": node, tween, name (the property)
    AK_EVENT_STATE_CHANGED = 15,  // "Anim.StateChanged": as a track's, from name to value

    // As a track's, with the window's name. Each opening has one closing, whatever ends it, so the
    // track, the rig and the model may be gone.
    AK_EVENT_WINDOW_OPENED = 16, // "Anim.WindowOpened"
    AK_EVENT_WINDOW_CLOSED = 17, // "Anim.WindowClosed"

    AK_EVENT_TRACK_KEYFRAME = 18, // as a track's marker, for one of its clip's keyframe names
} ak_event_type;

// Later releases may add fields at the end, and more types.
typedef struct ak_event {
    ak_event_type type;
    ak_class node_class;
    ak_time time;      // when it happened, which may be inside the step
    const char *topic; // on the bus, or NULL
    ak_node_id node;
    ak_node_id moved;  // `node` or the ancestor whose parent changed
    ak_node_id parent; // the new parent of `moved`
    ak_rig_id rig;
    ak_track_id track;
    const char *animation;
    const char *name;
    const char *value;
    double weight;
    uint32_t loaded; // ids dealt with so far, failures included
    uint32_t total;
    bool ok;
    ak_tween_id tween;
} ak_event;

// How many are left for ak_world_next_event to take or discard.
AK_API uint32_t ak_world_events_waiting(const ak_world *world);

#define AK_ALL_EVENTS 0xffffffffffffffffULL

// Takes the oldest event whose bit, 1 << type, is in `mask`, and discards those before it. Events
// of a rig that has been destroyed since are discarded too, except those of windows, as are a
// destroyed track's AK_EVENT_TRACK_ ones, unless they came after ak_track_destroy_when_ended. NULL
// when none is left. The event and its strings are good until the next call of this.
AK_API const ak_event *ak_world_next_event(ak_world *world, uint64_t mask);

// Of the event that was taken last: the user data that its `node` had when it happened, even if
// that node is gone now. 0 for an event without a node.
AK_API uint64_t ak_world_event_user_data(const ak_world *world);

// The bus topic that events of a type are published under, or NULL.
AK_API const char *ak_event_topic(ak_event_type type);

// Whether a subscription hears a topic: "*" hears all, and "Anim.*" all that start with "Anim.".
AK_API bool ak_topic_matches(const char *subscription, const char *topic);

AK_END_DECLS
