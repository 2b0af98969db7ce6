#include "driver.h"

#include <math.h>

const char *const joint_names[JOINT_COUNT] = {
    "Hips",     "Spine",    "Neck",     "Head",      "LeftHip",
    "LeftKnee", "LeftFoot", "RightHip", "RightKnee", "RightFoot",
};

static ak_skeleton *make_skeleton(driver *d, ak_error *error) {
    static const int32_t parents[JOINT_COUNT] = {-1, 0, 1, 2, 0, 4, 5, 0, 7, 8};
    static const float translations[JOINT_COUNT][3] = {
        {0, 1, 0},     {0, 0.3f, 0},  {0, 0.3f, 0}, {0, 0.1f, 0},       {-0.1f, 0, 0},
        {0, -0.5f, 0}, {0, -0.5f, 0}, {0.1f, 0, 0}, {0, -0.5f, -0.05f}, {0, -0.5f, 0.05f},
    };
    ak_skeleton_def def;
    ak_skeleton_def_init(&def, sizeof def);
    def.allocator = &d->allocator;
    def.joint_count = JOINT_COUNT;
    def.names = joint_names;
    def.parents = parents;
    def.translations = (const float *)translations;
    static const float binds[2][16] = {{1, [5] = 1, [10] = 1, [13] = -1, [15] = 1}, {2}};
    def.skins = &(ak_skin){sizeof(ak_skin), "Body", 2, joint_names + 2, (const float *)binds};
    def.morphs = &(ak_morph){sizeof(ak_morph), "Head", 2, (const double[]){0.5, 1}};
    def.attachments =
        &(ak_attachment){sizeof(ak_attachment), "Socket", "LeftFoot", {0, 0, 0.2f}, {1, 0, 0, 1}};
    def.skin_count = def.morph_count = def.attachment_count = 1;
    return ak_skeleton_create(&def, error);
}

// The same path through three keys, keyed so often that compressing it gains.
static void key_densely(ak_keys *keys) {
    enum {
        KEYS = 51,
        CORNER = 20,
    };
    static ak_time times[KEYS];
    static float places[KEYS][3];
    for (int key = 0; key < KEYS; key++) {
        const float *from = keys->values + (key < CORNER ? 0 : 3);
        float part =
            key < CORNER ? (float)key / CORNER : (float)(key - CORNER) / (KEYS - 1 - CORNER);
        times[key] = key * (AK_SECOND / 100);
        for (int axis = 0; axis < 3; axis++) {
            places[key][axis] = from[axis] + (from[3 + axis] - from[axis]) * part;
        }
    }
    keys->count = KEYS;
    keys->times = times;
    keys->values = (const float *)places;
}

// Two loops, a one-shot that names a missing joint, and a pose without length. All but the second
// loop animate properties too.
static ak_clip *make_clip(driver *d, int index, ak_error *error) {
    static const ak_time times[] = {0, AK_SECOND / 5, AK_SECOND / 2};
    static const float places[] = {0, 1, 0, 0.1f, 0.8f, 0, 0, 1.2f, 0.3f};
    static const float turns[] = {0, 0, 0, 1, 0.6f, 0, 0, 0.8f, 0, -0.8f, 0, -0.6f};
    static const ak_marker markers[] = {
        {0, "Step", "left"}, {AK_SECOND / 5, "Hit", NULL}, {AK_SECOND / 2, "End", NULL}};
    static const ak_easing easings[CLIP_COUNT] = {{0}, {.curve = AK_CURVE_SINE}};
    static const char *const targets[CLIP_COUNT] = {"Hips", "Hips", "Tail", "Neck"};
    uint32_t count = index == CLIP_COUNT - 1 ? 1 : 3;
    ak_channel channels[3 + PROPERTY_CHANNELS];
    for (int i = 0; i < 3; i++) {
        ak_channel_init(&channels[i], sizeof channels[i]);
        channels[i].target = i == 0 ? targets[index] : joint_names[index + 2 * i];
        channels[i].property = i == 0 ? "translation" : i == 2 && index == 1 ? "scale" : "rotation";
        bool turning = channels[i].property[0] == 'r';
        channels[i].keys = (ak_keys){.count = count,
                                     .width = turning ? 4 : 3,
                                     .times = times,
                                     .values = turning ? turns : places,
                                     .easing_count = 1,
                                     .easings = &easings[index]};
    }
    add_property_channels(index > 0 ? index - 1 : 0, &channels[0].keys, channels + 3);
    if (index == 0) {
        key_densely(&channels[0].keys);
    }
    ak_clip_def def;
    ak_clip_def_init(&def, sizeof def);
    def.allocator = &d->allocator;
    def.name = pick_name((uint8_t)index);
    def.channels = channels;
    def.channel_count = index == 1 ? 3 : COUNT_OF(channels);
    def.markers = markers;
    def.marker_count = count;
    def.looped = index < 2;
    def.nlerp = index == 1;
    return ak_clip_create(&def, error);
}

