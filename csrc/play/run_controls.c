#include "play/evaluate.h"

#include "play/control_chain.h"
#include "play/model.h"
#include "play/modifier_instance.h"
#include "solve/ik.h"

static bool locate_joint(const aki_play *play, const aki_value *value, const aki_space *to_world,
                         aki_posture posture, aki_placement *placement) {
    *placement =
        aki_site_in_world(to_world, posture, aki_shelf_chars(&play->host->shelf, value->text));
    return isfinite(aki_length(placement->position));
}

static bool locate(const aki_play *play, aki_workspace *workspace, const aki_value *value,
                   aki_placement *placement) {
    if (value->type != AK_VALUE_JOINT) {
        return aki_place_of(play, value, placement);
    }
    uint32_t model = aki_weak_slot(play->host, value->node);
    if (model == 0) {
        return false;
    }
    aki_space to_world = aki_node_space(play, model);
    return locate_joint(play, value, &to_world,
                        aki_pose_before_ik(play, workspace, model, workspace->other_pose),
                        placement);
}

// What the control's own model holds, and with after_ik that model's joints.
static bool is_read_after_ik(const aki_play *play, const aki_control *control,
                             const aki_value *value) {
    if (!control->after_ik && !play->has_held) {
        return false;
    }
    uint32_t owner = aki_weak_slot(play->host, value->node);
    if (owner == 0) {
        return false;
    }
    uint32_t model = aki_influenced_model(play->host, control->influence.node);
    const aki_value *holder = aki_holder_of(play, owner);
    return (holder != NULL && holder->node.slot == model) ||
           (control->after_ik && value->type == AK_VALUE_JOINT && owner == model);
}

// One of those, where it is while the model has this pose.
static bool locate_on_model(const aki_play *play, aki_workspace *workspace, uint32_t model,
                            const aki_value *value, aki_posture posture, aki_placement *placement) {
    aki_space to_world = aki_node_space(play, model);
    if (value->node.slot != model) {
        aki_node_transform held = aki_held_transform(play, value->node.slot, &to_world, posture);
        to_world = aki_space_of(&held);
        if (value->type == AK_VALUE_NODE) {
            *placement = (aki_placement){to_world.frame.position, to_world.orientation.rotation,
                                         to_world.orientation.mirrors};
            return true;
        }
        posture = aki_pose_before_ik(play, workspace, value->node.slot, workspace->other_pose);
    }
    return locate_joint(play, value, &to_world, posture, placement);
}

// `so_far` is the pose that the control is about to change.
static bool locate_in_turn(const aki_play *play, aki_workspace *workspace,
                           const aki_control *control, const aki_value *value, aki_posture so_far,
                           aki_placement *placement) {
    return so_far.pose != NULL && is_read_after_ik(play, control, value)
               ? locate_on_model(play, workspace,
                                 aki_influenced_model(play->host, control->influence.node), value,
                                 so_far, placement)
               : locate(play, workspace, value, placement);
}

static inline void place_goal(const aki_control *control, const aki_control_chain *chain,
                              aki_placement target, const aki_space *to_model, aki_ik_goal *goal) {
    if (chain->has_offset) {
        aki_vec shift = aki_reflect(aki_vec_from(control->offset.numbers), target.mirrors);
        target.position = aki_add(target.position, aki_rotate(target.rotation, shift));
        target.rotation = aki_compose(
            target.rotation, aki_reflect_turn(aki_offset_turn(&control->offset), target.mirrors));
    }
    goal->position = aki_point_out(&to_model->frame, target.position);
    goal->rotation =
        chain->needs_rotation ? aki_placement_out(to_model, target).rotation : AKI_NO_ROTATION;
}

// Places the goal on the smoothed target. False without one.
static inline bool follow_target(const aki_play *play, aki_workspace *workspace,
                                 const aki_control *control, const aki_control_chain *chain,
                                 aki_posture so_far, const aki_space *to_model, aki_ik_goal *goal) {
    if (!control->smoothed) {
        aki_placement target;
        if (!locate_in_turn(play, workspace, control, &control->target, so_far, &target)) {
            return false;
        }
        place_goal(control, chain, target, to_model, goal);
        return true;
    }
    if (chain->needs_rotation || control->smooths_in_model) {
        place_goal(control, chain, aki_control_smoothed(play, control, &workspace->decay), to_model,
                   goal);
    } else {
        aki_vec point = aki_spring_position(&control->spring, control->smooth_time, play->host->now,
                                            &workspace->decay);
        goal->position = aki_point_out(&to_model->frame, point);
        goal->rotation = AKI_NO_ROTATION;
    }
    return aki_spring_is_asleep(play, (uint32_t)(control - aki_control_at(play, 0))) ||
           aki_control_has_target(play->host, control);
}

// A limb's control is also under its modifier's weight, switch and mask.
static double parent_share(const aki_play *play, const aki_control *control,
                           const ak_skeleton *skeleton, const aki_ik_setup *setup) {
    const aki_node *parent = aki_owning_modifier(play->host, control);
    if (parent == NULL) {
        return 1;
    }
    const aki_influence *influence = &aki_instance_at(play, parent->payload)->influence;
    return influence->enabled &&
                   aki_same_skeleton(aki_instance_modifier(play, parent->payload)->skeleton,
                                     skeleton) &&
                   aki_mask_has(aki_instance_mask(play, parent->payload), setup->effector)
               ? influence->weight
               : 0;
}

