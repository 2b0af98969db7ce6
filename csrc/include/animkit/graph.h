// A graph is a motion, as a clip is: states that each play a clip or a blend tree, and transitions
// between them. It is immutable and reference-counted. Its parts refer to each other by index.
#pragma once

#include "animkit/track.h"

AK_BEGIN_DECLS

#define AK_MAX_GRAPH_PARAMETERS 256
#define AK_MAX_GRAPH_STATES 4096
#define AK_MAX_GRAPH_PARTS 1048576 // of each kind, with each use of a tree counted anew
#define AK_MAX_TREE_DEPTH 32
#define AK_MAX_TREE_CLIPS 256
#define AK_MAX_SYNC_NAMES 16

#define AK_DEFAULT_GRAPH_FADE (AK_SECOND * 15 / 100)

typedef struct ak_graph ak_graph;

typedef enum ak_parameter_type {
    AK_PARAMETER_NUMBER = 0,
    AK_PARAMETER_BOOL = 1,
    AK_PARAMETER_TRIGGER = 2, // a bool that the next step resets; see `latch_triggers`
} ak_parameter_type;

// Its value is the track's parameter of that name.
typedef struct ak_parameter {
    const char *name;
    ak_parameter_type type;
    double initial;
} ak_parameter;

// All the clips of a tree keep one phase, and take the weighted mean of their lengths for a lap.
// Only the heaviest fires its markers. With `sync`, the phase is that of the markers it names, and
// clips without them run on their own clock.
typedef enum ak_blend_type {
    AK_BLEND_CLIP = 0,
    AK_BLEND_LERP = 1,     // from its first child to its second as the parameter goes from 0 to 1
    AK_BLEND_SPACE_1D = 2, // between the two children nearest in `x`, which must increase
    AK_BLEND_SPACE_2D = 3, // all its children, by inverse distance
    AK_BLEND_ADDITIVE = 4, // its first child, plus the second's difference from its first frame
} ak_blend_type;

typedef struct ak_blend_child {
    uint32_t node;
    double x, y;
} ak_blend_child;

typedef struct ak_blend_node {
    const char *name; // may be NULL
    ak_blend_type type;
    const ak_clip *clip;
    const ak_blend_child *children;
    uint32_t child_count;
    uint32_t parameters[2]; // the second is a 2D space's y
} ak_blend_node;

// Published as AK_EVENT_MARKER on each lap, with the state's name as its value.
typedef struct ak_state_event {
    const char *name;
    ak_time time;  // in a tree, on its first clip that has a length
    int32_t frame; // of a sprite clip, in place of the time; or AK_UNSET
} ak_state_event;

typedef struct ak_state {
    const char *name;
    int32_t motion; // a node. Entering a state without one warns, and the last motion plays on
    ak_loop loop;   // AK_LOOP_FROM_CLIP: a sprite clip's own, else the track's, else it repeats
    double speed;
    ak_time blend_in; // either may be AK_UNSET
    ak_time blend_out;
    const ak_state_event *events;
    uint32_t event_count;
} ak_state;

typedef enum ak_comparison {
    AK_EQUAL = 0,
    AK_NOT_EQUAL = 1,
    AK_LESS = 2,
    AK_LESS_OR_EQUAL = 3,
    AK_GREATER = 4,
    AK_GREATER_OR_EQUAL = 5,
} ak_comparison;

// A bool, or a trigger that has fired, equals 1.
typedef struct ak_condition {
    uint32_t parameter;
    ak_comparison comparison;
    double value;
} ak_condition;

// At the start of a step, the first transition of which every part holds is taken. With
// `exact_transitions`, it is taken as soon as it holds, also inside a step.
typedef struct ak_transition {
    const uint32_t *from; // none means any state but `to`
    uint32_t from_count;
    uint32_t to;
    const ak_condition *conditions;
    uint32_t condition_count;
    double exit_time; // plays of the state's motion so far, or AK_UNSET
    ak_time elapsed;  // in the state, whatever the speed
    // If AK_UNSET: the new state's blend_in, else the old one's blend_out, else the graph's fade.
    ak_time fade;
} ak_transition;

// Further settings --------------------------------------------------------------------------------
// Each is an array beside one of the definition's, with an item for each of its items. Fill every
// item with its init function. A NULL array stands for the defaults.

typedef struct ak_parameter_settings {
    size_t size;
    ak_time smoothing; // by which blend trees trail a number; transitions read it at once
} ak_parameter_settings;

typedef enum ak_space_weights {
    AK_INVERSE_DISTANCE = 0,
    AK_GRADIENT_BANDS = 1,
} ak_space_weights;

typedef struct ak_blend_node_settings {
    size_t size;
    ak_space_weights weights; // of a 2D space
    double speed;             // of a clip: above 0, and 1 by default
    const ak_clip *reference; // of an additive node: its first frame is the zero. May be NULL
} ak_blend_node_settings;

typedef struct ak_state_settings {
    size_t size;
    // NULL, or one for each event: where the window that it opens ends, or AK_UNSET for no window.
    // It is a time, or a frame for an event that is on a frame.
    const int64_t *event_ends;
} ak_state_settings;

