#include "pose/mixer.h"

#include "base/error.h"
#include "base/vector.h"
#include "pose/keys.h"

#include <stdlib.h>
#include <string.h>

extern const aki_kernels aki_scalar_kernels;
extern const aki_kernels aki_sse2_kernels;
extern const aki_kernels aki_avx2_kernels;

const aki_kernels *aki_choose_kernels(ak_error *error) {
    const aki_kernels *available[3] = {&aki_scalar_kernels}; // slowest first
    size_t count = 1;
#ifdef __x86_64__
    available[count++] = &aki_sse2_kernels;
    if (__builtin_cpu_supports("avx2")) {
        available[count++] = &aki_avx2_kernels;
    }
#endif
    const char *wanted = getenv("ANIMKIT_SIMD");
    if (wanted == NULL || wanted[0] == '\0') {
        return available[count - 1];
    }
    for (size_t i = 0; i < count; i++) {
        if (strcmp(wanted, available[i]->name) == 0) {
            return available[i];
        }
    }
    aki_describe(error, AK_ERROR_ARGUMENT,
                 "ANIMKIT_SIMD is \"%.100s\", but this machine has only scalar%s%s", wanted,
                 count > 1 ? ", sse2" : "", count > 2 ? ", avx2" : "");
    return NULL;
}

size_t aki_local_pose_size(const ak_skeleton *skeleton) {
    return skeleton->block_count * sizeof(aki_local_pose);
}

// The hierarchy's 3x4 matrix for each slot and pose; mixing needs far less.
size_t aki_pose_scratch_size(const ak_skeleton *skeleton) {
    return (size_t)skeleton->block_count * AKI_BLOCK * AKI_POSE_BATCH * 12 * sizeof(float);
}

// Drops entries without weight and puts the highest priority first, keeping the order of equals.
// Returns how many are left.
static uint32_t rank_entries(aki_entry *entries, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        aki_entry entry = entries[i];
        if (entry.weight > 0) {
            uint32_t place = kept++;
            for (; place > 0 && entries[place - 1].priority < entry.priority; place--) {
                entries[place] = entries[place - 1];
            }
            if (place != i) {
                entries[place] = entry;
            }
        }
    }
    return kept;
}

// What the kernels' add_timeline does for a group, for one channel.
static void add_loose(const aki_entry *entry, const aki_loose_channel *channel,
                      const aki_block_weights *share, aki_local_pose *sum) {
    uint32_t slot = channel->slot;
    float weight = share[slot / AKI_BLOCK].of[channel->property][slot % AKI_BLOCK] * entry->weight;
    if (weight == 0) {
        return;
    }
    vec4 value;
    vec4 total;
    aki_read_slot(sum, slot, channel->property, total);
    aki_sample_joint(entry->binding->clip, entry->binding->skeleton, *channel, entry->time, value);
    if (channel->property == AKI_ROTATION) {
        glm_vec4_muladds(value, glm_vec4_dot(total, value) < 0 ? -weight : weight, total);
    } else {
        vec4 rest;
        aki_read_slot(entry->binding->skeleton->rest_pose, slot, channel->property, rest);
        glm_vec3_sub(value, rest, value);
        glm_vec3_muladds(value, weight, total);
    }
    aki_write_slot(sum, slot, channel->property, total);
}

static void add_entry(const aki_kernels *kernels, const aki_entry *entry,
                      const aki_block_weights *share, aki_local_pose *sum) {
    const ak_binding *binding = entry->binding;
    for (uint32_t i = 0; i < binding->timeline_count; i++) {
        kernels->add_timeline(&binding->timelines[i], entry->time, binding->clip->nlerp,
                              entry->weight, share, sum);
    }
    for (uint32_t i = 0; i < binding->loose_count; i++) {
        add_loose(entry, &binding->loose[i], share, sum);
    }
}

void aki_mix(const aki_kernels *kernels, const ak_skeleton *skeleton, aki_entry *entries,
             uint32_t count, aki_local_pose *pose, void *scratch) {
    aki_block_weights *unclaimed = scratch;
    aki_block_weights *share = unclaimed + skeleton->block_count;
    count = rank_entries(entries, count);
    kernels->begin(skeleton, pose, unclaimed);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && entries[end].priority == entries[first].priority) {
            end++;
        }
        kernels->claim(&entries[first], end - first, unclaimed, share);
        for (uint32_t i = first; i < end; i++) {
            add_entry(kernels, &entries[i], share, pose);
        }
    }
    kernels->finish(skeleton, unclaimed, pose);
}
