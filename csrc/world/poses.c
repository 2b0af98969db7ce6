#include "world/world.h"

#include "base/memory.h"
#include "base/sized.h"
#include "host/node_properties.h"
#include "play/evaluate.h"
#include "play/model.h"

uint32_t ak_world_models(const ak_world *world, const ak_skeleton *skeleton, ak_node_id *models,
                         uint32_t capacity) {
    uint32_t count = 0;
    if (world == NULL) {
        return 0;
    }
    const aki_play *play = &world->play;
    AKI_EACH_IN_LIST (slot, aki_model_chain(play), play->model_order) {
        const aki_model *model = aki_model_at(play, slot);
        if (aki_same_skeleton(aki_shelf_object(&world->host.shelf, model->skeleton), skeleton)) {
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
    if (!aki_same_skeleton(own, skeleton)) {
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

static void write_poses(aki_play *play, const ak_pose_query *query) {
    const aki_host *host = play->host;
    const ak_skeleton *skeleton = query->skeleton;
    aki_workspace *workspace = &play->for_poses;
    const aki_local_pose *batch[AKI_POSE_BATCH];
    float *rows[AKI_POSE_BATCH];
    uint32_t filled = 0;
    for (uint32_t i = 0; i < query->model_count; i++) {
        if (i % 16 == 0) {
            aki_warm(play, workspace, query->models + i,
                     query->model_count - i < 16 ? query->model_count - i : 16);
        }
        ak_node_id id = query->models[i];
        if (query->stamps != NULL) {
            if (is_throttled(host, id, query->stamps[i])) {
                continue;
            }
            query->stamps[i] = (ak_pose_stamp){id, host->now};
        }
        aki_prefetch_output(query->matrices + (size_t)i * skeleton->joint_count * 16,
                            skeleton->joint_count * 64);
        batch[filled] =
            aki_evaluate(play, workspace, (uint32_t)id.bits, workspace->poses[filled]).pose;
        rows[filled++] = query->matrices + (size_t)i * skeleton->joint_count * 16;
        if (filled == AKI_POSE_BATCH) {
            aki_to_model(play->kernels, skeleton, batch, filled, query->layout, rows,
                         workspace->scratch);
            filled = 0;
        }
    }
    if (filled > 0) {
        aki_to_model(play->kernels, skeleton, batch, filled, query->layout, rows,
                     workspace->scratch);
    }
}

ak_status ak_world_poses(ak_world *world, const ak_pose_query *query) {
    ak_pose_query full = {0};
    if (world == NULL ||
        !aki_sized_read(aki_error(world), "ak_pose_query", &full, sizeof full, query) ||
        !check_query(world, &full)) {
        return aki_refusal(world);
    }
    if (!aki_workspace_reserve(&world->play, &world->play.for_poses)) {
        return AKI_HOST_OUT_OF_MEMORY(&world->host);
    }
    write_poses(&world->play, &full);
    return AK_OK;
}
