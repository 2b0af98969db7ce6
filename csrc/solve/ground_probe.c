#include "solve/ground_probe.h"

// In leg lengths.
#define LOWEST_RISER 0.02
#define EVEN 0.002 // ground this near to a straight line is a slope
#define HAIR 0.001

// Off centre, since the middle of two stairs lies on the line between their ends.
#define SPLIT 0.42
#define MOST_SPLITS 20

void aki_lay_floor(aki_floor *floor, const aki_ground *ground, aki_vec origin, aki_vec up,
                   aki_vec axis) {
    if (aki_dot(axis, up) != 0 || aki_dot(axis, axis) == 0) {
        axis = aki_across(axis, up);
        axis = aki_dot(axis, axis) > 1e-6 ? aki_times(axis, 1 / aki_length(axis))
                                          : aki_perpendicular(up);
    }
    const ak_height_field *grid = up.x == 0 && up.z == 0 && up.y > 0 ? ground->field : NULL;
    floor->ground = ground;
    floor->origin = origin;
    floor->up = up;
    floor->axes[0] = axis;
    floor->axes[1] = aki_cross(axis, up);
    floor->grid = grid;
    floor->cell = floor->cell_axes[0] = floor->cell_axes[1] = AKI_NO_WAY;
    if (grid != NULL) {
        floor->cell = aki_cell_of(grid, origin.x, origin.z);
        aki_prefetch_heights(grid, floor->cell);
        for (int i = 0; i < 2; i++) {
            floor->cell_axes[i] = aki_to_cells(grid, floor->axes[i].x, floor->axes[i].z);
        }
    }
}

double aki_cast_down(const aki_probe *probe, aki_flat point) {
    const aki_floor *floor = probe->floor;
    const aki_ground *ground = floor->ground;
    double length = probe->top - probe->bottom;
    double origin[3], direction[3], hit[3] = {NAN, NAN, NAN};
    aki_vec_to(aki_floor_to_world(floor, point, probe->top), origin);
    aki_vec_to(aki_sub((aki_vec){0, 0, 0}, floor->up), direction);
    bool met = ground->field != NULL
                   ? ak_height_field_cast(ground->field, origin, direction, length, hit)
                   : ground->query(ground->context, origin, direction, length, hit);
    return met ? aki_dot(aki_sub(aki_vec_from(hit), floor->origin), floor->up) : (double)NAN;
}

static bool is_steep(double rise, double run_squared) {
    return rise * rise > AKI_STEEPEST_SLOPE * AKI_STEEPEST_SLOPE * run_squared;
}

static bool is_gentle(const aki_probe *probe, double rise, double run_squared) {
    return fabs(rise) < LOWEST_RISER * probe->leg_length && !is_steep(rise, run_squared);
}

bool aki_find_edge(const aki_probe *probe, aki_spot from, aki_spot to, aki_edge *edge) {
    double hair = HAIR * probe->leg_length;
    for (int i = 0; i < MOST_SPLITS; i++) {
        double rise = to.level - from.level;
        double run_squared = aki_flat_squared(to.point - from.point);
        if (is_gentle(probe, rise, run_squared)) {
            return false;
        }
        if (run_squared < hair * hair) {
            break;
        }
        aki_spot middle;
        if (!aki_find_ground(probe, from.point + (to.point - from.point) * SPLIT, &middle)) {
            return false;
        }
        double first = middle.level - from.level;
        if (fabs(first - SPLIT * rise) < EVEN * probe->leg_length) {
            if (!is_steep(rise, run_squared)) {
                return false;
            }
            break; // a grid's riser is a steep ramp
        }
        if (fabs(first) > 0.3 * fabs(rise)) {
            to = middle;
        } else {
            from = middle;
        }
    }
    *edge = (aki_edge){from, to};
    return fabs(edge->after.level - edge->before.level) >= LOWEST_RISER * probe->leg_length;
}
