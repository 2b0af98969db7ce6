// A world holds all that changes: a clock, a tree of nodes, tracks and kits.
//
// Worlds share nothing but immutable assets, so each may run on a thread of its own. One world
// takes one call at a time. A pointer that a call returns into a world, such as a name, is good
// until the next call that changes that world.
#pragma once

#include "animkit/sprites.h"

AK_BEGIN_DECLS

typedef struct ak_world ak_world;

// Ids are plain values. Zero is null, and the id of something destroyed is refused, never reused.
// clang-format off
typedef struct ak_node_id { uint64_t bits; } ak_node_id;
typedef struct ak_track_id { uint64_t bits; } ak_track_id;
typedef struct ak_kit_id { uint64_t bits; } ak_kit_id;
typedef struct ak_rig_id { uint64_t bits; } ak_rig_id;
typedef struct ak_tween_id { uint64_t bits; } ak_tween_id;
// clang-format on

// A server creates a missing Animator; a client waits for one.
typedef enum ak_role {
    AK_ROLE_SERVER = 0,
    AK_ROLE_CLIENT = 1,
} ak_role;

#define AK_MAX_THREADS 256

typedef struct ak_world_def {
    size_t size;
    const ak_allocator *allocator;
    ak_role role;

    // The most that ak_world_poses uses, the caller's included; 1 by default. No result depends on
    // it. Without a task system of the host's, the world starts threads of its own, unless the
    // library was built without them: then the caller does all the work.
    uint32_t threads;
    ak_run_tasks *run_tasks;
    void *tasks_context;

    bool collects_late; // see ak_world_collect; false by default
} ak_world_def;

AK_API void ak_world_def_init(ak_world_def *def, size_t size);

// A NULL `def` gives a server with the C library's allocator.
AK_API ak_status ak_world_create(const ak_world_def *def, ak_world **world, ak_error *error);

// Destroys its kits first, so injected tracks are stopped and destroyed. Refused from a callback.
AK_API ak_status ak_world_destroy(ak_world *world);

// The message of the last call on this world that failed.
AK_API const char *ak_world_error(const ak_world *world);

AK_API ak_time ak_world_time(const ak_world *world);

// The instruction set that poses run on: "avx512", "avx2", "sse2", "neon" or "scalar".
AK_API const char *ak_world_simd(const ak_world *world);

// The most marker times, loops and ends that the tracks of a world may pass in one step.
#define AK_MAX_CUES_PER_STEP 1000000

// Advances the clock, running everything that falls due in time order. Read what happened with
// ak_world_next_event. Clips, fades, tweens and root motion are the same however time is split into
// steps. Graph transitions (unless exact), IK that smooths a moving target, tails, foot planters,
// spider legs and models that aim at what each other holds depend on the step size.
AK_API ak_status ak_world_step(ak_world *world, ak_time dt);

// What is alive now, for finding leaks.
typedef struct ak_counts {
    size_t size;
    uint32_t nodes;
    uint32_t tracks;
    uint32_t rigs;
    uint32_t fades;       // of IK controls and modifiers
    uint32_t queued;      // calls that wait for the Workspace or an Animator
    uint32_t connections; // of rigs and handles to their nodes' signals
    uint32_t jobs;        // on the scheduler
    uint32_t events;      // not yet read
    uint32_t tweens;
} ak_counts;

AK_API ak_status ak_world_counts(ak_world *world, ak_counts *counts, size_t size);

// Assets ------------------------------------------------------------------------------------------

// Makes an animation id resolve to `clip`, which the world retains, or to nothing for NULL. Tracks
// that are already loaded keep the clip that they have.
AK_API ak_status ak_world_set_asset(ak_world *world, const char *id, const ak_clip *clip);

// NULL when the id resolves to nothing, or to a graph.
AK_API const ak_clip *ak_world_asset(const ak_world *world, const char *id);

// The ids of clips and graphs alike, in the order they were first set.
AK_API uint32_t ak_world_asset_ids(const ak_world *world, const char **ids, uint32_t capacity);

// The number in a Roblox asset id, or 0 for any other id. In any case, and with spaces around, it
// reads "rbxassetid://N", "http://www.roblox.com/asset/?id=N", "Asset?ID=N", their like, and "N".
AK_API uint64_t ak_asset_number(const char *id);

// The id under which the world holds what `id` resolves to: `id` itself, or else another spelling
// of its number. NULL if it resolves to nothing.
AK_API const char *ak_world_asset_id(const ak_world *world, const char *id);

