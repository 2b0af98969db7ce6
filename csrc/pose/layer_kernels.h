// The kernels that lay one pose over another. Only kernels.h includes this.
#pragma once

static inline void multiply_rotations(const lane a[4], const lane b[4], lane product[4]) {
    product[0] = (a[3] * b[0] + a[0] * b[3]) + (a[1] * b[2] - a[2] * b[1]);
    product[1] = (a[3] * b[1] + a[1] * b[3]) + (a[2] * b[0] - a[0] * b[2]);
    product[2] = (a[3] * b[2] + a[2] * b[3]) + (a[0] * b[1] - a[1] * b[0]);
    product[3] = (a[3] * b[3] - a[0] * b[0]) - (a[1] * b[1] + a[2] * b[2]);
}

// The series of aki_slerp_ratio, far enough for ends up to 45 degrees apart.
static inline lane arc_weight(lane t, lane cosine_less_one) {
    lane sum = lane_splat(1);
    for (int n = 5; n > 0; n--) {
        lane ratio = (t * t - (float)(n * n)) * (1.0F / (float)(n * (2 * n + 1)));
        sum = 1.0F + ratio * cosine_less_one * sum;
    }
    return t * sum;
}

// Slerps `to` back toward `from`, leaving it `t` of the way. Starting from half way keeps the arc
// short, and the series with it.
static inline void slerp_lanes(const lane from[4], lane to[4], lane t) {
    lane at_an_end = t * (1.0F - t) - TINY;
    if (lane_all_negative(at_an_end)) {
        return;
    }
    lane side = dot4(from, to);
    lane middle[4];
    lane nearer[4];
    for (int i = 0; i < 4; i++) {
        lane aligned = negate_where_negative(to[i], side);
        middle[i] = from[i] + aligned;
        nearer[i] = lane_where_negative(t - 0.5F, from[i], aligned);
    }
    lane twice_cosine = lane_sqrt(2.0F + 2.0F * lane_max(side, -side)); // the length of `middle`
    lane onward = lane_max(t + t - 1.0F, 1.0F - (t + t));
    lane cosine_less_one = twice_cosine * 0.5F - 1.0F;
    lane middle_weight = arc_weight(1.0F - onward, cosine_less_one) * (1.0F / twice_cosine);
    lane nearer_weight = arc_weight(onward, cosine_less_one);
    for (int i = 0; i < 4; i++) {
        lane between = middle[i] * middle_weight + nearer[i] * nearer_weight;
        to[i] = lane_where_negative(at_an_end, to[i], between);
    }
}

static ALWAYS_INLINE void lay_rotation(ak_layer_mode mode, const float *layer,
                                       const float *reference, lane weight, float *pose) {
    lane below[4];
    lane result[4];
    load_rotation(pose, below);
    load_rotation(layer, result);
    if (mode == AK_LAYER_ADD || mode == AK_LAYER_MULTIPLY) {
        lane turn[4] = {result[0], result[1], result[2], result[3]};
        if (mode == AK_LAYER_ADD) {
            lane back[4];
            load_rotation(reference, back);
            for (int i = 0; i < 3; i++) {
                back[i] = -back[i];
            }
            multiply_rotations(back, result, turn);
        }
        const lane none[4] = {lane_splat(0), lane_splat(0), lane_splat(0), lane_splat(1)};
        slerp_lanes(none, turn, weight);
        multiply_rotations(below, turn, result);
    } else {
        slerp_lanes(below, result, weight);
    }
    for (int i = 0; i < 4; i++) {
        lane_store(pose + i * AKI_BLOCK, lane_where_negative(weight - TINY, below[i], result[i]));
    }
}

