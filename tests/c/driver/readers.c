#include "driver.h"

#include <math.h>
#include <string.h>

// Reads all of a string, so that a sanitizer sees one that has been freed.
static bool is_text(const char *text) {
    return text != NULL && strlen(text) <= AK_MAX_TEXT + 100;
}

static uint32_t listed(uint32_t count) {
    return count < MAX_LISTED ? count : MAX_LISTED;
}

static void check_texts(const char *const *texts, uint32_t count) {
    for (uint32_t i = 0; i < listed(count); i++) {
        CHECK(is_text(texts[i]));
    }
}

static void check_value(const ak_value *value) {
    CHECK((value->type != AK_VALUE_TEXT && value->type != AK_VALUE_JOINT) || is_text(value->text));
    for (uint32_t i = 0; value->type == AK_VALUE_VECTOR && i < value->count; i++) {
        CHECK(isfinite(value->vector[i]));
    }
}

static int64_t count_open_windows(const ak_world *world) {
    ak_track_id tracks[1024];
    uint32_t count = ak_world_weights(world, tracks, NULL, COUNT_OF(tracks));
    CHECK(count <= COUNT_OF(tracks));
    int64_t open = 0;
    for (uint32_t i = 0; i < count; i++) {
        const char *name = "";
        open += ak_track_open_windows(world, tracks[i], &name, 1);
        CHECK(is_text(name));
    }
    return open;
}

void read_events(driver *d, ak_world *world, uint64_t mask) {
    int64_t opened = 0;
    ak_time latest = 0;
    for (const ak_event *event; (event = ak_world_next_event(world, mask)) != NULL;) {
        CHECK(mask >> event->type & 1);
        CHECK(event->time >= latest && event->time <= ak_world_time(world));
        latest = event->time;
        const char *texts[] = {event->topic, event->animation, event->name, event->value};
        for (size_t i = 0; i < COUNT_OF(texts); i++) {
            CHECK(texts[i] == NULL || is_text(texts[i]));
        }
        CHECK(event->node.bits != 0 || ak_world_event_user_data(world) == 0);
        d->warnings += event->type == AK_EVENT_WARNING;
        opened += (event->type == AK_EVENT_WINDOW_OPENED) - (event->type == AK_EVENT_WINDOW_CLOSED);
    }
    if (world != NULL) {
        int64_t open = count_open_windows(world);
        CHECK(mask != AK_ALL_EVENTS || d->open_windows == AK_UNSET ||
              d->open_windows + opened == open);
        d->open_windows = open;
    }
}

ak_status pose_models(driver *d, ak_world *world, ak_matrix_layout layout, bool lod, poses *out) {
    ak_node_id models[MAX_LISTED];
    ak_pose_stamp stamps[MAX_LISTED] = {0};
    ak_pose_query query;
    ak_pose_query_init(&query, sizeof query);
    query.skeleton = d->skeleton;
    uint32_t count = ak_world_models(world, d->skeleton, models, MAX_LISTED);
    query.models = models;
    query.model_count = listed(count);
    query.all_models = !lod && count <= MAX_LISTED ? models : NULL;
    query.matrices = out->matrices;
    query.locals = out->locals;
    query.stamps = lod ? stamps : NULL;
    query.layout = layout;
    *out = (poses){0};
    ak_status status = ak_world_poses(world, &query);
    for (size_t i = 0; i < (size_t)query.model_count * JOINT_COUNT * 16; i++) {
        CHECK(isfinite(out->matrices[i]));
    }
    for (size_t i = 0; status == AK_OK && i < (size_t)query.model_count * JOINT_COUNT; i++) {
        const float *q = out->locals[i].rotation;
        CHECK(fabs(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3] - 1.0) < 1e-3);
    }
    return status;
}

static void check_shares_add_up(const ak_explanation *explanation) {
    size_t parts = 3 * (size_t)explanation->joint_count;
    for (size_t part = 0; part < parts; part++) {
        double total = 0;
        for (uint32_t i = 0; i < explanation->share_count; i++) {
            const ak_share *share = &explanation->shares[i];
            float weight = explanation->weights[i * parts + part];
            CHECK(is_text(share->name) && weight >= 0 && weight < 1.001);
            total += share->kind <= AK_SHARE_REST && !share->additive ? weight : 0;
        }
        CHECK(fabs(total - 1) < 1e-3);
    }
}

