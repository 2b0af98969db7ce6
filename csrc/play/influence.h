// What IKControl and Modifier nodes share: a weight, a switch and a model that they act on.
#pragma once

#include "host/tree.h"
#include "play/play.h"

// A part of both kinds of record.
AKI_STATE_BEGIN
typedef struct aki_influence {
    double weight;
    uint32_t node;
    uint32_t enabled;
} aki_influence;
AKI_STATE_END

// NULL for a node of another class.
aki_influence *aki_influence_of(const aki_play *play, uint32_t node);

// The Model node that it acts on, or 0.
uint32_t aki_influenced_model(const aki_host *host, uint32_t node);

// The records of the influences of a class that act on a model, in order. Returns how many.
uint32_t aki_list_influences(const aki_play *play, uint32_t model, ak_class node_class,
                             uint32_t *records);

// Likewise from the list that the model keeps, if that is whole and up to date; or else NULL.
const uint32_t *aki_kept_influences(const aki_play *play, uint32_t model, ak_class node_class,
                                    uint32_t *count);

// Brings the lists that a Model node keeps up to date, once it has been rearranged.
void aki_relist_influences(const aki_play *play, uint32_t model);
