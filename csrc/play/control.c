#include "play/control.h"

#include "play/control_chain.h"
#include "play/places.h"

aki_control aki_default_control(void) {
    const aki_value no_offset = {.type = AK_VALUE_VECTOR, .count = 3};
    return (aki_control){
        .influence = {.weight = 1, .enabled = true},
        .type = AK_IK_TRANSFORM,
        .smooth_time = 0.05,
        .offset = no_offset,
        .end_effector_offset = no_offset,
        .forward = {0, 0, -1},
        .up = {0, 1, 0},
        .max_angle = AKI_NO_MAX_ANGLE,
    };
}

static void replace_record(aki_play *play, aki_control *control, const aki_control *draft) {
    aki_shelf *shelf = &play->host->shelf;
    aki_shelf_replace(shelf, &control->chain_root, draft->chain_root);
    aki_shelf_replace(shelf, &control->end_effector, draft->end_effector);
    aki_shelf_replace(shelf, &control->target.text, draft->target.text);
    aki_shelf_replace(shelf, &control->pole.text, draft->pole.text);
    *control = *draft;
}

// The caller may be fading it by hand, so the full share keeps pace toward 1 or 0. Once the weight
// is left alone, that share dies away.
void aki_control_set_weight(aki_control *control, double weight, ak_time now) {
    double before = control->influence.weight;
    if (weight == before && control->full_share.to == 0) {
        return;
    }
    double share = aki_control_full_share(control, now);
    if (weight > before) {
        share = 1 - (1 - share) * (1 - weight) / (1 - before);
    } else if (weight < before) {
        share *= weight / before;
    }
    bool is_needed =
        control->type == AK_IK_LOOK_AT && control->influence.node != 0 && weight > 0 && weight < 1;
    control->full_share = is_needed ? (aki_fade){now, AK_SECOND / 4, share, 0} : (aki_fade){0};
    control->influence.weight = weight;
}

void aki_control_aim_spring(const aki_play *play, aki_control *control, const aki_placement *target,
                            ak_time since, aki_decay_memo *memo) {
    aki_placement in_model;
    if (control->smooths_in_model) {
        uint32_t model = aki_influenced_model(play->host, control->influence.node);
        aki_space to_model;
        if (model == 0 || !aki_world_in_node(play, model, &to_model)) {
            aki_control_drop_spring(control);
            return;
        }
        in_model = aki_placement_out(&to_model, *target);
        target = &in_model;
    }
    if (control->smoothed) {
        aki_spring_aim(&control->spring, control->smooth_time, since, *target, memo);
    } else {
        control->smoothed = true;
        control->spring = aki_spring_at(*target, since);
    }
}

aki_placement aki_control_smoothed(const aki_play *play, const aki_control *control,
                                   aki_decay_memo *memo) {
    const aki_spring *spring = &control->spring;
    aki_placement value = {aki_spring_position(spring, control->smooth_time, play->host->now, memo),
                           aki_spring_rotation(spring, control->smooth_time, play->host->now, memo),
                           spring->mirrors};
    uint32_t model =
        control->smooths_in_model ? aki_influenced_model(play->host, control->influence.node) : 0;
    if (model == 0) {
        return value;
    }
    aki_space to_world = aki_node_space(play, model);
    return aki_placement_out(&to_world, value);
}

void aki_control_update_spring(const aki_play *play, aki_control *control) {
    aki_placement target;
    if (!aki_control_smooths(control)) {
        aki_control_drop_spring(control);
    } else if (!control->smoothed && aki_place_of(play, &control->target, &target)) {
        aki_control_aim_spring(play, control, &target, play->host->now, &AKI_NO_DECAY);
    }
}

static void wake_spring(aki_play *play, uint32_t control) {
    if (control < play->sleeping_springs.count) {
        ((aki_weak_node *)play->sleeping_springs.items)[control] = (aki_weak_node){0};
    }
    aki_control_update_spring(play, aki_control_at(play, control));
}

void aki_control_store(aki_play *play, uint32_t control, const aki_control *draft) {
    aki_control *record = aki_control_at(play, control);
    bool keeps_chain = aki_same_chain(record, draft);
    replace_record(play, record, draft);
    if (!keeps_chain) {
        record->chain.key = 0;
        aki_keep_chain(play, record);
    }
    wake_spring(play, control);
}

void aki_control_drive(aki_play *play, uint32_t control, double weight, const aki_vec *point) {
    aki_control *record = aki_control_at(play, control);
    if (record->target.text != 0) {
        aki_shelf_drop(&play->host->shelf, record->target.text);
    }
    record->influence.weight = weight;
    record->target = (aki_value){0};
    if (weight > 0 && isfinite(aki_dot(*point, *point))) {
        record->target = (aki_value){.type = AK_VALUE_VECTOR, .count = 3};
        aki_vec_to(*point, record->target.numbers);
    }
    if (record->smooth_time != 0) {
        wake_spring(play, control);
    }
}

void aki_control_add(aki_play *play, uint32_t node, const aki_control *draft) {
    uint32_t control = aki_pool_add(&play->controls);
    aki_node_at(play->host, node)->payload = control;
    aki_control placed = *draft;
    placed.influence.node = node;
    placed.owner = aki_find_owner(play->host, node);
    aki_control_store(play, control, &placed);
}

void aki_control_remove(aki_play *play, uint32_t control) {
    replace_record(play, aki_control_at(play, control), &(aki_control){0});
    aki_pool_remove(&play->controls, control);
}
