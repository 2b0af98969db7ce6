// The kernel that mixes. Only kernels.h includes this.
//
// It samples a section from each term, and then sums each group over the terms. A plain sum
// has one priority, wants no more weight than there is, and has no need of shares. The functions
// take that and the count apart from the sum, so that common sums are compiled with them known.
#pragma once

// Each priority in turn takes what it wants of the weight that is left, or shares all of that among
// its terms. Returns what is left for the rest pose.
static ALWAYS_INLINE lane claim_weight(const aki_term *terms, uint32_t count, bool is_plain,
                                       group_place place) {
    lane left = lane_splat(1);
    lane wanted = lane_splat(0);
#pragma GCC unroll 2
    for (uint32_t i = 0; i < count; i++) {
        const aki_term *term = &terms[i];
        lane_mask keyed = lane_mask_of(group_of(term, place)->keyed >> place.at);
        lane own = lane_only(keyed, lane_splat(term->weight));
        wanted = i == 0 ? own : wanted + own;
        if (i + 1 == count || (!is_plain && term[1].share != term->share)) {
            if (!is_plain) {
                lane share = left / lane_max(wanted, lane_max(left, lane_splat(TINY)));
                lane_store(weights_at(term->share, place), share);
            }
            left = lane_max(left - wanted, lane_splat(0));
            wanted = lane_splat(0);
        }
    }
    return left;
}

// Once the weight is claimed.
static ALWAYS_INLINE lane weight_of(const aki_term *term, bool is_plain, group_place place) {
    if (is_plain) {
        return lane_splat(term->weight);
    }
    return lane_load(weights_at(term->share, place)) * term->weight;
}

// Translations and scales -------------------------------------------------------------------------

static ALWAYS_INLINE bool is_active(const aki_term *terms, uint32_t count, group_place place) {
    aki_lane_bits active = 0;
    for (uint32_t i = 0; i < count; i++) {
        active |= group_of(&terms[i], place)->active;
    }
    return bits_at(active, place.at) != 0;
}

static ALWAYS_INLINE void sum_vectors(const aki_term *terms, uint32_t count, bool is_plain,
                                      group_place place, const aki_local_pose *rest,
                                      aki_local_pose *pose) {
    lane_value total = load_components(values_at(&rest[place.block], place), AKI_BLOCK, 3);
    if (!is_plain && is_active(terms, count, place)) {
        claim_weight(terms, count, is_plain, place);
    }
#pragma GCC unroll 2
    for (uint32_t i = 0; i < count; i++) {
        if (bits_at(group_of(&terms[i], place)->active, place.at) != 0) {
            lane weight = weight_of(&terms[i], is_plain, place);
            for (size_t axis = 0; axis < 3; axis++) {
                lane offset = lane_load(sampled_at(&terms[i], place) + axis * AKI_BLOCK);
                total.of[axis] = total.of[axis] + offset * weight;
            }
        }
    }
    for (size_t axis = 0; axis < 3; axis++) {
        lane_store(values_at(&pose[place.block], place) + axis * AKI_BLOCK, total.of[axis]);
    }
}

// For a sum that tells what it claimed, or is alone.
static ALWAYS_INLINE void finish_vectors(const aki_sum *sum, uint32_t count, bool is_plain,
                                         group_place place, aki_local_pose *pose) {
    lane claimed = 1.0F - claim_weight(sum->terms, count, is_plain, place);
    if (sum->claimed != NULL) {
        lane_store(weights_at(sum->claimed, place), claimed);
    }
    bool has_all = count == 1 && sum->weight == 1;
    if (sum->is_alone && !has_all && is_active(sum->terms, count, place)) {
        const float *rest = values_at(&sum->skeleton->rest_pose[place.block], place);
        float *out = values_at(&pose[place.block], place);
        lane factor = 1.0F / lane_max(claimed, lane_splat(TINY));
        for (size_t i = 0; i < (size_t)3 * AKI_BLOCK; i += AKI_BLOCK) {
            lane start = lane_load(rest + i);
            lane whole = start + (lane_load(out + i) - start) * factor;
            lane_store(out + i, lane_where_negative(claimed - TINY, start, whole));
        }
    }
}

// Rotations ---------------------------------------------------------------------------------------

// How far apart the rotations of a sum lie. Distances are squared sines of the angle between
// quaternions: while no two from the first reach a total of 1, every pair is on one side, and the
// order of the sum did not matter.
typedef struct rotation_spread {
    lane first[4];
    lane furthest;
    lane furthest_two;
} rotation_spread;

