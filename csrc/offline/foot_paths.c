#include "offline/foot_paths.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"

enum {
    CLIP_RATE = 120,
    LEAST_STEPS = 60,
    POSES_AT_ONCE = 16
};

static const double LOOP_GAP = 0.15; // leg lengths between a loop's first and last feet

static bool check_joints(const ak_gait_def *def, ak_error *error) {
    double last = ak_skeleton_joint_count(def->skeleton) - 1.0;
    bool valid = aki_check_range(error, "hips", def->hips, 0, last);
    for (int side = 0; side < 2; side++) {
        valid = valid && aki_check_range(error, "an ankle", def->ankles[side], 0, last) &&
                aki_check_range(error, "a toe", def->toes[side], -1, last);
    }
    return valid;
}

static ak_status check_def(const ak_gait_def *def, ak_error *error) {
    const double most = (double)AK_MAX_MAGNITUDE;
    if (!aki_check_pointer(error, "skeleton", def->skeleton) || !check_joints(def, error) ||
        !aki_check_range(error, "leg_length", def->leg_length, 1 / most, most) ||
        !aki_check_range(error, "least_lift", def->least_lift, 0, most) ||
        !aki_check_range(error, "the length of up", aki_length(aki_vec_from(def->up)), 1 / most,
                         most)) {
        return AK_ERROR_ARGUMENT;
    }
    if ((def->clip == NULL) == (def->poses == NULL)) {
        return AKI_FAIL(error, AK_ERROR_ARGUMENT, "a gait takes either a clip or poses");
    }
    if (def->poses != NULL &&
        !(aki_check_range(error, "pose_count", def->pose_count, 2, AK_MAX_GAIT_POSES) &&
          aki_check_range(error, "the matrix layout", def->layout, AK_COLUMN_MAJOR, AK_ROW_MAJOR) &&
          aki_check_duration(error, "duration", def->duration))) {
        return AK_ERROR_ARGUMENT;
    }
    ak_time duration = def->clip != NULL ? ak_clip_length(def->clip) : def->duration;
    if (duration > AK_MAX_GAIT_SECONDS * AK_SECOND) {
        return AKI_FAIL(error, AK_ERROR_LIMIT, "a gait of more than %d seconds cannot be measured",
                        AK_MAX_GAIT_SECONDS);
    }
    return AK_OK;
}

static aki_vec position(const float *pose, ak_matrix_layout layout, int32_t joint) {
    const float *matrix = pose + (size_t)joint * 16;
    return layout == AK_ROW_MAJOR ? (aki_vec){matrix[3], matrix[7], matrix[11]}
                                  : aki_vec_from_floats(matrix + 12);
}

static aki_vec unit_up(const ak_gait_def *def) {
    return aki_direction(aki_vec_from(def->up), (aki_vec){0, 1, 0});
}

static void read_poses(const ak_gait_def *def, const float *poses, ak_matrix_layout layout,
                       uint32_t count, aki_foot_frame *frames) {
    aki_vec up = unit_up(def);
    for (uint32_t i = 0; i < count; i++) {
        const float *pose = poses + (size_t)i * ak_skeleton_joint_count(def->skeleton) * 16;
        frames[i].hips = aki_across(position(pose, layout, def->hips), up);
        for (int side = 0; side < 2; side++) {
            for (int point = 0; point < AKI_FOOT_POINTS; point++) {
                bool toe = point == AKI_TOE && def->toes[side] >= 0;
                aki_vec at = position(pose, layout, toe ? def->toes[side] : def->ankles[side]);
                frames[i].feet[side][point] =
                    (aki_foot_point){.place = aki_across(at, up), .height = aki_dot(at, up)};
            }
        }
    }
}

static ak_status read_clip(const ak_gait_def *def, aki_foot_paths *paths, ak_error *error) {
    ak_binding_def pair = {sizeof pair, def->allocator, def->clip, def->skeleton};
    ak_binding *binding = ak_binding_create(&pair, error);
    if (binding == NULL) {
        return error->status;
    }
    size_t size = sizeof(float[POSES_AT_ONCE][16]) * ak_skeleton_joint_count(def->skeleton);
    float *poses = aki_allocate(&paths->allocator, size);
    ak_status status = poses != NULL ? AK_OK : AKI_OUT_OF_MEMORY(error);
    for (uint32_t first = 0; status == AK_OK && first <= paths->steps; first += POSES_AT_ONCE) {
        ak_time times[POSES_AT_ONCE];
        uint32_t count = 0;
        for (; count < POSES_AT_ONCE && first + count <= paths->steps; count++) {
            times[count] = aki_frame_time(paths, first + count);
        }
        status = ak_sample_model(binding, times, count, AK_COLUMN_MAJOR, poses, error);
        if (status == AK_OK) {
            read_poses(def, poses, AK_COLUMN_MAJOR, count, paths->frames + first);
        }
    }
    aki_free(&paths->allocator, poses, size);
    ak_binding_release(binding);
    return status;
}

