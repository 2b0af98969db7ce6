// The record behind a Modifier node: one use of a shared modifier, and its state.
#pragma once

#include "play/influence.h"
#include "play/mask.h"
#include "solve/modifier.h"

enum {
    AKI_CELL_NUMBERS = 15
};

AKI_STATE_BEGIN
typedef struct aki_use {
    aki_influence influence;
    ak_time born;
    uint32_t modifier;
    uint32_t mask;
    aki_list cells;
    uint32_t unused;
} aki_use;

// Pools hold records of one size, so a state of any size is a list of these.
typedef struct aki_cell {
    aki_link link;
    double numbers[AKI_CELL_NUMBERS];
} aki_cell;
AKI_STATE_END

static inline aki_use *aki_use_at(const aki_play *play, uint32_t use) {
    return (aki_use *)play->uses.records.items + use;
}

static inline const ak_modifier *aki_use_modifier(const aki_play *play, uint32_t use) {
    return aki_shelf_object(&play->host->shelf, aki_use_at(play, use)->modifier);
}

static inline const aki_mask *aki_use_mask(const aki_play *play, uint32_t use) {
    return aki_shelf_object(&play->host->shelf, aki_use_at(play, use)->mask);
}

// A Modifier node can be moved to a model that it was not made for.
static inline bool aki_use_is_active(const aki_play *play, uint32_t use,
                                     const ak_skeleton *skeleton) {
    return aki_use_at(play, use)->influence.enabled &&
           aki_same_skeleton(aki_use_modifier(play, use)->skeleton, skeleton);
}

static inline double aki_use_weight_on(const aki_play *play, uint32_t use, uint32_t joint) {
    return aki_mask_has(aki_use_mask(play, use), joint) ? aki_use_at(play, use)->influence.weight
                                                        : 0;
}

static inline size_t aki_cells_for(const ak_modifier *modifier) {
    return ((size_t)modifier->state_count + AKI_CELL_NUMBERS - 1) / AKI_CELL_NUMBERS;
}

// Needs reserved room. Gives the node a record with the draft's modifier, mask and influence.
void aki_use_add(aki_play *play, uint32_t node, const aki_use *draft);
void aki_use_remove(aki_play *play, uint32_t use);

// A use has a Reach control under its node for each of its modifier's limbs. The first of these
// shelves their joints' names, and the second, which also needs reserved room, makes them.
bool aki_shelve_limb_names(aki_shelf *shelf, const ak_modifier *modifier);
void aki_use_add_limbs(aki_play *play, uint32_t use);

// `state` has room for whole cells. Saving also aims the limbs.
void aki_use_load_state(const aki_play *play, uint32_t use, double *state);
void aki_use_save_state(aki_play *play, uint32_t use, const double *state);
void aki_use_reset(aki_play *play, uint32_t use);
