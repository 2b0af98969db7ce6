#include "play/workspace.h"

#include "play/play.h"

// The memory comes in cache lines, so that its size is not held to 32 bits.
enum {
    LINE = 64
};

static size_t lines(size_t bytes) {
    return (bytes + LINE - 1) / LINE;
}

static void *take(char **cursor, size_t bytes) {
    void *taken = *cursor;
    *cursor += lines(bytes) * LINE;
    return taken;
}

bool aki_workspace_reserve(const aki_play *play, aki_workspace *workspace) {
    const aki_needs *needs = &play->needs;
    size_t entries = needs->entries * sizeof(aki_entry);
    size_t scratch = needs->scratch_size + needs->entries * sizeof(aki_term);
    size_t instances = play->modifier_instances.records.capacity * sizeof(uint32_t);
    size_t controls = AKI_POSE_BATCH * (size_t)play->controls.records.capacity * sizeof(uint32_t);
    size_t total = (AKI_POSE_BATCH + 2) * lines(needs->pose_size) + lines(entries) +
                   2 * lines(instances) + lines(controls) + lines(needs->state_size) +
                   lines(scratch);
    workspace->memory.allocator = &play->host->context.allocator;
    workspace->memory.stride = LINE;
    if (!aki_array_reserve(&workspace->memory, total + 1)) {
        return false;
    }
    workspace->decay = AKI_NO_DECAY;
    char *cursor = workspace->memory.items;
    for (size_t i = 0; i < AKI_POSE_BATCH; i++) {
        workspace->poses[i] = take(&cursor, needs->pose_size);
    }
    workspace->other_pose = take(&cursor, needs->pose_size);
    workspace->saved_pose = take(&cursor, needs->pose_size);
    workspace->entries = take(&cursor, entries);
    workspace->modifier_instances = take(&cursor, instances);
    workspace->stepped_instances = take(&cursor, instances);
    workspace->controls = take(&cursor, controls);
    workspace->state = take(&cursor, needs->state_size);
    workspace->scratch = take(&cursor, scratch);
    return true;
}
