// A point of a foot is planted while it is low and the hips are leaving it behind. The ground moves
// as the planted points do: not at all under a clip that travels, and backward under one in place.
#include "animkit/gait.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/sized.h"
#include "offline/foot_paths.h"

static const double LOW = 0.15;       // of the ankle's highest lift
static const double SWING = 0.4;      // likewise: what a foot clears between two steps
static const double LEAST_PACE = 0.5; // leg lengths a second
static const double DANGLE = 0.25;    // leg lengths between the two ankles' floors
static const double OUTLIER = 0.2;    // of the feet's speed from the hips

enum {
    REFINEMENTS = 24
};

static aki_vec point_velocity(const aki_foot_paths *paths, uint32_t step, int side, int point) {
    const aki_foot_frame *frame = paths->frames + step;
    return aki_times(aki_sub(frame[1].feet[side][point].place, frame->feet[side][point].place),
                     paths->rate);
}

static aki_vec hips_velocity(const aki_foot_paths *paths, uint32_t from, uint32_t to) {
    return aki_times(aki_sub(paths->frames[to].hips, paths->frames[from].hips),
                     paths->rate / (to - from));
}

static double highest_lift(const aki_foot_paths *paths, int side) {
    double most = 0;
    for (uint32_t i = 0; i <= paths->steps; i++) {
        most = aki_max(most, paths->frames[i].feet[side][AKI_ANKLE].lift);
    }
    return most;
}

// Without a velocity for the ground, height alone decides.
static void plant(aki_foot_paths *paths, const aki_vec *ground) {
    for (int side = 0; side < 2; side++) {
        double low = LOW * highest_lift(paths, side) + 1e-4 * paths->leg_length;
        for (uint32_t i = 0; i < paths->steps; i++) {
            aki_vec hips = hips_velocity(paths, i, i + 1);
            for (int point = 0; point < AKI_FOOT_POINTS; point++) {
                aki_vec from_hips = aki_sub(point_velocity(paths, i, side, point), hips);
                aki_foot_point *here = &paths->frames[i].feet[side][point];
                here->planted = here->lift <= low &&
                                (ground == NULL || aki_dot(from_hips, aki_sub(*ground, hips)) >= 0);
            }
        }
    }
}

typedef struct planted_means {
    aki_vec velocity;
    double pace; // their speed from the hips
} planted_means;

// A point whose velocity is more than `reach` from `centre` counts for less: Huber's weights.
static planted_means mean_of_planted(const aki_foot_paths *paths, int point, aki_vec centre,
                                     double reach) {
    planted_means sum = {0};
    double total = 0;
    for (uint32_t i = 0; i < paths->steps; i++) {
        for (int side = 0; side < 2; side++) {
            if (paths->frames[i].feet[side][point].planted) {
                aki_vec velocity = point_velocity(paths, i, side, point);
                double off = aki_length(aki_sub(velocity, centre));
                double weight = off > reach ? reach / off : 1;
                sum.velocity = aki_add(sum.velocity, aki_times(velocity, weight));
                sum.pace += weight * aki_length(aki_sub(velocity, hips_velocity(paths, i, i + 1)));
                total += weight;
            }
        }
    }
    return total > 0 ? (planted_means){aki_times(sum.velocity, 1 / total), sum.pace / total} : sum;
}

// Feet that are rolling on or off the ground are outliers.
static planted_means fit_point(const aki_foot_paths *paths, int point) {
    planted_means means = mean_of_planted(paths, point, (aki_vec){0}, INFINITY);
    for (int i = 0; i < REFINEMENTS && means.pace > 0; i++) {
        means = mean_of_planted(paths, point, means.velocity, OUTLIER * means.pace);
    }
    return means;
}

// Ankles and toes disagree where a foot turns as it passes, so the ground is half way between.
static aki_vec fit_ground(const aki_foot_paths *paths) {
    planted_means ankles = fit_point(paths, AKI_ANKLE);
    planted_means toes = fit_point(paths, AKI_TOE);
    return aki_lerp(ankles.velocity, toes.velocity,
                    toes.pace == 0     ? 0
                    : ankles.pace == 0 ? 1
                                       : 0.5);
}

