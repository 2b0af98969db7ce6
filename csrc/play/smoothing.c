#include "play/smoothing.h"

#include "base/memory.h"
#include "host/events.h"
#include "play/evaluate.h"

void aki_control_refresh(aki_play *play, uint32_t control) {
    aki_control *record = aki_control_at(play, control);
    aki_control_update_spring(play, record);
    if (record->smoothed || !aki_control_smooths(record) || record->target.type != AK_VALUE_JOINT) {
        return;
    }
    if (!aki_workspace_reserve(play, &play->for_poses)) {
        aki_warn(play->host, "out of memory: an IK control's smoothing starts with the next step");
        return;
    }
    aki_placement target;
    if (aki_locate_target(play, &play->for_poses, record, &target)) {
        aki_control_aim_spring(play, record, &target, play->host->now, &AKI_NO_DECAY);
    }
}

void aki_control_commit(aki_play *play, uint32_t control, const aki_control *draft) {
    aki_control_store(play, control, draft);
    aki_control_refresh(play, control);
}

static void step_spring(aki_play *play, aki_control *control, ak_time step_start) {
    aki_placement target;
    if (!control->influence.enabled || control->smooth_time == 0) {
        return;
    }
    if (aki_locate_target(play, &play->for_steps, control, &target)) {
        aki_control_aim_spring(play, control, &target, step_start, &play->for_steps.decay);
    } else {
        aki_control_drop_spring(control);
    }
}

// What a control reads after IK depends on the springs of those before it, so the model's go in the
// order that they are solved in. The first of them does that for all.
static void step_springs_after_ik(aki_play *play, uint32_t slot, ak_time step_start) {
    aki_control *control = aki_control_at(play, slot);
    uint32_t model = aki_influenced_model(play->host, control->influence.node);
    uint32_t *order = play->for_steps.controls; // a reading lists the same again
    aki_space to_model;
    uint32_t count = model != 0 ? aki_order_controls(play, model, order, &to_model) : 0;
    if (count == 0) {
        step_spring(play, control, step_start);
    }
    bool is_first = false;
    for (uint32_t i = 0; i < count; i++) {
        control = aki_control_at(play, order[i]);
        is_first |= order[i] == slot;
        if (control->after_ik && !is_first) {
            return;
        }
        if (control->after_ik) {
            step_spring(play, control, step_start);
        }
    }
}

static inline bool moves_only_when_touched(const aki_play *play, uint32_t target) {
    const aki_host *host = play->host;
    if (aki_node_at(host, target)->tweens != 0 || aki_holder_of(play, target) != NULL) {
        return false;
    }
    for (uint32_t node = target; node != 0; node = aki_node_at(host, node)->parent) {
        if (aki_node_class(host, node) == AK_CLASS_MODEL) {
            return false; // tracks move it
        }
    }
    return true;
}

// It need not be fetched from the control if the spring has slept on it.
static inline aki_weak_node target_node(const aki_play *play, uint32_t slot) {
    aki_weak_node known = aki_spring_waits_on(play, slot);
    const aki_value *target = &aki_control_at(play, slot)->target;
    return known.serial != 0               ? known
           : target->type == AK_VALUE_NODE ? target->node
                                           : (aki_weak_node){0};
}

// Aiming a spring again changes nothing until its control does, or its target is touched. Returns
// what it is to wait on.
static aki_weak_node step_until_touched(aki_play *play, uint32_t slot, ak_time step_start) {
    const aki_weak_node nothing = {.slot = AKI_WORKSPACE};
    aki_control *control = aki_control_at(play, slot);
    if (control->smooth_time == 0) {
        return nothing;
    }
    bool may_sleep = control->smoothed && !control->smooths_in_model;
    aki_weak_node target = target_node(play, slot);
    if (may_sleep && aki_weak_slot(play->host, target) != 0 &&
        moves_only_when_touched(play, target.slot)) {
        aki_spring_aim(&control->spring, control->smooth_time, step_start,
                       aki_placement_of(&aki_node_at(play->host, target.slot)->transform),
                       &play->for_steps.decay);
        return target;
    }
    step_spring(play, control, step_start);
    return may_sleep && control->target.type == AK_VALUE_VECTOR ? nothing : (aki_weak_node){0};
}

// Without the memory, the newest springs stay awake.
static void make_room_to_sleep(aki_play *play) {
    aki_array *sleeping = &play->sleeping_springs;
    while (sleeping->count < play->controls.records.count &&
           aki_array_reserve(sleeping, play->controls.records.count - sleeping->count)) {
        aki_array_push(sleeping);
    }
}

// Prefetches a later control, and the target of a nearer one, whose record was prefetched before.
static void prefetch_controls(const aki_play *play, uint32_t slot) {
    if (slot + 16 < play->controls.records.count && !aki_spring_is_asleep(play, slot + 16)) {
        const aki_control *later = aki_control_at(play, slot + 16);
        if (aki_spring_waits_on(play, slot + 16).serial == 0) {
            aki_prefetch(&later->target, 1);
        }
        aki_prefetch(&later->spring.turn_goal,
                     offsetof(aki_control, chain) - offsetof(aki_control, spring.turn_goal));
    }
    if (slot + 8 < play->controls.records.count && !aki_spring_is_asleep(play, slot + 8)) {
        aki_prefetch(aki_node_at(play->host, target_node(play, slot + 8).slot), sizeof(aki_node));
    }
}

void aki_step_springs(aki_play *play, ak_time step_start) {
    if (!aki_workspace_reserve(play, &play->for_steps)) {
        return; // only if a ground query has made the world larger
    }
    make_room_to_sleep(play);
    bool any_after_ik = false;
    AKI_EACH_SLOT (slot, &play->controls) {
        if (aki_spring_is_asleep(play, slot)) {
            continue;
        }
        aki_control *control = aki_control_at(play, slot);
        prefetch_controls(play, slot);
        any_after_ik |= control->after_ik;
        if (control->after_ik) {
            continue;
        }
        aki_weak_node waits_on = step_until_touched(play, slot, step_start);
        if (slot < play->sleeping_springs.count) {
            ((aki_weak_node *)play->sleeping_springs.items)[slot] = waits_on;
        }
    }
    aki_forget_touches(play->host);
    if (!any_after_ik) {
        return;
    }
    AKI_EACH_SLOT (slot, &play->controls) {
        if (aki_control_at(play, slot)->after_ik) {
            step_springs_after_ik(play, slot, step_start);
        }
    }
}