static inline lane lay_number(ak_layer_mode mode, aki_property property, lane below, lane value,
                              lane reference, lane weight) {
    if (mode != AK_LAYER_ADD && mode != AK_LAYER_MULTIPLY) {
        return below * (1.0F - weight) + value * weight;
    }
    if (property == AKI_TRANSLATION) {
        return below + (value - reference) * (weight * (mode == AK_LAYER_ADD ? 1.0F : 0.0F));
    }
    if (mode == AK_LAYER_ADD) { // a reference scale of zero leaves no ratio
        lane vanishing = lane_max(reference, -reference) - 1e-12F;
        lane ratio = value / lane_where_negative(vanishing, lane_splat(1), reference);
        value = lane_where_negative(vanishing, lane_splat(1), ratio);
    }
    return below * (1.0F + (value - 1.0F) * weight);
}

static ALWAYS_INLINE void lay_vector(ak_layer_mode mode, aki_property property, const float *layer,
                                     const float *reference, lane weight, float *pose) {
    const lane most = lane_splat((float)AK_MAX_MAGNITUDE);
    for (uint32_t i = 0; i < 3 * AKI_BLOCK; i += AKI_BLOCK) {
        lane below = lane_load(pose + i);
        lane result = lay_number(mode, property, below, lane_load(layer + i),
                                 lane_load(reference + i), weight);
        result = lane_min(lane_max(result, -most), most);
        lane_store(pose + i, lane_where_negative(weight - TINY, below, result));
    }
}

// How strongly the layer acts, given the weight that lies below it, which it adds its own to.
static inline lane take_weight(ak_layer_mode mode, lane weight, float *weight_below) {
    lane below = lane_load(weight_below);
    if (mode == AK_LAYER_REPLACE) {
        lane_store(weight_below, below + weight);
        return weight / lane_max(below + weight, lane_splat(TINY));
    }
    if (mode == AK_LAYER_OVERRIDE) {
        lane_store(weight_below, below * (1.0F - weight) + weight);
    }
    return weight;
}

static ALWAYS_INLINE void lay_group(ak_layer_mode mode, const aki_overlay *overlay, lane weight,
                                    group_place place, aki_block_weights *below,
                                    aki_local_pose *pose) {
    weight = lane_load(weights_at(overlay->coverage, place)) * weight;
    if (lane_all_negative(weight - TINY)) {
        return;
    }
    weight = lane_where_negative(weight - TINY, lane_splat(0), lane_min(weight, lane_splat(1)));
    if (below != NULL) {
        weight = take_weight(mode, weight, weights_at(below, place));
    }
    if (overlay->tally != NULL) {
        lane_store(weights_at(overlay->tally, place), weight);
    }
    const float *layer = values_at(&overlay->pose[place.block], place);
    const float *reference = values_at(&overlay->reference[place.block], place);
    float *target = values_at(&pose[place.block], place);
    if (place.property == AKI_ROTATION) {
        lay_rotation(mode, layer, reference, weight, target);
    } else {
        lay_vector(mode, place.property, layer, reference, weight, target);
    }
}

static ALWAYS_INLINE void lay_slices(ak_layer_mode mode, const ak_skeleton *skeleton,
                                     const aki_overlay *overlay, aki_block_weights *below,
                                     aki_local_pose *pose) {
    for (uint32_t first = 0; first < skeleton->block_count; first += AKI_SECTION_BLOCKS) {
        section part = section_at(skeleton, first, overlay->mask);
        EACH_WANTED_SLICE (where, part) {
            lane weight = lane_splat(overlay->weight);
            if (overlay->mask != NULL) {
                weight = weight * load_mask(overlay->mask, where);
            }
            lay_group(mode, overlay, weight, place_of(where, AKI_ROTATION), below, pose);
            lay_group(mode, overlay, weight, place_of(where, AKI_TRANSLATION), below, pose);
            lay_group(mode, overlay, weight, place_of(where, AKI_SCALE), below, pose);
        }
    }
}

// Twice, so that the usual mode is compiled without the others.
static void lay(const ak_skeleton *skeleton, const aki_overlay *overlay, aki_block_weights *below,
                aki_local_pose *pose) {
    if (overlay->mode == AK_LAYER_OVERRIDE) {
        lay_slices(AK_LAYER_OVERRIDE, skeleton, overlay, below, pose);
    } else {
        lay_slices(overlay->mode, skeleton, overlay, below, pose);
    }
}
