// The kernel that writes a pose as transforms. Only kernels.h includes this.
#pragma once

#include "base/memory.h"

// A transform's ten floats are three quads that overlap.
static void to_transforms(const ak_skeleton *skeleton, const aki_local_pose *pose,
                          ak_transform *out, size_t ahead) {
    uint32_t count = skeleton->joint_count;
    const aki_slot *slots = skeleton->slots;
    for (uint32_t first = 0; first < count; first += AKI_BLOCK, pose++) {
        _Alignas(64) float quads[3][4 * AKI_BLOCK];
        for (uint32_t at = 0; at < AKI_BLOCK && first + at < count; at += LANES) {
#pragma GCC unroll 3
            for (size_t i = 0; i < 3; i++) {
                lane parts[4];
                load_rotation(floats_at(pose, 3 * i, at), parts);
                lane_store_quads(&quads[i][aki_quad_place(at)], parts);
            }
        }
#pragma GCC unroll 16
        for (uint32_t at = 0; at < AKI_BLOCK; at++) {
            if (first + at == count) {
                break;
            }
            ak_transform *joint = &out[slots[first + at].joint];
            aki_prefetch_output(joint + ahead, 1);
            for (size_t i = 0; i < 3; i++) {
                memcpy((float *)joint + 3 * i, &quads[i][aki_quad_place(at)], sizeof(float[4]));
            }
        }
    }
}