static ak_status read_explanation(driver *d, ak_world *world, const uint8_t *args) {
    ak_node_id models[MAX_LISTED];
    CHECK(ak_workspace_models(world, models, MAX_LISTED) == 0 ||
          ak_node_is_alive(world, models[0]) || d->depth > 1);
    CHECK(ak_workspace_parts(world, models, MAX_LISTED) == 0 ||
          ak_node_is_alive(world, models[0]) || d->depth > 1);
    ak_explanation explanation = {0};
    ak_status status = ak_model_explain(world, MODEL_ID(args[0]), OR_NULL(&explanation, args[1]),
                                        sizeof explanation);
    check_shares_add_up(&explanation);
    return status;
}

// Measuring changes no state, so it may differ between runs that must agree.
static ak_status read_pops(ak_world *world, const uint8_t *args) {
    ak_pop pops[MAX_LISTED];
    uint32_t count = ak_world_pops(world, pops, MAX_LISTED);
    for (uint32_t i = 0; i < count && i < MAX_LISTED; i++) {
        CHECK(pops[i].track.bits != 0 && pops[i].distance >= 0 && pops[i].fade >= 0);
    }
    return ak_world_measure_pops(world, args[0] % 4 != 0);
}

static ak_status read_survey(driver *d, ak_world *world, const uint8_t *args) {
    ak_track_state first[MAX_LISTED];
    ak_track_state second[MAX_LISTED];
    uint32_t changed[MAX_LISTED];
    uint32_t count = listed(ak_world_track_slots(world));
    uint32_t used = ak_world_track_changes(world, NULL, 0, first, changed, count);
    for (uint32_t i = 0; i < used; i++) {
        CHECK(ak_track_is_alive(world, first[changed[i]].track));
    }
    CHECK(ak_world_track_changes(world, first, count, second, changed, count) == 0);
    ak_handle_state handles[MAX_LISTED];
    CHECK(ak_world_handle_states(world, handles, MAX_LISTED) == ak_world_handles(world, NULL, 0));
    ak_node_id node;
    CHECK(ak_world_kit_nodes(world, &node, 1) == 0 || node.bits != 0);
    ak_pose_check check;
    return ak_model_check_pose(world, MODEL_ID(args[0]), NULL, NULL, OR_NULL(&check, args[1]),
                               sizeof check);
}

ak_status read_poses(driver *d, ak_world *world, const uint8_t *args) {
    poses out;
    if (args[2] % 8 == 7) {
        return read_pops(world, args);
    }
    if (args[2] % 8 == 3) {
        return read_survey(d, world, args);
    }
    if (args[2] % 4 == 1) {
        return read_explanation(d, world, args);
    }
    if (args[2] % 4 != 0) {
        return pose_models(d, world, pick_enum(args[0], 0, AK_ROW_MAJOR), args[1] & 1, &out);
    }
    ak_pose_query query;
    ak_pose_query_init(&query, sizeof query);
    query.skeleton = OR_NULL(d->skeleton, args[3]);
    query.models = OR_NULL(&NODE_ID(args[4]), args[5]);
    query.model_count = 1;
    query.matrices = OR_NULL(out.matrices, args[6]);
    query.locals = args[0] & 4 ? out.locals : NULL;
    query.skinning = args[0] & 1;
    query.tracks_only = args[0] & 2;
    query.skin = ak_skeleton_skin(d->skeleton, args[1] & 1);
    return ak_world_poses(world, OR_NULL(&query, args[7]));
}

