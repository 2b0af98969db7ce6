#include "solve/height_field.h"

#include "base/error.h"
#include "base/geometry.h"
#include "base/hash.h"
#include "base/maths.h"
#include "base/memory.h"
#include "base/sized.h"

#include <string.h>

// Of a cell. A point that rounding has put just past the ground's border is still on it.
#define BORDER 1e-9

// False for a hole, and outside the grid.
static bool patch_at(const ak_height_field *field, double column, double row, aki_patch *cell) {
    if (!(column >= 0 && column + 1 < field->counts[0] && row >= 0 && row + 1 < field->counts[1])) {
        return false;
    }
    *cell = aki_patch_at(field, (int64_t)column, (int64_t)row);
    return !isnan(cell->twist);
}

double aki_height_near(const ak_height_field *field, double u, double v) {
    for (int side = 0; side < 4; side++) { // a point on a line belongs to the cells on both sides
        double column = floor(u + (side & 1 ? -BORDER : BORDER));
        double row = floor(v + (side & 2 ? -BORDER : BORDER));
        aki_patch cell;
        if (patch_at(field, column, row, &cell)) {
            return aki_patch_height(&cell, u - column, v - row);
        }
    }
    return NAN;
}

double ak_height_field_height(const ak_height_field *field, double x, double z) {
    return field != NULL ? aki_height_at(field, aki_cell_of(field, x, z)) : (double)NAN;
}

void aki_prefetch_heights(const ak_height_field *field, aki_flat cell) {
    double u = cell[0];
    double v = cell[1];
    if (u >= 2 && u + 2 < field->counts[0] && v >= 2 && v + 2 < field->counts[1]) {
        for (int64_t row = (int64_t)v - 2; row <= (int64_t)v + 2; row++) {
            const double *middle = field->heights + row * field->counts[0] + (int64_t)u;
            aki_prefetch(middle - 2, 1);
            aki_prefetch(middle + 2, 1);
        }
    }
}

// Calm ground -------------------------------------------------------------------------------------

enum {
    TILE = 4 // cells along its side
};

static uint32_t tiles_for(uint32_t heights) {
    return (heights - 1 + TILE - 1) / TILE;
}

// A cell is steepest at a corner.
static bool is_calm(const ak_height_field *field, aki_patch cell) {
    double x = fabs(cell.along_x + cell.twist / 2) + fabs(cell.twist / 2);
    double z = fabs(cell.along_z + cell.twist / 2) + fabs(cell.twist / 2);
    return aki_flat_squared(aki_to_cells(field, x, z)) < AKI_STEEPEST_SLOPE * AKI_STEEPEST_SLOPE;
}

