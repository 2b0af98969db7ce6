// The kernels that turn local poses into matrices in model space. Only kernels.h includes this.
//
// Joints wait for their parents, so a batch puts poses side by side in a lane. Too few poses to
// fill one go one at a time, a column to a register, through the same operations.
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

static inline void multiply(const affine *restrict a, const affine *restrict b,
                            affine *restrict product) {
    for (int row = 0; row < 3; row++) {
        const lane *r = a->m[row];
        for (int column = 0; column < 4; column++) {
            product->m[row][column] =
                r[0] * b->m[0][column] + r[1] * b->m[1][column] + r[2] * b->m[2][column];
        }
        product->m[row][3] = product->m[row][3] + r[3];
    }
}

static inline void write_matrices(const affine *matrix, ak_matrix_layout layout,
                                  aki_matrix_format format, float *const outs[LANES],
                                  size_t offset) {
    lane by_pose[16 / LANES][LANES];
    for (int first = 0; first < 16; first += LANES) {
        lane entries[LANES];
        for (int i = 0; i < LANES; i++) {
            int row = layout == AK_ROW_MAJOR ? (first + i) / 4 : (first + i) % 4;
            int column = layout == AK_ROW_MAJOR ? (first + i) % 4 : (first + i) / 4;
            if (row < 3) {
                entries[i] = matrix->m[row][column];
            } else {
                entries[i] = lane_splat(column == 3 ? 1.0F : 0.0F);
            }
        }
        lane_transpose(entries, by_pose[first / LANES]);
    }
    // A whole matrix at a time, so that a streamed cache line is complete at once.
    for (int i = 0; i < LANES; i++) {
        float *out = outs[i] + offset;
        if (!format.streamed) {
            aki_prefetch_output(out + format.next_batch, 1);
        }
        for (int first = 0; first < 16; first += LANES) {
            // NOLINTNEXTLINE(bugprone-branch-clone): the same without streaming stores
            if (format.streamed) {
                lane_stream(out + first, by_pose[first / LANES][i]);
            } else {
                lane_store(out + first, by_pose[first / LANES][i]);
            }
        }
    }
}

static inline void multiply_by_shared(const affine *a, const aki_matrix *b, affine *product) {
    affine spread;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            spread.m[row][column] = lane_splat(b->m[row][column]);
        }
    }
    multiply(a, &spread, product);
}

enum {
    GATHERED = 4 // slots at a time
};

// Turns slots of LANES poses from one lane a pose into one lane a slot.
static inline void gather_slots(const aki_local_pose *const poses[LANES], uint32_t first_slot,
                                lane slots[GATHERED][AKI_COMPONENTS]) {
    const void *by_pose[LANES];
    for (int i = 0; i < LANES; i++) {
        by_pose[i] = floats_at(&poses[i][first_slot / AKI_BLOCK], 0, first_slot % AKI_BLOCK);
    }
#pragma GCC unroll 10
    for (size_t component = 0; component < AKI_COMPONENTS; component++) {
        lane by_slot[GATHERED];
        lane_load_across(by_pose, component * AKI_BLOCK, by_slot);
        for (int i = 0; i < GATHERED; i++) {
            slots[i][component] = by_slot[i];
        }
    }
}

static void walk_in_lanes(const ak_skeleton *skeleton, aki_matrix_format format,
                          const aki_local_pose *const poses[LANES], float *const outs[LANES],
                          affine *matrices) {
    uint32_t count = skeleton->joint_count;
    for (uint32_t first = 0; first < count; first += GATHERED) {
        lane locals[GATHERED][AKI_COMPONENTS];
        gather_slots(poses, first, locals);
        for (uint32_t slot = first; slot < first + GATHERED && slot < count; slot++) {
            aki_slot place = skeleton->slots[slot];
            affine local = compose(locals[slot - first]);
            if (place.parent < 0) {
                matrices[slot] = local;
            } else {
                multiply(&matrices[place.parent], &local, &matrices[slot]);
            }
            const affine *shown = &matrices[slot];
            affine part;
            if (format.factors != NULL) {
                multiply_by_shared(shown, &format.factors[place.joint], &part);
                shown = &part;
            }
            // Twice, so that each call is compiled for a known layout.
            if (format.layout == AK_ROW_MAJOR) {
                write_matrices(shown, AK_ROW_MAJOR, format, outs, 16 * (size_t)place.joint);
            } else {
                write_matrices(shown, AK_COLUMN_MAJOR, format, outs, 16 * (size_t)place.joint);
            }
        }
    }
}

// The top three rows of a matrix's column, and a zero of either sign.
typedef float matrix_column __attribute__((vector_size(4 * sizeof(float))));

// Four of the eight floats of two columns.
#ifdef __clang__
#define SHUFFLE __builtin_shufflevector
#else
typedef int32_t shuffle_order __attribute__((vector_size(sizeof(matrix_column))));
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (shuffle_order){__VA_ARGS__})
#endif

