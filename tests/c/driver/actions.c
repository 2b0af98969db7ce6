#include "driver.h"

#include <string.h>

#define ACTION(name) static ak_status name(driver *d, ak_world *world, const uint8_t *args)

// The world ---------------------------------------------------------------------------------------

ACTION(step) {
    ak_status status = ak_world_step(world, pick_time(args[0]));
    CHECK(status != AK_OK || d->depth == 1);
    return status;
}

ACTION(drain) {
    read_events(d, world, is_odd(args[0]) ? args[1] : AK_ALL_EVENTS);
    return AK_OK;
}

ACTION(set_asset) {
    return ak_world_set_asset(world, pick_asset(args[0]),
                              OR_NULL(PICK(d->clips, args[1]), args[1]));
}

ACTION(snapshot) {
    ak_status status = ak_world_snapshot(world, OR_NULL(&PICK(d->snapshots, args[0]), args[1]));
    if (status == AK_OK) {
        PICK(d->snapshot_hashes, args[0]) = ak_world_hash(world);
    }
    return status;
}

ACTION(restore) {
    ak_status status = ak_world_restore(world, PICK(d->snapshots, args[0]));
    CHECK(status != AK_OK || ak_world_hash(world) == PICK(d->snapshot_hashes, args[0]));
    return status;
}

// Nodes -------------------------------------------------------------------------------------------

static ak_node_id pick_parent(const driver *d, uint8_t place, uint8_t byte) {
    const ak_node_id parents[] = {ak_world_workspace(d->world), NODE_ID(byte), MODEL_ID(byte),
                                  ak_world_storage(d->world),   NODE_ID(byte), {0}};
    return PICK(parents, place);
}

ACTION(spawn) {
    static const ak_class controllers[] = {AK_CLASS_HUMANOID, AK_CLASS_ANIMATION_CONTROLLER,
                                           AK_CLASS_HUMANOID, AK_CLASS_NONE};
    ak_model_def def;
    ak_model_def_init(&def, sizeof def);
    def.name = pick_name(args[0]);
    def.skeleton = OR_NULL(d->skeleton, args[1]);
    def.controller = is_odd(args[2]) ? AK_CLASS_PART : PICK(controllers, args[2]);
    def.animator = args[3] % 4 != 3;
    def.in_workspace = args[4] % 4 != 3;
    def.player = args[5] & 1;
    def.user_data = args[6];
    def.sheet = args[5] & 2 ? NULL : d->sheet;
    ak_node_id model = {0};
    ak_status status = ak_world_spawn(world, OR_NULL(&def, args[6]), OR_NULL(&model, args[7]));
    remember(d, NODE, model.bits);
    remember(d, MODEL, model.bits);
    remember(d, NODE, ak_node_find(world, model, "Humanoid", false).bits);
    return status;
}

ACTION(create_node) {
    ak_class node_class =
        args[0] % 3 == 0 ? AK_CLASS_ANIMATOR : pick_enum(args[0], 0, AK_CLASS_MODIFIER);
    ak_node_id node = {0};
    ak_status status = ak_node_create(world, node_class, pick_name(args[1]),
                                      pick_parent(d, args[2], args[3]), OR_NULL(&node, args[4]));
    remember(d, NODE, node.bits);
    return status;
}

ACTION(clone) {
    bool model = args[0] & 1;
    ak_node_id copy = {0};
    ak_status status =
        ak_node_clone(world, model ? MODEL_ID(args[1]) : NODE_ID(args[1]), OR_NULL(&copy, args[2]));
    remember(d, model ? MODEL : NODE, copy.bits);
    return status;
}

ACTION(destroy_node) {
    return ak_node_destroy(world, pick_parent(d, args[0], args[1]));
}

ACTION(rename_node) {
    return ak_node_set_name(world, pick_parent(d, args[0], args[1]), pick_name(args[2]));
}