ak_status read_node(driver *d, ak_world *world, const uint8_t *args) {
    ak_node_id node = NODE_ID(args[0]);
    ak_node_id children[MAX_LISTED];
    uint32_t count = ak_node_children(world, node, children, MAX_LISTED);
    for (uint32_t i = 0; i < listed(count); i++) {
        ak_node_info child;
        CHECK(ak_node_read(world, children[i], &child, sizeof child) == AK_OK);
        CHECK(child.parent.bits == node.bits && is_text(child.name));
        remember(d, NODE, children[i].bits);
    }
    remember(d, NODE, ak_node_find(world, node, pick_name(args[1]), args[2] & 1).bits);
    if (args[3] % 6 == 3) {
        double placements[8][7];
        return ak_joints_read(world, MODEL_ID(args[0]), OR_NULL(placements[0], args[5]),
                              args[4] % 8U);
    }
    if (args[3] % 3 == 0) {
        double position[3];
        double rotation[4];
        return ak_joint_read(world, MODEL_ID(args[0]), pick_joint(args[4]),
                             OR_NULL(position, args[5]), rotation);
    }
    ak_value value = {0};
    ak_status status = ak_node_get(world, node, pick_property(args[4]), OR_NULL(&value, args[5]));
    CHECK(status != AK_OK || ak_node_is_alive(world, node));
    check_value(&value);
    return status;
}

ak_status read_animated(driver *d, ak_world *world, const uint8_t *args) {
    ak_animated animated[MAX_LISTED];
    uint32_t count = ak_world_animated(world, animated, MAX_LISTED);
    ak_value value = {0};
    for (uint32_t i = 0; i < listed(count); i++) {
        const ak_animated *item = &animated[i];
        CHECK(is_text(item->property));
        ak_status status =
            item->joint != NULL
                ? ak_joint_get(world, item->node, item->joint, item->property, &value)
                : ak_node_get(world, item->node, item->property, &value);
        if (status == AK_ERROR_MEMORY) {
            return status;
        }
        CHECK(status == AK_OK || d->depth > 1);
        CHECK(value.type != AK_VALUE_NUMBER || isfinite(value.number));
        check_value(&value);
    }
    const char *property = pick_animated(args[1]);
    ak_status status = args[2] & 1 ? ak_node_get(world, MODEL_ID(args[0]), property, &value)
                                   : ak_joint_get(world, MODEL_ID(args[0]), pick_joint(args[3]),
                                                  property, OR_NULL(&value, args[4]));
    check_value(&value);
    return status;
}

ak_status read_sprite(driver *d, ak_world *world, const uint8_t *args) {
    ak_sprite_info info = {0};
    ak_status status =
        ak_sprite_read(world, MODEL_ID(args[0]), OR_NULL(&info, args[1]), sizeof info);
    for (int i = 0; i < 4; i++) {
        CHECK(isfinite(info.tint[i]) && info.quad.uv[i] >= 0 && info.quad.uv[i] <= 1);
        CHECK(isfinite(info.quad.corners[i][0]) && isfinite(info.quad.corners[i][1]));
    }
    return status;
}

ak_status read_track(driver *d, ak_world *world, const uint8_t *args) {
    ak_track_id tracks[MAX_LISTED];
    double weights[MAX_LISTED];
    uint32_t count = ak_world_weights(world, tracks, weights, MAX_LISTED);
    double phases[MAX_LISTED];
    CHECK(ak_world_sync_phases(world, phases, MAX_LISTED) == count);
    for (uint32_t i = 0; i < listed(count); i++) {
        ak_track_info info;
        CHECK(ak_track_read(world, tracks[i], &info, sizeof info) == AK_OK);
        CHECK(info.weight_current == weights[i] && weights[i] >= 0);
        CHECK(info.position >= 0 && info.position <= info.length);
        CHECK(info.sync_phase == phases[i]);
        CHECK(phases[i] == AK_UNSET || (phases[i] >= 0 && phases[i] < 1));
        CHECK(is_text(info.name) && is_text(info.id));
        ak_time now = ak_world_time(world);
        CHECK(info.fade_start <= now && info.fade_start <= info.fade_end);
        CHECK(info.fade_end > now || info.weight_current == info.weight_target);
        CHECK(info.fade_out_start == AK_UNSET || (info.is_playing && info.fade_out_start >= now));
        CHECK(info.fade_out_start <= info.fade_out_end);
        ak_inertia_info inertia;
        CHECK(ak_track_read_inertia(world, tracks[i], &inertia, sizeof inertia) == AK_OK);
        CHECK(inertia.left >= 0 && isfinite(inertia.angle) && isfinite(inertia.distance));
        CHECK(inertia.left > 0 ? ak_world_inertial_tracks(world, NULL, 0) > 0
                               : inertia.angle == 0 && inertia.distance == 0);
        CHECK(ak_node_is_alive(world, info.model) || d->depth > 1); // a callback sees teardowns
    }
    ak_value value = {0};
    ak_status status = ak_track_get_parameter(world, TRACK_ID(args[0]), pick_marker(args[1]),
                                              OR_NULL(&value, args[2]));
    check_value(&value);
    return status;
}

