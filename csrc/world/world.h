// The world owns the parts, and its files hold the public entry points.
//
// An entry point checks its arguments, then does its work between aki_enter and aki_leave. A call
// that arrives in between comes from one of the host's callbacks.
#pragma once

#include "animkit/animkit.h"
#include "base/thread_pool.h"
#include "kit/kit.h"

struct ak_world {
    aki_host host;
    aki_play play;
    aki_kits kits;

    // Not state.
    aki_object *identity; // shared with its snapshots, so that no later world can be taken for it
    uint32_t depth;       // of public calls under way
    aki_array postponed;  // destroys that callbacks asked for

    uint32_t threads;
    ak_run_tasks *run_tasks;
    void *tasks_context;
    aki_thread_pool *pool; // if the host has no task system
    aki_array workspaces;  // for each task but the first
    aki_array skinning;
    aki_array explanation;
    aki_array pivots;
    aki_array checked_pose;
};

void aki_world_visit(ak_world *world, aki_visitor *visitor);

static inline void aki_enter(ak_world *world) {
    world->depth++;
}

// The outermost call hands out notices, runs postponed destroys and frees what is unused.
ak_status aki_leave(ak_world *world, ak_status status);

// Destroys what the id names, now or, from a callback, when the outer call returns.
typedef void aki_destroyer(ak_world *world, uint64_t id);
ak_status aki_destroy_when_safe(ak_world *world, aki_destroyer *destroy, uint64_t id,
                                size_t events);

// Checks ------------------------------------------------------------------------------------------
// They accept a NULL world. When one yields false or 0, the call returns aki_refusal(world).

static inline ak_error *aki_error(ak_world *world) {
    return world != NULL ? &world->host.context.error : NULL;
}

static inline ak_status aki_refusal(const ak_world *world) {
    return world != NULL ? world->host.context.error.status : AK_ERROR_ARGUMENT;
}

bool aki_check_not_in_hook(ak_world *world);
bool aki_check_not_in_callback(ak_world *world, const char *call);
bool aki_check_has_pose(ak_world *world, uint32_t model);

uint32_t aki_require_node(ak_world *world, const char *what, ak_node_id id);
uint32_t aki_require_class(ak_world *world, ak_class node_class, ak_node_id id);
uint32_t aki_require_track(ak_world *world, ak_track_id id);
uint32_t aki_require_kit(ak_world *world, ak_kit_id id);
uint32_t aki_require_rig(ak_world *world, ak_rig_id id);

// As those, for calls that take a stale id quietly: they write no error.
uint32_t aki_live_kit(const ak_world *world, ak_kit_id id);
uint32_t aki_live_rig(const ak_world *world, ak_rig_id id);

// For calls that list things: counts an item, and writes it if the caller's array has room.
#define AKI_LIST_ITEM(array, capacity, count, item)                                                \
    do {                                                                                           \
        if ((array) != NULL && (count) < (capacity)) {                                             \
            (array)[count] = (item);                                                               \
        }                                                                                          \
        (count)++;                                                                                 \
    } while (false)
