// Tracks. Callers have checked the arguments and reserved AKI_EVENTS_PER_STOP for each stop.
#pragma once

#include "animkit/kit.h"
#include "base/fade.h"
#include "host/values.h"
#include "play/play.h"
#include "play/playhead.h"

#define AKI_EVENTS_PER_STOP ((size_t)2)

typedef enum aki_track_state {
    AKI_TRACK_IDLE,
    AKI_TRACK_PLAYING,
    AKI_TRACK_HOLDING, // a one-shot that keeps its last pose
    AKI_TRACK_FADING_OUT,
} aki_track_state;

AKI_STATE_BEGIN
// Each set has a bit for each window of a list. See windows.h.
typedef struct aki_window_state {
    uint64_t open[AKI_WINDOW_LISTS];
    uint64_t held[AKI_WINDOW_LISTS]; // open or shut against the playhead, until that agrees
    uint32_t added;                  // the bank's list
    uint32_t state;                  // these three are as they were when it last moved
    uint32_t leaf;
    uint16_t backward;
    uint16_t any; // the bank or the graph has some
} aki_window_state;

typedef struct aki_track {
    // A pose reads up to here.
    aki_playhead head;
    aki_fade weight;
    aki_link active;
    uint32_t binding; // 0 when it moves nothing
    int16_t priority;
    bool hold;
    bool resume;
    uint32_t motion; // a clip, or with a run a graph; 0 when the id resolved to nothing
    uint32_t run;
    uint32_t layer;
    uint16_t has_properties; // channels that are for no joint
    bool has_root_motion;
    bool in_parent_space; // its keys for the transforms of nodes

    aki_track_state state;
    uint32_t timer;
    ak_time fade_out;
    aki_fade tempo;   // scales the speed of a synced gait that fades in; of no duration otherwise
    double own_speed; // of a clip, before that
    aki_window_state windows;
    uint32_t id;
    uint32_t name;
    uint32_t sync; // an aki_bank_sync, or 0
    bool is_loading;
    bool keeps_loop; // these two were set while it was loading
    bool keeps_priority;
    bool dies_when_ended;
    uint32_t added_markers;
    uint32_t published_markers; // only their names count
    aki_list parameters;
    uint32_t model;
    uint32_t animator;
    aki_link on_model;
    aki_link on_animator;
    aki_weak_node animation;
    uint32_t order; // of its last play among its model's

    ak_rig_id rig; // for its events; not hashed
} aki_track;
AKI_STATE_END

static inline aki_track *aki_track_at(const aki_play *play, uint32_t track) {
    return (aki_track *)play->tracks.records.items + track;
}

static inline aki_chain aki_active_chain(const aki_play *play) {
    return AKI_CHAIN(&play->tracks, aki_track, active);
}

static inline aki_chain aki_loaded_track_chain(const aki_play *play) {
    return AKI_CHAIN(&play->tracks, aki_track, on_model);
}

static inline aki_chain aki_animator_track_chain(const aki_play *play) {
    return AKI_CHAIN(&play->tracks, aki_track, on_animator);
}

static inline double aki_track_weight(const aki_play *play, uint32_t track) {
    return aki_fade_linear(&aki_track_at(play, track)->weight, play->host->now);
}

// Loading and destroying (track_load.c) -----------------------------------------------------------

typedef struct aki_track_def {
    uint32_t animator; // nodes
    uint32_t model;
    uint32_t animation;
    const char *id;
    const char *name;
    const aki_markers *added_markers; // both or neither
    const aki_markers *published_markers;
    const aki_windows *windows; // or NULL
    const ak_anim_def *options; // the defaults, for a track that no bank describes
    bool is_loading;            // its id is not resolved yet
    ak_rig_id rig;              // with one, the track also publishes on the bus
} aki_track_def;

ak_status aki_track_load(aki_play *play, const aki_track_def *def, uint32_t *track);
ak_status aki_track_finish_loading(aki_play *play, uint32_t track);
void aki_track_destroy(aki_play *play, uint32_t track);

// Destroys the idle tracks that were to die when they ended. It is for the end of a call, when
// nothing is walking a list of tracks.
void aki_destroy_ended_tracks(aki_play *play);

// Has workspaces make room for a model's tracks, and for one more of that id unless it is NULL.
void aki_note_entry_count(aki_play *play, uint32_t model, const char *unloaded_id);

// Events (track_event.c) --------------------------------------------------------------------------

aki_event aki_track_event(const aki_play *play, uint32_t track, ak_event_type type);

// Control (track.c) -------------------------------------------------------------------------------

// After any change to its playhead or weight.
void aki_track_reschedule(aki_play *play, uint32_t track);

void aki_track_play(aki_play *play, uint32_t track, ak_time fade, double weight, double speed);
void aki_track_stop(aki_play *play, uint32_t track, ak_time fade);
void aki_track_adjust_speed(aki_play *play, uint32_t track, double speed);
void aki_track_adjust_weight(aki_play *play, uint32_t track, double weight, ak_time fade);
void aki_track_seek(aki_play *play, uint32_t track, ak_time position);
void aki_track_set_priority(aki_play *play, uint32_t track, ak_priority priority);
void aki_track_set_loop(aki_play *play, uint32_t track, ak_loop loop);
ak_status aki_track_set_parameter(aki_play *play, uint32_t track, const char *key,
                                  const ak_value *value);

// Stepping (track.c) ------------------------------------------------------------------------------

// What the tracks will do in a step, so that it can be refused or given room before it begins.
typedef struct aki_forecast {
    size_t cues;
    size_t events;
    size_t transitions;
} aki_forecast;

// Gives up once `cues` is over AK_MAX_CUES_PER_STEP.
void aki_track_forecast(const aki_play *play, uint32_t track, ak_time until,
                        aki_forecast *forecast);

// When a one-shot will begin to fade out by itself, or AKI_NEVER.
ak_time aki_track_fade_out_due(const aki_play *play, uint32_t track);

void aki_track_on_timer(aki_play *play, uint32_t track);
