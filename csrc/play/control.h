// The record behind an IKControl node.
#pragma once

#include "base/fade.h"
#include "host/values.h"
#include "play/influence.h"
#include "play/spring.h"
#include "solve/ik.h"

// A control's names and settings, worked out for one skeleton. See control_chain.h.
typedef struct aki_control_chain {
    uint64_t key; // of the skeleton and of the modifier that owns the control; 0 for none
    bool is_valid;
    bool has_offset, has_pole; // so that a pose need not fetch those from memory to find out
    bool needs_rotation;       // of its target
    bool is_look;
    aki_ik_setup setup;
    uint64_t unused[1]; // it rounds a control up to whole cache lines
} aki_control_chain;

// A crowd waits for memory more than it computes, so the fields go from seldom read to often. A
// pose reads two cache lines, from the spring's goal to the chain's hash, and a third if the goal
// moves.
AKI_STATE_BEGIN
typedef struct aki_control {
    aki_value target;
    ak_ik_type type;
    uint32_t chain_root; // shelved names
    uint32_t end_effector;
    uint32_t limb; // which of its parent Modifier's limbs it moves, from 1; or 0
    aki_value offset;
    aki_value end_effector_offset;
    aki_value pole;
    double forward[3], up[3]; // as given, of any length
    aki_fade full_share;      // see aki_ik_goal
    uint64_t spacing[4];      // starts a cache line at the spring's `turn_goal`
    aki_spring spring;
    double max_angle;
    aki_influence influence;
    double priority;
    double smooth_time;
    uint32_t owner;        // its parent, if that is a Modifier
    bool smoothed;         // whether the spring has started
    bool smooths_in_model; // the spring is in the model's space
    bool after_ik;
    bool unused;
    aki_control_chain chain; // not hashed
} aki_control;
AKI_STATE_END

_Static_assert(sizeof(aki_control) % 64 == 0 && offsetof(aki_control, influence) % 64 == 0,
               "a control's fields keep to their cache lines");

static inline aki_control *aki_control_at(const aki_play *play, uint32_t control) {
    return (aki_control *)play->controls.records.items + control;
}

// The node whose touch wakes a spring that the last step left asleep. Its slot is 0 if the spring
// is awake, as it is once its control changes. Its serial is 0 unless it is the control's target.
static inline aki_weak_node aki_spring_waits_on(const aki_play *play, uint32_t control) {
    const aki_array *sleeping = &play->sleeping_springs;
    return control < sleeping->count ? ((const aki_weak_node *)sleeping->items)[control]
                                     : (aki_weak_node){0};
}

static inline bool aki_spring_is_asleep(const aki_play *play, uint32_t control) {
    uint32_t node = aki_spring_waits_on(play, control).slot;
    return node != 0 && !aki_node_is_touched(play->host, node);
}

// A control changes by way of a draft: a copy that keeps nothing on the shelf, so that any number
// of properties can be checked before one takes effect.
aki_control aki_default_control(void);

// Needs reserved room. Gives the node a record made from the draft.
// After either, a target that is a joint also needs aki_control_refresh (smoothing.h).
void aki_control_add(aki_play *play, uint32_t node, const aki_control *draft);
void aki_control_store(aki_play *play, uint32_t control, const aki_control *draft);
void aki_control_remove(aki_play *play, uint32_t control);

// Without a draft, for each step of a modifier's limb. With no weight or no finite point, it has no
// target.
void aki_control_drive(aki_play *play, uint32_t control, double weight, const aki_vec *point);

static inline double aki_control_full_share(const aki_control *control, ak_time now) {
    double weight = control->influence.weight;
    double share = weight == 1 ? 1 : aki_fade_smooth(&control->full_share, now);
    return share < weight ? share : weight;
}

// For a weight that no handle's fade writes.
void aki_control_set_weight(aki_control *control, double weight, ak_time now);

static inline bool aki_control_smooths(const aki_control *control) {
    return control->influence.enabled && control->smooth_time != 0 &&
           control->target.type != AK_VALUE_NONE;
}

// Drops a spring that is not wanted, or starts one at a target that is a point or a node.
void aki_control_update_spring(const aki_play *play, aki_control *control);

// Heads for a place in the world from `since` on, or starts there. A spring in the model's space is
// dropped while there is no such space.
void aki_control_aim_spring(const aki_play *play, aki_control *control, const aki_placement *target,
                            ak_time since, aki_decay_memo *memo);

// Where a spring that has started is in the world.
aki_placement aki_control_smoothed(const aki_play *play, const aki_control *control,
                                   aki_decay_memo *memo);

static inline void aki_control_drop_spring(aki_control *control) {
    control->smoothed = false;
    control->spring = (aki_spring){0};
}

// False once the node or model that it aimed at is gone.
static inline bool aki_control_has_target(const aki_host *host, const aki_control *control) {
    return control->target.type == AK_VALUE_VECTOR ||
           aki_weak_slot(host, control->target.node) != 0;
}

// Properties (control_properties.c) ---------------------------------------------------------------

typedef enum aki_control_property {
    AKI_CONTROL_WEIGHT,
    AKI_CONTROL_ENABLED,
    AKI_CONTROL_TYPE,
    AKI_CONTROL_TARGET,
    AKI_CONTROL_POLE,
    AKI_CONTROL_END_EFFECTOR,
    AKI_CONTROL_CHAIN_ROOT,
    AKI_CONTROL_OFFSET,
    AKI_CONTROL_END_EFFECTOR_OFFSET,
    AKI_CONTROL_SMOOTH_TIME,
    AKI_CONTROL_SMOOTH_SPACE,
    AKI_CONTROL_FORWARD,
    AKI_CONTROL_UP,
    AKI_CONTROL_MAX_ANGLE,
    AKI_CONTROL_AFTER_IK,
    AKI_CONTROL_PRIORITY,
    AKI_CONTROL_ERROR, // these two are measured, not stored
    AKI_CONTROL_SINGULAR,
    AKI_CONTROL_PROPERTIES,
} aki_control_property;

const char *aki_control_property_name(aki_control_property property);

// AKI_CONTROL_PROPERTIES for an unknown name.
aki_control_property aki_find_control_property(const char *name);

ak_value aki_control_get(const aki_host *host, const aki_control *control,
                         aki_control_property property);

// Joint names are checked against `model`, unless it is 0.
ak_status aki_control_draft(aki_play *play, aki_control *draft, uint32_t model,
                            aki_control_property property, const ak_value *value);
