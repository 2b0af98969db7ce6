// A kit is a bank of named animations, and a rig plays them by name on one model.
#pragma once

#include "animkit/track.h"

AK_BEGIN_DECLS

// The bank ----------------------------------------------------------------------------------------

// What a clip's keys for the position, rotation and scale of a Part or a Model are relative to.
typedef enum ak_transform_space {
    AK_TRANSFORM_IN_WORLD = 0,
    // The nearest Part or Model above it. While such a track is loaded, the nodes at and below its
    // model also follow what tracks and tweens do to their parents. They still read in world space.
    AK_TRANSFORM_IN_PARENT = 1,
} ak_transform_space;

typedef struct ak_anim_def {
    size_t size;
    const char *name;
    const char *id;    // see ak_world_set_asset
    const char *group; // at most one animation of a group plays at a time; NULL for none

    // Markers that are published as AK_EVENT_MARKER: the clip's own by name, and added ones.
    const char *const *markers;
    const ak_marker *added_markers;
    uint32_t marker_count;
    uint32_t added_marker_count;

    double speed;
    ak_time fade_in;
    ak_time fade_out; // after a one-shot's end
    ak_loop loop;
    ak_priority priority;
    bool has_priority; // or else the clip's own holds
    bool hold;         // a one-shot keeps its last pose until it is stopped
    bool resume;       // a play during a stop's fade-out goes on from where it is

    const char *layer; // it must be registered by the time that this loads; NULL for the base
    // A joint whose travel, and turn about Y, leave the pose and move the model.
    const char *root_motion;
    uint32_t root_motion_axes; // ak_axis bits: the model's axes that it travels along; X and Z
    bool root_motion_turns;    // true by default; false leaves the turn in the pose

    // NULL, or one for each added marker: where the window that it opens ends, or AK_UNSET for no
    // window. An end before its marker wraps round the loop, which `loop` must then ask for.
    const ak_time *added_marker_ends;

    ak_blending blend; // of a play that gives none

    // Markers on which it stays aligned with the animations of its group that list the same ones.
    const char *const *sync;
    uint32_t sync_count; // up to AK_MAX_SYNC_NAMES

    ak_transform_space transform_space; // the world's by default
} ak_anim_def;

AK_API void ak_anim_def_init(ak_anim_def *def, size_t size);

// Tracks of the host's own, in place of the world's. The loader chooses each track's id, which must
// not be zero. Its functions may call into the world, but not to step, snapshot or restore it, and
// what they destroy goes when the outer call returns. Any status but AK_OK fails that call.
// It is copied; `context` must outlive the kit and the snapshots that hold the kit.
typedef struct ak_track_loader {
    size_t size;
    void *context;
    ak_status (*load)(void *context, ak_rig_id rig, const ak_anim_def *def, ak_track_id *track);
    ak_status (*destroy)(void *context, ak_track_id track);
    ak_status (*play)(void *context, ak_track_id track, ak_time fade, double weight, double speed);
    ak_status (*stop)(void *context, ak_track_id track, ak_time fade);
    ak_status (*adjust_speed)(void *context, ak_track_id track, double speed);
    ak_status (*adjust_weight)(void *context, ak_track_id track, double weight, ak_time fade);
    bool (*is_playing)(void *context, ak_track_id track);

    // The rest may be NULL.
    ak_status (*set_priority)(void *context, ak_track_id track, ak_priority priority);
    ak_status (*set_loop)(void *context, ak_track_id track, ak_loop loop);
    ak_status (*set_parameter)(void *context, ak_track_id track, const char *key,
                               const ak_value *value);
    // Asks the host to call ak_rig_report_marker whenever the track reaches this marker.
    ak_status (*connect_marker)(void *context, ak_track_id track, const char *marker);
    // Negative when unknown. It lets a group re-time fades that are under way.
    double (*weight_current)(void *context, ak_track_id track);
    // A track that is gone is loaded again by the next call that needs it.
    bool (*is_alive)(void *context, ak_track_id track);
} ak_track_loader;

