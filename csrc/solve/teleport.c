#include "solve/teleport.h"

#include "base/maths.h"

// Long enough for a game that moves its models less often than it steps them.
#define LEAP_MEMORY 0.1

static bool carries_on(aki_vec move, aki_vec velocity, double seconds, double least) {
    aki_vec expected = aki_times(velocity, seconds);
    return aki_length(aki_sub(move, expected)) <= least + aki_length(expected) / 2;
}

bool aki_note_move(aki_travel *travel, aki_vec move, double seconds, double least) {
    bool is_leap = !(aki_length(move) <= least);
    bool is_teleport =
        is_leap && !carries_on(move, travel->velocity, seconds, least) &&
        !(travel->leap_memory > 0 && carries_on(move, travel->leap_velocity, seconds, least));
    if (seconds > 0) {
        aki_vec velocity = aki_times(move, 1 / seconds);
        travel->velocity = is_teleport ? travel->velocity : velocity;
        travel->leap_velocity = is_leap ? velocity : travel->leap_velocity;
        travel->leap_memory = is_leap ? LEAP_MEMORY : aki_max(travel->leap_memory - seconds, 0);
    }
    return is_teleport;
}
