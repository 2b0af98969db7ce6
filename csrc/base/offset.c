#include "base/offset.h"

#include "base/maths.h"

// An offset that closes fast ends early instead of passing zero, but in no fewer seconds than this,
// which would look like the jerk that it is there to hide.
#define SHORTEST_DECAY (1.0 / 30)

// The curves are quartics that end with no velocity or acceleration. One passes zero if its first
// velocity would close the gap more than this many times in its duration.
#define MOST_CLOSINGS 4

aki_vec aki_sampled_velocity(const aki_vec samples[AKI_OFFSET_SAMPLES]) {
    aki_vec first = aki_sub(samples[1], samples[0]);
    aki_vec second = aki_sub(samples[2], samples[1]);
    bool first_is_step = aki_length(first) > 2 * aki_length(second);
    return aki_times(first_is_step ? second : first, 1 / ak_to_seconds(AKI_OFFSET_INTERVAL));
}

aki_offset aki_offset_fit(const aki_vec samples[AKI_OFFSET_SAMPLES], ak_time fade) {
    aki_vec velocity = aki_sampled_velocity(samples);
    aki_offset offset = {.start = samples[0], .drift = velocity, .duration = ak_to_seconds(fade)};
    double squared = aki_dot(offset.start, offset.start);
    double closing = squared > 0 ? -aki_dot(offset.start, velocity) / squared : 0;
    if (closing > 0) {
        double soonest = aki_min(SHORTEST_DECAY, offset.duration);
        offset.duration = aki_clamp(MOST_CLOSINGS / closing, soonest, offset.duration);
        offset.closing = aki_min(closing, MOST_CLOSINGS / offset.duration);
        offset.drift = aki_add(velocity, aki_times(offset.start, offset.closing));
    }
    return offset;
}

bool aki_offset_is_zero(const aki_offset *offset) {
    return aki_length(offset->start) == 0 && aki_length(offset->drift) == 0;
}

double aki_coasted_seconds(ak_time elapsed, ak_time fade) {
    double left = aki_time_left((double)elapsed, (double)fade);
    return ak_to_seconds(fade) * (0.4 - left * left * left * left * (1 - 0.6 * left));
}

void aki_sampled_gaps(const aki_quat before[AKI_OFFSET_SAMPLES],
                      const aki_quat after[AKI_OFFSET_SAMPLES], bool are_rotations,
                      aki_vec gaps[AKI_OFFSET_SAMPLES]) {
    aki_quat side = AKI_NO_ROTATION;
    for (int i = 0; i < AKI_OFFSET_SAMPLES; i++) {
        if (!are_rotations) {
            gaps[i] = aki_sub(before[i].v, after[i].v);
            continue;
        }
        aki_quat turn = aki_compose(before[i], aki_inverse(after[i]));
        if (aki_quat_dot(turn, side) < 0) {
            turn = (aki_quat){aki_times(turn.v, -1), -turn.w};
        }
        side = i == 0 ? turn : side;
        double sine = aki_length(turn.v);
        gaps[i] = aki_times(turn.v, sine > 0 ? 2 * aki_atan2(sine, turn.w) / sine : 0);
    }
}