ACTION(tag_node) {
    ak_node_id node = args[0] & 1 ? MODEL_ID(args[1]) : NODE_ID(args[1]);
    uint64_t user_data = args[2] * 0x0101010101010101ULL;
    uint64_t hash = ak_world_hash(world);
    ak_status status = ak_node_set_user_data(world, node, user_data);
    CHECK(status != AK_OK || ak_node_user_data(world, node) == user_data);
    CHECK(ak_node_is_alive(world, node) || ak_node_user_data(world, node) == 0);
    CHECK(ak_world_hash(world) == hash);
    return status;
}

ACTION(move_node) {
    return ak_node_set_parent(world, args[0] & 1 ? MODEL_ID(args[1]) : NODE_ID(args[1]),
                              pick_parent(d, args[2], args[3]));
}

ACTION(set_property) {
    ak_value value = pick_value(d, args + 3);
    return ak_node_set(world, pick_parent(d, args[0], args[1]), pick_property(args[2]),
                       OR_NULL(&value, args[6]));
}

ACTION(place_model) {
    ak_value value = pick_value(d, args + 2);
    if (args[1] % 8 == 7) {
        value.type = AK_VALUE_JOINT;
        value.node = MODEL_ID(args[4]);
        return ak_node_set(world, MODEL_ID(args[0]), "held_by", &value);
    }
    value.type = AK_VALUE_VECTOR;
    return ak_node_set(world, MODEL_ID(args[0]), pick_property(args[1] % 3), &value);
}

// Properties and sprites --------------------------------------------------------------------------

// Mostly of the shape that the property has.
static ak_value pick_fitting(const driver *d, const char *property, const uint8_t *bytes) {
    ak_value value = pick_value(d, bytes);
    if (property != NULL && bytes[0] < 200) {
        bool is_number = strchr(property, '.') != NULL || strstr("frame pose_rate", property);
        value.type = is_number ? AK_VALUE_NUMBER : AK_VALUE_VECTOR;
        value.count = strcmp(property, "tint") == 0 ? 4 : 3;
    }
    return value;
}

ACTION(set_animated) {
    const char *property = pick_animated(args[2]);
    ak_value value = pick_fitting(d, property, args + 3);
    return ak_node_set(world, args[0] & 1 ? MODEL_ID(args[1]) : NODE_ID(args[1]), property, &value);
}

ACTION(start_tween) {
    static const char *const easings[] = {"linear", "ease_in_out_back", "ease_out_elastic",
                                          "cubic",  "BackOut(1000)",    "Steps(3, Both)"};
    ak_tween_def def;
    ak_tween_def_init(&def, sizeof def);
    def.property = args[0] & 6 ? pick_animated(args[2]) : pick_property(args[2]);
    def.target = pick_fitting(d, def.property, args + 3);
    def.duration = pick_time(args[6]);
    def.easing = is_odd(args[7]) ? pick_name(args[7]) : PICK(easings, args[7]);
    ak_tween_id tween = {0};
    ak_status status = ak_node_tween(world, args[0] % 8 != 0 ? MODEL_ID(args[1]) : NODE_ID(args[1]),
                                     OR_NULL(&def, args[8]), OR_NULL(&tween, args[9]));
    CHECK(tween.bits == 0 || ak_tween_is_alive(world, tween) == (def.duration > 0));
    CHECK(ak_tween_time_left(world, tween) == (tween.bits != 0 ? def.duration : 0));
    remember(d, TWEEN, tween.bits);
    return status;
}

ACTION(cancel_tween) {
    ak_status status = ak_tween_cancel(world, TWEEN_ID(args[0]));
    CHECK(!ak_tween_is_alive(world, TWEEN_ID(args[0])));
    return status;
}

ACTION(spawn_sprite) {
    ak_error error = {0};
    ak_sheet *sheet = make_sheet(d, args, &error);
    CHECK((sheet == NULL) == (error.status != AK_OK));
    if (sheet == NULL) {
        return error.status;
    }
    ak_model_def def;
    ak_model_def_init(&def, sizeof def);
    def.name = pick_name(args[9]);
    def.sheet = sheet;
    ak_node_id model = {0};
    ak_status status = ak_world_spawn(world, &def, &model);
    ak_sheet_release(sheet);
    remember(d, MODEL, model.bits);
    return status;
}

