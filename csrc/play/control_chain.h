// A control's chain is found when the control changes or moves, and kept in its record. What is
// kept only saves time: a pose checks its key, and works out again what does not fit.
#pragma once

#include "base/hash.h"
#include "play/control.h"
#include "play/modifier_instance.h"

// The parent of a control's node if that is a Modifier, or 0.
static inline uint32_t aki_find_owner(const aki_host *host, uint32_t node) {
    uint32_t parent = aki_node_at(host, node)->parent;
    return aki_node_class(host, parent) == AK_CLASS_MODIFIER ? parent : 0;
}

// The Modifier whose limb it is, or NULL.
static inline const aki_node *aki_owning_modifier(const aki_host *host,
                                                  const aki_control *control) {
    return control->owner != 0 ? aki_node_at(host, control->owner) : NULL;
}

static inline uint64_t aki_chain_key(const aki_play *play, const aki_control *control,
                                     const ak_skeleton *skeleton) {
    const aki_node *owner = aki_owning_modifier(play->host, control);
    uint64_t key = skeleton->object.hash;
    if (owner != NULL) {
        const ak_modifier *modifier = aki_instance_modifier(play, owner->payload);
        key = aki_hash_word(key, modifier != NULL ? modifier->object.hash : 0);
    }
    return key | 1U;
}

aki_control_chain aki_find_chain(const aki_play *play, const aki_control *control,
                                 const ak_skeleton *skeleton);

// The one that is kept, or else `spare`, filled in.
static inline const aki_control_chain *aki_chain_of(const aki_play *play,
                                                    const aki_control *control,
                                                    const ak_skeleton *skeleton,
                                                    aki_control_chain *spare) {
    if (control->chain.key == aki_chain_key(play, control, skeleton)) {
        return &control->chain;
    }
    *spare = aki_find_chain(play, control, skeleton);
    return spare;
}

// Whether a change from one record to the other leaves the chain as it is.
bool aki_same_chain(const aki_control *a, const aki_control *b);

// These bring what is kept up to date.
void aki_keep_chain(const aki_play *play, aki_control *control);
void aki_keep_chains_under(const aki_play *play, uint32_t node);

// The rotation of an offset.
static inline aki_quat aki_offset_turn(const aki_value *offset) {
    return offset->count == 7 ? aki_normalized(aki_quat_from(offset->numbers + 3))
                              : AKI_NO_ROTATION;
}
