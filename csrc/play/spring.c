#include "play/spring.h"

#include "base/maths.h"

#define SETTLED 100 // time constants, after which a spring is taken to be on its goal

aki_decay_memo aki_decay_over(double lag, double seconds) {
    double rate = 2 / lag;
    double left = rate * seconds < SETTLED ? aki_exp(-(rate * seconds)) : 0;
    return (aki_decay_memo){.lag = lag, .rate = rate, .seconds = seconds, .left = left};
}

static inline void damp(double *restrict away, double *restrict velocity, int count,
                        const aki_decay_memo *decay) {
    for (int i = 0; i < count; i++) {
        double slowed = velocity[i] - decay->rate * aki_drift(away[i], velocity[i], decay);
        away[i] = aki_away_after(away[i], velocity[i], decay);
        velocity[i] = slowed * decay->left;
    }
}

void aki_damp(double *away, double *velocity, int count, double lag, double t) {
    aki_decay_memo decay = aki_decay_over(lag, t);
    damp(away, velocity, count, &decay);
}

aki_spring aki_spring_at(aki_placement goal, ak_time now) {
    return (aki_spring){
        .turn_goal = goal.rotation, .since = now, .goal = goal.position, .mirrors = goal.mirrors};
}

aki_quat aki_spring_rotation(const aki_spring *spring, double lag, ak_time now,
                             aki_decay_memo *memo) {
    if (!spring->is_turning || aki_decay_until(spring, lag, now, memo)->left == 0) {
        return spring->turn_goal;
    }
    double at[4];
    aki_quat_to(spring->turn_goal, at);
    for (int i = 0; i < 4; i++) {
        at[i] += aki_away_after(spring->turn_away[i], spring->turn_velocity[i], memo);
    }
    return aki_normalized(aki_quat_from(at));
}

static inline void rebase(aki_spring *spring, double lag, ak_time now, aki_decay_memo *memo) {
    const aki_decay_memo *decay = aki_decay_until(spring, lag, now, memo);
    damp(spring->away, spring->velocity, 3, decay);
    if (spring->is_turning) {
        damp(spring->turn_away, spring->turn_velocity, 4, decay);
    }
    spring->since = now;
}

void aki_spring_rebase(aki_spring *spring, double lag, ak_time now) {
    rebase(spring, lag, now, &AKI_NO_DECAY);
}

// The spring stays where it is, so it is that much further away.
static inline void move_goal(aki_vec *goal, aki_vec to, double *away) {
    aki_vec_to(aki_add(aki_vec_from(away), aki_sub(*goal, to)), away);
    *goal = to;
}

void aki_spring_move(aki_spring *spring, double lag, ak_time now, const double goal[3],
                     aki_decay_memo *memo) {
    if (goal[0] != spring->goal.x || goal[1] != spring->goal.y || goal[2] != spring->goal.z) {
        rebase(spring, lag, now, memo);
        spring->is_moving = true;
        move_goal(&spring->goal, aki_vec_from(goal), spring->away);
    }
}

void aki_spring_turn(aki_spring *spring, double lag, ak_time now, aki_quat goal,
                     aki_decay_memo *memo) {
    // Of q and -q, the one that is the short way from the last goal.
    if (aki_quat_dot(spring->turn_goal, goal) < 0) {
        goal = (aki_quat){aki_times(goal.v, -1), -goal.w};
    }
    if (aki_spring_must_turn(spring, goal)) {
        rebase(spring, lag, now, memo);
        spring->is_turning = true;
        move_goal(&spring->turn_goal.v, goal.v, spring->turn_away);
        spring->turn_away[3] += spring->turn_goal.w - goal.w;
        spring->turn_goal.w = goal.w;
    }
}
