// A hook's joints in model and world space.
#include "animkit/hook.h"
#include "base/error.h"
#include "pose/keys.h"
#include "solve/posture.h"

static aki_space local_space(const ak_transform *local) {
    return aki_space_from(aki_vec_from_floats(local->translation),
                          aki_normalized(aki_quat_from_floats(local->rotation)),
                          aki_vec_from_floats(local->scale));
}

// The space that a joint's local transform is given in.
static aki_space parent_space(const ak_hook_pose *pose, uint32_t joint, ak_space space) {
    const int32_t *parents = pose->skeleton->parents;
    aki_space result = {AKI_SAME_FRAME, {AKI_NO_ROTATION, 0}};
    for (int32_t above = parents[joint]; above >= 0; above = parents[above]) {
        result = aki_space_out(local_space(&pose->locals[above]), result);
    }
    if (space == AK_SPACE_MODEL) {
        return result;
    }
    return aki_space_out(aki_space_from(aki_vec_from(pose->position), aki_quat_from(pose->rotation),
                                        aki_vec_from(pose->scale)),
                         result);
}

static bool check_joint(ak_error *error, const ak_hook_pose *pose, uint32_t joint, ak_space space) {
    return aki_check_pointer(error, "pose", pose) &&
           aki_check_range(error, "joint", joint, 0, pose->skeleton->joint_count - 1) &&
           aki_check_range(error, "space", space, AK_SPACE_MODEL, AK_SPACE_WORLD);
}

static ak_status refuse(ak_error *error, const ak_hook_pose *pose, uint32_t joint,
                        const char *cause) {
    return AKI_FAIL(error, AK_ERROR_ARGUMENT, "joint \"%.100s\": %s", pose->skeleton->names[joint],
                    cause);
}

ak_status ak_hook_pose_get(const ak_hook_pose *pose, uint32_t joint, ak_space space,
                           double *position, double *rotation, ak_error *error) {
    if (!check_joint(error, pose, joint, space)) {
        return AK_ERROR_ARGUMENT;
    }
    aki_space pivot =
        aki_space_out(parent_space(pose, joint, space), local_space(&pose->locals[joint]));
    aki_frame offset = aki_part_offset(pose->skeleton, joint);
    if (position != NULL) {
        aki_vec_to(aki_point_out(&pivot.frame, offset.position), position);
    }
    if (rotation != NULL) {
        aki_orientation part =
            aki_orientation_out(pivot.orientation, (aki_orientation){offset.rotation, 0});
        aki_quat_to(aki_normalized(part.rotation), rotation);
    }
    return AK_OK;
}

static void turn_to(ak_transform *local, aki_orientation parent, aki_quat offset, aki_quat turn) {
    aki_quat part =
        aki_orientation_out(aki_orientation_invert(parent), (aki_orientation){turn, 0}).rotation;
    aki_quat to_part = aki_reflect_turn(offset, aki_mirrors_of(aki_vec_from_floats(local->scale)));
    aki_quat pivot = aki_normalized(aki_compose(part, aki_inverse(to_part)));
    local->rotation[0] = (float)pivot.v.x;
    local->rotation[1] = (float)pivot.v.y;
    local->rotation[2] = (float)pivot.v.z;
    local->rotation[3] = (float)pivot.w;
}

// False if no translation in range puts it there.
static bool move_to(ak_transform *local, const aki_frame *parent, aki_vec offset, aki_vec point) {
    aki_frame inverse;
    if (!aki_frame_invert(parent, &inverse)) {
        return false;
    }
    aki_frame own = local_space(local).frame;
    aki_vec pivot = aki_sub(aki_point_out(&inverse, point), aki_vector_out(&own, offset));
    if (!(aki_length(pivot) <= (double)AK_MAX_MAGNITUDE)) {
        return false;
    }
    local->translation[0] = (float)pivot.x;
    local->translation[1] = (float)pivot.y;
    local->translation[2] = (float)pivot.z;
    return true;
}

ak_status ak_hook_pose_set(ak_hook_pose *pose, uint32_t joint, ak_space space,
                           const double *position, const double *rotation, ak_error *error) {
    if (!check_joint(error, pose, joint, space)) {
        return AK_ERROR_ARGUMENT;
    }
    aki_space parent = parent_space(pose, joint, space);
    aki_frame offset = aki_part_offset(pose->skeleton, joint);
    ak_transform local = pose->locals[joint];
    if (rotation != NULL) {
        aki_quat turn = aki_quat_from(rotation);
        double squared = aki_quat_dot(turn, turn);
        if (!isfinite(squared) || squared < 1e-200) {
            return refuse(error, pose, joint, "the rotation must be finite and not zero");
        }
        turn_to(&local, parent.orientation, offset.rotation, turn);
    }
    if (position != NULL &&
        !move_to(&local, &parent.frame, offset.position, aki_vec_from(position))) {
        return refuse(error, pose, joint,
                      isfinite(aki_length(aki_vec_from(position)))
                          ? "the position is too far, or a scale above the joint is zero"
                          : "the position must be finite");
    }
    pose->locals[joint] = local;
    return AK_OK;
}

ak_status ak_hook_pose_check(const ak_hook_pose *pose, ak_error *error) {
    if (!aki_check_pointer(error, "pose", pose)) {
        return AK_ERROR_ARGUMENT;
    }
    for (uint32_t joint = 0; joint < pose->skeleton->joint_count; joint++) {
        ak_error cause;
        if (!aki_check_transform(&cause, &pose->locals[joint])) {
            return refuse(error, pose, joint, cause.message);
        }
    }
    return AK_OK;
}
