#include "pose/mixer.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/platform.h"
#include "pose/model_space.h"

#include <string.h>

extern const aki_kernels aki_scalar_kernels;
extern const aki_kernels aki_sse2_kernels;
extern const aki_kernels aki_avx2_kernels;
extern const aki_kernels aki_avx512_kernels;
extern const aki_kernels aki_neon_kernels;

const aki_kernels *aki_choose_kernels(ak_error *error) {
    const aki_kernels *available[4] = {&aki_scalar_kernels}; // slowest first
    size_t count = 1;
#ifdef __x86_64__
    available[count++] = &aki_sse2_kernels;
    if (aki_vector_bits() >= 256) {
        available[count++] = &aki_avx2_kernels;
    }
    if (aki_vector_bits() >= 512) {
        available[count++] = &aki_avx512_kernels;
    }
#elif defined(__aarch64__)
    available[count++] = &aki_neon_kernels;
#endif
    char wanted[101];
    aki_read_environment("ANIMKIT_SIMD", wanted, sizeof wanted);
    if (wanted[0] == '\0') {
        return available[count - 1];
    }
    for (size_t i = 0; i < count; i++) {
        if (strcmp(wanted, available[i]->name) == 0) {
            return available[i];
        }
    }
    aki_describe(error, AK_ERROR_ARGUMENT,
                 "ANIMKIT_SIMD is \"%s\", but this machine has only scalar%s%s%s%s", wanted,
                 count > 1 ? ", " : "", count > 1 ? available[1]->name : "",
                 count > 2 ? ", avx2" : "", count > 3 ? ", avx512" : "");
    return NULL;
}

size_t aki_local_pose_size(const ak_skeleton *skeleton) {
    return skeleton->block_count * sizeof(aki_local_pose);
}

// The poses and the weights that mixing keeps in the scratch, each as long as the skeleton.
enum {
    LAYER_POSE,
    ADDED_POSE,
    REFERENCE_POSE,
    SCRATCH_POSES,
};
enum {
    BASE_WEIGHTS, // what lies below a layer
    LAYER_WEIGHTS,
    ADDED_WEIGHTS,
    SPARE_SHARE,
    SHARES, // one for each priority
    SCRATCH_WEIGHTS = SHARES + AKI_PRIORITIES,
};

// After the poses and weights come the slots of a layer in model space.
#define BLOCK_SCRATCH                                                                              \
    (SCRATCH_POSES * sizeof(aki_local_pose) + SCRATCH_WEIGHTS * sizeof(aki_block_weights) +        \
     AKI_BLOCK * sizeof(aki_model_slot))
_Static_assert(BLOCK_SCRATCH % 64 == 0 && BLOCK_SCRATCH >= sizeof(float[AKI_BLOCK + 1][12 + 16]),
               "it also holds the hierarchy's two matrices for each slot, and the identity");

size_t aki_pose_scratch_size(const ak_skeleton *skeleton) {
    return skeleton->block_count * BLOCK_SCRATCH + sizeof(aki_term);
}

// Additive entries come last, and then the highest priority first.
static int rank_of(const aki_entry *entry) {
    return entry->priority - (entry->additive ? AKI_PRIORITIES : 0);
}

// Drops entries without weight and sorts, keeping the order of equals. Returns how many are left.
static uint32_t rank_entries(aki_entry *entries, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (entries[i].weight <= 0) {
            continue;
        }
        uint32_t place = kept++;
        while (place > 0 && rank_of(&entries[place - 1]) < rank_of(&entries[i])) {
            place--;
        }
        if (place != i) {
            aki_entry entry = entries[i];
            memmove(&entries[place + 1], &entries[place], (kept - 1 - place) * sizeof entry);
            entries[place] = entry;
        }
    }
    return kept;
}

typedef struct mixer {
    const aki_kernels *kernels;
    const ak_skeleton *skeleton;
    void *scratch;
} mixer;

static aki_local_pose *scratch_pose(const mixer *self, int which) {
    return (aki_local_pose *)self->scratch + (size_t)which * self->skeleton->block_count;
}

static aki_block_weights *scratch_weights(const mixer *self, int which) {
    return (aki_block_weights *)scratch_pose(self, SCRATCH_POSES) +
           (size_t)which * self->skeleton->block_count;
}

static aki_block_weights *share_of(const mixer *self, const aki_entry *entry) {
    return scratch_weights(self, SHARES + entry->priority - AK_PRIORITY_CORE);
}

// A crowd plays more clips than a cache holds. The processor finds the rest of long rows by
// itself.
static void prefetch_rows(const aki_cursor *cursor) {
    size_t floats = (size_t)(cursor->to - cursor->from) + cursor->binding->timeline.row_floats;
    aki_prefetch(cursor->from, (floats < 1024 ? floats : 1024) * sizeof(float));
}