AK_API void ak_track_loader_init(ak_track_loader *loader, size_t size);

typedef struct ak_kit_def {
    size_t size;
    const ak_track_loader *loader; // its loads need neither the Workspace nor an Animator
    bool skip_loop;                // the host advances IK fades itself
    char padding[7];               // which older programs may leave unset
    bool smooth_fades;             // IK weights follow the clock instead of its 30 Hz ticks
} ak_kit_def;

AK_API void ak_kit_def_init(ak_kit_def *def, size_t size);

// `def` may be NULL.
AK_API ak_status ak_kit_create(ak_world *world, const ak_kit_def *def, ak_kit_id *kit);

// Destroys its rigs and its Animation nodes. Destroying twice is no error.
AK_API ak_status ak_kit_destroy(ak_world *world, ak_kit_id kit);
AK_API bool ak_kit_is_alive(const ak_world *world, ak_kit_id kit);

// Registers all of an array of definitions or none. One replaces any of the same name, except in
// rigs that have already loaded it.
AK_API ak_status ak_kit_register(ak_world *world, ak_kit_id kit, const ak_anim_def *defs,
                                 uint32_t count);

// The registered definitions, in order.
AK_API uint32_t ak_kit_bank(const ak_world *world, ak_kit_id kit, const ak_anim_def **defs,
                            uint32_t capacity);

// The registered definition of a name, or NULL. It lasts until the name is registered again.
AK_API const ak_anim_def *ak_kit_find(const ak_world *world, ak_kit_id kit, const char *name);

// The registered animation ids, in order, each once.
AK_API uint32_t ak_kit_asset_ids(const ak_world *world, ak_kit_id kit, const char **ids,
                                 uint32_t capacity);

// The Animation node that all rigs share for a name.
AK_API ak_status ak_kit_animation(ak_world *world, ak_kit_id kit, const char *name,
                                  ak_node_id *animation);

// Resolves every id and reports progress as AK_EVENT_PRELOAD_ events. `failed` may be NULL.
AK_API ak_status ak_kit_preload(ak_world *world, ak_kit_id kit, uint32_t *failed);

// Layers ------------------------------------------------------------------------------------------

// Where the rotations of a layer's joints are measured. Translations and scales are always local.
typedef enum ak_layer_space {
    AK_LAYER_LOCAL_SPACE = 0,
    AK_LAYER_MODEL_SPACE = 1, // whatever the joints above them do; not for AK_LAYER_MULTIPLY
} ak_layer_space;

// The tracks of a layer are mixed among themselves. Layers then act in the order of registration.
typedef struct ak_layer_def {
    size_t size;
    const char *name;
    const char *const *mask; // the only joints that it acts on, or NULL for all
    uint32_t mask_count;
    bool mask_descendants; // and all below those
    ak_layer_mode mode;
    double weight; // that each rig starts with
    const ak_clip
        *reference; // for AK_LAYER_ADD, its first frame; NULL for that of the layer's clips
    ak_layer_space space;
    uint32_t reserved;
} ak_layer_def;

AK_API void ak_layer_def_init(ak_layer_def *def, size_t size);

// It takes the place of one of the same name, except in rigs that have already used that.
AK_API ak_status ak_kit_register_layer(ak_world *world, ak_kit_id kit, const ak_layer_def *def);

// The registered definitions, in the order that they act.
AK_API uint32_t ak_kit_layers(const ak_world *world, ak_kit_id kit, const ak_layer_def **defs,
                              uint32_t capacity);

// The weight is clamped to 0..1. As with ak_track_adjust_weight, a fade that heads there goes on.
AK_API ak_status ak_rig_set_layer_weight(ak_world *world, ak_rig_id rig, const char *layer,
                                         double weight, ak_time fade);

// The weight now, which is the definition's until the rig sets another.
AK_API ak_status ak_rig_layer_weight(ak_world *world, ak_rig_id rig, const char *layer,
                                     double *weight);

// Rigs --------------------------------------------------------------------------------------------

// How long a client's rig waits for its Animator. Loads are queued meanwhile.
#define AK_ANIMATOR_WAIT (5 * AK_SECOND)

