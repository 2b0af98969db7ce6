// Ground given as a grid of heights.
#pragma once

#include "animkit/legs.h"
#include "base/object.h"
#include "solve/flat.h"

#include <math.h>

// Rise over run. Steeper ground is a riser or a cliff.
#define AKI_STEEPEST_SLOPE 2

struct ak_height_field {
    aki_object object;
    uint8_t *calms; // for each tile of cells, how many tiles away the nearest steep cell or hole is
    // The pairs are for X, then Z.
    double origin[2];
    double spacing[2];
    uint32_t counts[2];
    double heights[];
};

// A cell's surface, for u and v from 0 to 1: base + u * along_x + v * along_z + u * v * twist.
// The twist of a hole is NaN.
typedef struct aki_patch {
    double base, along_x, along_z, twist;
} aki_patch;

static inline aki_patch aki_patch_at(const ak_height_field *field, int64_t column, int64_t row) {
    const double *first = field->heights + row * field->counts[0] + column;
    const double *next = first + field->counts[0];
    return (aki_patch){first[0], first[1] - first[0], next[0] - first[0],
                       (next[1] - next[0]) - (first[1] - first[0])};
}

static inline double aki_patch_height(const aki_patch *cell, double u, double v) {
    return cell->base + u * cell->along_x + v * (cell->along_z + u * cell->twist);
}

// At a point that is given in cells, and may be a rounding error outside the ground.
double aki_height_near(const ak_height_field *field, double u, double v);

static inline aki_flat aki_to_cells(const ak_height_field *field, double x, double z) {
    return (aki_flat){x, z} / (aki_flat){field->spacing[0], field->spacing[1]};
}

static inline aki_flat aki_cell_of(const ak_height_field *field, double x, double z) {
    return aki_to_cells(field, x - field->origin[0], z - field->origin[1]);
}

static inline bool aki_is_over_grid(const ak_height_field *field, aki_flat cell) {
    return cell[0] >= 0 && cell[0] < field->counts[0] - 1 && cell[1] >= 0 &&
           cell[1] < field->counts[1] - 1;
}

// Only a hint. A large grid is not in the cache where the next character stands.
void aki_prefetch_heights(const ak_height_field *field, aki_flat cell);

// A distance from a point within which the ground has no hole and is nowhere steep.
double aki_calm_around(const ak_height_field *field, aki_flat cell);

// NaN where there is no ground.
static inline double aki_height_at(const ak_height_field *field, aki_flat cell) {
    double u = cell[0];
    double v = cell[1];
    if (aki_is_over_grid(field, cell)) {
        int32_t column = (int32_t)u;
        int32_t row = (int32_t)v;
        aki_patch patch = aki_patch_at(field, column, row);
        if (!isnan(patch.twist)) {
            return aki_patch_height(&patch, u - column, v - row);
        }
    }
    return aki_height_near(field, u, v);
}