// Poses -------------------------------------------------------------------------------------------

// The live models that have this skeleton, in the order they were made.
AK_API uint32_t ak_world_models(const ak_world *world, const ak_skeleton *skeleton,
                                ak_node_id *models, uint32_t capacity);

// Likewise, all the models that are in the Workspace, with or without a skeleton.
AK_API uint32_t ak_workspace_models(const ak_world *world, ak_node_id *models, uint32_t capacity);

// Likewise the Parts, for whoever draws them, in no particular order.
AK_API uint32_t ak_workspace_parts(const ak_world *world, ak_node_id *parts, uint32_t capacity);

// What a row of an output buffer holds. Zero it when the buffer is new and after a restore.
typedef struct ak_pose_stamp {
    ak_node_id model;
    ak_time time;
} ak_pose_stamp;

typedef struct ak_pose_query {
    size_t size;
    const ak_skeleton *skeleton; // every model must have it
    const ak_node_id *models;
    float *matrices; // out: model space, 16 floats a joint, one row of joints a model

    // Optional, one a model, kept with `matrices` between calls. With them, the row of a model that
    // has a "pose_rate" and whose Animator prefers LOD is left alone until 1 / rate has passed.
    ak_pose_stamp *stamps;

    uint32_t model_count;
    ak_matrix_layout layout;

    // Multiplies each matrix by the joint's inverse bind matrix, which are 16 floats a joint in the
    // same layout. With NULL, a joint's is that of the skeleton's first skin that has it, or else
    // of the rest pose. Zero any stamps when these or the skin change.
    const float *inverse_binds;
    bool skinning;

    // Optional, in place of those two. A model's row is then this skin's palette: a matrix for each
    // of its joints, which the skeleton must have, in its order.
    const ak_skin *skin;

    bool tracks_only; // the pose that tracks and layers give, before modifiers and IK

    // Out, in place of `matrices` or as well: each joint relative to its parent, as ak_sample_local
    // gives it, one row of joints a model. The layout and the skinning do not apply to it.
    ak_transform *locals;

    // Out, in place of `models`, and quicker: it poses all that ak_world_models lists, and writes
    // them here. The query is refused unless they number `model_count`, which is the room here;
    // ids may be written even then.
    ak_node_id *all_models;
} ak_pose_query;

AK_API void ak_pose_query_init(ak_pose_query *query, size_t size);

// Evaluates poses at the current time. Asking changes no state.
AK_API ak_status ak_world_poses(ak_world *world, const ak_pose_query *query);

// The same for one model that has a skeleton, without skinning: 16 floats a joint.
AK_API ak_status ak_model_pose(ak_world *world, ak_node_id model, ak_matrix_layout layout,
                               float *matrices);

// Bindings ----------------------------------------------------------------------------------------
// For languages whose garbage collector frees objects in any order, and runs code at any time.

// The two halves of ak_world_destroy. The second calls no callback but the allocator's.
AK_API ak_status ak_world_destroy_kits(ak_world *world);
AK_API ak_status ak_world_discard(ak_world *world);

// With `collects_late`, the names and definitions that a world has stopped using stay readable
// until this call frees them.
AK_API void ak_world_collect(ak_world *world);

// Whether the world holds a skeleton, sheet, clip, graph or modifier now. It may retain a foot
// planter on a height field for longer, while that stands in for equal ones.
AK_API bool ak_world_uses_asset(const ak_world *world, const void *asset);

// No id made so far has greater bits, and the next will. A restore does not rewind it. It starts
// over after 2^32 ids.
AK_API uint64_t ak_world_newest_id(const ak_world *world);

// Snapshots ---------------------------------------------------------------------------------------

typedef struct ak_snapshot ak_snapshot;

// Copies all state into a new snapshot if `*snapshot` is NULL, or else reuses that one's memory.
AK_API ak_status ak_world_snapshot(ak_world *world, ak_snapshot **snapshot);

// Goes back to a snapshot of this world, any number of times, and drops unread events. Ids made
// since go stale, and those that were live then work again. Refused if an injected track has been
// loaded or destroyed since, because the world cannot undo that.
AK_API ak_status ak_world_restore(ak_world *world, const ak_snapshot *snapshot);

// A snapshot may outlive its world.
AK_API void ak_snapshot_destroy(ak_snapshot *snapshot);

// Equal for worlds that were given the same calls, in any process, whatever was rolled back on the
// way. It may change between releases.
AK_API uint64_t ak_world_hash(const ak_world *world);

AK_END_DECLS