// Gives the model's rig in this kit, making it if there is none.
AK_API ak_status ak_kit_attach_rig(ak_world *world, ak_kit_id kit, ak_node_id model,
                                   ak_rig_id *rig);

// The same in a role that need not be the world's, for a host that runs both sides in one world.
AK_API ak_status ak_kit_attach_rig_as(ak_world *world, ak_kit_id kit, ak_node_id model,
                                      ak_role role, ak_rig_id *rig);

// The live rigs, in the order they were attached.
AK_API uint32_t ak_kit_rigs(const ak_world *world, ak_kit_id kit, ak_rig_id *rigs,
                            uint32_t capacity);

// Stops and destroys its tracks. Destroying twice is no error.
AK_API ak_status ak_rig_destroy(ak_world *world, ak_rig_id rig);
AK_API bool ak_rig_is_alive(const ak_world *world, ak_rig_id rig);

typedef struct ak_play_options {
    size_t size;
    ak_time fade;
    double speed;
    double weight;
    bool has_fade;   // or else the definition's fade_in holds
    bool has_speed;  // or else the definition's speed holds
    char padding[6]; // which older programs may leave unset
    ak_blending blend;
    bool has_blend; // or else the definition's blend holds
} ak_play_options;

AK_API void ak_play_options_init(ak_play_options *options, size_t size);

// Loads the track if needed and plays it, fading out the others of its group over the same time.
// If it already holds its group, only its speed and weight change. While a load has to wait for the
// Workspace or an Animator, the call is queued and the track is null. `options` and `track` may be
// NULL. An inertial play ends the others at once, and goes on from the pose shown.
AK_API ak_status ak_rig_play(ak_world *world, ak_rig_id rig, const char *name,
                             const ak_play_options *options, ak_track_id *track);

// These three never load, and ignore a destroyed rig and an unknown name. Stopping also drops
// queued plays.
AK_API ak_status ak_rig_stop(ak_world *world, ak_rig_id rig, const char *name, ak_time fade);
AK_API ak_status ak_rig_stop_all(ak_world *world, ak_rig_id rig, ak_time fade);
AK_API ak_status ak_rig_set_speed(ak_world *world, ak_rig_id rig, const char *name, double speed);

// Loads or queues as ak_rig_play does.
AK_API ak_status ak_rig_set_parameter(ak_world *world, ak_rig_id rig, const char *name,
                                      const char *key, const ak_value *value);

// Sets the Animator's "prefer_lod_enabled", now or when it arrives. See ak_pose_query.
AK_API ak_status ak_rig_set_lod(ak_world *world, ak_rig_id rig, bool prefer_lod);

// Publishes a marker of an injected track, if its definition lists it.
AK_API ak_status ak_rig_report_marker(ak_world *world, ak_rig_id rig, const char *name,
                                      const char *marker, const char *value);

typedef struct ak_rig_info {
    size_t size;
    ak_kit_id kit;
    ak_node_id model;
    ak_node_id animator;
    bool awaits_animator; // see AK_ANIMATOR_WAIT
} ak_rig_info;

AK_API ak_status ak_rig_read(ak_world *world, ak_rig_id rig, ak_rig_info *info, size_t size);

// The loaded track of that name, or null.
AK_API ak_track_id ak_rig_track(ak_world *world, ak_rig_id rig, const char *name);

// The names that were loaded, in order.
AK_API uint32_t ak_rig_loaded(const ak_world *world, ak_rig_id rig, const char **names,
                              uint32_t capacity);

typedef struct ak_queued_call {
    const char *name;
    const char *key; // of a parameter; NULL for a play
} ak_queued_call;

// The calls that wait for the Workspace or an Animator, in the order that they will run.
AK_API uint32_t ak_rig_queued(const ak_world *world, ak_rig_id rig, ak_queued_call *calls,
                              uint32_t capacity);

// The name that is playing in a group, or NULL.
AK_API const char *ak_rig_group_holder(ak_world *world, ak_rig_id rig, const char *group);

AK_END_DECLS