ACTION(set_sprite_clip) {
    ak_error error = {0};
    ak_clip *clip = make_sprite_clip(d, args + 1, &error);
    CHECK((clip == NULL) == (error.status != AK_OK));
    ak_status status =
        clip != NULL ? ak_world_set_asset(world, pick_asset(args[0]), clip) : error.status;
    ak_clip_release(clip);
    return status;
}

// Tracks ------------------------------------------------------------------------------------------

ACTION(load_track) {
    ak_node_id animator = args[0] % 4 != 0
                              ? ak_node_find(world, MODEL_ID(args[1]), "Animator", true)
                              : NODE_ID(args[1]);
    ak_track_id track = {0};
    ak_status status = (args[4] % 4 == 3 ? ak_track_begin_loading : ak_track_load)(
        world, animator, pick_asset(args[2]), OR_NULL(&track, args[3]));
    ak_track_id first = {0};
    CHECK(ak_animator_tracks(world, animator, &first, 1) == 0 || ak_track_is_alive(world, first));
    const char *held = ak_world_asset_id(world, pick_asset(args[2]));
    CHECK(held == NULL || ak_asset_number(held) == ak_asset_number(pick_asset(args[2])));
    remember(d, TRACK, track.bits);
    return status;
}

ACTION(drive_track) {
    ak_track_id track = TRACK_ID(args[1]);
    ak_time time = pick_time(args[2]);
    double number = pick_number(args[3]);
    ak_value value = pick_value(d, args + 5);
    switch (args[0] % 12) {
    case 0:
        return ak_track_stop(world, track, time);
    case 1:
        return ak_track_adjust_speed(world, track, number);
    case 2:
        return ak_track_adjust_weight(world, track, number, time);
    case 3:
        return ak_track_seek(world, track, time);
    case 4:
        return ak_track_set_priority(world, track,
                                     pick_enum(args[2], AK_PRIORITY_CORE, AK_PRIORITY_ACTION4));
    case 5:
        return ak_track_set_loop(world, track, pick_enum(args[2], AK_LOOP_ONCE, AK_LOOP_PING_PONG));
    case 6:
        return ak_track_set_parameter(world, track, pick_marker(args[2]), OR_NULL(&value, args[3]));
    case 7:
        return ak_track_destroy(world, track);
    case 8:
        return ak_track_destroy_when_ended(world, track);
    case 9:
        return ak_track_finish_loading(world, track);
    default:
        return ak_track_play(world, track, time, number, pick_number(args[4]));
    }
}

// Kits --------------------------------------------------------------------------------------------

ACTION(create_kit) {
    ak_track_loader loader = engine_loader(d, args[1] & 1);
    loader.stop = OR_NULL(loader.stop, args[1]);
    ak_kit_def def;
    ak_kit_def_init(&def, sizeof def);
    def.loader = args[0] & 1 ? &loader : NULL;
    def.skip_loop = args[2] % 4 == 3;
    def.smooth_fades = args[2] % 3 == 1;
    def.size = is_odd(args[2]) ? 0 : def.size;
    ak_kit_id kit = {0};
    ak_status status = ak_kit_create(world, OR_NULL(&def, args[3]), OR_NULL(&kit, args[4]));
    remember(d, KIT, kit.bits);
    return status;
}

ACTION(destroy_kit) {
    return ak_kit_destroy(world, KIT_ID(args[0]));
}