static ak_spline *make_path(driver *d, ak_error *error) {
    ak_spline_def def;
    ak_spline_def_init(&def, sizeof def);
    def.allocator = &d->allocator;
    def.points = (const double[]){0, 1, 0, 1, 2, 0, 1, 2, 3};
    def.point_count = 3;
    return ak_spline_create(&def, error);
}

static ak_status measure_gait(driver *d, const ak_clip *clip) {
    ak_gait_def def;
    ak_gait_def_init(&def, sizeof def);
    def.allocator = &d->allocator;
    def.skeleton = d->skeleton;
    def.clip = clip;
    def.ankles[AK_LEFT] = 6;
    def.ankles[AK_RIGHT] = JOINT_COUNT;
    ak_gait gait;
    ak_foot_contact first;
    CHECK(ak_measure_gait(&def, &gait, sizeof gait, &first, 1, NULL) == AK_ERROR_ARGUMENT);
    def.ankles[AK_RIGHT] = 9;
    ak_status status = ak_measure_gait(&def, &gait, sizeof gait, &first, 1, NULL);
    CHECK(status != AK_OK || (isfinite(gait.speed) && isfinite(gait.slide)));
    CHECK(status != AK_OK || gait.contact_count == 0 || first.start <= first.end);
    return status;
}

// Onto the same skeleton with its legs swapped, and facing the other way.
static ak_status retarget(driver *d, const ak_clip *clip) {
    ak_humanoid bodies[2];
    for (int i = 0; i < 2; i++) {
        ak_humanoid_init(&bodies[i], sizeof bodies[i]);
        bodies[i].skeleton = d->skeleton;
        bodies[i].forward[2] = i == 0 ? -1 : 1;
        bodies[i].joints[AK_BONE_SPINE] = 1;
        bodies[i].joints[AK_BONE_HEAD] = 3;
        for (int part = 0; part < 3; part++) {
            bodies[i].joints[AK_BONE_LEFT_UPPER_LEG + part] = (i == 0 ? 4 : 7) + part;
            bodies[i].joints[AK_BONE_RIGHT_UPPER_LEG + part] = (i == 0 ? 7 : 4) + part;
        }
    }
    ak_retarget_def def;
    ak_retarget_def_init(&def, sizeof def);
    def.allocator = &d->allocator;
    def.clip = clip;
    def.source = &bodies[0];
    def.target = &bodies[1];
    CHECK(ak_retarget(&def, NULL) == NULL); // neither has hips
    bodies[0].joints[AK_BONE_HIPS] = bodies[1].joints[AK_BONE_HIPS] = 0;
    ak_error error = {0};
    ak_clip *made = ak_retarget(&def, &error);
    CHECK(made == NULL || ak_clip_length(made) == ak_clip_length(clip));
    ak_clip_release(made);
    return error.status;
}