typedef struct ak_transition_settings {
    size_t size;
    ak_blending blend;
    uint32_t reserved;
} ak_transition_settings;

AK_API void ak_parameter_settings_init(ak_parameter_settings *settings, size_t size);
AK_API void ak_blend_node_settings_init(ak_blend_node_settings *settings, size_t size);
AK_API void ak_state_settings_init(ak_state_settings *settings, size_t size);
AK_API void ak_transition_settings_init(ak_transition_settings *settings, size_t size);

// The graph ---------------------------------------------------------------------------------------

typedef struct ak_graph_def {
    size_t size;
    const ak_allocator *allocator;
    const ak_parameter *parameters;
    const ak_blend_node *nodes;
    const ak_state *states;
    const ak_transition *transitions;
    uint32_t parameter_count;
    uint32_t node_count;
    uint32_t state_count;
    uint32_t transition_count;
    uint32_t initial;
    ak_time fade;         // AK_UNSET, the default, is AK_DEFAULT_GRAPH_FADE. Sprites ignore it
    bool latch_triggers;  // they wait for a transition, instead of expiring with the next step
    bool open_parameters; // a track takes parameters that are not declared here

    const ak_parameter_settings *parameter_settings;
    const ak_blend_node_settings *node_settings;
    const ak_state_settings *state_settings;
    const ak_transition_settings *transition_settings;
    const char *const *sync; // the names of the markers on which its clips stay aligned
    uint32_t sync_count;
    bool exact_transitions; // one that waits for time is taken at that time, inside the step
} ak_graph_def;

AK_API void ak_graph_def_init(ak_graph_def *def, size_t size);
AK_API ak_graph *ak_graph_create(const ak_graph_def *def, ak_error *error);
AK_API ak_graph *ak_graph_retain(const ak_graph *graph);
AK_API void ak_graph_release(const ak_graph *graph);

// A copy of what it was made from, with every array of settings filled in.
AK_API const ak_graph_def *ak_graph_definition(const ak_graph *graph);

// As ak_world_set_asset and ak_world_asset. An id resolves to a clip or to a graph.
AK_API ak_status ak_world_set_graph(ak_world *world, const char *id, const ak_graph *graph);
AK_API const ak_graph *ak_world_graph(const ak_world *world, const char *id);

// Tracks that play a graph ------------------------------------------------------------------------
// Playing one starts its initial state. Its position, length and loop are the current state's.

// The same as setting that parameter to true, but refuses one that is no trigger.
AK_API ak_status ak_track_trigger(ak_world *world, ak_track_id track, const char *name);

// Enters a state at the next step, in place of any transition. `fade` may be AK_UNSET. Without
// `restart`, the current state goes on as it is, and a looped one that still has weight resumes.
// A seek before that step is a position in the state that it enters.
AK_API ak_status ak_track_jump(ak_world *world, ak_track_id track, const char *state, ak_time fade,
                               bool restart);

// The same with a choice of blend, where ak_track_jump crossfades.
AK_API ak_status ak_track_jump_blended(ak_world *world, ak_track_id track, const char *state,
                                       ak_time fade, bool restart, ak_blending blend);

// Freezes its time, crossfades and transitions. Jumps still apply, and unlatched triggers expire.
AK_API ak_status ak_track_set_paused(ak_world *world, ak_track_id track, bool paused);

typedef struct ak_graph_info {
    size_t size;
    const ak_graph *graph;
    uint32_t state;
    int32_t previous_state; // or AK_UNSET
    int32_t transition;     // the one that led here; AK_UNSET after a jump or at the start
    ak_time elapsed;        // in the state, whatever the speed
    double time;            // seconds of its motion played since then
    double normalized_time; // plays since then
    double weight;          // of the current state
    bool finished;          // a state that plays once has ended, and holds its last pose
    bool paused;
    ak_time fade; // the crossfade chosen on entering the state: 0 for a cut, AK_UNSET at the start
    ak_blending blend; // of that fade
    uint32_t reserved;
} ak_graph_info;

AK_API ak_status ak_track_read_graph(ak_world *world, ak_track_id track, ak_graph_info *info,
                                     size_t size);

// The weight of each state, by index. They total 1.
AK_API uint32_t ak_track_state_weights(const ak_world *world, ak_track_id track, double *weights,
                                       uint32_t capacity);

// What blend trees read of each parameter, by index: its value, or with smoothing the trailing one.
AK_API uint32_t ak_track_tree_parameters(const ak_world *world, ak_track_id track, double *values,
                                         uint32_t capacity);

// A clip that a track of any kind is playing.
typedef struct ak_played_clip {
    const ak_clip *clip;
    ak_time position;
    double weight; // the track's own included
    bool additive;
    bool leads; // the current state's heaviest
} ak_played_clip;

AK_API uint32_t ak_track_clips(const ak_world *world, ak_track_id track, ak_played_clip *clips,
                               uint32_t capacity);

AK_END_DECLS
