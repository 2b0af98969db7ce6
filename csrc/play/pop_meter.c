#include "play/pop_meter.h"

#include "play/evaluate.h"
#include "play/model.h"

enum {
    BEFORE,
    AFTER
};

bool aki_pops_begin_step(aki_play *play) {
    aki_pop_meter *meter = &play->pop_meter;
    meter->pops.count = 0;
    if (!meter->is_on) {
        return true;
    }
    size_t joints = 0;
    AKI_EACH_IN_LIST (slot, aki_model_chain(play), play->model_order) {
        const ak_skeleton *skeleton = aki_node_skeleton(play, aki_model_at(play, slot)->node);
        aki_keep_max(&joints, skeleton != NULL ? skeleton->joint_count : 0);
    }
    meter->pops.stride = sizeof(ak_pop);
    meter->matrices.stride = 16 * sizeof(float);
    meter->pops.allocator = meter->matrices.allocator = &play->host->context.allocator;
    return aki_array_reserve(&meter->pops, play->tracks.records.count) &&
           aki_array_reserve(&meter->matrices, 2 * joints) &&
           aki_workspace_reserve(play, &meter->workspace);
}

void aki_pops_free(aki_pop_meter *meter) {
    aki_array_free(&meter->pops);
    aki_array_free(&meter->matrices);
    aki_array_free(&meter->workspace.memory);
}

// The track's model, or 0 if there is nothing to measure.
static uint32_t measured_model(const aki_play *play, uint32_t track) {
    if (!play->pop_meter.is_on) {
        return 0;
    }
    uint32_t node = aki_model_at(play, aki_track_at(play, track)->model)->node;
    return aki_node_skeleton(play, node) != NULL ? node : 0;
}

void aki_pop_before(aki_play *play, uint32_t track) {
    aki_workspace *workspace = &play->pop_meter.workspace;
    uint32_t model = measured_model(play, track);
    if (model != 0) {
        aki_evaluate(play, workspace, model, workspace->poses[BEFORE]);
    }
}

static void find_farthest_joint(aki_play *play, const ak_skeleton *skeleton, ak_pop *pop) {
    aki_pop_meter *meter = &play->pop_meter;
    float *first = meter->matrices.items;
    float *const matrices[] = {first, first + 16 * (size_t)skeleton->joint_count};
    for (int side = BEFORE; side <= AFTER; side++) {
        aki_to_model(play->kernels, skeleton, meter->workspace.poses[side], AK_COLUMN_MAJOR,
                     matrices[side], meter->workspace.scratch);
    }
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        size_t translation = 16 * (size_t)joint + 12;
        double distance = aki_length(aki_sub(aki_vec_from_floats(matrices[AFTER] + translation),
                                             aki_vec_from_floats(matrices[BEFORE] + translation)));
        if (distance > pop->distance) {
            pop->distance = distance;
            pop->joint = joint;
        }
    }
}

void aki_pop_after(aki_play *play, uint32_t track, ak_pop pop) {
    aki_pop_meter *meter = &play->pop_meter;
    uint32_t model = measured_model(play, track);
    if (model == 0) {
        return;
    }
    aki_evaluate(play, &meter->workspace, model, meter->workspace.poses[AFTER]);
    find_farthest_joint(play, aki_node_skeleton(play, model), &pop);
    pop.track.bits = aki_pool_id(&play->tracks, track);
    pop.time = play->host->now;

    while (meter->pops.count <= track) {
        aki_array_push(&meter->pops);
    }
    ak_pop *largest = (ak_pop *)meter->pops.items + track;
    if (pop.distance >= largest->distance) {
        *largest = pop;
    }
}
