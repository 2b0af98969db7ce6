// The small part of a game engine that animation depends on: a clock, an instance tree, a scheduler
// and an event queue. It never calls upward. It leaves notices, which world/ hands out before a
// public call returns.
#pragma once

#include "animkit/events.h"
#include "animkit/node.h"
#include "base/error.h"
#include "base/shelf.h"

// Something that happened, and the objects that own its strings.
typedef struct aki_event {
    ak_event public;
    const void *owners[3];
    uint64_t user_data;  // of its node
    bool outlives_track; // it is delivered even if its track is gone
} aki_event;

enum {
    AKI_TOUCH_WORDS = 512
};

typedef struct aki_host {
    aki_context context;
    aki_shelf shelf;

    ak_time now;
    ak_role role;
    uint64_t last_serial; // numbers nodes and timers; unlike generations, a restore rewinds it
    aki_pool nodes;
    aki_array user_data; // see user_data.h
    aki_pool properties;
    aki_pool connections;
    aki_pool timers;
    aki_array timer_heap; // of aki_armed_timer
    uint32_t job_count;
    uint32_t closings_owed; // the event queue always has room for them

    // Notices. These lists are empty between public calls.
    aki_list fired_connections;
    aki_list dying_nodes;
    uint32_t rearranged_models;

    // A bit for each node that may have moved since springs last looked. Distant slots share one.
    // It is not state, since a bit too many only costs time.
    uint64_t touched[AKI_TOUCH_WORDS];

    aki_array events;
    uint32_t events_read;
    bool events_lost;
    aki_event current_event;

    atomic_uint hooks_running; // on all threads; 0 between public calls
} aki_host;

// Needs `context.allocator`. On failure the host must still be freed.
bool aki_host_init(aki_host *host, ak_role role);
void aki_host_visit(aki_host *host, aki_visitor *visitor);

// These shelve an object that was just made, or NULL if that failed, and give up the caller's
// reference. They return 0 once they have written that memory ran out.
uint32_t aki_shelve_new(aki_host *host, const void *object);
uint32_t aki_shelve_new_under(aki_host *host, aki_shelf_kind kind, uint64_t hash,
                              const void *object);

#define AKI_HOST_FAIL(host, status, ...) AKI_FAIL(&(host)->context.error, status, __VA_ARGS__)
#define AKI_HOST_OUT_OF_MEMORY(host) AKI_OUT_OF_MEMORY(&(host)->context.error)