ACTION(register_bank) {
    const char *const markers[] = {pick_marker(args[2]), "Hit"};
    const ak_marker added = {pick_time(args[3]), pick_marker(args[4]), "added"};
    const ak_time end =
        args[6] & 2 ? pick_time(args[5]) : added.time % AK_MAX_DURATION + AK_SECOND / 4;
    ak_anim_def defs[4];
    for (size_t i = 0; i < COUNT_OF(defs); i++) {
        ak_anim_def_init(&defs[i], sizeof defs[i]);
        defs[i].name = pick_name((uint8_t)(args[1] + i));
        defs[i].id = pick_asset((uint8_t)(args[1] + i));
        defs[i].group = i < 3 ? "Step" : NULL;
        defs[i].markers = markers;
        defs[i].marker_count = COUNT_OF(markers);
        defs[i].added_markers = &added;
        defs[i].added_marker_count = args[5] >> i & 1;
        defs[i].added_marker_ends = args[3] >> i & 1 ? &end : NULL;
        defs[i].sync = markers;
        defs[i].sync_count = args[3] % 3;
        defs[i].hold = args[5] & 16;
        defs[i].resume = args[5] & 32;
        defs[i].has_priority = args[5] & 64;
        defs[i].layer = args[2] >> (2 + i) & 1 ? pick_layer((uint8_t)(args[3] + i)) : NULL;
        defs[i].root_motion = args[4] >> (2 + i) & 1 ? pick_joint(args[6] & 1 ? args[7] : 0) : NULL;
    }
    defs[0].root_motion_axes = pick_enum(args[8], AK_AXIS_X, AK_AXIS_X | AK_AXIS_Y | AK_AXIS_Z);
    defs[1].root_motion_turns = args[7] & 2;
    defs[0].blend = args[6] & 2 ? AK_INERTIAL : AK_CROSSFADE;
    defs[0].transform_space = args[6] & 4 ? AK_TRANSFORM_IN_PARENT : AK_TRANSFORM_IN_WORLD;
    defs[0].speed = pick_number(args[6]);
    defs[1].fade_in = defs[2].fade_out = pick_time(args[7]);
    defs[1].loop = pick_enum(args[8], AK_LOOP_FROM_CLIP, AK_LOOP_PING_PONG);
    defs[2].priority = pick_enum(args[8], AK_PRIORITY_CORE, AK_PRIORITY_ACTION4);
    return ak_kit_register(world, KIT_ID(args[0]), OR_NULL(defs, args[9]), 4 - args[9] % 3);
}

ACTION(share_animation) {
    ak_node_id node = {0};
    ak_status status =
        ak_kit_animation(world, KIT_ID(args[0]), pick_name(args[1]), OR_NULL(&node, args[2]));
    remember(d, NODE, node.bits);
    return status;
}

ACTION(preload) {
    uint32_t failed;
    return ak_kit_preload(world, KIT_ID(args[0]), OR_NULL(&failed, args[1]));
}

ACTION(step_fades) {
    return ak_kit_step_fades(world, KIT_ID(args[0]), pick_time(args[1]));
}

// Rigs --------------------------------------------------------------------------------------------

ACTION(attach) {
    ak_rig_id rig = {0};
    ak_kit_id kit = KIT_ID(args[0]);
    ak_node_id model = MODEL_ID(args[1]);
    ak_role role = pick_enum(args[4], AK_ROLE_SERVER, AK_ROLE_CLIENT);
    ak_status status = args[3] % 4 == 3
                           ? ak_kit_attach_rig_as(world, kit, model, role, OR_NULL(&rig, args[2]))
                           : ak_kit_attach_rig(world, kit, model, OR_NULL(&rig, args[2]));
    remember(d, RIG, rig.bits);
    return status;
}

ACTION(destroy_rig) {
    return ak_rig_destroy(world, RIG_ID(args[0]));
}

