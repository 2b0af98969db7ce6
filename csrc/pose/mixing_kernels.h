// The kernel that samples and mixes. Only kernels.h includes this.
//
// It makes a pose in one pass: each group is summed over all terms in registers and
// stored once, and only rotations are visited again. A plain sum has one priority, no loose channel
// and no need of shares. The functions take that and the count apart from the sum, so that common
// sums are compiled with them known.
#pragma once

// The lanes of one property in one block.
typedef struct group_place {
    uint32_t block;
    uint32_t at;
    aki_property property;
} group_place;

static inline float *weights_at(aki_block_weights *weights, group_place place) {
    return &weights[place.block].of[place.property][place.at];
}

static inline float *values_at(const aki_local_pose *block, group_place place) {
    return floats_at(block, aki_first_component(place.property), place.at);
}

static inline const aki_group *group_of(const aki_term *term, group_place place) {
    return &term->groups[place.block][place.property];
}

static inline lane wanted_by(const aki_term *term, group_place place) {
    return lane_load(weights_at(term->keyed, place)) * term->weight;
}

// The weight that higher priorities have left, and the factor that fits this one's into that.
typedef struct claims {
    lane left;
    lane share;
    bool fits; // a plain sum wants no more than there is, so its share is 1
} claims;

// The weight that a term is mixed with. The first of each priority claims for them all.
static ALWAYS_INLINE lane weigh_term(const aki_term *terms, uint32_t index, uint32_t count,
                                     bool is_plain, group_place place, claims *claim) {
    const aki_term *term = &terms[index];
    if (index == 0 || (!is_plain && term->share != term[-1].share)) {
        lane wanted = wanted_by(term, place);
        for (uint32_t i = index + 1; i < count && (is_plain || terms[i].share == term->share);
             i++) {
            wanted = wanted + wanted_by(&terms[i], place);
        }
        claim->share = claim->left;
        if (!is_plain || !claim->fits) {
            claim->share = claim->left / lane_max(wanted, lane_max(claim->left, lane_splat(TINY)));
        }
        claim->left = lane_max(claim->left - wanted, lane_splat(0));
        if (!is_plain || (count > 2 && place.property == AKI_ROTATION)) { // to settle conflicts
            lane_store(weights_at(term->share, place), claim->share);
        }
    }
    return claim->share * term->weight;
}

// Translations and scales -------------------------------------------------------------------------

