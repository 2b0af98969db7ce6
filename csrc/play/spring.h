// A critically damped spring that a position and a rotation follow their goal on. It is a function
// of the clock, so while the goal stands still the size of a step cannot matter.
#pragma once

#include "animkit/base.h"
#include "solve/orientation.h"

typedef struct aki_placement {
    aki_vec position;
    aki_quat rotation;
    aki_mirrors mirrors;
} aki_placement;

static inline aki_placement aki_placement_out(const aki_space *space, aki_placement inner) {
    aki_orientation turned =
        aki_orientation_out(space->orientation, (aki_orientation){inner.rotation, inner.mirrors});
    return (aki_placement){aki_point_out(&space->frame, inner.position), turned.rotation,
                           turned.mirrors};
}

// Each `away` is from its goal, at `since`. Most goals never turn, and many never move, so what is
// read most often comes last, beside the rest of what a pose reads from a control.
typedef struct aki_spring {
    double turn_away[4], turn_velocity[4];
    aki_quat turn_goal;
    ak_time since;
    double away[3], velocity[3];
    aki_vec goal;
    aki_mirrors mirrors;            // the goal's, which take effect at once
    uint16_t is_moving, is_turning; // false until the goal first does
} aki_spring;

// The last decay that was worked out. Most springs of a crowd need the same one.
typedef struct aki_decay_memo {
    double lag;
    ak_time elapsed;
    double rate, seconds, left;
} aki_decay_memo;

#define AKI_NO_DECAY ((aki_decay_memo){0})

aki_decay_memo aki_decay_over(double lag, double seconds);

static inline double aki_drift(double away, double velocity, const aki_decay_memo *decay) {
    return (velocity + decay->rate * away) * decay->seconds;
}

static inline double aki_away_after(double away, double velocity, const aki_decay_memo *decay) {
    return (away + aki_drift(away, velocity, decay)) * decay->left;
}

// Moves `count` offsets from a goal, and their velocities, on by `t`. Times are in seconds.
void aki_damp(double *away, double *velocity, int count, double lag, double t);

// At rest on the goal.
aki_spring aki_spring_at(aki_placement goal, ak_time now);

// `lag` is in seconds, and above 0: how far it trails a goal that moves steadily.
static inline const aki_decay_memo *aki_decay_until(const aki_spring *spring, double lag,
                                                    ak_time now, aki_decay_memo *memo) {
    if (memo->lag != lag || memo->elapsed != now - spring->since) {
        *memo = aki_decay_over(lag, ak_to_seconds(now - spring->since));
        memo->elapsed = now - spring->since;
    }
    return memo;
}

static inline aki_vec aki_spring_position(const aki_spring *spring, double lag, ak_time now,
                                          aki_decay_memo *memo) {
    if (!spring->is_moving) {
        return spring->goal;
    }
    const aki_decay_memo *decay = aki_decay_until(spring, lag, now, memo);
    return aki_add(spring->goal,
                   (aki_vec){aki_away_after(spring->away[0], spring->velocity[0], decay),
                             aki_away_after(spring->away[1], spring->velocity[1], decay),
                             aki_away_after(spring->away[2], spring->velocity[2], decay)});
}

aki_quat aki_spring_rotation(const aki_spring *spring, double lag, ak_time now,
                             aki_decay_memo *memo);

// Measures from `now`, as it must before `lag` changes.
void aki_spring_rebase(aki_spring *spring, double lag, ak_time now);

// These head for `goal` from `now` on.
void aki_spring_move(aki_spring *spring, double lag, ak_time now, const double goal[3],
                     aki_decay_memo *memo);
void aki_spring_turn(aki_spring *spring, double lag, ak_time now, aki_quat goal,
                     aki_decay_memo *memo);

static inline bool aki_spring_must_turn(const aki_spring *spring, aki_quat goal) {
    aki_quat last = spring->turn_goal;
    return goal.v.x != last.v.x || goal.v.y != last.v.y || goal.v.z != last.v.z || goal.w != last.w;
}

static inline void aki_spring_aim(aki_spring *spring, double lag, ak_time now, aki_placement goal,
                                  aki_decay_memo *memo) {
    now = now > spring->since ? now : spring->since;
    spring->mirrors = goal.mirrors;
    aki_spring_move(spring, lag, now,
                    (const double[]){goal.position.x, goal.position.y, goal.position.z}, memo);
    if (aki_spring_must_turn(spring, goal.rotation)) {
        aki_spring_turn(spring, lag, now, goal.rotation, memo);
    }
}