ACTION(play) {
    ak_play_options options;
    ak_play_options_init(&options, sizeof options);
    options.fade = pick_time(args[2]);
    options.speed = pick_number(args[3]);
    options.weight = pick_number(args[4]);
    options.has_fade = args[5] & 1;
    options.has_speed = args[5] & 2;
    options.has_blend = args[5] & 4;
    options.blend = pick_enum(args[6], AK_CROSSFADE, AK_INERTIAL);
    ak_track_id track = {0};
    ak_status status = ak_rig_play(world, RIG_ID(args[0]), pick_name(args[1]),
                                   OR_NULL(&options, args[5]), OR_NULL(&track, args[6]));
    remember(d, TRACK, status == AK_OK ? track.bits : 0);
    return status;
}

ACTION(drive_rig) {
    ak_rig_id rig = RIG_ID(args[1]);
    const char *name = pick_name(args[2]);
    ak_value value = pick_value(d, args + 4);
    switch (args[0] % 7) {
    case 0:
        return ak_rig_stop(world, rig, name, pick_time(args[3]));
    case 1:
        return ak_rig_stop_all(world, rig, pick_time(args[3]));
    case 2:
        return ak_rig_set_speed(world, rig, name, pick_number(args[3]));
    case 3:
        return ak_rig_set_lod(world, rig, args[3] & 1);
    case 4:
        return ak_rig_report_marker(world, rig, name, pick_marker(args[3]), pick_name(args[4]));
    default:
        return ak_rig_set_parameter(world, rig, name, pick_marker(args[3]),
                                    OR_NULL(&value, args[7]));
    }
}

// Handles -----------------------------------------------------------------------------------------

static ak_value pick_target(const driver *d, const uint8_t *bytes) {
    static const ak_value_type types[] = {AK_VALUE_VECTOR, AK_VALUE_NODE, AK_VALUE_JOINT};
    ak_value target = pick_value(d, bytes);
    target.type = bytes[0] < 200 ? PICK(types, bytes[0]) : target.type;
    return target;
}

ACTION(declare_ik) {
    ak_value target = pick_target(d, args + 2);
    ak_property property = {pick_property(args[5]), pick_value(d, args + 6)};
    ak_ik_def def;
    ak_ik_def_init(&def, sizeof def);
    def.name = pick_name(args[1]);
    def.end_effector = pick_joint(args[5]);
    def.chain_root = args[6] & 1 ? "Hips" : NULL;
    def.target = OR_NULL(&target, args[2]);
    def.properties = &property;
    def.property_count = args[9] % 3 == 2;
    def.type = pick_enum(args[7], AK_IK_TRANSFORM, AK_IK_LOOK_AT);
    def.weight = pick_number(args[8]);
    def.fade_in = pick_time(args[9]);
    ak_handle_id handle = {0};
    ak_status status = ak_rig_ik(world, RIG_ID(args[0]), &def, &handle);
    remember(d, HANDLE, handle.bits);
    return status;
}

ACTION(modify) {
    ak_error error = {0};
    ak_modifier *modifier = make_modifier(d, args + 2, &error);
    CHECK((modifier == NULL) == (error.status != AK_OK));
    if (error.status == AK_ERROR_MEMORY) {
        return error.status;
    }
    const char *const mask[] = {pick_joint(args[7]), "LeftKnee"};
    ak_modify_def def;
    ak_modify_def_init(&def, sizeof def);
    def.name = pick_name(args[1]);
    def.modifier = modifier;
    def.mask = args[7] % 3 == 2 ? mask : NULL;
    def.mask_count = def.mask != NULL ? COUNT_OF(mask) : 0;
    def.weight = pick_number(args[8]);
    def.fade_in = pick_time(args[9]);
    ak_handle_id handle = {0};
    ak_status status = ak_rig_modify(world, RIG_ID(args[0]), &def, &handle);
    ak_modifier_release(modifier);
    remember(d, HANDLE, handle.bits);
    return status;
}

