// The law of cosines, in half angles so that it yields quaternions without trigonometry.
#include "solve/ik_limb.h"

#include "base/maths.h"

aki_ik_bend aki_ik_bend_two_bones(aki_ik_limb *limb, double distance, double pole_weight) {
    aki_ik_bone *upper = &limb->bones[0];
    aki_ik_bone *lower = &limb->bones[1];
    aki_vec line = upper->direction;
    double slack = (limb->length - distance) * (limb->length + distance);
    double sine_squared = aki_clamp(slack / (4 * upper->length * lower->length), 0, 1);
    double sine = sqrt(sine_squared);

    // The elbow as it is. Twice the sine of a half angle stands in for the angle.
    aki_quat bent = aki_turn_between_units(line, lower->direction);
    double more = 2 * (sine - aki_length(bent.v));
    aki_vec hinge = aki_ik_choose_hinge(limb, line, aki_times(bent.v, 2), more, pole_weight);

    aki_quat wanted = {aki_times(hinge, sine), sqrt(1 - sine_squared)};
    lower->turn = aki_compose(wanted, aki_inverse(bent));
    aki_vec forearm = aki_times(aki_rotate(wanted, line), lower->length);
    return (aki_ik_bend){aki_add(aki_times(line, upper->length), forearm), hinge};
}