ak_status read_kit(driver *d, ak_world *world, const uint8_t *args) {
    ak_kit_id kit = KIT_ID(args[0]);
    const char *ids[MAX_LISTED];
    check_texts(ids, ak_world_asset_ids(world, ids, MAX_LISTED));
    check_texts(ids, ak_kit_asset_ids(world, kit, ids, MAX_LISTED));
    const ak_anim_def *bank[MAX_LISTED];
    uint32_t count = ak_kit_bank(world, kit, bank, MAX_LISTED);
    CHECK(count == 0 || is_text(bank[0]->name));
    CHECK(ak_kit_find(world, kit, count != 0 ? bank[0]->name : NULL) ==
          (count != 0 ? bank[0] : NULL));
    ak_rig_id rigs[MAX_LISTED];
    count = ak_kit_rigs(world, kit, rigs, MAX_LISTED);
    for (uint32_t i = 0; i < listed(count); i++) {
        ak_rig_info info;
        CHECK(ak_rig_read(world, rigs[i], &info, sizeof info) == AK_OK || d->depth > 1);
    }
    ak_job_id loop = ak_kit_loop(world, kit);
    CHECK(ak_job_is_alive(world, loop) == (loop.bits != 0));
    ak_counts counts;
    return ak_world_counts(world, OR_NULL(&counts, args[1]), sizeof counts);
}

ak_status read_rig(driver *d, ak_world *world, const uint8_t *args) {
    ak_rig_id rig = RIG_ID(args[0]);
    const char *names[MAX_LISTED];
    check_texts(names, ak_rig_loaded(world, rig, names, MAX_LISTED));
    ak_queued_call queued[MAX_LISTED];
    CHECK(ak_rig_queued(world, rig, queued, MAX_LISTED) == 0 || is_text(queued[0].name));
    const char *holder = ak_rig_group_holder(world, rig, pick_marker(args[1]));
    CHECK(holder == NULL || is_text(holder));
    remember(d, TRACK, ak_rig_track(world, rig, pick_name(args[2])).bits);
    ak_rig_info info = {0};
    ak_status status = ak_rig_read(world, rig, OR_NULL(&info, args[3]), sizeof info);
    remember(d, NODE, info.animator.bits);
    return status;
}

ak_status read_handle(driver *d, ak_world *world, const uint8_t *args) {
    ak_handle_sample samples[MAX_LISTED];
    uint32_t count = ak_world_handles(world, samples, MAX_LISTED);
    for (uint32_t i = 0; i < listed(count); i++) {
        CHECK(samples[i].weight >= 0 && samples[i].weight <= 1);
    }
    ak_handle_id handles[MAX_LISTED];
    CHECK(ak_rig_handles(world, RIG_ID(args[0]), handles, MAX_LISTED) <= count || d->depth > 1);
    ak_handle_info info = {0};
    ak_status status =
        ak_handle_read(world, HANDLE_ID(args[1]), OR_NULL(&info, args[2]), sizeof info);
    CHECK(status != AK_OK || is_text(info.name));
    CHECK(info.fade_left >= 0 && (info.is_fading || info.fade_left == 0));
    remember(d, NODE, info.helper.bits);
    remember(d, NODE, info.node.bits);
    return status;
}