ACTION(drive_handle) {
    ak_handle_id handle = HANDLE_ID(args[1]);
    ak_value target = pick_target(d, args + 3);
    ak_value value = pick_value(d, args + 3);
    ak_handle_info info = {0};
    switch (args[0] % 6) {
    case 0:
        return ak_handle_set_weight(world, handle, pick_number(args[3]), pick_time(args[2]));
    case 1:
        return ak_handle_set_target(world, handle, OR_NULL(&target, args[2]));
    case 2:
        return ak_handle_release(world, handle, pick_time(args[2]));
    default:
        ak_handle_read(world, handle, &info, sizeof info);
        return ak_node_set(world, info.node, pick_property(args[2]), &value);
    }
}

// Crowds ------------------------------------------------------------------------------------------

ACTION(edit_crowd) {
    const ak_rig_id rigs[] = {RIG_ID(args[0]), RIG_ID(args[1])};
    double values[6];
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        values[i] = pick_number(args[2 + i % 3]);
    }
    ak_crowd_edit edit;
    ak_crowd_edit_init(&edit, sizeof edit);
    edit.setting = pick_enum(args[5], AK_CROWD_NUMBER, AK_CROWD_IK_TARGET);
    edit.rigs = rigs;
    edit.rig_count = COUNT_OF(rigs);
    edit.values = OR_NULL(values, args[6]);
    edit.name = edit.setting == AK_CROWD_LAYER_WEIGHT ? pick_layer(args[7]) : pick_name(args[7]);
    edit.key = pick_name(args[8]);
    edit.fade = pick_time(args[9]);
    ak_status checked = ak_crowd_check(world, &edit);
    uint32_t applied;
    ak_status status = ak_crowd_apply(world, &edit, &applied);
    CHECK(checked == AK_OK || (status == checked && applied == 0));
    d->meddled |= applied > 0; // the rows before a failure stand
    return status;
}

// The table ---------------------------------------------------------------------------------------

#define SHARE(name, share) {#name, name, share}

// Destroying is rare, so that worlds grow.
static const action actions[] = {
    SHARE(step, 25),        SHARE(edit_crowd, 3),      SHARE(drain, 5),
    SHARE(set_asset, 3),    SHARE(snapshot, 5),        SHARE(restore, 3),
    SHARE(spawn, 6),        SHARE(create_node, 5),     SHARE(clone, 3),
    SHARE(destroy_node, 4), SHARE(rename_node, 1),     SHARE(tag_node, 1),
    SHARE(move_node, 5),    SHARE(set_property, 6),    SHARE(place_model, 4),
    SHARE(load_track, 4),   SHARE(drive_track, 11),    SHARE(create_kit, 2),
    SHARE(destroy_kit, 1),  SHARE(register_bank, 5),   SHARE(share_animation, 2),
    SHARE(preload, 2),      SHARE(step_fades, 3),      SHARE(attach, 7),
    SHARE(destroy_rig, 2),  SHARE(play, 22),           SHARE(drive_rig, 11),
    SHARE(declare_ik, 9),   SHARE(modify, 8),          SHARE(drive_handle, 11),
    SHARE(read_poses, 8),   SHARE(read_node, 4),       SHARE(read_track, 3),
    SHARE(read_kit, 2),     SHARE(read_rig, 3),        SHARE(read_handle, 4),
    SHARE(set_animated, 5), SHARE(start_tween, 8),     SHARE(cancel_tween, 3),
    SHARE(spawn_sprite, 2), SHARE(set_sprite_clip, 3), SHARE(read_animated, 5),
    SHARE(read_sprite, 3),  SHARE(set_graph, 4),       SHARE(drive_graph, 9),
    SHARE(read_graph, 4),   SHARE(register_layer, 3),  SHARE(weigh_layer, 3),
    SHARE(read_layer, 1),
};

const action *pick_action(uint8_t byte) {
    size_t index = 0;
    for (int rest = byte; rest >= PICK(actions, index).share; index++) {
        rest -= PICK(actions, index).share;
    }
    return &PICK(actions, index);
}

uint8_t action_byte(const char *name) {
    uint8_t byte = 0;
    while (strcmp(pick_action(byte)->name, name) != 0) {
        CHECK(++byte != 0);
    }
    return byte;
}
