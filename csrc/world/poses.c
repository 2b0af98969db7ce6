#include "world/world.h"

#include "base/sized.h"
#include "host/node_properties.h"
#include "play/model.h"
#include "play/track.h"
#include "pose/skeleton.h"

// Loading a file twice gives two skeletons, which are as good as one.
static bool same_skeleton(const ak_skeleton *a, const ak_skeleton *b) {
    return a == b || (a != NULL && b != NULL && a->object.hash == b->object.hash &&
                      a->joint_count == b->joint_count && a->object.size == b->object.size);
}

uint32_t ak_world_models(const ak_world *world, const ak_skeleton *skeleton, ak_node_id *models,
                         uint32_t capacity) {
    uint32_t count = 0;
    if (world == NULL) {
        return 0;
    }
    const aki_play *play = &world->play;
    AKI_EACH_IN_LIST (slot, aki_model_chain(play), play->model_order) {
        const aki_model *model = aki_model_at(play, slot);
        if (same_skeleton(aki_shelf_object(&world->host.shelf, model->skeleton), skeleton)) {
            AKI_LIST_ITEM(models, capacity, count, aki_node_id(&world->host, model->node));
        }
    }
    return count;
}

void ak_pose_query_init(ak_pose_query *query, size_t size) {
    aki_sized_write(query, size, &(ak_pose_query){.layout = AK_COLUMN_MAJOR}, sizeof *query);
}

static bool check_model(ak_world *world, ak_node_id id, const ak_skeleton *skeleton) {
    uint32_t node = aki_require_class(world, AK_CLASS_MODEL, id);
    if (node == 0) {
        return false;
    }
    const ak_skeleton *own = aki_node_skeleton(&world->play, node);
    if (!same_skeleton(own, skeleton)) {
        aki_describe(aki_error(world), AK_ERROR_ARGUMENT, "%.100s has %s skeleton",
                     aki_node_name(&world->host, node), own == NULL ? "no" : "another");
        return false;
    }
    return true;
}

static bool check_query(ak_world *world, const ak_pose_query *query) {
    ak_error *error = aki_error(world);
    bool valid =
        aki_check_pointer(error, "skeleton", query->skeleton) &&
        aki_check_range(error, "layout", query->layout, AK_COLUMN_MAJOR, AK_ROW_MAJOR) &&
        (query->model_count == 0 || (aki_check_pointer(error, "models", query->models) &&
                                     aki_check_pointer(error, "matrices", query->matrices)));
    for (uint32_t i = 0; valid && i < query->model_count; i++) {
        valid = check_model(world, query->models[i], query->skeleton);
    }
    return valid;
}

static bool is_throttled(const aki_host *host, ak_node_id model, ak_pose_stamp stamp) {
    uint32_t node = (uint32_t)model.bits;
    if (aki_node_at(host, node)->properties == 0 || stamp.model.bits != model.bits ||
        stamp.time > host->now) {
        return false;
    }
    double rate = aki_node_number(host, node, "pose_rate");
    uint32_t animator = aki_find_animator(host, node);
    return rate > 0 && host->now - stamp.time < ak_from_seconds(1 / rate) && animator != 0 &&
           aki_node_number(host, animator, "prefer_lod_enabled") != 0;
}

// The flat list that the mixer consumes. `entries` has room for every track of the model.
static uint32_t gather_entries(const aki_play *play, const aki_model *model, aki_entry *entries) {
    uint32_t count = 0;
    AKI_EACH_IN_LIST (slot, aki_active_chain(play), model->active_tracks) {
        const aki_track *track = aki_track_at(play, slot);
        if (track->binding != 0) {
            entries[count++] = (aki_entry){
                .binding = aki_shelf_object(&play->host->shelf, track->binding),
                .time = aki_playhead_position(&track->head, play->host->now),
                .weight = (float)aki_track_weight(play, slot),
                .priority = track->priority,
            };
        }
    }
    return count;
}

static void write_poses(ak_world *world, const ak_pose_query *query) {
    const aki_host *host = &world->host;
    const ak_skeleton *skeleton = query->skeleton;
    size_t pose_size = aki_local_pose_size(skeleton);
    char *memory = world->pose_memory.items;
    void *scratch = memory + AKI_POSE_BATCH * pose_size;

    const aki_local_pose *batch[AKI_POSE_BATCH];
    float *rows[AKI_POSE_BATCH];
    uint32_t filled = 0;
    for (uint32_t i = 0; i < query->model_count; i++) {
        ak_node_id id = query->models[i];
        if (query->stamps != NULL) {
            if (is_throttled(host, id, query->stamps[i])) {
                continue;
            }
            query->stamps[i] = (ak_pose_stamp){id, host->now};
        }
        const aki_model *model =
            aki_model_at(&world->play, aki_node_at(host, (uint32_t)id.bits)->payload);
        uint32_t count = gather_entries(&world->play, model, world->entries.items);
        aki_local_pose *pose = (aki_local_pose *)(memory + filled * pose_size);
        aki_mix(world->kernels, skeleton, world->entries.items, count, pose, scratch);
        batch[filled] = pose;
        rows[filled++] = query->matrices + (size_t)i * skeleton->joint_count * 16;
        if (filled == AKI_POSE_BATCH) {
            aki_to_model(world->kernels, skeleton, batch, filled, query->layout, rows, scratch);
            filled = 0;
        }
    }
    if (filled > 0) {
        aki_to_model(world->kernels, skeleton, batch, filled, query->layout, rows, scratch);
    }
}

ak_status ak_world_poses(ak_world *world, const ak_pose_query *query) {
    ak_pose_query full = {0};
    if (world == NULL ||
        !aki_sized_read(aki_error(world), "ak_pose_query", &full, sizeof full, query) ||
        !check_query(world, &full)) {
        return aki_refusal(world);
    }
    size_t memory =
        AKI_POSE_BATCH * aki_local_pose_size(full.skeleton) + aki_pose_scratch_size(full.skeleton);
    if (!aki_array_reserve(&world->pose_memory, memory) ||
        !aki_array_reserve(&world->entries, world->play.most_tracks_on_a_model)) {
        return AKI_HOST_OUT_OF_MEMORY(&world->host);
    }
    write_poses(world, &full);
    return AK_OK;
}
