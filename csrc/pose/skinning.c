#include "pose/skinning.h"

static aki_vec vec_at(const float *numbers, size_t stride) {
    return (aki_vec){numbers[0], numbers[stride], numbers[2 * stride]};
}

// From a matrix whose columns start `across` floats apart, and whose rows `down`.
static aki_frame frame_in(const float *matrix, size_t across, size_t down) {
    return (aki_frame){
        .axes = {vec_at(matrix, down), vec_at(matrix + across, down),
                 vec_at(matrix + 2 * across, down)},
        .position = vec_at(matrix + 3 * across, down),
    };
}

static aki_matrix matrix_of(const aki_frame *frame) {
    aki_matrix matrix;
    for (int column = 0; column < 4; column++) {
        aki_vec v = column < 3 ? frame->axes[column] : frame->position;
        matrix.m[0][column] = (float)v.x;
        matrix.m[1][column] = (float)v.y;
        matrix.m[2][column] = (float)v.z;
    }
    return matrix;
}

// A part's offset would come into both the pose and the bind pose, and cancel.
static void invert_rest_pose(const ak_skeleton *skeleton, aki_frame *frames, aki_matrix *factors) {
    for (uint32_t slot = 0; slot < skeleton->joint_count; slot++) {
        aki_slot place = skeleton->slots[slot];
        aki_frame local = aki_rest_frame(skeleton, place.joint);
        frames[slot] = place.parent < 0 ? local : aki_frame_out(&frames[place.parent], &local);
        aki_frame inverse = AKI_SAME_FRAME; // for a joint that a scale of zero has flattened
        (void)aki_frame_invert(&frames[slot], &inverse);
        factors[place.joint] = matrix_of(&inverse);
    }
}

void aki_prepare_skinning(const ak_skeleton *skeleton, const float *inverse_binds,
                          ak_matrix_layout layout, aki_frame *frames, aki_matrix *factors) {
    if (inverse_binds == NULL) {
        invert_rest_pose(skeleton, frames, factors);
        return;
    }
    for (size_t joint = 0; joint < skeleton->joint_count; joint++) {
        aki_frame factor = layout == AK_ROW_MAJOR ? frame_in(inverse_binds + 16 * joint, 1, 4)
                                                  : frame_in(inverse_binds + 16 * joint, 4, 1);
        if (skeleton->offset_matrices != NULL) {
            aki_frame offset = frame_in((const float *)&skeleton->offset_matrices[joint], 1, 4);
            factor = aki_frame_out(&offset, &factor);
        }
        factors[joint] = matrix_of(&factor);
    }
}