// Each tile learns from its four neighbours that come before it in one direction, 1 or -1.
static void spread_calms(uint8_t *calms, int32_t columns, int32_t rows, int32_t direction) {
    static const int32_t before[4][2] = {{-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    int32_t count = columns * rows;
    for (int32_t tile = direction > 0 ? 0 : count - 1; tile >= 0 && tile < count;
         tile += direction) {
        for (size_t i = 0; i < AKI_COUNT_OF(before); i++) {
            int32_t column = tile % columns + direction * before[i][0];
            int32_t row = tile / columns + direction * before[i][1];
            if (column >= 0 && column < columns && row >= 0 && row < rows &&
                calms[row * columns + column] < calms[tile]) {
                calms[tile] = calms[row * columns + column] + 1;
            }
        }
    }
}

static void measure_calms(ak_height_field *field) {
    uint32_t columns = tiles_for(field->counts[0]);
    uint32_t rows = tiles_for(field->counts[1]);
    memset(field->calms, UINT8_MAX, (size_t)columns * rows);
    for (uint32_t row = 0; row + 1 < field->counts[1]; row++) {
        for (uint32_t column = 0; column + 1 < field->counts[0]; column++) {
            if (!is_calm(field, aki_patch_at(field, column, row))) {
                field->calms[row / TILE * columns + column / TILE] = 0;
            }
        }
    }
    spread_calms(field->calms, (int32_t)columns, (int32_t)rows, 1);
    spread_calms(field->calms, (int32_t)columns, (int32_t)rows, -1);
}

double aki_calm_around(const ak_height_field *field, aki_flat cell) {
    if (!aki_is_over_grid(field, cell)) {
        return 0;
    }
    int tiles = field->calms[(uint32_t)cell[1] / TILE * tiles_for(field->counts[0]) +
                             (uint32_t)cell[0] / TILE];
    double spacing = field->spacing[0] < field->spacing[1] ? field->spacing[0] : field->spacing[1];
    return (tiles - 1) * TILE * spacing;
}

// Rays --------------------------------------------------------------------------------------------

// A ray along X or Z, in cells.
typedef struct crossing {
    double start, rate;
    double cell;
} crossing;

// Narrows a stretch of the ray to where it is over the grid.
static void clip(const crossing *axis, double cells, double *from, double *to) {
    if (axis->rate != 0) {
        double a = -axis->start / axis->rate;
        double b = (cells - axis->start) / axis->rate;
        *from = aki_max(*from, aki_min(a, b));
        *to = aki_min(*to, aki_max(a, b));
    } else if (!(axis->start >= 0 && axis->start <= cells)) {
        *to = -1;
    }
}

static double leaves_cell(const crossing *axis) {
    return axis->rate == 0 ? (double)INFINITY
                           : (axis->cell + (axis->rate > 0) - axis->start) / axis->rate;
}

// How far past `from` the ray goes down through the cell's surface; NaN or negative if it does not.
static double meet_patch(const aki_patch *cell, const crossing *axes, double y, double climb,
                         double from) {
    double u = axes[0].start + axes[0].rate * from - axes[0].cell;
    double v = axes[1].start + axes[1].rate * from - axes[1].cell;
    // Its height above the surface is a t^2 + b t + c.
    double a = -cell->twist * axes[0].rate * axes[1].rate;
    double b = climb - axes[0].rate * (cell->along_x + v * cell->twist) -
               axes[1].rate * (cell->along_z + u * cell->twist);
    double c = y + climb * from - aki_patch_height(cell, u, v);
    double root = sqrt(b * b - 4 * a * c);
    return b < 0 ? 2 * c / (root - b) : -(b + root) / (2 * a);
}

// The distance along a ray that is not vertical, or NaN. It visits each cell under the ray once.
static double march(const ak_height_field *field, aki_vec origin, aki_vec direction, double to) {
    crossing axes[2] = {
        {(origin.x - field->origin[0]) / field->spacing[0], direction.x / field->spacing[0], 0},
        {(origin.z - field->origin[1]) / field->spacing[1], direction.z / field->spacing[1], 0},
    };
    double from = 0;
    for (int i = 0; i < 2; i++) {
        clip(&axes[i], field->counts[i] - 1, &from, &to);
    }
    for (int i = 0; i < 2; i++) {
        axes[i].cell =
            aki_clamp(floor(axes[i].start + axes[i].rate * from), 0, field->counts[i] - 2);
    }
    double slack = BORDER * aki_min(field->spacing[0], field->spacing[1]);
    for (uint32_t left = field->counts[0] + field->counts[1]; left > 0 && from <= to; left--) {
        crossing *next = &axes[leaves_cell(&axes[1]) < leaves_cell(&axes[0])];
        double end = leaves_cell(next);
        aki_patch cell;
        if (patch_at(field, axes[0].cell, axes[1].cell, &cell)) {
            double further = meet_patch(&cell, axes, origin.y, direction.y, from);
            if (further >= -slack && from + further <= aki_min(end, to) + slack) {
                return from + further;
            }
        }
        next->cell += next->rate > 0 ? 1 : -1;
        from = end;
    }
    return NAN;
}

bool ak_height_field_cast(const ak_height_field *field, const double *origin,
                          const double *direction, double length, double *hit) {
    if (field == NULL || origin == NULL || direction == NULL || hit == NULL) {
        return false;
    }
    aki_vec start = aki_vec_from(origin);
    aki_vec along = aki_vec_from(direction);
    if (!isfinite(aki_length(start) + aki_length(along)) || !(length >= 0)) {
        return false;
    }
    aki_vec found = start;
    if (fabs(along.x) + fabs(along.z) < -1e-9 * along.y) {
        found.y = aki_height_at(field, aki_cell_of(field, start.x, start.z));
        if (!(found.y <= start.y && found.y >= start.y + along.y * length)) {
            return false;
        }
    } else {
        double distance = march(field, start, along, length);
        if (!isfinite(distance)) {
            return false;
        }
        found = aki_add(start, aki_times(along, distance));
    }
    aki_vec_to(found, hit);
    return true;
}

// Making one --------------------------------------------------------------------------------------

static const ak_height_field_def defaults = {.spacing = {1, 1}};

void ak_height_field_def_init(ak_height_field_def *def, size_t size) {
    aki_sized_write(def, size, &defaults, sizeof defaults);
}

static bool check_def(ak_error *error, const ak_height_field_def *def) {
    const double most = (double)AK_MAX_MAGNITUDE;
    uint64_t count = (uint64_t)def->rows * def->columns;
    if (def->rows < 2 || def->columns < 2) {
        aki_describe(error, AK_ERROR_ARGUMENT,
                     "a grid needs at least 2 rows of 2 heights, got %u of %u", def->rows,
                     def->columns);
        return false;
    }
    if (count > AK_MAX_HEIGHTS) {
        aki_describe(error, AK_ERROR_LIMIT,
                     "the grid has %u rows of %u heights; the limit is %d in all", def->rows,
                     def->columns, AK_MAX_HEIGHTS);
        return false;
    }
    for (int i = 0; i < 2; i++) {
        if (!aki_check_range(error, "origin", def->origin[i], -most, most) ||
            !aki_check_range(error, "spacing", def->spacing[i], 1e-6, most)) {
            return false;
        }
    }
    if (def->heights == NULL) {
        return aki_check_pointer(error, "heights", NULL);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (fabs(def->heights[i]) > most) {
            aki_describe(error, AK_ERROR_ARGUMENT,
                         "the height in row %u, column %u must be within %g of 0, or NaN for a "
                         "hole, got %g",
                         i / def->columns, i % def->columns, most, def->heights[i]);
            return false;
        }
    }
    return true;
}

ak_height_field *ak_height_field_create(const ak_height_field_def *def, ak_error *error) {
    ak_height_field_def given = defaults;
    ak_allocator allocator;
    if (!aki_sized_read(error, "ak_height_field_def", &given, sizeof given, def) ||
        !check_def(error, &given) || !aki_choose_allocator(error, given.allocator, &allocator)) {
        return NULL;
    }
    size_t count = (size_t)given.rows * given.columns;
    size_t size = sizeof(ak_height_field) + count * sizeof(double);
    size_t tiles = (size_t)tiles_for(given.rows) * tiles_for(given.columns);
    ak_height_field *field = aki_object_create(&allocator, size + tiles);
    if (field == NULL) {
        (void)AKI_OUT_OF_MEMORY(error);
        return NULL;
    }
    memcpy(field->origin, given.origin, sizeof field->origin);
    memcpy(field->spacing, given.spacing, sizeof field->spacing);
    field->counts[0] = given.columns;
    field->counts[1] = given.rows;
    for (size_t i = 0; i < count; i++) { // every NaN must hash alike
        field->heights[i] = isnan(given.heights[i]) ? (double)NAN : given.heights[i];
    }
    size_t start = offsetof(ak_height_field, origin);
    field->object.hash = aki_hash_bytes(0, aki_at(field, start), size - start);
    field->calms = aki_at(field, size);
    measure_calms(field);
    return field;
}

ak_height_field *ak_height_field_retain(const ak_height_field *field) {
    return aki_retain(field);
}

void ak_height_field_release(const ak_height_field *field) {
    aki_release(field);
}
