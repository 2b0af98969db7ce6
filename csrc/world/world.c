// A world's life, and what happens at the end of every public call.
#include "world/world.h"

#include "base/memory.h"
#include "base/sized.h"
#include "host/events.h"
#include "host/tree.h"
#include "play/influence.h"
#include "play/spring.h"
#include "play/track.h"

typedef struct postponed_destroy {
    aki_destroyer *destroy;
    uint64_t id;
} postponed_destroy;

void aki_world_visit(ak_world *world, aki_visitor *visitor) {
    aki_host_visit(&world->host, visitor);
    aki_play_visit(&world->play, visitor);
    aki_kits_visit(&world->kits, visitor);
}

// Calls -------------------------------------------------------------------------------------------

// Rigs hear first, so that they stop their tracks while those, and their nodes, still exist.
static void settle(ak_world *world) {
    aki_host *host = &world->host;
    uint32_t next_postponed = 0;
    for (;;) {
        aki_connection fired;
        if (aki_take_fired(host, &fired)) {
            aki_kits_on_signal(&world->kits, &fired);
        } else if (host->rearranged_models != 0) {
            aki_relist_influences(&world->play, aki_take_rearranged(host));
        } else if (host->dying_nodes != 0) {
            AKI_EACH_IN_TREE (node, host, host->dying_nodes) {
                aki_play_forget_node(&world->play, node);
            }
            aki_tree_free(host, host->dying_nodes);
        } else if (next_postponed < world->postponed.count) {
            postponed_destroy next =
                ((const postponed_destroy *)world->postponed.items)[next_postponed++];
            next.destroy(world, next.id);
        } else {
            break;
        }
    }
    world->postponed.count = 0;
    aki_destroy_ended_tracks(&world->play);
    aki_shelf_sweep(&host->shelf);
}

ak_status aki_leave(ak_world *world, ak_status status) {
    if (world->depth == 1 && status == AK_OK) {
        settle(world);
    } else if (world->depth == 1) {
        ak_error error = *aki_error(world); // a queued call that fails would overwrite it
        settle(world);
        *aki_error(world) = error;
    }
    world->depth--;
    return status;
}

ak_status aki_destroy_when_safe(ak_world *world, aki_destroyer *destroy, uint64_t id,
                                size_t events) {
    if (!aki_check_not_in_hook(world)) {
        return aki_refusal(world);
    }
    bool postpone = world->depth > 0;
    if (!aki_events_reserve(&world->host, events) ||
        (postpone && !aki_array_reserve(&world->postponed, 1))) {
        return AKI_HOST_OUT_OF_MEMORY(&world->host);
    }
    aki_enter(world);
    if (postpone) {
        *(postponed_destroy *)aki_array_push(&world->postponed) = (postponed_destroy){destroy, id};
    } else {
        destroy(world, id);
    }
    return aki_leave(world, AK_OK);
}

// Life --------------------------------------------------------------------------------------------

void ak_world_def_init(ak_world_def *def, size_t size) {
    aki_sized_write(def, size, &(ak_world_def){.threads = 1}, sizeof *def);
}

static void free_world(ak_world *world) {
    aki_shelf *shelf = &world->host.shelf;
    aki_shelf_collect(shelf);
    aki_array_free(&shelf->retired);
    AKI_EACH_SLOT (slot, &shelf->slots) {
        aki_release(aki_shelf_object(shelf, slot));
    }
    aki_events_free(&world->host);
    aki_world_visit(world, &(aki_visitor){.mode = AKI_FREE});
    aki_array_free(&world->postponed);
    aki_play_free(&world->play);
    for (uint32_t i = 0; i < world->workspaces.count; i++) {
        aki_array_free(&((aki_workspace *)world->workspaces.items)[i].memory);
    }
    aki_array_free(&world->workspaces);
    aki_array_free(&world->skinning);
    aki_array_free(&world->explanation);
    aki_array_free(&world->pivots);
    aki_array_free(&world->checked_pose);
    aki_thread_pool_destroy(world->pool);
    aki_release(world->identity);
    ak_allocator allocator = world->host.context.allocator;
    aki_free(&allocator, world, sizeof *world);
}

static bool start_threads(ak_world *world, const ak_world_def *def) {
    world->threads = def->threads;
    world->run_tasks = def->run_tasks;
    world->tasks_context = def->tasks_context;
    if (def->threads == 1 || def->run_tasks != NULL) {
        return true;
    }
    world->run_tasks = aki_thread_pool_run;
    world->tasks_context = world->pool =
        aki_thread_pool_create(&world->host.context.allocator, def->threads);
    return world->pool != NULL;
}

