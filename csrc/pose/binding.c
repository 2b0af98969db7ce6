#include "pose/binding.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/sized.h"
#include "pose/compressed_lanes.h"
#include "pose/ground.h"
#include "pose/lane_keys.h"
#include "pose/packing.h"
#include "pose/rows.h"

#include <string.h>

// A compressed group keeps there the least that each moving component is.
static size_t still_bytes(const aki_group_plan *plan) {
    bool has_any = plan->constant != 0 || plan->kind == AKI_GROUP_COMPRESSED;
    return has_any ? aki_property_width(plan->property) * sizeof(float[AKI_BLOCK]) : 0;
}

static void fill_still_lanes(const aki_group_plan *plan, float (*still)[AKI_BLOCK]) {
    AKI_EACH_BIT (lane, plan->constant) {
        float value[4];
        aki_packed_key(plan, lane, 0, value);
        aki_flush_packed(plan, value);
        for (uint32_t i = 0; i < aki_property_width(plan->property); i++) {
            still[i][lane] = value[i];
        }
    }
}

static void fill_groups(ak_binding *binding, const aki_packing *packing, void *stills) {
    static const _Alignas(64) float zeros[4][AKI_BLOCK] = {0};
    for (uint32_t i = 0; i < packing->group_count; i++) {
        const aki_group_plan *plan = &packing->groups[i];
        aki_group *group = &binding->groups[plan->block][plan->property];
        *group = (aki_group){
            .still = zeros,
            .place = plan->place,
            .active = plan->moving | plan->constant | plan->loose,
            .moving = plan->moving,
            .eased = plan->eased,
            .kind = plan->kind,
            .stride = plan->stride,
        };
        binding->is_linear &= plan->kind <= AKI_GROUP_ROWS;
        if (still_bytes(plan) > 0) {
            group->still = stills;
            fill_still_lanes(plan, stills);
            stills = aki_at(stills, still_bytes(plan));
        }
        for (uint32_t lane = 0; lane < AKI_BLOCK; lane++) {
            group->keyed |= (plan->keys[lane] != NULL) << lane;
        }
        AKI_EACH_BIT (lane, plan->loose) {
            binding->loose[binding->loose_count++] = aki_planned_channel(plan, lane);
        }
    }
}

static void finalize(aki_object *object) {
    ak_binding *binding = (ak_binding *)object;
    aki_release(binding->ground);
    aki_release(binding->compressed);
    aki_release(binding->clip);
    aki_release(binding->skeleton);
}

static ak_binding *build(const ak_allocator *allocator, const ak_clip *clip,
                         const ak_skeleton *skeleton, const aki_packing *packing) {
    size_t all_still_bytes = 0;
    for (uint32_t i = 0; i < packing->group_count; i++) {
        all_still_bytes += still_bytes(&packing->groups[i]);
    }
    size_t size = sizeof(ak_binding);
    size_t groups = aki_reserve(&size, skeleton->block_count * sizeof(aki_group[3]));
    size_t stills = aki_reserve(&size, all_still_bytes);
    size_t loose = aki_reserve(&size, packing->loose_count * sizeof(aki_loose_channel));
    size_t rows = aki_reserve(&size, aki_rows_size(&packing->timeline));
    size_t lane_keys =
        aki_reserve(&size, aki_lane_keys_size(packing->groups, packing->group_count));
    size_t piece_bytes = packing->easings->piece_count * sizeof(aki_easing_piece);
    size_t pieces = aki_reserve(&size, piece_bytes);
    ak_binding *binding = aki_object_create(allocator, size);
    if (binding == NULL) {
        return NULL;
    }
    binding->object.finalize = finalize;
    binding->clip = aki_retain(clip);
    binding->skeleton = aki_retain(skeleton);
    binding->fits = ak_clip_fits(clip, skeleton, NULL);
    binding->has_spare_channels = packing->channel_count < clip->channel_count;
    binding->is_linear = clip->compressed == NULL;
    binding->groups = aki_at(binding, groups);
    binding->loose = aki_at(binding, loose);
    binding->pieces = memcpy(aki_at(binding, pieces), packing->easings->pieces, piece_bytes);
    binding->timeline = packing->timeline;
    binding->lane_keys = aki_at(binding, lane_keys);
    fill_groups(binding, packing, aki_at(binding, stills));
    aki_fill_rows(&binding->timeline, packing->groups, packing->group_count, packing->easings,
                  aki_at(binding, rows));
    aki_fill_lane_keys(packing->groups, packing->group_count, packing->easings, binding->pieces,
                       binding->lane_keys);
    return binding;
}

