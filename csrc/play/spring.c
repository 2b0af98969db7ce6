#include "play/spring.h"

#include "base/maths.h"

#define SETTLED 100 // time constants, after which a spring is taken to be on its goal

static aki_decay_memo decay_over(double lag, double seconds) {
    double rate = 2 / lag;
    double left = rate * seconds < SETTLED ? aki_exp(-(rate * seconds)) : 0;
    return (aki_decay_memo){.lag = lag, .rate = rate, .seconds = seconds, .left = left};
}

static inline const aki_decay_memo *decay_until(const aki_spring *spring, double lag, ak_time now,
                                                aki_decay_memo *memo) {
    if (memo->lag != lag || memo->elapsed != now - spring->since) {
        *memo = decay_over(lag, ak_to_seconds(now - spring->since));
        memo->elapsed = now - spring->since;
    }
    return memo;
}

static inline double drift(double away, double velocity, const aki_decay_memo *decay) {
    return (velocity + decay->rate * away) * decay->seconds;
}

static inline double away_after(double away, double velocity, const aki_decay_memo *decay) {
    return (away + drift(away, velocity, decay)) * decay->left;
}

static inline void damp(double *restrict away, double *restrict velocity, int count,
                        const aki_decay_memo *decay) {
    for (int i = 0; i < count; i++) {
        double slowed = velocity[i] - decay->rate * drift(away[i], velocity[i], decay);
        away[i] = away_after(away[i], velocity[i], decay);
        velocity[i] = slowed * decay->left;
    }
}

void aki_damp(double *away, double *velocity, int count, double lag, double t) {
    aki_decay_memo decay = decay_over(lag, t);
    damp(away, velocity, count, &decay);
}

aki_spring aki_spring_at(aki_placement goal, ak_time now) {
    return (aki_spring){
        .turn_goal = goal.rotation, .since = now, .goal = goal.position, .mirrors = goal.mirrors};
}

static inline aki_vec vec_after(aki_vec goal, const double *away, const double *velocity,
                                const aki_decay_memo *decay) {
    return (aki_vec){goal.x + away_after(away[0], velocity[0], decay),
                     goal.y + away_after(away[1], velocity[1], decay),
                     goal.z + away_after(away[2], velocity[2], decay)};
}

aki_vec aki_spring_position(const aki_spring *spring, double lag, ak_time now,
                            aki_decay_memo *memo) {
    return spring->is_moving ? vec_after(spring->goal, spring->away, spring->velocity,
                                         decay_until(spring, lag, now, memo))
                             : spring->goal;
}

aki_quat aki_spring_rotation(const aki_spring *spring, double lag, ak_time now,
                             aki_decay_memo *memo) {
    if (!spring->is_turning || decay_until(spring, lag, now, memo)->left == 0) {
        return spring->turn_goal;
    }
    const double *away = spring->turn_away;
    const double *velocity = spring->turn_velocity;
    return aki_normalized((aki_quat){vec_after(spring->turn_goal.v, away, velocity, memo),
                                     spring->turn_goal.w + away_after(away[3], velocity[3], memo)});
}

static inline void rebase(aki_spring *spring, double lag, ak_time now, aki_decay_memo *memo) {
    const aki_decay_memo *decay = decay_until(spring, lag, now, memo);
    damp(spring->away, spring->velocity, 3, decay);
    if (spring->is_turning) {
        damp(spring->turn_away, spring->turn_velocity, 4, decay);
    }
    spring->since = now;
}

void aki_spring_rebase(aki_spring *spring, double lag, ak_time now) {
    rebase(spring, lag, now, &AKI_NO_DECAY);
}

static inline bool differ(aki_vec a, aki_vec b) {
    return a.x != b.x || a.y != b.y || a.z != b.z;
}

// The spring stays where it is, so it is that much further away.
static inline void move_goal(aki_vec *goal, aki_vec to, double *away) {
    aki_vec_to(aki_add(aki_vec_from(away), aki_sub(*goal, to)), away);
    *goal = to;
}

void aki_spring_aim(aki_spring *spring, double lag, ak_time now, const aki_placement *goal,
                    aki_decay_memo *memo) {
    spring->mirrors = goal->mirrors;
    // Of q and -q, the one that is the short way from the last goal.
    aki_quat turn = goal->rotation;
    if (aki_quat_dot(spring->turn_goal, turn) < 0) {
        turn = (aki_quat){aki_times(turn.v, -1), -turn.w};
    }
    bool moves = differ(goal->position, spring->goal);
    bool turns = differ(turn.v, spring->turn_goal.v) || turn.w != spring->turn_goal.w;
    if (moves || turns) {
        rebase(spring, lag, now, memo);
    }
    if (moves) {
        spring->is_moving = true;
        move_goal(&spring->goal, goal->position, spring->away);
    }
    if (turns) {
        spring->is_turning = true;
        move_goal(&spring->turn_goal.v, turn.v, spring->turn_away);
        spring->turn_away[3] += spring->turn_goal.w - turn.w;
        spring->turn_goal.w = turn.w;
    }
}