// Zeros count no more than rotations without weight.
static inline void widen_spread(rotation_spread *spread, const lane rotation[4], lane weight) {
    lane counts = -(weight * dot4(rotation, rotation));
    lane is_first = lane_max(counts, dot4(spread->first, spread->first) - 0.5F);
    for (int i = 0; i < 4; i++) {
        spread->first[i] = lane_where_negative(is_first, rotation[i], spread->first[i]);
    }
    lane cosine = dot4(spread->first, rotation);
    lane distance = lane_where_negative(counts, 1.0F - cosine * cosine, lane_splat(0));
    spread->furthest_two = lane_max(spread->furthest_two, spread->furthest + distance);
    spread->furthest = lane_max(spread->furthest, distance);
}

// Replaces the sums in `out` that depended on the order of the terms. Those have a positive excess.
static NEVER_INLINE void settle_conflicts(const aki_term *terms, uint32_t count, bool is_plain,
                                          group_place place, lane excess, aki_local_pose *out) {
    aki_rotation_set sets[LANES];
    for (uint32_t i = 0; i < LANES; i++) {
        sets[i].count = 0;
    }
    float excesses[LANES];
    lane_store(excesses, excess);
    for (const aki_term *term = terms; term < terms + count; term++) {
        float weights[LANES];
        lane_store(weights, weight_of(term, is_plain, place));
        AKI_EACH_BIT (i, bits_at(group_of(term, place)->keyed, place.at)) {
            float value[4];
            aki_read_slot(&term->sampled[place.block % AKI_SECTION_BLOCKS], place.at + i,
                          AKI_ROTATION, value);
            if (excesses[i] > 0) {
                aki_rotation_set_add(&sets[i], aki_quat_from_floats(value), weights[i]);
            }
        }
    }
    for (uint32_t i = 0; i < LANES; i++) {
        if (excesses[i] > 0 && aki_signs_conflict(&sets[i])) {
            aki_quat mean = aki_mean_rotation(&sets[i]);
            float value[4] = {(float)mean.v.x, (float)mean.v.y, (float)mean.v.z, (float)mean.w};
            aki_write_slot(out, place.at + i, AKI_ROTATION, value);
        }
    }
}

static inline lane near_inverse_length(lane squared) {
    return 1.5F - squared * 0.5F;
}

// Where one clip moves a joint, the length is so near 1 that a straight line does for the square
// root. Each lane decides that alone.
static ALWAYS_INLINE lane inverse_length(const lane rotation[4], lane left) {
    lane squared = lane_where_negative(left - 1.0F, dot4(rotation, rotation), lane_splat(1));
    lane excess = squared - 1.0F;
    lane is_near = excess * excess - 1.6e-7F;
    lane line = near_inverse_length(squared);
    if (lane_all_negative(is_near)) {
        return line;
    }
    return lane_where_negative(is_near, line,
                               1.0F / lane_sqrt(lane_max(squared, lane_splat(TINY))));
}

// Mixes the rest pose into unit rotations, with the weight that is left.
static ALWAYS_INLINE void blend_with_rest(lane total[4], lane left, const lane rest[4]) {
    if (lane_all_negative(left - FLT_EPSILON)) {
        for (int i = 0; i < 4; i++) {
            total[i] = total[i] + 0.0F;
        }
        return;
    }
    // Most joints are wholly the one or the other.
    lane is_whole = left * (1.0F - left) - FLT_EPSILON;
    lane whole[4];
    for (int i = 0; i < 4; i++) {
        whole[i] = lane_where_negative(left - 0.5F, total[i], rest[i]);
    }
    if (!lane_all_negative(is_whole)) {
        lane rest_weight = negate_where_negative(left, dot4(total, rest));
        for (int i = 0; i < 4; i++) {
            total[i] = total[i] * (1.0F - left) + rest[i] * rest_weight;
        }
        scale(total, 1.0F / length(total));
        for (int i = 0; i < 4; i++) {
            whole[i] = lane_where_negative(is_whole, whole[i], total[i]);
        }
    }
    for (int i = 0; i < 4; i++) {
        total[i] = whole[i] + 0.0F; // or a zero's sign would tell of terms that had no say
    }
}

// What a sum of rotations leaves to be done.
typedef struct unfinished {
    lane left;
    lane inverse_length;
} unfinished;

