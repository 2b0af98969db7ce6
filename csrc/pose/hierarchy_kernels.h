// The kernels that turn local poses into matrices in model space. Only kernels.h includes this.
//
// Each joint's own matrix is made with the joints side by side. Then they wait for their parents,
// and are multiplied one at a time, with the entries of a matrix side by side.
#pragma once

#include "base/memory.h"

// The top three rows of a matrix.
typedef struct affine {
    lane m[3][4];
} affine;

static inline affine compose(const lane parts[AKI_COMPONENTS]) {
    lane x = parts[FIRST_ROTATION];
    lane y = parts[FIRST_ROTATION + 1];
    lane z = parts[FIRST_ROTATION + 2];
    lane w = parts[FIRST_ROTATION + 3];
    lane x2 = x + x;
    lane y2 = y + y;
    lane z2 = z + z;
    affine result = {{
        {1.0F - (y * y2 + z * z2), x * y2 - w * z2, x * z2 + w * y2, parts[0]},
        {x * y2 + w * z2, 1.0F - (x * x2 + z * z2), y * z2 - w * x2, parts[1]},
        {x * z2 - w * y2, y * z2 + w * x2, 1.0F - (x * x2 + y * y2), parts[2]},
    }};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            result.m[row][column] = result.m[row][column] * parts[FIRST_SCALE + column];
        }
    }
    return result;
}

enum {
    MATRIX_LANES = 4 * 4 / LANES,
    LAST_ROW = 12,
    LOCAL_ROW = 4 * AKI_BLOCK, // floats from one row of a joint's own matrix to the next
};

static const float identity_matrix[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

static ALWAYS_INLINE void compose_pose(const aki_local_pose *pose, uint32_t count, float *locals) {
    for (uint32_t slot = 0; slot < count; slot += LANES) {
        lane parts[AKI_COMPONENTS];
#pragma GCC unroll 10
        for (size_t i = 0; i < AKI_COMPONENTS; i++) {
            parts[i] = lane_load(floats_at(&pose[slot / AKI_BLOCK], i, slot % AKI_BLOCK));
        }
        affine local = compose(parts);
        float *rows = locals + slot / AKI_BLOCK * 3 * LOCAL_ROW + aki_quad_place(slot % AKI_BLOCK);
#pragma GCC unroll 3
        for (size_t row = 0; row < 3; row++) {
            lane_store_quads(rows + row * LOCAL_ROW, local.m[row]);
        }
    }
}

// What column `k` of a matrix, and row `k` of another, add to their product.
static ALWAYS_INLINE lane outer_product(const float *matrix, const float *row, int k,
                                        ak_matrix_layout layout, size_t first) {
    if (layout == AK_ROW_MAJOR) {
        return lane_spread_within(matrix, first, k) * lane_repeat_quad(row, first);
    }
    return lane_repeat_quad(matrix + 4 * k, first) * lane_spread_quad(row, first);
}

// `a` and the product are whole matrices in that layout, and `b` is the top three rows of one,
// `stride` floats apart. A zero is added outside the last column, so the last row's have no sign.
static ALWAYS_INLINE void multiply(const float *a, const float *b, size_t stride,
                                   ak_matrix_layout layout, lane product[MATRIX_LANES]) {
#pragma GCC unroll 16
    for (size_t first = 0; first < 16; first += LANES) {
        if (layout == AK_ROW_MAJOR && first >= LAST_ROW) {
            product[first / LANES] = lane_load(identity_matrix + first);
            continue;
        }
        lane_mask last_column = lane_mask_of((layout == AK_ROW_MAJOR ? 0x8888 : 0xF000) >> first);
        product[first / LANES] = (outer_product(a, b, 0, layout, first) +
                                  outer_product(a, b + stride, 1, layout, first)) +
                                 (outer_product(a, b + 2 * stride, 2, layout, first) +
                                  lane_only(last_column, lane_load(a + first)));
    }
}

static ALWAYS_INLINE void store_matrix(float *to, const lane matrix[MATRIX_LANES], bool streamed) {
#pragma GCC unroll 16
    for (size_t i = 0; i < MATRIX_LANES; i++) {
        // NOLINTNEXTLINE(bugprone-branch-clone): the same without streaming stores
        if (streamed) {
            lane_stream(to + i * LANES, matrix[i]);
        } else {
            lane_store(to + i * LANES, matrix[i]);
        }
    }
}

static ALWAYS_INLINE void walk(const ak_skeleton *skeleton, aki_matrix_format format,
                               ak_matrix_layout layout, const float *locals, float *matrices,
                               float *out) {
    const aki_visit *end = skeleton->visits + skeleton->joint_count;
    for (const aki_visit *visit = skeleton->visits; visit < end; visit++) {
        size_t place = visit->matrix;
        lane matrix[MATRIX_LANES];
        multiply(matrices + visit->parent, locals + visit->local, LOCAL_ROW, layout, matrix);
        store_matrix(matrices + place, matrix, false);
        if (format.factors != NULL) {
            const float *factor = (const float *)&format.factors[place / 16];
            multiply(matrices + place, factor, 4, layout, matrix);
        }
        if (!format.streamed) {
            aki_prefetch_output(out + place + format.ahead, 1);
        }
        store_matrix(out + place, matrix, format.streamed);
    }
}

static void to_model(const ak_skeleton *skeleton, const aki_matrix_format *format,
                     const aki_local_pose *pose, float *out, void *scratch) {
    float *locals = scratch;
    float *matrices = locals + (size_t)skeleton->block_count * 3 * LOCAL_ROW;
    memcpy(matrices + 16 * (size_t)skeleton->joint_count, identity_matrix, sizeof identity_matrix);
    compose_pose(pose, skeleton->joint_count, locals);
    // Twice, so that each is compiled for a known layout.
    if (format->layout == AK_ROW_MAJOR) {
        walk(skeleton, *format, AK_ROW_MAJOR, locals, matrices, out);
    } else {
        walk(skeleton, *format, AK_COLUMN_MAJOR, locals, matrices, out);
    }
}
