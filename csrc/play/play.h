// Playback: what animation ids resolve to, the models that are posed, and all that moves them or
// the properties of nodes.
#pragma once

#include "host/host.h"
#include "play/pop_meter.h"
#include "play/workspace.h"
#include "solve/solvers.h"

typedef struct aki_play {
    aki_host *host;
    aki_pool assets;
    aki_map asset_index;
    aki_list asset_order;
    aki_pool models;
    aki_list model_order;
    aki_pool tracks;
    aki_pool controls;
    aki_pool modifier_instances;
    aki_pool state_blocks;
    aki_pool tweens;
    aki_pool runs; // of graphs
    aki_pool outgoing_states;
    aki_pool smoothed_parameters;
    aki_list awake_runs;
    aki_pool layers;
    aki_pool root_motions;
    aki_pool inertias;
    aki_pool joint_offsets;
    aki_pool property_offsets;
    uint32_t property_tracks; // loaded ones that have channels for no joint

    // Not state. A ground query may ask for a pose in the middle of a step, so each has its memory.
    const aki_kernels *kernels;
    const aki_solvers *solvers;
    aki_needs needs;
    bool has_held;                 // any node, ever; until then nothing looks for a holder
    bool has_calling_thread_hooks; // likewise
    bool has_modifiers_after_ik;   // likewise
    bool has_ended_tracks;         // for aki_destroy_ended_tracks
    aki_workspace for_poses;
    aki_workspace for_steps;
    aki_workspace for_inertia;
    aki_array sleeping_springs; // by control; see aki_spring_waits_on
    aki_pop_meter pop_meter;
    aki_array read_numbers;     // of the property that was read last
    aki_array property_samples; // of an inertial change
} aki_play;

void aki_play_init(aki_play *play, aki_host *host, const aki_kernels *kernels);
void aki_play_visit(aki_play *play, aki_visitor *visitor);
void aki_play_free(aki_play *play); // what is not state, which no visit reaches

// Lets go of what belongs to a dying node.
void aki_play_forget_node(aki_play *play, uint32_t node);