static ak_world *create_world(const ak_allocator *given, const ak_world_def *def,
                              const aki_kernels *kernels) {
    ak_world *world = aki_allocate(given, sizeof *world);
    if (world == NULL) {
        return NULL;
    }
    const ak_allocator *allocator = &world->host.context.allocator;
    *world = (ak_world){
        .host.context.allocator = *given,
        .identity = aki_object_create(given, sizeof(aki_object)),
        .postponed = AKI_ARRAY(postponed_destroy, allocator),
        .workspaces = AKI_ARRAY(aki_workspace, allocator),
        .skinning = AKI_ARRAY(aki_matrix, allocator),
        .explanation = AKI_ARRAY(char, allocator),
        .pivots = AKI_ARRAY(aki_space, allocator),
        .checked_pose = AKI_ARRAY(float, allocator),
    };
    aki_play_init(&world->play, &world->host, kernels);
    aki_kits_init(&world->kits, &world->play);
    if (!aki_host_init(&world->host, def->role) || world->identity == NULL ||
        !start_threads(world, def)) {
        free_world(world);
        return NULL;
    }
    aki_shelf_sweep(&world->host.shelf);
    world->host.shelf.collects_late = def->collects_late;
    return world;
}

ak_status ak_world_create(const ak_world_def *def, ak_world **world, ak_error *error) {
    ak_error unread;
    error = error != NULL ? error : &unread;
    ak_world_def full;
    ak_world_def_init(&full, sizeof full);
    ak_allocator allocator;
    if (!aki_check_pointer(error, "world", world) ||
        (def != NULL && !aki_sized_read(error, "ak_world_def", &full, sizeof full, def)) ||
        !aki_check_range(error, "role", full.role, AK_ROLE_SERVER, AK_ROLE_CLIENT) ||
        !aki_check_range(error, "threads", full.threads, 1, AK_MAX_THREADS) ||
        !aki_choose_allocator(error, full.allocator, &allocator)) {
        return error->status;
    }
    const aki_kernels *kernels = aki_choose_kernels(error);
    if (kernels == NULL) {
        return error->status;
    }
    *world = create_world(&allocator, &full, kernels);
    return *world != NULL ? AK_OK : AKI_OUT_OF_MEMORY(error);
}

ak_status ak_world_destroy_kits(ak_world *world) {
    if (!aki_check_not_in_callback(world, "destroy the world")) {
        return aki_refusal(world);
    }
    aki_enter(world);
    while (world->kits.kits.live > 0) {
        aki_kit_destroy(&world->kits, aki_pool_next(&world->kits.kits, 0));
    }
    return aki_leave(world, AK_OK);
}

ak_status ak_world_discard(ak_world *world) {
    if (!aki_check_not_in_callback(world, "destroy the world")) {
        return aki_refusal(world);
    }
    free_world(world);
    return AK_OK;
}

ak_status ak_world_destroy(ak_world *world) {
    if (world == NULL) {
        return AK_OK;
    }
    ak_status status = ak_world_destroy_kits(world);
    return status == AK_OK ? ak_world_discard(world) : status;
}

void ak_world_collect(ak_world *world) {
    if (world != NULL) {
        aki_shelf_collect(&world->host.shelf);
    }
}

// Reading -----------------------------------------------------------------------------------------

const char *ak_world_error(const ak_world *world) {
    return world != NULL ? world->host.context.error.message : "world is NULL";
}

ak_time ak_world_time(const ak_world *world) {
    return world != NULL ? world->host.now : 0;
}

const char *ak_world_simd(const ak_world *world) {
    return world != NULL ? world->play.kernels->name : "";
}

bool ak_world_uses_asset(const ak_world *world, const void *asset) {
    return world != NULL && aki_shelf_find_object(&world->host.shelf, asset) != 0;
}

uint64_t ak_world_newest_id(const ak_world *world) {
    return world != NULL ? (uint64_t)world->host.context.last_generation << 32 | UINT32_MAX : 0;
}

ak_status ak_world_counts(ak_world *world, ak_counts *counts, size_t size) {
    if (world == NULL || !aki_check_pointer(aki_error(world), "counts", counts)) {
        return aki_refusal(world);
    }
    const aki_host *host = &world->host;
    ak_counts ours = {
        .nodes = host->nodes.live,
        .tracks = world->play.tracks.live + world->kits.injected_tracks,
        .rigs = world->kits.rigs.live,
        .fades = world->kits.fade_count,
        .queued = world->kits.queued.live,
        .connections = host->connections.live,
        .jobs = host->job_count,
        .events = host->events.count - host->events_read,
        .tweens = world->play.tweens.live,
    };
    aki_sized_write(counts, size, &ours, sizeof ours);
    return AK_OK;
}

uint32_t ak_world_events_waiting(const ak_world *world) {
    const aki_host *host = world != NULL ? &world->host : NULL;
    return host != NULL ? host->events.count - host->events_read + host->events_lost : 0;
}

const ak_event *ak_world_next_event(ak_world *world, uint64_t mask) {
    const ak_event *event = NULL;
    while (world != NULL && (event = aki_events_pop(&world->host)) != NULL) {
        bool is_paired =
            event->type == AK_EVENT_WINDOW_OPENED || event->type == AK_EVENT_WINDOW_CLOSED;
        if ((mask >> event->type & 1) != 0 &&
            (event->rig.bits == 0 || is_paired || aki_live_rig(world, event->rig) != 0) &&
            (event->track.bits == 0 || event->topic != NULL ||
             world->host.current_event.outlives_track ||
             aki_pool_find(&world->play.tracks, event->track.bits) != 0)) {
            break;
        }
    }
    return event;
}

uint64_t ak_world_event_user_data(const ak_world *world) {
    return world != NULL ? world->host.current_event.user_data : 0;
}