static bool ends_as_it_starts(const aki_foot_paths *paths) {
    const aki_foot_frame *first = paths->frames;
    const aki_foot_frame *last = first + paths->steps;
    for (int side = 0; side < 2; side++) {
        const aki_foot_point *from = &first->feet[side][AKI_ANKLE];
        const aki_foot_point *to = &last->feet[side][AKI_ANKLE];
        aki_vec gap = aki_sub(aki_sub(to->place, last->hips), aki_sub(from->place, first->hips));
        if (aki_length(gap) + fabs(to->height - from->height) > LOOP_GAP * paths->leg_length) {
            return false;
        }
    }
    return true;
}

static double lowest(const aki_foot_paths *paths, int side, int point, uint32_t from, uint32_t to) {
    double least = INFINITY;
    for (uint32_t i = from; i <= to; i++) {
        double height = paths->frames[i].feet[side][point].height;
        least = height < least ? height : least;
    }
    return least;
}

// A cycle has one floor. A capture's floor drifts, or is a stair, so there it is the lowest that
// the point gets in the second before or the second after, whichever is higher.
static void find_lifts(aki_foot_paths *paths, int side, int point) {
    uint32_t span = (uint32_t)aki_min(ceil(paths->rate), 2 * CLIP_RATE);
    bool level = paths->steps < (paths->cyclic ? 4 : 2) * span;
    double floor = lowest(paths, side, point, 0, paths->steps);
    for (uint32_t i = 0; i <= paths->steps; i++) {
        if (!level) {
            floor = aki_max(i >= span ? lowest(paths, side, point, i - span, i) : -INFINITY,
                            i + span <= paths->steps ? lowest(paths, side, point, i, i + span)
                                                     : -INFINITY);
        }
        aki_foot_point *here = &paths->frames[i].feet[side][point];
        here->lift = here->height - floor;
    }
}

static size_t frames_size(const aki_foot_paths *paths) {
    return ((size_t)paths->steps + 1) * sizeof *paths->frames;
}

ak_status aki_foot_paths_create(const ak_gait_def *def, aki_foot_paths *paths, ak_error *error) {
    ak_status status = check_def(def, error);
    if (status != AK_OK) {
        return status;
    }
    *paths = (aki_foot_paths){
        .steps = def->pose_count - 1,
        .duration = def->duration,
        .leg_length = def->leg_length,
        .least_lift = def->least_lift * def->leg_length,
        .forward =
            aki_direction(aki_across(aki_vec_from(def->forward), unit_up(def)), (aki_vec){0}),
    };
    if (def->clip != NULL) {
        paths->duration = ak_clip_length(def->clip);
        uint32_t steps = (uint32_t)((paths->duration * CLIP_RATE + AK_SECOND / 2) / AK_SECOND);
        paths->steps = steps > LEAST_STEPS ? steps : LEAST_STEPS;
    }
    paths->rate =
        paths->duration > 0 ? paths->steps * (double)AK_SECOND / (double)paths->duration : 0;
    if (!aki_choose_allocator(error, def->allocator, &paths->allocator)) {
        return AK_ERROR_ARGUMENT;
    }
    paths->frames = aki_allocate(&paths->allocator, frames_size(paths));
    if (paths->frames == NULL) {
        return AKI_OUT_OF_MEMORY(error);
    }
    if (def->clip == NULL) {
        read_poses(def, def->poses, def->layout, def->pose_count, paths->frames);
    } else {
        status = read_clip(def, paths, error);
    }
    if (status != AK_OK) {
        aki_foot_paths_destroy(paths);
        return status;
    }
    paths->floor_gap = fabs(lowest(paths, AK_LEFT, AKI_ANKLE, 0, paths->steps) -
                            lowest(paths, AK_RIGHT, AKI_ANKLE, 0, paths->steps));
    paths->cyclic = ak_clip_looped(def->clip) || ends_as_it_starts(paths);
    for (int side = 0; side < 2; side++) {
        for (int point = 0; point < AKI_FOOT_POINTS; point++) {
            find_lifts(paths, side, point);
        }
    }
    return AK_OK;
}

void aki_foot_paths_destroy(aki_foot_paths *paths) {
    aki_free(&paths->allocator, paths->frames, frames_size(paths));
}
