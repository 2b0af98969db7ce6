// flat.h and ground_probe.h with a character in each lane. Include a lane type first.
//
// A grid is read for all lanes at once. A lane casts its rays and searches for edges alone, in
// doubles.
#pragma once

#include "solve/ground_probe.h"
#include "solve/lane_numbers.h"

#include <string.h>

typedef struct flat {
    lane x, z;
} flat;

#define NO_WAY ((flat){ZERO, ZERO})

static inline flat flat_where(test holds, flat then, flat otherwise) {
    return (flat){where(holds, then.x, otherwise.x), where(holds, then.z, otherwise.z)};
}

static inline flat flat_add(flat a, flat b) {
    return (flat){a.x + b.x, a.z + b.z};
}

static inline flat flat_sub(flat a, flat b) {
    return (flat){a.x - b.x, a.z - b.z};
}

static inline flat flat_times(flat way, lane factor) {
    return (flat){way.x * factor, way.z * factor};
}

static inline lane flat_dot(flat a, flat b) {
    return a.x * b.x + a.z * b.z;
}

static inline lane flat_squared(flat way) {
    return flat_dot(way, way);
}

static inline lane flat_length(flat way) {
    return lane_sqrt(flat_squared(way));
}

// No less than its length, and cheaper.
static inline lane flat_bound(flat way) {
    return magnitude(way.x) + magnitude(way.z);
}

static inline flat flat_at_most(flat way, lane length) {
    test is_longer = flat_squared(way) > length * length;
    return any(is_longer) ? flat_where(is_longer, flat_times(way, length / flat_length(way)), way)
                          : way;
}

typedef struct spot {
    flat point;
    lane level;
} spot;

static inline spot spot_where(test holds, spot then, spot otherwise) {
    return (spot){flat_where(holds, then.point, otherwise.point),
                  where(holds, then.level, otherwise.level)};
}

// The floors, and what aki_floor says of their places on a grid.
typedef struct lane_ground {
    aki_floor floors[LANES];
    const ak_height_field *field; // or NULL

    double heights[LANES]; // of the origins
    lane is_over_grid;     // above 0 where the rest holds
    int32_t columns[LANES], rows[LANES];
    flat within_cell;
    flat cell_axes[2];
    lane calm; // the ground is known to have no edge this near to the origin
} lane_ground;

typedef struct lane_probe {
    const lane_ground *ground;
    lane top, bottom;
    lane leg_length;
    test near_edge; // it may meet one, somewhere that this leg will look
} lane_probe;

// One lane ----------------------------------------------------------------------------------------

static inline aki_flat flat_in(const flat *way, uint32_t i) {
    return (aki_flat){IN_LANE(way->x, i), IN_LANE(way->z, i)};
}

static inline aki_spot spot_in(const spot *place, uint32_t i) {
    return (aki_spot){flat_in(&place->point, i), IN_LANE(place->level, i)};
}

static inline aki_probe probe_in(const lane_probe *probe, uint32_t i) {
    return (aki_probe){&probe->ground->floors[i], IN_LANE(probe->top, i), IN_LANE(probe->bottom, i),
                       IN_LANE(probe->leg_length, i)};
}

static inline void put_flat(flat *way, uint32_t i, aki_flat value) {
    IN_LANE(way->x, i) = (float)value[0];
    IN_LANE(way->z, i) = (float)value[1];
}

static inline void put_spot(spot *place, uint32_t i, aki_spot value) {
    put_flat(&place->point, i, value.point);
    IN_LANE(place->level, i) = (float)value.level;
}

// Grids -------------------------------------------------------------------------------------------

#define FURTHEST_CELL 1e6F // from the model's, that a float can place a point in

static inline void begin_ground(lane_ground *ground, const ak_height_field *field) {
    ground->field = field;
    memset(ground->heights, 0, sizeof *ground - offsetof(lane_ground, heights));
}

// Once the lane's floor is laid.
static inline void place_on_grid(lane_ground *ground, uint32_t i) {
    const aki_floor *floor = &ground->floors[i];
    if (floor->grid == NULL || !aki_is_over_grid(floor->grid, floor->cell)) {
        return;
    }
    int32_t column = ground->columns[i] = (int32_t)floor->cell[0];
    int32_t row = ground->rows[i] = (int32_t)floor->cell[1];
    ground->heights[i] = floor->origin.y;
    IN_LANE(ground->is_over_grid, i) = 1;
    put_flat(&ground->within_cell, i, floor->cell - (aki_flat){column, row});
    put_flat(&ground->cell_axes[0], i, floor->cell_axes[0]);
    put_flat(&ground->cell_axes[1], i, floor->cell_axes[1]);
    IN_LANE(ground->calm, i) = (float)aki_calm_around(floor->grid, floor->cell);
}

