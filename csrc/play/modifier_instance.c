#include "play/modifier_instance.h"

#include "base/maths.h"
#include "play/control.h"

#include <string.h>

static aki_chain block_chain(const aki_play *play) {
    return AKI_CHAIN(&play->state_blocks, aki_state_block, link);
}

static aki_state_block *block_at(const aki_play *play, uint32_t block) {
    return aki_pool_at(&play->state_blocks, block);
}

static bool is_equal(const void *object, const void *wanted) {
    const aki_object *a = object;
    const aki_object *b = wanted;
    return a->hash == b->hash && a->size == b->size;
}

// A crowd then steps together, and reads one modifier, even if each model was given its own.
bool aki_shelve_modifier(aki_shelf *shelf, const ak_modifier *modifier,
                         aki_modifier_instance *draft) {
    draft->given = draft->modifier = aki_shelve(shelf, modifier);
    if (draft->given != 0 && aki_steps_together(modifier)) {
        uint64_t hash = modifier->object.hash;
        uint32_t equal = aki_shelf_find(shelf, AKI_SHELF_MODIFIER, hash, is_equal, modifier);
        draft->modifier =
            equal != 0 ? equal : aki_shelf_add(shelf, AKI_SHELF_MODIFIER, hash, modifier);
    }
    return draft->modifier != 0;
}

void aki_instance_add(aki_play *play, uint32_t node, const aki_modifier_instance *draft) {
    aki_shelf *shelf = &play->host->shelf;
    uint32_t instance = aki_pool_add(&play->modifier_instances);
    aki_modifier_instance *record = aki_instance_at(play, instance);
    *record = (aki_modifier_instance){
        .influence = {draft->influence.weight, node, draft->influence.enabled},
        .created = play->host->now,
        .given = aki_shelf_keep(shelf, draft->given),
        .modifier = aki_shelf_keep(shelf, draft->modifier),
        .mask = aki_shelf_keep(shelf, draft->mask),
    };
    aki_node_at(play->host, node)->payload = instance;

    const ak_modifier *modifier = aki_instance_modifier(play, instance);
    play->has_calling_thread_hooks |= modifier->needs_calling_thread;
    play->has_modifiers_after_ik |= modifier->after_ik;
    for (size_t i = 0; i < aki_state_blocks_for(modifier); i++) {
        aki_list_append(block_chain(play), &record->blocks, aki_pool_add(&play->state_blocks));
    }
    size_t at_once = aki_steps_together(modifier) ? AKI_POSE_BATCH : 1;
    aki_keep_max(&play->needs.state_size,
                 at_once * aki_step_numbers_for(modifier) * sizeof(double));
    aki_keep_max(&play->needs.scratch_size, modifier->scratch_size);
}

void aki_instance_remove(aki_play *play, uint32_t instance) {
    aki_modifier_instance *record = aki_instance_at(play, instance);
    while (record->blocks != 0) {
        uint32_t block = record->blocks;
        aki_list_remove(block_chain(play), &record->blocks, block);
        aki_pool_remove(&play->state_blocks, block);
    }
    aki_shelf_drop(&play->host->shelf, record->given);
    aki_shelf_drop(&play->host->shelf, record->modifier);
    aki_shelf_drop(&play->host->shelf, record->mask);
    aki_pool_remove(&play->modifier_instances, instance);
}

// Limbs -------------------------------------------------------------------------------------------

bool aki_shelve_limb_names(aki_shelf *shelf, const ak_modifier *modifier) {
    for (uint32_t i = 0; i < modifier->limb_count; i++) {
        if (aki_shelve_text(shelf, modifier->skeleton->names[modifier->limbs[i].root]) == 0 ||
            aki_shelve_text(shelf, modifier->skeleton->names[modifier->limbs[i].effector]) == 0) {
            return false;
        }
    }
    return true;
}

