// Which way a limb bends.
//
// A limb that is clearly bent keeps its plane. A nearly straight one says little, and what it says
// reverses as it passes through straight, so there the usual hinge gradually takes over.
#include "solve/ik_limb.h"

#include "base/maths.h"

#define NEARLY_STRAIGHT 0.35 // radians

aki_vec aki_ik_natural_hinge(const aki_vec *points, uint32_t count) {
    aki_vec root = points[0];
    aki_vec line = {0, 0, 0};
    aki_vec area = {0, 0, 0};
    for (uint32_t i = 1; i < count; i++) {
        aki_vec next = aki_sub(points[i], root);
        area = aki_add(area, aki_cross(line, next));
        line = next;
    }
    double squared = aki_dot(line, line);
    if (aki_length(area) > 5e-4 * squared) { // about a tenth of a degree
        return area;
    }
    // A model faces -Z with Y up. What hangs to the ground is a leg, with its knee in front; what
    // lies fore and aft arches; anything else has an elbow behind.
    bool is_leg = line.y < 0 && 2 * line.y * line.y > squared && root.y + line.y < root.y / 4;
    aki_vec bulge =
        2 * line.z * line.z > squared ? (aki_vec){0, 1, 0} : (aki_vec){0, 0, is_leg ? -1 : 1};
    return aki_cross(bulge, line);
}

static aki_vec usual_hinge(const aki_ik_limb *limb, aki_vec line) {
    aki_vec usual = aki_direction(limb->usual_hinge(limb), (aki_vec){0, 0, 0});
    usual = aki_across(usual, line);
    return aki_dot(usual, usual) > 1e-12 ? aki_direction(usual, usual) : aki_perpendicular(line);
}

aki_vec aki_ik_choose_hinge(const aki_ik_limb *limb, aki_vec line, aki_vec bend, double more,
                            double pole_weight) {
    // The usual hinge counts for no more than the bend to be added, so that a small correction
    // leaves the plane alone. A pole needs a steady hinge even on a limb that stays straight.
    double angle = aki_length(bend);
    double room = NEARLY_STRAIGHT - angle;
    double pull = room > 0 ? aki_clamp(more, pole_weight * room, room) : 0;
    if (pull == 0) {
        return angle > 0 ? aki_times(bend, 1 / angle) : aki_perpendicular(line);
    }
    aki_vec usual = usual_hinge(limb, line);
    aki_vec hinge = aki_add(bend, aki_times(usual, pull));

    // Bent backward, the two would cancel and the limb would flip. Take it round the side instead.
    double backward = aki_dot(bend, usual);
    if (backward < 0) {
        double aside = 2 * pull * backward * backward / (pull * pull + backward * backward);
        hinge = aki_add(hinge, aki_times(aki_cross(line, usual), aside));
    }
    return aki_dot(hinge, hinge) > 1e-24 ? aki_direction(aki_across(hinge, line), usual) : usual;
}