bool aki_control_goal(const aki_play *play, aki_workspace *workspace, const aki_control *control,
                      aki_posture so_far, const aki_space *to_model, aki_control_chain *spare,
                      aki_ik_goal *goal) {
    if (!control->influence.enabled || control->influence.weight == 0) {
        return false;
    }
    const aki_control_chain *chain = aki_chain_of(play, control, so_far.skeleton, spare);
    if (!chain->is_valid ||
        !follow_target(play, workspace, control, chain, so_far, to_model, goal)) {
        return false;
    }
    double share = parent_share(play, control, so_far.skeleton, &chain->setup);
    goal->setup = &chain->setup;
    goal->weight = share * control->influence.weight;
    if (chain->is_look) {
        goal->max_angle = control->max_angle;
        goal->full_share = share * aki_control_full_share(control, play->host->now);
    }
    aki_placement pole;
    goal->has_pole =
        chain->has_pole && locate_in_turn(play, workspace, control, &control->pole, so_far, &pole);
    goal->pole =
        goal->has_pole ? aki_point_out(&to_model->frame, pole.position) : (aki_vec){0, 0, 0};
    return goal->weight > 0;
}

// Returns whether the solver found it singular.
static bool run_control(const aki_play *play, aki_workspace *workspace, uint32_t control,
                        aki_posture posture, const aki_space *to_model) {
    aki_control_chain spare;
    aki_ik_goal goal;
    return aki_control_goal(play, workspace, aki_control_at(play, control), posture, to_model,
                            &spare, &goal) &&
           aki_ik_solve(posture, &goal, workspace->scratch);
}

// A stable insertion sort. Models have few controls, and mostly of one priority.
static void sort_by_priority(const aki_play *play, uint32_t *controls, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        uint32_t control = controls[i];
        double priority = aki_control_at(play, control)->priority;
        uint32_t place = i;
        for (; place > 0 && aki_control_at(play, controls[place - 1])->priority > priority;
             place--) {
            controls[place] = controls[place - 1];
        }
        controls[place] = control;
    }
}

uint32_t aki_order_listed_controls(const aki_play *play, uint32_t model, uint32_t *controls,
                                   uint32_t count, aki_space *to_model) {
    if (count == 0 || !aki_world_in_node(play, model, to_model)) {
        return 0;
    }
    sort_by_priority(play, controls, count);
    return count;
}

uint32_t aki_order_controls(const aki_play *play, uint32_t model, uint32_t *controls,
                            aki_space *to_model) {
    uint32_t count = aki_list_influences(play, model, AK_CLASS_IK_CONTROL, controls);
    return aki_order_listed_controls(play, model, controls, count, to_model);
}

bool aki_run_controls(const aki_play *play, aki_workspace *workspace, uint32_t model,
                      aki_posture posture, uint32_t watched) {
    uint32_t *controls = workspace->controls;
    aki_space to_model;
    uint32_t count = aki_order_controls(play, model, controls, &to_model);
    bool watched_is_singular = false;
    for (uint32_t i = 0; i < count; i++) {
        bool singular = run_control(play, workspace, controls[i], posture, &to_model);
        watched_is_singular = controls[i] == watched ? singular : watched_is_singular;
    }
    return watched_is_singular;
}

bool aki_control_reads_pose(const aki_play *play, const aki_control *control) {
    return is_read_after_ik(play, control, &control->target) ||
           is_read_after_ik(play, control, &control->pole);
}

bool aki_locate_target(const aki_play *play, aki_workspace *workspace, const aki_control *control,
                       aki_placement *placement) {
    if (!is_read_after_ik(play, control, &control->target)) {
        return locate(play, workspace, &control->target, placement);
    }
    uint32_t model = aki_influenced_model(play->host, control->influence.node);
    aki_posture posture = aki_pose_before_ik(play, workspace, model, workspace->poses[0]);
    aki_space to_model;
    uint32_t count = aki_order_controls(play, model, workspace->controls, &to_model);
    for (uint32_t i = 0; i < count && aki_control_at(play, workspace->controls[i]) != control;
         i++) {
        (void)run_control(play, workspace, workspace->controls[i], posture, &to_model);
    }
    return locate_on_model(play, workspace, model, &control->target, posture, placement);
}

aki_control_outcome aki_measure_control(const aki_play *play, aki_workspace *workspace,
                                        uint32_t control) {
    const aki_host *host = play->host;
    const aki_control *record = aki_control_at(play, control);
    uint32_t model = aki_influenced_model(host, record->influence.node);
    const ak_skeleton *skeleton = aki_node_skeleton(play, model);
    aki_placement target;
    aki_space to_model;
    aki_ik_goal goal = {0};
    aki_control_outcome outcome = {NAN, {NAN, NAN, NAN}, -1, -1, false};
    aki_control_chain spare;
    const aki_control_chain *chain =
        skeleton != NULL ? aki_chain_of(play, record, skeleton, &spare) : NULL;
    if (chain == NULL || !chain->is_valid) {
        return outcome;
    }
    outcome.root = (int32_t)chain->setup.root;
    outcome.effector = (int32_t)chain->setup.effector;
    if (!aki_world_in_node(play, model, &to_model) ||
        !aki_locate_target(play, workspace, record, &target)) {
        return outcome;
    }
    goal.setup = &chain->setup;
    place_goal(record, chain, target, &to_model, &goal);
    aki_posture posture = aki_pose_before_ik(play, workspace, model, workspace->poses[0]);
    outcome.singular = aki_run_controls(play, workspace, model, posture, control);
    aki_apply_modifiers_after_ik(play, workspace, model, posture);
    aki_frame to_world = aki_node_frame(play, model);
    outcome.error = aki_ik_error(posture, &goal, &to_world);
    outcome.target = aki_point_out(&to_world, goal.position);
    return outcome;
}