static ALWAYS_INLINE unfinished sum_rotations(const aki_term *terms, uint32_t count, bool is_plain,
                                              group_place place, aki_local_pose *out) {
    const lane zero = lane_splat(0);
    lane total[4] = {zero, zero, zero, zero};
    lane left = claim_weight(terms, count, is_plain, place);
    rotation_spread spread = {{zero, zero, zero, zero}, zero, zero};
    bool may_conflict = count > 2;
#pragma GCC unroll 2
    for (uint32_t i = 0; i < count; i++) {
        lane rotation[4];
        load_rotation(sampled_at(&terms[i], place), rotation);
        lane weight = weight_of(&terms[i], is_plain, place);
        if (may_conflict) {
            widen_spread(&spread, rotation, weight);
        }
        // Each rotation joins the sum on the sum's side, so the sum never shrinks.
        weight = i == 0 ? weight : negate_where_negative(weight, dot4(total, rotation));
        for (int axis = 0; axis < 4; axis++) {
            total[axis] = i == 0 ? rotation[axis] * weight : total[axis] + rotation[axis] * weight;
        }
    }
    if (may_conflict && !lane_all_negative(spread.furthest_two - 0.999F)) {
        store_rotation(values_at(out, place), total);
        settle_conflicts(terms, count, is_plain, place, spread.furthest_two - 0.999F, out);
        load_rotation(values_at(out, place), total);
    }
    store_rotation(values_at(out, place), total);
    return (unfinished){left, inverse_length(total, left)};
}

static ALWAYS_INLINE void finish_rotations(bool is_alone, unfinished sum_of, const float *resting,
                                           float *out) {
    lane total[4];
    lane rest[4];
    load_rotation(out, total);
    load_rotation(resting, rest);
    scale(total, sum_of.inverse_length);
    if (is_alone) {
        for (int i = 0; i < 4; i++) {
            total[i] = lane_where_negative(sum_of.left - 1.0F, total[i], rest[i]);
        }
    } else {
        blend_with_rest(total, sum_of.left, rest);
    }
    store_rotation(out, total);
}

// Poses -------------------------------------------------------------------------------------------

// Each square root ends a long chain, so the vectors are mixed while those are under way.
static ALWAYS_INLINE void mix_slices(const aki_sum *sum, uint32_t count, bool is_plain,
                                     section part, aki_local_pose *pose) {
    const aki_term *terms = sum->terms;
    const aki_local_pose *rest = sum->skeleton->rest_pose;
    unfinished sums[AKI_SECTION_BLOCKS][AKI_BLOCK / LANES];
    EACH_WANTED_SLICE (where, part) {
        group_place place = place_of(where, AKI_ROTATION);
        sums[where.block - part.first][where.at / LANES] =
            sum_rotations(terms, count, is_plain, place, &pose[place.block]);
    }
    EACH_WANTED_SLICE (where, part) {
        sum_vectors(terms, count, is_plain, place_of(where, AKI_TRANSLATION), rest, pose);
        sum_vectors(terms, count, is_plain, place_of(where, AKI_SCALE), rest, pose);
    }
    if (sum->claimed != NULL || sum->is_alone || sum->needs_shares) {
        EACH_WANTED_SLICE (where, part) {
            finish_vectors(sum, count, is_plain, place_of(where, AKI_TRANSLATION), pose);
            finish_vectors(sum, count, is_plain, place_of(where, AKI_SCALE), pose);
            if (sum->claimed != NULL) {
                lane_store(weights_at(sum->claimed, place_of(where, AKI_ROTATION)),
                           1.0F - sums[where.block - part.first][where.at / LANES].left);
            }
        }
    }
    bool is_alone = sum->is_alone;
    EACH_WANTED_SLICE (where, part) {
        group_place place = place_of(where, AKI_ROTATION);
        finish_rotations(is_alone, sums[where.block - part.first][where.at / LANES],
                         values_at(&rest[place.block], place),
                         values_at(&pose[place.block], place));
    }
}

static void mix(const aki_sum *sum, aki_local_pose *pose) {
    uint32_t count = sum->count;
    bool is_plain = count > 0 && sum->terms->share == sum->terms[count - 1].share &&
                    sum->weight <= 1 && !sum->needs_shares;
    for (uint32_t first = 0; first < sum->skeleton->block_count; first += AKI_SECTION_BLOCKS) {
        section part = section_at(sum->skeleton, first, sum->mask);
        for (uint32_t i = 0; i < count; i++) {
            sample(&sum->terms[i], part);
        }
        if (is_plain && count == 1) {
            mix_slices(sum, 1, true, part, pose);
        } else if (is_plain && count == 2) {
            mix_slices(sum, 2, true, part, pose);
        } else if (is_plain) {
            mix_slices(sum, count, true, part, pose);
        } else if (count == 2) {
            mix_slices(sum, 2, false, part, pose);
        } else {
            mix_slices(sum, count, false, part, pose);
        }
    }
}