static ak_status mirror(driver *d, const ak_clip *clip) {
    int32_t partners[64];
    CHECK(ak_skeleton_joint_count(d->skeleton) <= 64);
    for (int32_t joint = 0; joint < 64; joint++) { // the legs are 4 to 6, and 7 to 9
        partners[joint] = joint < 4 || joint > 9 ? joint : joint < 7 ? joint + 3 : joint - 3;
    }
    ak_mirror_def def;
    ak_mirror_def_init(&def, sizeof def);
    def.allocator = &d->allocator;
    def.clip = clip;
    def.skeleton = d->skeleton;
    def.partners = partners;
    ak_error error = {0};
    ak_clip *made = ak_mirror_clip(&def, &error);
    CHECK((made == NULL) == (error.status != AK_OK));
    CHECK(made == NULL || ak_clip_length(made) == ak_clip_length(clip));
    ak_clip_release(made);
    return error.status;
}

// Trades the first clip for a compressed one, which all the other calls then meet. It is made once
// for all runs, outside their memory, since failing each of its allocations would take minutes.
static ak_status compress_first_clip(driver *d) {
    static ak_clip *compressed;
    if (compressed == NULL) {
        ak_compress_def def;
        ak_compress_def_init(&def, sizeof def);
        def.clip = d->clips[0];
        def.skeleton = d->skeleton;
        def.error = 0.05;
        compressed = ak_compress_clip(&def, NULL);
        CHECK(ak_clip_compressed(compressed));
        CHECK(ak_clip_length(compressed) == ak_clip_length(d->clips[0]));
    }
    ak_clip_release(d->clips[0]);
    d->clips[0] = ak_clip_retain(compressed);
    return AK_OK;
}

ak_status make_assets(driver *d) {
    ak_error error = {0};
    d->skeleton = d->skeleton != NULL ? d->skeleton : make_skeleton(d, &error);
    d->path = d->path != NULL ? d->path : make_path(d, &error);
    d->sheet = d->sheet != NULL ? d->sheet : make_fixed_sheet(d, &error);
    for (int i = 0; i < CLIP_COUNT; i++) {
        d->clips[i] = d->clips[i] != NULL ? d->clips[i] : make_clip(d, i, &error);
    }
    ak_status status = error.status != AK_OK ? error.status : measure_gait(d, d->clips[0]);
    status = status != AK_OK ? status : compress_first_clip(d);
    status = status != AK_OK ? status : mirror(d, d->clips[0]);
    return status != AK_OK ? status : retarget(d, d->clips[0]);
}

void release_assets(driver *d) {
    ak_skeleton_release(d->skeleton);
    ak_spline_release(d->path);
    ak_sheet_release(d->sheet);
    for (int i = 0; i < CLIP_COUNT; i++) {
        ak_clip_release(d->clips[i]);
    }
}

// Modifiers ---------------------------------------------------------------------------------------

static ak_modifier *make_tail(driver *d, const uint8_t *args, ak_error *error) {
    ak_tail_def def;
    ak_tail_def_init(&def, sizeof def);
    def.allocator = &d->allocator;
    def.skeleton = d->skeleton;
    def.root = "Hips";
    def.tip = pick_joint(args[0]);
    def.propagation_speed = pick_number(args[1]);
    def.damping = pick_number(args[2]);
    def.stretch = args[3] & 1;
    def.after_ik = args[3] & 2;
    def.teleport_distance = args[3] & 4 ? pick_number(args[4]) : 0;
    return ak_tail_create(&def, error);
}

static ak_modifier *make_follow_path(driver *d, const uint8_t *args, ak_error *error) {
    ak_follow_path_def def;
    ak_follow_path_def_init(&def, sizeof def);
    def.allocator = &d->allocator;
    def.skeleton = d->skeleton;
    def.root = "Hips";
    def.tip = pick_joint(args[0]);
    def.path = OR_NULL(d->path, args[3]);
    def.speed = pick_number(args[1]);
    def.length = pick_number(args[2]);
    def.chain_length = args[3] & 1;
    def.loop = args[3] & 2;
    def.model_space = args[3] & 4;
    return ak_follow_path_create(&def, error);
}

static ak_modifier *make_bone_rotation(driver *d, const uint8_t *args, ak_error *error) {
    ak_bone_rotation_def def;
    ak_bone_rotation_def_init(&def, sizeof def);
    def.allocator = &d->allocator;
    def.skeleton = OR_NULL(d->skeleton, args[3]);
    def.joint = pick_joint(args[0]);
    def.rotation[0] = (float)pick_number(args[1]);
    def.rotation[3] = (float)pick_number(args[2]);
    return ak_bone_rotation_create(&def, error);
}

