// A track loader and a ground query that fail, or make the script's next calls, when told to; and a
// pose hook, which may call nothing.
#include "driver.h"

#include <math.h>

enum {
    MAX_DEPTH = 4
};

// A twist's two low bits choose the callback, and the next two what it does.
static ak_status meddle(driver *d) {
    if (d->calm || d->current == NULL || d->current->twist < 128 ||
        d->callbacks++ != d->current->twist % 4) {
        return AK_OK;
    }
    d->meddled = true;
    int calls = d->current->twist / 4 % 4;
    for (int i = 0; i < calls && d->depth < MAX_DEPTH && d->next < d->end; i++) {
        run_next_call(d);
    }
    return calls % 3 == 0 ? AK_ERROR_STATE : AK_OK;
}

static bool *playing(driver *d, ak_track_id track) {
    CHECK(track.bits >= 1 && track.bits <= d->engine.loads);
    return &PICK(d->engine.playing, track.bits);
}

static ak_status load(void *context, ak_rig_id rig, const ak_anim_def *def, ak_track_id *track) {
    driver *d = context;
    CHECK(rig.bits != 0);
    ak_status status = meddle(d);
    CHECK(def->name[0] != '\0'); // it must outlive whatever was called
    track->bits = ++d->engine.loads;
    *playing(d, *track) = false;
    return status;
}

static ak_status destroy(void *context, ak_track_id track) {
    driver *d = context;
    d->engine.destroys++;
    *playing(d, track) = false;
    return meddle(d);
}

static ak_status play(void *context, ak_track_id track, ak_time fade, double weight, double speed) {
    CHECK(fade >= 0 && isfinite(weight) && isfinite(speed));
    *playing(context, track) = true;
    return meddle(context);
}

static ak_status stop(void *context, ak_track_id track, ak_time fade) {
    CHECK(fade >= 0);
    *playing(context, track) = false;
    return meddle(context);
}

static ak_status adjust_speed(void *context, ak_track_id track, double speed) {
    CHECK(track.bits != 0 && isfinite(speed));
    return meddle(context);
}

static ak_status adjust_weight(void *context, ak_track_id track, double weight, ak_time fade) {
    CHECK(track.bits != 0 && isfinite(weight) && fade >= 0);
    return meddle(context);
}

static bool is_playing(void *context, ak_track_id track) {
    return meddle(context) == AK_OK && *playing(context, track);
}

static ak_status set_priority(void *context, ak_track_id track, ak_priority priority) {
    CHECK(track.bits != 0 && priority >= AK_PRIORITY_CORE && priority <= AK_PRIORITY_ACTION4);
    return meddle(context);
}

static ak_status set_loop(void *context, ak_track_id track, ak_loop loop) {
    CHECK(track.bits != 0 && loop >= AK_LOOP_ONCE && loop <= AK_LOOP_PING_PONG);
    return meddle(context);
}

static ak_status set_parameter(void *context, ak_track_id track, const char *key,
                               const ak_value *value) {
    ak_status status = meddle(context);
    CHECK(track.bits != 0 && key[0] != '\0' && value->type <= AK_VALUE_JOINT);
    return status;
}

static ak_status connect_marker(void *context, ak_track_id track, const char *marker) {
    ak_status status = meddle(context);
    CHECK(track.bits != 0 && marker[0] != '\0');
    return status;
}

static double weight_current(void *context, ak_track_id track) {
    return meddle(context) == AK_OK ? 0.5 * (double)(track.bits % 3) : NAN;
}

static bool is_alive(void *context, ak_track_id track) {
    CHECK(track.bits != 0);
    return meddle(context) == AK_OK;
}

ak_track_loader engine_loader(driver *d, bool complete) {
    ak_track_loader loader;
    ak_track_loader_init(&loader, sizeof loader);
    loader.context = d;
    loader.load = load;
    loader.destroy = destroy;
    loader.play = play;
    loader.stop = stop;
    loader.adjust_speed = adjust_speed;
    loader.adjust_weight = adjust_weight;
    loader.is_playing = is_playing;
    if (complete) {
        loader.set_priority = set_priority;
        loader.set_loop = set_loop;
        loader.set_parameter = set_parameter;
        loader.connect_marker = connect_marker;
        loader.weight_current = weight_current;
        loader.is_alive = is_alive;
    }
    return loader;
}

// A slope that ends at a cliff.
bool query_ground(void *context, const double *origin, const double *direction, double length,
                  double *hit) {
    (void)direction;
    (void)length;
    bool sane = meddle(context) == AK_OK;
    hit[0] = origin[0];
    hit[1] = sane ? origin[0] / 2 : NAN;
    hit[2] = origin[2];
    return origin[2] < 5;
}

// Moves a joint, spoils one or fails, as the model's user data and the clock say.
bool hook_pose(void *context, ak_hook_pose *pose) {
    CHECK(context != NULL && pose->joint_count == JOINT_COUNT && pose->model.bits != 0);
    bool pose_was_in_range = ak_hook_pose_check(pose, NULL) == AK_OK;
    uint8_t byte = (uint8_t)(pose->user_data + (uint64_t)pose->time % 251);
    uint32_t joint = byte % (JOINT_COUNT + 1U);
    ak_space space = pick_enum((uint8_t)(byte * 3), AK_SPACE_MODEL, AK_SPACE_WORLD);
    double position[3] = {0};
    double rotation[4] = {0};
    ak_status status = ak_hook_pose_get(pose, joint, space, position, rotation, NULL);
    CHECK(status != AK_OK || joint < JOINT_COUNT);
    position[1] += pick_number((uint8_t)(byte * 5));
    rotation[0] += pick_number((uint8_t)(byte * 7));
    ak_hook_pose_set(pose, joint, space, byte & 1 ? position : NULL, rotation, NULL);
    CHECK(ak_hook_pose_check(pose, NULL) == AK_OK || !pose_was_in_range);
    pose->locals[byte % JOINT_COUNT].translation[2] = (float)pick_number(byte);
    return byte % 16 != 15;
}