static void tally_term(const aki_term *term, aki_block_weights *tally) {
    const ak_binding *binding = term->cursor.binding;
    for (uint32_t block = 0; block < binding->skeleton->block_count; block++) {
        for (aki_property property = 0; property < AKI_JOINT_PROPERTIES; property++) {
            for (uint32_t lane = 0; lane < AKI_BLOCK; lane++) {
                bool is_keyed = aki_has_channel(binding, block * AKI_BLOCK + lane, property);
                tally[block].of[property][lane] =
                    is_keyed ? term->share[block].of[property][lane] * term->weight : 0;
            }
        }
    }
}

// Sums ranked entries up to the first additive one, whose index it returns. `sum` says how to
// finish. Only the shares of a mix that `keeps_shares` are there for its additive entries; any
// other is of one priority.
static uint32_t sum_entries(const mixer *self, const aki_entry *entries, uint32_t count,
                            bool keeps_shares, aki_sum *sum, aki_local_pose *pose) {
    aki_term *terms = aki_at(self->scratch, self->skeleton->block_count * BLOCK_SCRATCH);
    uint32_t summed = 0;
    float weight = 0;
    bool tallies = false;
    for (; summed < count && !entries[summed].additive; summed++) {
        const aki_entry *entry = &entries[summed];
        aki_term *term = &terms[summed];
        term->groups = entry->binding->groups;
        term->share = keeps_shares ? share_of(self, entry) : scratch_weights(self, SPARE_SHARE);
        term->weight = entry->weight;
        term->next_loose = 0;
        aki_seek(entry->binding, entry->time, &term->cursor);
        if (sum->mask == NULL) {
            prefetch_rows(&term->cursor);
        }
        weight += entry->weight;
        tallies |= entry->tally != NULL;
    }
    sum->skeleton = self->skeleton;
    sum->terms = terms;
    sum->count = summed;
    sum->weight = weight;
    sum->needs_shares = tallies || summed < count;
    sum->mask = sum->needs_shares ? NULL : sum->mask;
    self->kernels->mix(sum, pose);
    for (uint32_t i = 0; tallies && i < summed; i++) {
        if (entries[i].tally != NULL) {
            tally_term(&terms[i], entries[i].tally);
        }
    }
    return summed;
}

static void sample_reference(const mixer *self, const ak_binding *binding) {
    aki_entry entry = {.binding = binding, .weight = 1};
    sum_entries(self, &entry, 1, false, &(aki_sum){.is_alone = true},
                scratch_pose(self, REFERENCE_POSE));
}

static bool same_overlay(const aki_entry *a, const aki_entry *b) {
    return a->reference != NULL && a->reference == b->reference && a->overlay == b->overlay &&
           a->priority == b->priority;
}

static void scale_weights(const mixer *self, aki_block_weights *weights,
                          const aki_block_weights *by, float factor) {
    for (uint32_t i = 0; i < self->skeleton->block_count * AKI_JOINT_PROPERTIES * AKI_BLOCK; i++) {
        ((float *)weights)[i] *= ((const float *)by)[i] * factor;
    }
}

// It yields to higher priorities as far as the others of its own priority do.
static void add_overlay(const mixer *self, aki_entry *entries, uint32_t count,
                        aki_local_pose *pose) {
    aki_block_weights *coverage = scratch_weights(self, ADDED_WEIGHTS);
    aki_local_pose *added = scratch_pose(self, ADDED_POSE);
    aki_overlay overlay = {
        .mode = AK_LAYER_ADD,
        .coverage = coverage,
        .pose = added,
        .reference = scratch_pose(self, REFERENCE_POSE),
    };
    for (uint32_t i = 0; i < count; i++) {
        overlay.weight += entries[i].weight;
    }
    for (uint32_t i = 0; i < count; i++) {
        entries[i].weight /= overlay.weight;
        entries[i].additive = false;
    }
    sum_entries(self, entries, count, false, &(aki_sum){.is_alone = true, .claimed = coverage},
                added);
    sample_reference(self, entries->reference != NULL ? entries->reference : entries->binding);
    scale_weights(self, coverage, share_of(self, entries), 1);
    self->kernels->lay(self->skeleton, &overlay, NULL, pose);
    for (uint32_t i = 0; i < count && entries[i].tally != NULL; i++) {
        scale_weights(self, entries[i].tally, share_of(self, entries), overlay.weight);
    }
}

static void add_on_top(const mixer *self, aki_entry *entries, uint32_t summed, uint32_t count,
                       aki_local_pose *pose) {
    for (uint32_t first = summed, end; first < count; first = end) {
        end = first + 1;
        while (end < count && same_overlay(&entries[first], &entries[end])) {
            end++;
        }
        bool has_base = false; // its weight may have been too small for a float
        for (uint32_t i = 0; i < summed; i++) {
            has_base |= entries[i].priority == entries[first].priority;
        }
        if (has_base) {
            add_overlay(self, &entries[first], end - first, pose);
        }
    }
}

