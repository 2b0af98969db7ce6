#include "solve/transforms.h"

#include "animkit/solvers.h"
#include "base/error.h"
#include "base/memory.h"
#include "pose/keys.h"

bool aki_check_poses(ak_error *error, const ak_skeleton *skeleton, const ak_transform *poses,
                     size_t count) {
    if (count > 0 && !aki_check_pointer(error, "poses", poses)) {
        return false;
    }
    uint32_t joint_count = skeleton->joint_count;
    for (size_t i = 0; i < count * joint_count; i++) {
        ak_error cause;
        if (!aki_check_transform(&cause, &poses[i])) {
            aki_describe(error, cause.status, "pose %zu, joint \"%.100s\": %s", i / joint_count,
                         skeleton->names[i % joint_count], cause.message);
            return false;
        }
    }
    return true;
}

void aki_from_transforms(const ak_skeleton *skeleton, const ak_transform *joints,
                         aki_local_pose *pose) {
    uint32_t last = skeleton->block_count - 1;
    pose[last] = skeleton->rest_pose[last]; // for the slots that pad it
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        ak_transform local = joints[joint];
        aki_make_unit(local.rotation);
        aki_pose_set(skeleton, pose, joint, AKI_TRANSLATION, local.translation);
        aki_pose_set(skeleton, pose, joint, AKI_ROTATION, local.rotation);
        aki_pose_set(skeleton, pose, joint, AKI_SCALE, local.scale);
    }
}

ak_status ak_local_to_model(const ak_skeleton *skeleton, const ak_transform *poses, size_t count,
                            ak_matrix_layout layout, float *out, ak_error *error) {
    const aki_kernels *kernels = aki_choose_kernels(error);
    if (kernels == NULL || !aki_check_pointer(error, "skeleton", skeleton) ||
        !aki_check_range(error, "the matrix layout", layout, AK_COLUMN_MAJOR, AK_ROW_MAJOR) ||
        (count > 0 && !aki_check_pointer(error, "out", out)) ||
        !aki_check_poses(error, skeleton, poses, count)) {
        return AK_ERROR_ARGUMENT;
    }
    size_t size = aki_local_pose_size(skeleton) + aki_pose_scratch_size(skeleton);
    aki_local_pose *memory = aki_allocate(&skeleton->object.allocator, size);
    if (memory == NULL) {
        return AKI_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; i < count; i++) {
        aki_from_transforms(skeleton, poses + i * skeleton->joint_count, memory);
        aki_to_model(kernels, skeleton, memory, layout, out + i * skeleton->joint_count * 16,
                     memory + skeleton->block_count);
    }
    aki_free(&skeleton->object.allocator, memory, size);
    return AK_OK;
}