static ak_binding *build_compressed(const ak_allocator *allocator, const ak_clip *clip,
                                    const ak_skeleton *skeleton, const aki_ground *ground,
                                    aki_packing *packing) {
    aki_compressed_lanes *lanes = aki_plan_compressed_lanes(packing, allocator, clip, ground);
    ak_binding *binding = lanes != NULL ? build(allocator, clip, skeleton, packing) : NULL;
    if (binding == NULL) {
        aki_release(lanes);
        return NULL;
    }
    aki_fill_compressed_lanes(binding, lanes, ground);
    return binding;
}

ak_binding *aki_binding_create(const ak_allocator *allocator, const ak_clip *clip,
                               const ak_skeleton *skeleton, int32_t root, uint32_t axes,
                               ak_error *error) {
    ak_allocator chosen;
    if (!aki_choose_allocator(error, allocator, &chosen)) {
        return NULL;
    }
    ak_clip *plain = clip->compressed != NULL
                         ? aki_unpack_for_binding(&chosen, clip, skeleton, root, axes)
                         : aki_retain(clip);
    aki_ground *ground =
        plain != NULL && root >= 0 ? aki_ground_create(&chosen, plain, skeleton, root, axes) : NULL;
    aki_packing packing;
    ak_binding *binding = NULL;
    if (plain != NULL && (root < 0 || ground != NULL) &&
        aki_plan_packing(&packing, &chosen, plain, skeleton, ground)) {
        binding = clip->compressed != NULL
                      ? build_compressed(&chosen, clip, skeleton, ground, &packing)
                      : build(&chosen, clip, skeleton, &packing);
        aki_free_packing(&packing, &chosen);
    }
    aki_release(plain);
    if (binding == NULL) {
        aki_release(ground);
        (void)AKI_OUT_OF_MEMORY(error);
        return NULL;
    }
    binding->root = root;
    binding->axes = axes;
    binding->ground = ground;
    uint64_t travel = (uint64_t)root + ((uint64_t)axes << 32);
    binding->object.hash =
        aki_hash_word(aki_hash_word(travel, clip->object.hash), skeleton->object.hash);
    return binding;
}

void ak_binding_def_init(ak_binding_def *def, size_t size) {
    aki_sized_write(def, size, &(ak_binding_def){0}, sizeof *def);
}

ak_binding *ak_binding_create(const ak_binding_def *def, ak_error *error) {
    ak_binding_def given = {0};
    if (!aki_sized_read(error, "ak_binding_def", &given, sizeof given, def) ||
        !aki_check_pointer(error, "clip", given.clip) ||
        !aki_check_pointer(error, "skeleton", given.skeleton)) {
        return NULL;
    }
    return aki_binding_create(given.allocator, given.clip, given.skeleton, -1, 0, error);
}

ak_binding *ak_binding_retain(const ak_binding *binding) {
    return aki_retain(binding);
}

void ak_binding_release(const ak_binding *binding) {
    aki_release(binding);
}

const ak_clip *ak_binding_clip(const ak_binding *binding) {
    return binding != NULL ? binding->clip : NULL;
}

const ak_skeleton *ak_binding_skeleton(const ak_binding *binding) {
    return binding != NULL ? binding->skeleton : NULL;
}

size_t ak_binding_bytes(const ak_binding *binding) {
    if (binding == NULL) {
        return 0;
    }
    const aki_compressed_lanes *lanes = binding->compressed;
    return binding->object.size +
           (lanes != NULL ? lanes->object.size + ak_clip_bytes(lanes->unpacked) : 0);
}