// The whole number below, or for a whole number perhaps the one before. The sum has no fraction.
static inline lane start_of_cell(lane cells) {
    const float rounding = 3 << 22;
    return ((cells - 0.5F) + rounding) - rounding;
}

// The levels of the corners of the cells whose first heights are at these indices.
static inline void load_corners(const lane_ground *ground, lane_int indices, lane corners[4]) {
    int32_t index[LANES];
    memcpy(index, &indices, sizeof index);
    four_floats levels[LANES];
    for (int i = 0; i < LANES; i++) {
        const double *first = ground->field->heights + index[i];
        const double *next = first + ground->field->counts[0];
        four_doubles heights = {first[0], first[1], next[0], next[1]};
        levels[i] = __builtin_convertvector(heights - ground->heights[i], four_floats);
    }
    spread_fours(levels, corners);
}

// NaN unless the point is in a cell that is no hole.
static inline lane level_on_grid(const lane_ground *ground, flat point) {
    int32_t columns = (int32_t)ground->field->counts[0];
    int32_t rows = (int32_t)ground->field->counts[1];
    flat cell = flat_add(ground->within_cell, flat_add(flat_times(ground->cell_axes[0], point.x),
                                                       flat_times(ground->cell_axes[1], point.z)));
    test is_inside = (ground->is_over_grid > 0.0F) & (flat_bound(cell) < FURTHEST_CELL);
    flat start =
        flat_where(is_inside, (flat){start_of_cell(cell.x), start_of_cell(cell.z)}, NO_WAY);
    lane_int column, row;
    memcpy(&column, ground->columns, sizeof column);
    memcpy(&row, ground->rows, sizeof row);
    column += whole_numbers(start.x);
    row += whole_numbers(start.z);
    is_inside &= (column >= 0) & (column < columns - 1) & (row >= 0) & (row < rows - 1);

    lane corners[4];
    load_corners(ground, only_where(is_inside, row) * columns + only_where(is_inside, column),
                 corners);
    flat part = flat_sub(cell, start);
    lane level = between(between(corners[0], corners[1], part.x),
                         between(corners[2], corners[3], part.x), part.z);
    return where(is_inside, level, lane_splat(NAN));
}

// Probing -----------------------------------------------------------------------------------------

// Where none is wanted, it may be NaN.
__attribute__((noinline, flatten)) static lane find_levels(const lane_probe *probe, test wanted,
                                                           lane x, lane z) {
    flat point = {x, z};
    lane level = lane_splat(NAN);
    if (probe->ground->field != NULL && any(wanted)) {
        level = level_on_grid(probe->ground, point);
    }
    EACH_LANE_WHERE (i, wanted & unless(level < INFINITY)) {
        aki_probe own = probe_in(probe, i);
        IN_LANE(level, i) = (float)aki_level_at(&own, flat_in(&point, i));
    }
    return level;
}

static inline test is_in_range(const lane_probe *probe, lane level) {
    return (level <= probe->top) & (level >= probe->bottom);
}

// Tests for ground above or below the point, where that is wanted.
static inline test find_ground(const lane_probe *probe, test wanted, flat point, spot *found) {
    *found = (spot){point, find_levels(probe, wanted, point.x, point.z)};
    return wanted & is_in_range(probe, found->level);
}

// Likewise for a point that is mostly the one that gave `known`.
static inline test find_ground_again(const lane_probe *probe, test wanted, flat point, spot known,
                                     spot *found) {
    test is_known =
        (point.x == known.point.x) & (point.z == known.point.z) & (known.level < INFINITY);
    lane level = find_levels(probe, wanted & unless(is_known), point.x, point.z);
    *found = (spot){point, where(is_known, known.level, level)};
    return wanted & is_in_range(probe, found->level);
}

// How much higher the ground is at the end of `way`. It is 0 across an edge or a hole.
static inline lane find_rise(const lane_probe *probe, test wanted, spot from, flat way) {
    spot to;
    test found = find_ground(probe, wanted, flat_add(from.point, way), &to);
    lane rise = where(found, to.level - from.level, ZERO);
    EACH_LANE_WHERE (i, found & probe->near_edge) {
        aki_probe own = probe_in(probe, i);
        aki_edge edge;
        if (aki_find_edge(&own, spot_in(&from, i), spot_in(&to, i), &edge)) {
            IN_LANE(rise, i) = 0;
        }
    }
    return rise;
}