// The mean, over the steps in which a foot is planted, of the speed of its stillest point.
static double mean_slide(const aki_foot_paths *paths, aki_vec ground) {
    double sum = 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < paths->steps; i++) {
        for (int side = 0; side < 2; side++) {
            double least = INFINITY;
            for (int point = 0; point < AKI_FOOT_POINTS; point++) {
                if (paths->frames[i].feet[side][point].planted) {
                    aki_vec velocity = point_velocity(paths, i, side, point);
                    least = aki_min(least, aki_length(aki_sub(velocity, ground)));
                }
            }
            sum += least < INFINITY ? least : 0;
            count += least < INFINITY;
        }
    }
    return count > 0 ? sum / count : 0;
}

// Plants the feet, and returns the ground's velocity in model space.
static aki_vec find_ground(aki_foot_paths *paths) {
    plant(paths, NULL);
    planted_means low = fit_point(paths, AKI_ANKLE);
    // Stiff legs pass as low going forward as going back, so only the facing tells the way.
    aki_vec mean = mean_of_planted(paths, AKI_ANKLE, (aki_vec){0}, INFINITY).velocity;
    bool stiff = low.pace > LEAST_PACE * paths->leg_length && aki_length(mean) < 0.25 * low.pace &&
                 mean_slide(paths, mean) > 0.75 * low.pace;
    aki_vec guess = stiff ? aki_times(paths->forward, -low.pace) : low.velocity;
    if (low.pace < LEAST_PACE * paths->leg_length && aki_length(guess) < 0.25 * low.pace) {
        return guess; // it stands, or steps on the spot
    }
    plant(paths, &guess);
    return fit_ground(paths);
}

typedef struct contact_list {
    ak_foot_contact *items;
    uint32_t capacity;
    uint32_t count;
    uint32_t landings[2];
    uint32_t first_landing; // the left foot's, as frames
    uint32_t last_landing;
    double stride_sum; // of the hips over the ground, between those
} contact_list;

static bool is_planted(const aki_foot_paths *paths, uint32_t step, int side) {
    const aki_foot_point *foot = paths->frames[step % paths->steps].feet[side];
    return foot[AKI_ANKLE].planted || foot[AKI_TOE].planted;
}

static bool is_swinging(const aki_foot_paths *paths, uint32_t step, int side, double clearance) {
    return !is_planted(paths, step, side) &&
           paths->frames[step % paths->steps].feet[side][AKI_ANKLE].lift > clearance;
}

static void add_stride(const aki_foot_paths *paths, aki_vec ground, uint32_t landing,
                       contact_list *list) {
    if (list->landings[AK_LEFT] == 1) {
        list->first_landing = landing;
    } else {
        aki_vec velocity = aki_sub(hips_velocity(paths, list->last_landing, landing), ground);
        list->stride_sum += aki_length(velocity) * (landing - list->last_landing);
    }
    list->last_landing = landing;
}

// A contact lasts from one swing to the next, whatever bounces there are between.
static void list_foot(const aki_foot_paths *paths, aki_vec ground, int side, contact_list *list) {
    double clearance = aki_max(SWING * highest_lift(paths, side), paths->least_lift);
    bool swung = false;
    bool was_down = false;
    for (uint32_t i = 0; paths->cyclic && i < paths->steps; i++) { // as the lap before leaves it
        bool planted = is_planted(paths, i, side);
        was_down = was_down || (swung && planted);
        swung = is_swinging(paths, i, side, clearance) || (swung && !planted);
    }
    for (uint32_t i = 0; i < paths->steps; i++) {
        swung = swung || is_swinging(paths, i, side, clearance);
        if (!is_planted(paths, i, side) || (was_down && !swung)) {
            continue;
        }
        uint32_t stop = paths->steps + (paths->cyclic && swung ? i : 0);
        uint32_t end = i;
        for (uint32_t j = i; j < stop && !is_swinging(paths, j, side, clearance); j++) {
            end = is_planted(paths, j, side) ? j + 1 : end;
        }
        if (list->count < list->capacity) {
            list->items[list->count] = (ak_foot_contact){
                aki_frame_time(paths, i), aki_frame_time(paths, end), (ak_side)side, swung};
        }
        list->count++;
        list->landings[side] += swung;
        if (swung && side == AK_LEFT) {
            add_stride(paths, ground, i, list);
        }
        swung = false;
        was_down = true;
    }
}