static ALWAYS_INLINE void mix_vectors(const aki_sum *sum, uint32_t count, bool is_plain,
                                      group_place place, const aki_local_pose *rest,
                                      aki_local_pose *out) {
    const float *resting = values_at(rest, place);
    lane total[3] = {lane_load(resting), lane_load(resting + AKI_BLOCK),
                     lane_load(resting + 2 * AKI_BLOCK)};
    bool stays_at_rest = true;
    for (uint32_t i = 0; i < count; i++) {
        const aki_term *term = &sum->terms[i];
        stays_at_rest &=
            group_of(term, place)->kind == AKI_GROUP_EMPTY && (is_plain || !term->has_loose);
    }
    if (!stays_at_rest || sum->claimed != NULL || (!is_plain && sum->needs_shares)) {
        claims claim = {.left = lane_splat(1), .fits = sum->weight <= 1};
#pragma GCC unroll 2
        for (uint32_t i = 0; i < count; i++) {
            const aki_term *term = &sum->terms[i];
            lane weight = weigh_term(sum->terms, i, count, is_plain, place, &claim);
            if (group_of(term, place)->kind != AKI_GROUP_EMPTY) {
                lane offset[3];
                sample_vector(&term->cursor, group_of(term, place), place.at, offset);
                for (int axis = 0; axis < 3; axis++) {
                    total[axis] = total[axis] + offset[axis] * weight;
                }
            }
            if (!is_plain && term->has_loose) {
                for (int axis = 0; axis < 3; axis++) {
                    lane offset = lane_load(values_at(&term->loose, place) + axis * AKI_BLOCK);
                    total[axis] = total[axis] + offset * weight;
                }
            }
        }
        lane claimed = 1.0F - claim.left;
        if (sum->claimed != NULL) {
            lane_store(weights_at(sum->claimed, place), claimed);
        }
        if (sum->is_alone && !stays_at_rest) {
            lane factor = 1.0F / lane_max(claimed, lane_splat(TINY));
            for (int axis = 0; axis < 3; axis++) {
                lane start = lane_load(resting + axis * AKI_BLOCK);
                lane whole = start + (total[axis] - start) * factor;
                total[axis] = lane_where_negative(claimed - TINY, start, whole);
            }
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        lane_store(values_at(out, place) + axis * AKI_BLOCK, total[axis]);
    }
}

// Rotations ---------------------------------------------------------------------------------------

// Zeros in the lanes that the term has no channel for.
static ALWAYS_INLINE void sample_term(const aki_term *term, bool is_plain, group_place place,
                                      lane rotation[4]) {
    if (group_of(term, place)->kind != AKI_GROUP_EMPTY) {
        sample_rotation(&term->cursor, group_of(term, place), place.at, rotation);
    } else {
        rotation[0] = rotation[1] = rotation[2] = rotation[3] = lane_splat(0);
    }
    if (!is_plain && term->has_loose) {
        for (int i = 0; i < 4; i++) {
            rotation[i] = rotation[i] + lane_load(values_at(&term->loose, place) + i * AKI_BLOCK);
        }
    }
}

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
static NEVER_INLINE void settle_conflicts(const aki_sum *sum, group_place place, lane excess,
                                          aki_local_pose *out) {
    aki_rotation_set sets[LANES];
    for (uint32_t i = 0; i < LANES; i++) {
        sets[i].count = 0;
    }
    float excesses[LANES];
    lane_store(excesses, excess);
    aki_local_pose sampled = {0};
    for (const aki_term *term = sum->terms; term < sum->terms + sum->count; term++) {
        lane rotation[4];
        sample_term(term, false, place, rotation);
        store_rotation(values_at(&sampled, place), rotation);
        for (uint32_t i = 0; i < LANES; i++) {
            float value[4];
            aki_read_slot(&sampled, place.at + i, AKI_ROTATION, value);
            float share = weights_at(term->keyed, place)[i] * weights_at(term->share, place)[i];
            if (excesses[i] > 0) {
                aki_rotation_set_add(&sets[i], aki_quat_from_floats(value), share * term->weight);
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

// Makes a sum a unit rotation, with the rest pose in the weight that is left.
static ALWAYS_INLINE void blend_with_rest(lane total[4], lane left, const float *resting) {
    lane total_weight = (1.0F - left) * inverse_length(total);
    if (lane_all_negative(left - FLT_MIN)) {
        for (int i = 0; i < 4; i++) {
            total[i] = total[i] * total_weight + 0.0F; // as below, a zero loses its sign
        }
        return;
    }
    lane rest[4];
    load_rotation(resting, rest);
    lane rest_weight = negate_where_negative(left, dot4(total, rest));
    for (int i = 0; i < 4; i++) {
        total[i] = (total[i] * total_weight + 0.0F) + rest[i] * rest_weight;
    }
    // Only a blend of the two is short of unit length, and most poses have none. The others must
    // keep their bits, or they would depend on their neighbours.
    lane unblended = left * (1.0F - left) - FLT_EPSILON;
    if (!lane_all_negative(unblended)) {
        scale(total, lane_where_negative(unblended, lane_splat(1), 1.0F / length(total)));
    }
}

static ALWAYS_INLINE void mix_rotations(const aki_sum *sum, uint32_t count, bool is_plain,
                                        group_place place, aki_local_pose *out) {
    const lane zero = lane_splat(0);
    lane total[4] = {zero, zero, zero, zero};
    claims claim = {.left = lane_splat(1), .fits = sum->weight <= 1};
    rotation_spread spread = {{zero, zero, zero, zero}, zero, zero};
    bool may_conflict = count > 2;
#pragma GCC unroll 2
    for (uint32_t i = 0; i < count; i++) {
        lane rotation[4];
        sample_term(&sum->terms[i], is_plain, place, rotation);
        lane weight = weigh_term(sum->terms, i, count, is_plain, place, &claim);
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
        settle_conflicts(sum, place, spread.furthest_two - 0.999F, out);
        load_rotation(values_at(out, place), total);
    }
    store_rotation(values_at(out, place), total);
    lane_store(weights_at(sum->unclaimed, place), claim.left);
}

static inline void finish_rotations(const aki_sum *sum, group_place place,
                                    const aki_local_pose *rest, aki_local_pose *out) {
    lane total[4];
    load_rotation(values_at(out, place), total);
    lane left = lane_load(weights_at(sum->unclaimed, place));
    lane claimed = 1.0F - left;
    if (sum->claimed != NULL) {
        lane_store(weights_at(sum->claimed, place), claimed);
    }
    if (sum->is_alone) {
        lane factor = 1.0F / length(total);
        for (int i = 0; i < 4; i++) {
            lane resting = lane_load(values_at(rest, place) + i * AKI_BLOCK);
            total[i] = lane_where_negative(claimed - TINY, resting, total[i] * factor);
        }
    } else {
        blend_with_rest(total, left, values_at(rest, place));
    }
    store_rotation(values_at(out, place), total);
}

// Poses -------------------------------------------------------------------------------------------

static inline bool is_masked_out(const float *mask, uint32_t block, uint32_t at) {
    return mask != NULL && lane_all_negative(lane_load(&mask[block * AKI_BLOCK + at]) - 0.5F);
}

static ALWAYS_INLINE void mix_blocks(const aki_sum *sum, uint32_t count, bool is_plain,
                                     aki_local_pose *out) {
    const aki_local_pose *rest = sum->skeleton->rest_pose;
    uint32_t block_count = sum->skeleton->block_count;
    for (uint32_t block = 0; block < block_count; block++, rest++, out++) {
        for (uint32_t i = 0; !is_plain && sum->has_loose && i < count; i++) {
            aki_sample_loose(&sum->terms[i], block);
        }
        EACH_LANE (at) {
            if (is_masked_out(sum->mask, block, at)) {
                continue;
            }
            mix_vectors(sum, count, is_plain, (group_place){block, at, AKI_TRANSLATION}, rest, out);
            mix_rotations(sum, count, is_plain, (group_place){block, at, AKI_ROTATION}, out);
            mix_vectors(sum, count, is_plain, (group_place){block, at, AKI_SCALE}, rest, out);
        }
    }
}

static void mix(const aki_sum *sum, aki_local_pose *pose) {
    bool is_plain = sum->count > 0 && sum->terms->share == sum->terms[sum->count - 1].share &&
                    !sum->has_loose && !sum->needs_shares;
    if (is_plain && sum->count == 1) {
        mix_blocks(sum, 1, true, pose);
    } else if (is_plain && sum->count == 2) {
        mix_blocks(sum, 2, true, pose);
    } else if (is_plain) {
        mix_blocks(sum, sum->count, true, pose);
    } else {
        mix_blocks(sum, sum->count, false, pose);
    }
    // Each square root ends a long chain. Apart from the sums, several are worked on at once.
    const aki_local_pose *rest = sum->skeleton->rest_pose;
    uint32_t block_count = sum->skeleton->block_count;
    for (uint32_t block = 0; block < block_count; block++, rest++, pose++) {
        EACH_LANE (at) {
            if (!is_masked_out(sum->mask, block, at)) {
                finish_rotations(sum, (group_place){block, at, AKI_ROTATION}, rest, pose);
            }
        }
    }
}
