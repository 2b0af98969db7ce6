#include "play/evaluate.h"

#include "play/modifier_prefetch.h"

aki_posture aki_pose_through_ik(const aki_play *play, aki_workspace *workspace, uint32_t model,
                                aki_local_pose *pose) {
    aki_posture posture = aki_pose_before_ik(play, workspace, model, pose);
    if (play->controls.live > 0) {
        aki_run_controls(play, workspace, model, posture, 0);
    }
    return posture;
}

aki_posture aki_evaluate(const aki_play *play, aki_workspace *workspace, uint32_t model,
                         aki_local_pose *pose) {
    aki_posture posture = aki_pose_through_ik(play, workspace, model, pose);
    if (play->has_modifiers_after_ik) {
        aki_apply_modifiers_after_ik(play, workspace, model, posture);
    }
    return posture;
}

void aki_add_to_batch(const aki_play *play, aki_workspace *workspace, aki_pose_batch *batch,
                      uint32_t model) {
    uint32_t *listed = workspace->controls + batch->control_count;
    uint32_t control_count =
        play->controls.live > 0 ? aki_list_influences(play, model, AK_CLASS_IK_CONTROL, listed) : 0;
    if (control_count > 0) {
        aki_prefetch_controls(play, model, listed, control_count, batch->count == 0);
    }
    if (play->modifier_instances.live > 0) {
        aki_prefetch_applied_modifiers(play, model);
    }
    aki_posture posture =
        aki_pose_before_ik(play, workspace, model, workspace->poses[batch->count]);
    if (control_count > 0) {
        aki_prefetch_targets(play, listed, control_count);
    }
    batch->models[batch->count++] = (aki_batched_model){model, posture, listed, control_count};
    batch->control_count += control_count;
}

void aki_finish_batch(const aki_play *play, aki_workspace *workspace, aki_pose_batch *batch) {
    if (batch->control_count > 0) {
        aki_run_controls_together(play, workspace, batch->models, batch->count);
    }
    for (uint32_t i = 0; i < batch->count && play->has_modifiers_after_ik; i++) {
        aki_apply_modifiers_after_ik(play, workspace, batch->models[i].node,
                                     batch->models[i].posture);
    }
    batch->count = batch->control_count = 0;
}
