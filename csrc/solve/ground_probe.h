// What a foot planter can learn of the ground by casting rays down at it.
//
// The floor is the plane that the clips walk on. Points and ways are on it, from the model's
// origin, and a "level" is a height above it. Both are in the world's units.
#pragma once

#include "base/geometry.h"
#include "solve/height_field.h"

typedef struct aki_ground {
    const ak_height_field *field; // or NULL, to use the query
    ak_ground_query *query;
    void *context;
} aki_ground;

// A model's floor during one step.
typedef struct aki_floor {
    const aki_ground *ground;
    aki_vec origin; // these are in the world
    aki_vec up;
    aki_vec axes[2];

    const ak_height_field *grid; // the ground's, if up is +Y and so no ray is needed; or NULL
    aki_flat cell;               // the origin and the axes, on that grid
    aki_flat cell_axes[2];
} aki_floor;

// Its first axis is as near to `axis` as it can be.
void aki_lay_floor(aki_floor *floor, const aki_ground *ground, aki_vec origin, aki_vec up,
                   aki_vec axis);

// The part of a way in the world that is along the floor.
static inline aki_flat aki_along_floor(const aki_floor *floor, aki_vec way) {
    return (aki_flat){aki_dot(way, floor->axes[0]), aki_dot(way, floor->axes[1])};
}

static inline aki_vec aki_floor_to_world(const aki_floor *floor, aki_flat point, double level) {
    aki_vec way = aki_add(aki_times(floor->axes[0], point[0]), aki_times(floor->axes[1], point[1]));
    return aki_add(floor->origin, aki_add(way, aki_times(floor->up, level)));
}

// The ground as one leg sees it.
typedef struct aki_probe {
    const aki_floor *floor;
    double top, bottom; // the levels between which ground counts
    double leg_length;
} aki_probe;

typedef struct aki_spot {
    aki_flat point;
    double level;
} aki_spot;

// The two sides of a riser or a kerb, a hair apart.
typedef struct aki_edge {
    aki_spot before, after;
} aki_edge;

// The level at which a ray through the point meets the ground, or NaN.
double aki_cast_down(const aki_probe *probe, aki_flat point);

// The same, without a ray where the ground is a grid. It may be beyond the probe's levels.
static inline double aki_level_at(const aki_probe *probe, aki_flat point) {
    const aki_floor *floor = probe->floor;
    aki_flat cell = floor->cell + floor->cell_axes[0] * point[0] + floor->cell_axes[1] * point[1];
    return floor->grid != NULL ? aki_height_at(floor->grid, cell) - floor->origin.y
                               : aki_cast_down(probe, point);
}

// Leaves `spot` alone if there is no ground above or below the point.
static inline bool aki_find_ground(const aki_probe *probe, aki_flat point, aki_spot *spot) {
    double level = aki_level_at(probe, point);
    if (!(level <= probe->top && level >= probe->bottom)) {
        return false;
    }
    *spot = (aki_spot){point, level};
    return true;
}

// Looks for a step in the ground between two spots, and prefers the nearest to `from`.
bool aki_find_edge(const aki_probe *probe, aki_spot from, aki_spot to, aki_edge *edge);
