// The record behind a Modifier node: one instance of a shared modifier, and its state.
#pragma once

#include "play/influence.h"
#include "play/mask.h"
#include "solve/modifier.h"

enum {
    AKI_STATE_BLOCK_NUMBERS = 15
};

AKI_STATE_BEGIN
typedef struct aki_modifier_instance {
    aki_influence influence;
    ak_time created;
    uint32_t given;    // kept for ak_world_uses_asset
    uint32_t modifier; // that one, or an equal one that other instances share
    uint32_t mask;
    aki_list blocks;
} aki_modifier_instance;

// Pools hold records of one size, so a state of any size is a list of these.
typedef struct aki_state_block {
    aki_link link;
    double numbers[AKI_STATE_BLOCK_NUMBERS];
} aki_state_block;
AKI_STATE_END

static inline aki_modifier_instance *aki_instance_at(const aki_play *play, uint32_t instance) {
    return (aki_modifier_instance *)play->modifier_instances.records.items + instance;
}

static inline const ak_modifier *aki_instance_modifier(const aki_play *play, uint32_t instance) {
    return aki_shelf_object(&play->host->shelf, aki_instance_at(play, instance)->modifier);
}

static inline const aki_mask *aki_instance_mask(const aki_play *play, uint32_t instance) {
    return aki_shelf_object(&play->host->shelf, aki_instance_at(play, instance)->mask);
}

// A Modifier node can be moved to a model that it was not made for.
static inline bool aki_instance_is_active(const aki_play *play, uint32_t instance,
                                          const ak_skeleton *skeleton) {
    return aki_instance_at(play, instance)->influence.enabled &&
           aki_same_skeleton(aki_instance_modifier(play, instance)->skeleton, skeleton);
}

static inline double aki_instance_weight_on(const aki_play *play, uint32_t instance,
                                            uint32_t joint) {
    return aki_mask_has(aki_instance_mask(play, instance), joint)
               ? aki_instance_at(play, instance)->influence.weight
               : 0;
}

static inline size_t aki_state_blocks_for(const ak_modifier *modifier) {
    return ((size_t)modifier->state_count + AKI_STATE_BLOCK_NUMBERS - 1) / AKI_STATE_BLOCK_NUMBERS;
}

// The numbers that a step needs in the workspace: the state in whole blocks, then the limbs' goals.
static inline size_t aki_step_numbers_for(const ak_modifier *modifier) {
    return aki_state_blocks_for(modifier) * AKI_STATE_BLOCK_NUMBERS +
           modifier->limb_count * (sizeof(aki_limb_goal) / sizeof(double));
}

// Fills the two modifiers of a draft. False when out of memory.
bool aki_shelve_modifier(aki_shelf *shelf, const ak_modifier *modifier,
                         aki_modifier_instance *draft);

// Needs reserved room. Gives the node a record with the draft's modifier, mask and influence.
void aki_instance_add(aki_play *play, uint32_t node, const aki_modifier_instance *draft);
void aki_instance_remove(aki_play *play, uint32_t instance);

// An instance has a Reach control under its node for each of its modifier's limbs. The first of
// these shelves their joints' names, and the second, which also needs reserved room, makes them.
bool aki_shelve_limb_names(aki_shelf *shelf, const ak_modifier *modifier);
void aki_instance_add_limbs(aki_play *play, uint32_t instance);

// Drives the limbs' controls, or with NULL `goals` lets go of them. `model` is the node that the
// instance acts on, whose list of controls is quicker than the tree, or 0 if that is not known.
void aki_instance_aim_limbs(aki_play *play, uint32_t instance, uint32_t model,
                            const aki_limb_goal *goals);

// `state` has room for whole blocks. Loading takes at least `count` numbers.
void aki_instance_load_state(const aki_play *play, uint32_t instance, size_t count, double *state);
void aki_instance_save_state(aki_play *play, uint32_t instance, const double *state);
void aki_instance_reset(aki_play *play, uint32_t instance);
