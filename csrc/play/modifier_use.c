#include "play/modifier_use.h"

#include "base/maths.h"
#include "play/control.h"

#include <string.h>

static aki_chain cell_chain(const aki_play *play) {
    return AKI_CHAIN(&play->cells, aki_cell, link);
}

static aki_cell *cell_at(const aki_play *play, uint32_t cell) {
    return aki_pool_at(&play->cells, cell);
}

void aki_use_add(aki_play *play, uint32_t node, const aki_use *draft) {
    aki_shelf *shelf = &play->host->shelf;
    uint32_t use = aki_pool_add(&play->uses);
    aki_use *record = aki_use_at(play, use);
    *record = (aki_use){
        .influence = {draft->influence.weight, node, draft->influence.enabled},
        .born = play->host->now,
        .modifier = aki_shelf_keep(shelf, draft->modifier),
        .mask = aki_shelf_keep(shelf, draft->mask),
    };
    aki_node_at(play->host, node)->payload = use;

    const ak_modifier *modifier = aki_use_modifier(play, use);
    for (size_t i = 0; i < aki_cells_for(modifier); i++) {
        aki_list_append(cell_chain(play), &record->cells, aki_pool_add(&play->cells));
    }
    aki_raise(&play->needs.state_size, aki_cells_for(modifier) * sizeof(aki_cell));
    aki_raise(&play->needs.scratch_size, modifier->scratch_size);
}

void aki_use_remove(aki_play *play, uint32_t use) {
    aki_use *record = aki_use_at(play, use);
    while (record->cells != 0) {
        uint32_t cell = record->cells;
        aki_list_remove(cell_chain(play), &record->cells, cell);
        aki_pool_remove(&play->cells, cell);
    }
    aki_shelf_drop(&play->host->shelf, record->modifier);
    aki_shelf_drop(&play->host->shelf, record->mask);
    aki_pool_remove(&play->uses, use);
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

void aki_use_add_limbs(aki_play *play, uint32_t use) {
    aki_host *host = play->host;
    const ak_modifier *modifier = aki_use_modifier(play, use);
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
                                     aki_use_at(play, use)->influence.node);
        aki_control_add(play, node, &draft);
    }
}

// NULL `state` lets go of them.
static void aim_limbs(aki_play *play, uint32_t use, const double *state) {
    const aki_host *host = play->host;
    const ak_modifier *modifier = aki_use_modifier(play, use);
    aki_list children = aki_node_at(host, aki_use_at(play, use)->influence.node)->children;
    AKI_EACH_IN_LIST (child, aki_siblings(host), children) {
        if (aki_node_at(host, child)->node_class != AK_CLASS_IK_CONTROL) {
            continue;
        }
        uint32_t control = aki_node_at(host, child)->payload;
        aki_control draft = *aki_control_at(play, control);
        if (draft.limb == 0 || draft.limb > modifier->limb_count) {
            continue;
        }
        aki_limb_goal goal = state != NULL ? modifier->limb_goal(modifier, state, draft.limb - 1)
                                           : (aki_limb_goal){0};
        draft.influence.weight = aki_clamp01(goal.weight);
        draft.target = (aki_value){0};
        if (draft.influence.weight > 0 && isfinite(aki_length(goal.position))) {
            draft.target = (aki_value){.type = AK_VALUE_VECTOR, .count = 3};
            aki_vec_to(goal.position, draft.target.numbers);
        }
        aki_control_commit(play, control, &draft);
    }
}

// State -------------------------------------------------------------------------------------------

void aki_use_load_state(const aki_play *play, uint32_t use, double *state) {
    AKI_EACH_IN_LIST (cell, cell_chain(play), aki_use_at(play, use)->cells) {
        memcpy(state, cell_at(play, cell)->numbers, AKI_CELL_NUMBERS * sizeof(double));
        state += AKI_CELL_NUMBERS;
    }
}

void aki_use_save_state(aki_play *play, uint32_t use, const double *state) {
    aim_limbs(play, use, state);
    AKI_EACH_IN_LIST (cell, cell_chain(play), aki_use_at(play, use)->cells) {
        memcpy(cell_at(play, cell)->numbers, state, AKI_CELL_NUMBERS * sizeof(double));
        state += AKI_CELL_NUMBERS;
    }
}

void aki_use_reset(aki_play *play, uint32_t use) {
    aim_limbs(play, use, NULL);
    AKI_EACH_IN_LIST (cell, cell_chain(play), aki_use_at(play, use)->cells) {
        memset(cell_at(play, cell)->numbers, 0, AKI_CELL_NUMBERS * sizeof(double));
    }
}