static ak_modifier *make_spider_legs(driver *d, const uint8_t *args, ak_error *error) {
    const double offset[] = {pick_number(args[1]), -0.5, 0};
    const ak_spider_leg legs[] = {{.chain.foot = "LeftFoot"},
                                  {.chain.foot = pick_joint(args[0]), .offset = offset}};
    ak_spider_legs_def def;
    ak_spider_legs_def_init(&def, sizeof def);
    def.allocator = &d->allocator;
    def.skeleton = d->skeleton;
    def.legs = legs;
    def.leg_count = COUNT_OF(legs);
    def.lift_height = pick_number(args[2]);
    def.period = pick_time(args[3]) / 2;
    def.lift_duration = AK_SECOND / 20;
    return ak_spider_legs_create(&def, error);
}

// A kerb and a hole. NULL if a number is refused or memory runs out.
static ak_height_field *make_grid(driver *d, const uint8_t *args, ak_error *error) {
    const double heights[] = {0, 0, 0.3, 0, pick_number(args[0]), 0.3, NAN, 0, 0.3};
    ak_height_field_def def;
    ak_height_field_def_init(&def, sizeof def);
    def.allocator = &d->allocator;
    def.heights = heights;
    def.rows = def.columns = 3;
    def.origin[0] = def.origin[1] = -1;
    def.spacing[1] = args[1] & 2 ? pick_number(args[2]) : 4;
    return ak_height_field_create(&def, error);
}

static ak_modifier *make_foot_planter(driver *d, const uint8_t *args, ak_error *error) {
    static const ak_leg feet[] = {{.foot = "LeftFoot"}, {.foot = "RightFoot", .root = "RightHip"}};
    ak_foot_planter_def def;
    ak_foot_planter_def_init(&def, sizeof def);
    def.allocator = &d->allocator;
    def.skeleton = d->skeleton;
    def.feet = feet;
    def.foot_count = COUNT_OF(feet);
    def.ground = OR_NULL(query_ground, args[0]);
    def.context = d;
    def.move_hips = args[0] & 1;
    def.max_drop = pick_number(args[1]);
    def.height_rate = pick_number(args[2]);
    def.plant_smoothing = pick_time(args[3]);
    def.max_tilt = args[1] & 1 ? pick_number(args[3]) : def.max_tilt;
    def.max_shift = args[2] & 1 ? pick_number(args[3]) : def.max_shift;
    const double toe[2] = {pick_number(args[2]), pick_number(args[1])};
    def.toe = args[3] & 1 ? toe : NULL;
    ak_height_field *grid = args[3] & 2 ? make_grid(d, args, error) : NULL;
    if (args[3] & 2 && grid == NULL) {
        return NULL;
    }
    def.height_field = grid;
    def.ground = grid != NULL ? NULL : def.ground;
    ak_modifier *planter = ak_foot_planter_create(&def, error);
    ak_height_field_release(grid);
    return planter;
}

static ak_modifier *make_pose_hook(driver *d, const uint8_t *args, ak_error *error) {
    ak_pose_hook_def def;
    ak_pose_hook_def_init(&def, sizeof def);
    def.allocator = &d->allocator;
    def.skeleton = OR_NULL(d->skeleton, args[0]);
    def.hook = OR_NULL(hook_pose, args[1]);
    def.context = d;
    def.after_ik = args[2] & 1;
    def.thread_safe = args[2] & 2;
    return ak_pose_hook_create(&def, error);
}

ak_modifier *make_modifier(driver *d, const uint8_t *args, ak_error *error) {
    static ak_modifier *(*const makers[])(driver *, const uint8_t *, ak_error *) = {
        make_foot_planter,  make_tail,        make_follow_path,
        make_bone_rotation, make_spider_legs, make_pose_hook};
    return PICK(makers, args[0])(d, args + 1, error);
}
