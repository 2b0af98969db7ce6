// The hinge that a limb has at rest, and hinge_kernels.h for limbs in double precision. A plane
// needs no more digits than a float's, so long as its axis is then made exact.
#include "solve/ik_limb.h"

#include "base/maths.h"
#include "pose/lanes_scalar.h"
#include "solve/hinge_kernels.h"
#include "solve/knee.h"

#define STANDING 0.15 // radians: a leg at rest that is bent less says less than its toes do

aki_ik_hinge aki_ik_natural_hinge(const aki_vec *points, uint32_t count, aki_vec toes,
                                  double ground) {
    aki_vec root = points[0];
    aki_vec line = {0, 0, 0};
    aki_vec area = {0, 0, 0};
    for (uint32_t i = 1; i < count; i++) {
        aki_vec next = aki_sub(points[i], root);
        area = aki_add(area, aki_cross(line, next));
        line = next;
    }
    double squared = aki_dot(line, line);
    double angle = 4 * aki_length(area); // times `squared`, if it is small
    bool is_leg = aki_is_leg(root, line, ground);
    bool has_toes = aki_dot(toes, toes) > 0;
    if (has_toes && angle < STANDING * squared) {
        return (aki_ik_hinge){aki_cross(toes, line), is_leg, true};
    }
    if (angle > 2e-3 * squared) {
        return (aki_ik_hinge){area, is_leg, has_toes};
    }
    // A model faces -Z with Y up. What hangs to the ground is a leg, with its knee in front; what
    // lies fore and aft arches; anything else has an elbow behind.
    aki_vec bulge =
        2 * line.z * line.z > squared ? (aki_vec){0, 1, 0} : (aki_vec){0, 0, is_leg ? -1 : 1};
    return (aki_ik_hinge){aki_cross(bulge, line), is_leg, is_leg};
}

aki_vec aki_ik_choose_hinge(const aki_ik_limb *limb, aki_vec line, aki_vec bend, double more,
                            double pole_weight) {
    double angle = aki_length(bend);
    if (angle >= REVERSED) { // the usual hinge has no say, and is slow to find
        return aki_times(bend, 1 / angle);
    }
    aki_ik_hinge rest = limb->usual_hinge(limb);
    vec hinge = choose_hinge(&(bending){
        .line = splat_vec(line),
        .bend = splat_vec(bend),
        .more = (float)more,
        .weight = (float)limb->weight,
        .pole_weight = (float)pole_weight,
        .usual = splat_vec(aki_direction(rest.axis, (aki_vec){0, 0, 0})),
        .is_knee = rest.is_knee && limb->count == 2,
    });
    return aki_direction(aki_across((aki_vec){x_of(hinge), y_of(hinge), z_of(hinge)}, line),
                         aki_perpendicular(line));
}

aki_quat aki_ik_swivel(aki_vec line, aki_vec hinge, aki_vec pole, double weight, bool *singular) {
    test in_line;
    float angle =
        swivel_angle(splat_vec(line), splat_vec(hinge),
                     splat_vec(aki_direction(pole, (aki_vec){0, 0, 0})), (float)weight, &in_line);
    *singular |= in_line;
    if (weight < 1 || in_line) {
        return aki_about_axis(line, angle);
    }
    // A whole swivel ends in the pole's plane, which ak_solve_chain gives to a double's digits.
    aki_vec bulge = aki_cross(line, hinge);
    double sine = aki_dot(aki_cross(bulge, pole), line);
    return aki_about_axis(line, aki_atan2(sine, aki_dot(bulge, pole)));
}