// Whether both feet land.
static bool list_contacts(const aki_foot_paths *paths, aki_vec ground, contact_list *list) {
    *list = (contact_list){.items = list->items, .capacity = list->capacity};
    list_foot(paths, ground, AK_LEFT, list);
    list_foot(paths, ground, AK_RIGHT, list);
    return list->landings[AK_LEFT] > 0 && list->landings[AK_RIGHT] > 0;
}

// Whether the time on one foot is at least as long as the time on both.
static bool feet_take_turns(const aki_foot_paths *paths) {
    int64_t balance = 0;
    for (uint32_t i = 0; i < paths->steps; i++) {
        int down = is_planted(paths, i, AK_LEFT) + is_planted(paths, i, AK_RIGHT);
        balance += (down == 1) - (down == 2);
    }
    return balance >= 0;
}

void ak_gait_def_init(ak_gait_def *def, size_t size) {
    const ak_gait_def defaults = {
        .toes = {-1, -1},
        .up = {0, 1, 0},
        .forward = {0, 0, -1},
        .leg_length = 1,
        .least_lift = 0.06,
    };
    aki_sized_write(def, size, &defaults, sizeof defaults);
}

ak_status ak_measure_gait(const ak_gait_def *def, ak_gait *gait, size_t size,
                          ak_foot_contact *contacts, uint32_t capacity, ak_error *error) {
    ak_error ignored;
    error = error != NULL ? error : &ignored;
    ak_gait_def ours;
    ak_gait_def_init(&ours, sizeof ours);
    if (!aki_sized_read(error, "ak_gait_def", &ours, sizeof ours, def) ||
        !aki_check_pointer(error, "gait", gait) ||
        (capacity > 0 && !aki_check_pointer(error, "contacts", contacts))) {
        return AK_ERROR_ARGUMENT;
    }
    aki_foot_paths paths;
    ak_status status = aki_foot_paths_create(&ours, &paths, error);
    if (status != AK_OK) {
        return status;
    }
    aki_vec ground = find_ground(&paths);
    contact_list list = {.items = contacts, .capacity = capacity};
    bool steps = list_contacts(&paths, ground, &list);
    if (steps && !feet_take_turns(&paths) && paths.floor_gap > DANGLE * paths.leg_length) {
        steps = false; // they hang in the air, as in a fall
        paths.least_lift = INFINITY;
    }
    if (!steps) { // feet that move without stepping are sliding over still ground
        ground = (aki_vec){0};
        plant(&paths, NULL);
        list_contacts(&paths, ground, &list);
    }

    aki_vec velocity = aki_sub(hips_velocity(&paths, 0, paths.steps), ground);
    ak_gait found = {
        .speed = list.stride_sum > 0 ? list.stride_sum / (list.last_landing - list.first_landing)
                                     : aki_length(velocity),
        .slide = mean_slide(&paths, ground),
        .contact_count = list.count,
        .cyclic = paths.cyclic,
    };
    found.strides = steps && found.speed > 1.5 * found.slide && feet_take_turns(&paths);
    found.travels = found.speed > 2 * aki_length(ground) &&
                    found.speed * paths.steps > paths.leg_length * paths.rate;
    aki_vec_to(velocity, found.velocity);
    aki_sized_write(gait, size, &found, sizeof found);
    aki_foot_paths_destroy(&paths);
    return AK_OK;
}
