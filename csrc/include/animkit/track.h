// A track is one clip or graph playing on one Animator, with a playhead and a fading weight.
#pragma once

#include "animkit/node.h"

AK_BEGIN_DECLS

// How one motion gives way to the next.
typedef enum ak_blending {
    AK_CROSSFADE = 0, // both play, and their weights change
    AK_INERTIAL = 1,  // only the new one plays, and its offset from the pose shown dies away
} ak_blending;

#define AK_MAX_SPEED 10000
#define AK_MAX_WEIGHT 1000000
#define AK_MAX_WINDOWS 64 // of one bank entry, and of one state

// For a time, a fade, an index or a motion that is left out.
#define AK_UNSET (-1)

#define AK_DEFAULT_FADE (AK_SECOND / 10)
#define AK_DEFAULT_FADE_OUT (AK_SECOND * 3 / 10)

typedef enum ak_loop {
    AK_LOOP_FROM_CLIP = 0, // only in definitions
    AK_LOOP_ONCE = 1,
    AK_LOOP_REPEAT = 2,
    AK_LOOP_PING_PONG = 3,
} ak_loop;

// Makes a new track that lives until it, its Animator or its model is destroyed. The Animator must
// be in the Workspace. An id that resolves to nothing gives a warning and a track that moves
// nothing. Most programs let a kit load tracks for them.
AK_API ak_status ak_track_load(ak_world *world, ak_node_id animator, const char *id,
                               ak_track_id *track);

// As ak_track_load, for a clip that is still on its way. Until ak_track_finish_loading the track
// has length 0, moves nothing and stands at its start, but takes every call, and its weight fades.
AK_API ak_status ak_track_begin_loading(ak_world *world, ak_node_id animator, const char *id,
                                        ak_track_id *track);

// Gives it the clip that its id resolves to now, which must not be a graph, and that clip's loop
// and priority unless they were set. If it is playing, the clip starts. A loaded track ignores it.
AK_API ak_status ak_track_finish_loading(ak_world *world, ak_track_id track);

// The tracks that are loaded on an Animator, a kit's included, oldest first.
AK_API uint32_t ak_animator_tracks(const ak_world *world, ak_node_id animator, ak_track_id *tracks,
                                   uint32_t capacity);

// Destroys it once it has ended, or now if it is not active. This does not stop it: it plays and
// fades on, takes calls, and gives all its events, up to AK_EVENT_TRACK_ENDED.
AK_API ak_status ak_track_destroy_when_ended(ak_world *world, ak_track_id track);

// Destroying twice is no error.
AK_API ak_status ak_track_destroy(ak_world *world, ak_track_id track);
AK_API bool ak_track_is_alive(const ak_world *world, ak_track_id track);

// Starts from the beginning, or from the end at a negative speed, fading from the current weight.
AK_API ak_status ak_track_play(ak_world *world, ak_track_id track, ak_time fade, double weight,
                               double speed);

// Markers cease at once; the playhead moves on until the weight is gone.
AK_API ak_status ak_track_stop(ak_world *world, ak_track_id track, ak_time fade);

// Goes on from where it is: backward at a negative speed, and not at all at 0.
AK_API ak_status ak_track_adjust_speed(ak_world *world, ak_track_id track, double speed);

// Ignored by a stopped track. A fade that already heads for `weight` goes on undisturbed, unless
// `fade` is 0, so this may be called on every frame.
AK_API ak_status ak_track_adjust_weight(ak_world *world, ak_track_id track, double weight,
                                        ak_time fade);

// Fires no markers, and closes its windows. Outside the clip, a one-shot clamps, a loop wraps and a
// ping-pong reflects.
AK_API ak_status ak_track_seek(ak_world *world, ak_track_id track, ak_time position);

AK_API ak_status ak_track_set_priority(ak_world *world, ak_track_id track, ak_priority priority);
AK_API ak_status ak_track_set_loop(ak_world *world, ak_track_id track, ak_loop loop);

// A number that is not finite is stored as 0, with a warning. An unset key reads as AK_VALUE_NONE.
AK_API ak_status ak_track_set_parameter(ak_world *world, ak_track_id track, const char *key,
                                        const ak_value *value);
AK_API ak_status ak_track_get_parameter(ak_world *world, ak_track_id track, const char *key,
                                        ak_value *value);

typedef struct ak_track_info {
    size_t size;
    const char *name; // in the bank, or else the animation id
    const char *id;
    ak_node_id model;
    ak_node_id animation; // the kit's shared Animation, while the name is registered as it was
    ak_time position;
    ak_time length;
    double speed;
    double weight_current;
    double weight_target;
    ak_priority priority;
    ak_loop loop;
    bool is_playing;
    bool is_graph;
    const char *layer; // or NULL
    // The latest fade, which may be over: a line from `weight_start` to `weight_target`. Its ends
    // are on the world's clock, and equal after a cut.
    double weight_start;
    ak_time fade_start;
    ak_time fade_end;
    // The fade to 0 that a playing one-shot will begin at its end, unless a call comes first. Both
    // are AK_UNSET if it loops, holds, stands still or plays a graph.
    ak_time fade_out_start;
    ak_time fade_out_end;
    // The part of a cycle, from 0 to below 1, since the first of its graph's sync markers, or else
    // of its bank entry's. AK_UNSET unless it repeats a clip that has them.
    double sync_phase;
    bool is_active;  // from a play until it has ended: it plays, holds its last pose or fades out
    bool is_loading; // see ak_track_begin_loading
} ak_track_info;

AK_API ak_status ak_track_read(ak_world *world, ak_track_id track, ak_track_info *info,
                               size_t size);

// The names of its windows that are open. A restore fires no events, so ask again after one.
AK_API uint32_t ak_track_open_windows(const ak_world *world, ak_track_id track, const char **names,
                                      uint32_t capacity);

// What is left of a track's inertial blend: the largest offsets that it adds now to any one joint,
// in the space of that joint's parent. All are 0 without one.
typedef struct ak_inertia_info {
    size_t size;
    double angle;    // in radians
    double distance; // in the skeleton's units
    ak_time left;    // until it is over, not counting a graph's pauses
} ak_inertia_info;

AK_API ak_status ak_track_read_inertia(ak_world *world, ak_track_id track, ak_inertia_info *info,
                                       size_t size);

// The tracks whose inertial blends are under way.
AK_API uint32_t ak_world_inertial_tracks(const ak_world *world, ak_track_id *tracks,
                                         uint32_t capacity);

// Every loaded track and its current weight, for recording a run with one call a step.
AK_API uint32_t ak_world_weights(const ak_world *world, ak_track_id *tracks, double *weights,
                                 uint32_t capacity);

// The `sync_phase` of those tracks, in the same order.
AK_API uint32_t ak_world_sync_phases(const ak_world *world, double *phases, uint32_t capacity);

AK_END_DECLS