static inline void mix_over_rest(const mixer *self, aki_entry *entries, uint32_t count,
                                 aki_sum *sum, aki_local_pose *pose) {
    count = rank_entries(entries, count);
    uint32_t summed = sum_entries(self, entries, count, true, sum, pose);
    if (summed < count) {
        add_on_top(self, entries, summed, count, pose);
    }
}

void aki_mix(const aki_kernels *kernels, const ak_skeleton *skeleton, aki_entry *entries,
             uint32_t count, aki_local_pose *pose, void *scratch) {
    mix_over_rest(&(mixer){kernels, skeleton, scratch}, entries, count, &(aki_sum){0}, pose);
}

void aki_mix_part(const aki_kernels *kernels, const ak_skeleton *skeleton, const float *mask,
                  aki_entry *entries, uint32_t count, aki_local_pose *pose, void *scratch) {
    mix_over_rest(&(mixer){kernels, skeleton, scratch}, entries, count, &(aki_sum){.mask = mask},
                  pose);
}

void aki_mix_base(const aki_kernels *kernels, const ak_skeleton *skeleton, aki_entry *entries,
                  uint32_t count, aki_local_pose *pose, void *scratch) {
    const mixer *self = &(mixer){kernels, skeleton, scratch};
    mix_over_rest(self, entries, count, &(aki_sum){.claimed = scratch_weights(self, BASE_WEIGHTS)},
                  pose);
}

void aki_tally_rest(const ak_skeleton *skeleton, void *scratch, aki_block_weights *tally) {
    const float *claimed =
        (float *)scratch_weights(&(mixer){NULL, skeleton, scratch}, BASE_WEIGHTS);
    for (uint32_t i = 0; i < skeleton->block_count * AKI_JOINT_PROPERTIES * AKI_BLOCK; i++) {
        ((float *)tally)[i] = 1 - claimed[i];
    }
}

// A rotation in model space depends on the joints above the mask too.
static const float *joints_needed(aki_layering layer) {
    return layer.in_model_space ? NULL : layer.mask;
}

static void lay_in_model_space(const mixer *self, aki_overlay overlay,
                               aki_block_weights *weight_below, aki_local_pose *pose) {
    const ak_skeleton *skeleton = self->skeleton;
    aki_local_pose *below = scratch_pose(self, ADDED_POSE);
    memcpy(below, pose, aki_local_pose_size(skeleton));
    overlay.tally = overlay.tally != NULL ? overlay.tally : scratch_weights(self, ADDED_WEIGHTS);
    memset(overlay.tally, 0, skeleton->block_count * sizeof *overlay.tally);
    self->kernels->lay(skeleton, &overlay, weight_below, pose);
    aki_lay_in_model_space(skeleton, &overlay, below,
                           (aki_model_slot *)scratch_weights(self, SCRATCH_WEIGHTS), pose);
}

static void mix_reference(const mixer *self, aki_layering layer, aki_entry *entries,
                          uint32_t count) {
    if (layer.reference != NULL) {
        sample_reference(self, layer.reference);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        entries[i].time = 0;
    }
    aki_sum sum = {.is_alone = true, .mask = joints_needed(layer)};
    sum_entries(self, entries, count, true, &sum, scratch_pose(self, REFERENCE_POSE));
}

void aki_mix_layer(const aki_kernels *kernels, const ak_skeleton *skeleton, aki_layering layer,
                   aki_entry *entries, uint32_t count, aki_local_pose *pose, void *scratch) {
    const mixer *self = &(mixer){kernels, skeleton, scratch};
    count = rank_entries(entries, count);
    if (count == 0) {
        return;
    }
    aki_block_weights *coverage = scratch_weights(self, LAYER_WEIGHTS);
    aki_local_pose *own = scratch_pose(self, LAYER_POSE);
    aki_sum sum = {.is_alone = true, .mask = joints_needed(layer), .claimed = coverage};
    uint32_t summed = sum_entries(self, entries, count, true, &sum, own);
    add_on_top(self, entries, summed, count, own);

    aki_overlay overlay = {layer.mode, layer.weight, layer.mask, coverage, own, own, layer.tally};
    if (layer.mode == AK_LAYER_ADD) {
        mix_reference(self, layer, entries, summed);
        overlay.reference = scratch_pose(self, REFERENCE_POSE);
    }
    aki_block_weights *weight_below =
        layer.keeps_weight ? scratch_weights(self, BASE_WEIGHTS) : NULL;
    if (layer.in_model_space) {
        lay_in_model_space(self, overlay, weight_below, pose);
    } else {
        kernels->lay(skeleton, &overlay, weight_below, pose);
    }
}