void aki_instance_add_limbs(aki_play *play, uint32_t instance) {
    aki_host *host = play->host;
    const ak_modifier *modifier = aki_instance_modifier(play, instance);
    for (uint32_t i = 0; i < modifier->limb_count; i++) {
        const char **names = modifier->skeleton->names;
        aki_control draft = aki_default_control();
        draft.influence.weight = 0;
        draft.type = AK_IK_POSITION;
        draft.smooth_time = 0;
        draft.limb = i + 1;
        draft.chain_root = aki_shelf_find_text(&host->shelf, names[modifier->limbs[i].root]);
        draft.end_effector = aki_shelf_find_text(&host->shelf, names[modifier->limbs[i].effector]);
        uint32_t node = aki_node_add(host, AK_CLASS_IK_CONTROL, draft.end_effector,
                                     aki_instance_at(play, instance)->influence.node);
        aki_control_add(play, node, &draft);
    }
}

static inline void aim_limb(aki_play *play, uint32_t instance, uint32_t control,
                            const aki_limb_goal *goals) {
    static const aki_limb_goal none;
    const ak_modifier *modifier = aki_instance_modifier(play, instance);
    uint32_t limb = aki_control_at(play, control)->limb;
    if (limb == 0 || limb > modifier->limb_count) {
        return;
    }
    const aki_limb_goal *goal = goals != NULL ? &goals[limb - 1] : &none;
    // At a part weight the limb is carried only a part of the way, and its goal must be too.
    double share = aki_instance_weight_on(play, instance, modifier->limb_carrier);
    aki_vec point = aki_sub(goal->position, aki_times(goal->carried, share > 0 ? 1 - share : 0));
    aki_control_drive(play, control, aki_clamp01(goal->weight), &point);
}

void aki_instance_aim_limbs(aki_play *play, uint32_t instance, uint32_t model,
                            const aki_limb_goal *goals) {
    const aki_host *host = play->host;
    uint32_t node = aki_instance_at(play, instance)->influence.node;
    uint32_t count;
    const uint32_t *kept =
        model != 0 ? aki_kept_influences(play, model, AK_CLASS_IK_CONTROL, &count) : NULL;
    if (kept != NULL) {
        for (uint32_t i = 0; i < count; i++) {
            if (aki_control_at(play, kept[i])->owner == node) {
                aim_limb(play, instance, kept[i], goals);
            }
        }
        return;
    }
    AKI_EACH_IN_LIST (child, aki_siblings(host), aki_node_at(host, node)->children) {
        if (aki_node_at(host, child)->node_class == AK_CLASS_IK_CONTROL) {
            aim_limb(play, instance, aki_node_at(host, child)->payload, goals);
        }
    }
}

// State -------------------------------------------------------------------------------------------

void aki_instance_load_state(const aki_play *play, uint32_t instance, size_t count, double *state) {
    uint32_t block = aki_instance_at(play, instance)->blocks;
    for (size_t at = 0; at < count; at += AKI_STATE_BLOCK_NUMBERS) {
        memcpy(state + at, block_at(play, block)->numbers,
               AKI_STATE_BLOCK_NUMBERS * sizeof(double));
        block = block_at(play, block)->link.next;
    }
}

void aki_instance_save_state(aki_play *play, uint32_t instance, const double *state) {
    AKI_EACH_IN_LIST (block, block_chain(play), aki_instance_at(play, instance)->blocks) {
        memcpy(block_at(play, block)->numbers, state, AKI_STATE_BLOCK_NUMBERS * sizeof(double));
        state += AKI_STATE_BLOCK_NUMBERS;
    }
}

void aki_instance_reset(aki_play *play, uint32_t instance) {
    aki_instance_aim_limbs(play, instance, 0, NULL);
    AKI_EACH_IN_LIST (block, block_chain(play), aki_instance_at(play, instance)->blocks) {
        memset(block_at(play, block)->numbers, 0, AKI_STATE_BLOCK_NUMBERS * sizeof(double));
    }
}