// Out of line, or the compiler loads every joint's floats in the way that only a root needs.
static __attribute__((noinline)) void load_columns(const float *local, matrix_column matrix[4]) {
    for (size_t i = 0; i < 4; i++) {
        matrix[i] =
            (matrix_column){local[i * LANES], local[(4 + i) * LANES], local[(8 + i) * LANES]};
    }
}

// Not a loop or a memcpy, which would take the columns out of their registers.
static inline void copy_columns(const matrix_column from[4], matrix_column to[4]) {
    to[0] = from[0];
    to[1] = from[1];
    to[2] = from[2];
    to[3] = from[3];
}

// As `multiply`. The entries of `b` lie `stride` floats apart, row after row.
static inline void multiply_columns(const matrix_column a[4], const float *b, size_t stride,
                                    matrix_column product[4]) {
    matrix_column left[4] = {a[0], a[1], a[2], a[3]};
    for (size_t i = 0; i < 4; i++) {
        matrix_column sum =
            left[0] * b[i * stride] + left[1] * b[(4 + i) * stride] + left[2] * b[(8 + i) * stride];
        product[i] = i < 3 ? sum : sum + left[3];
    }
}

static inline void write_columns(const matrix_column matrix[4], ak_matrix_layout layout,
                                 float *out) {
    static const float last_row[4] = {0, 0, 0, 1};
    if (layout == AK_COLUMN_MAJOR) {
        for (size_t i = 0; i < 4; i++) {
            matrix_column whole = matrix[i];
            whole[3] = last_row[i];
            memcpy(out + 4 * i, &whole, sizeof whole);
        }
        return;
    }
    matrix_column top01 = SHUFFLE(matrix[0], matrix[1], 0, 4, 1, 5);
    matrix_column top23 = SHUFFLE(matrix[2], matrix[3], 0, 4, 1, 5);
    matrix_column bottom01 = SHUFFLE(matrix[0], matrix[1], 2, 6, 3, 7);
    matrix_column bottom23 = SHUFFLE(matrix[2], matrix[3], 2, 6, 3, 7);
    matrix_column rows[3] = {SHUFFLE(top01, top23, 0, 1, 4, 5), SHUFFLE(top01, top23, 2, 3, 6, 7),
                             SHUFFLE(bottom01, bottom23, 0, 1, 4, 5)};
    for (size_t i = 0; i < 3; i++) {
        memcpy(out + 4 * i, &rows[i], sizeof *rows);
    }
    memcpy(out + 12, last_row, sizeof last_row);
}

static void walk_alone(const ak_skeleton *skeleton, aki_matrix_format format,
                       const aki_local_pose *pose, float *out, matrix_column (*matrices)[4]) {
    uint32_t count = skeleton->joint_count;
    const aki_slot *slots = skeleton->slots;
    matrix_column last[4] = {0}; // most joints follow their parent, which need not be loaded again
    for (uint32_t first = 0; first < count; first += LANES) {
        lane parts[AKI_COMPONENTS];
        for (size_t i = 0; i < AKI_COMPONENTS; i++) {
            parts[i] = lane_load(floats_at(&pose[first / AKI_BLOCK], i, first % AKI_BLOCK));
        }
        affine composed = compose(parts);
        float locals[12 * LANES];
        for (size_t i = 0; i < 12; i++) {
            lane_store(&locals[i * LANES], composed.m[i / 4][i % 4]);
        }
        for (uint32_t slot = first; slot < first + LANES && slot < count; slot++) {
            aki_slot place = slots[slot];
            const float *local = &locals[slot - first];
            if (place.parent < 0) {
                load_columns(local, matrices[slot]);
                copy_columns(matrices[slot], last);
            } else {
                if ((uint32_t)place.parent + 1 != slot) {
                    copy_columns(matrices[place.parent], last);
                }
                multiply_columns(last, local, LANES, last);
                copy_columns(last, matrices[slot]);
            }
            matrix_column matrix[4] = {last[0], last[1], last[2], last[3]};
            if (format.factors != NULL) {
                multiply_columns(matrix, (const float *)&format.factors[place.joint], 1, matrix);
            }
            write_columns(matrix, format.layout, out + 16 * (size_t)place.joint);
        }
    }
}

static void to_model(const ak_skeleton *skeleton, aki_matrix_format format,
                     const aki_local_pose *const poses[], uint32_t count, float *const outs[],
                     void *scratch) {
    uint32_t first = 0;
    for (; first + LANES / 2 < count; first += LANES) {
        // Spare lanes repeat the last pose, and write the same numbers to the same place.
        const aki_local_pose *lane_poses[LANES];
        float *lane_outs[LANES];
        for (uint32_t i = 0; i < LANES; i++) {
            uint32_t index = first + i < count ? first + i : count - 1;
            lane_poses[i] = poses[index];
            lane_outs[i] = outs[index];
        }
        walk_in_lanes(skeleton, format, lane_poses, lane_outs, scratch);
    }
    for (; first < count; first++) {
        walk_alone(skeleton, format, poses[first], outs[first], scratch);
    }
}
