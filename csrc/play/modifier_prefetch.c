#include "play/modifier_prefetch.h"

#include "base/memory.h"
#include "play/control.h"
#include "play/model.h"
#include "play/modifier_instance.h"
#include "play/track.h"

// NULL if there is none with modifiers, or if its lists may be out of date.
static const aki_model *modified_model(const aki_play *play, uint32_t slot) {
    bool exists = slot < play->models.records.count &&
                  aki_pool_generation(&play->models, slot) != 0 &&
                  play->host->rearranged_models == 0;
    return exists && aki_model_at(play, slot)->modifier_count > 0 ? aki_model_at(play, slot) : NULL;
}

// A list's blocks are mostly neighbours.
static void prefetch_state(const aki_play *play, uint32_t instance, size_t blocks) {
    uint32_t block = aki_instance_at(play, instance)->blocks;
    if (block != 0) {
        aki_prefetch(aki_pool_at(&play->state_blocks, block), blocks * sizeof(aki_state_block));
    }
}

// Unless this model shares it. The size is a guess, as it would take a wait to read.
static void prefetch_next_modifier(const aki_play *play, uint32_t slot) {
    enum {
        USUAL_MODIFIER = 576
    };
    const aki_model *next = modified_model(play, slot + 1);
    uint32_t own = aki_instance_at(play, aki_model_at(play, slot)->modifiers[0])->modifier;
    if (next != NULL && aki_instance_at(play, next->modifiers[0])->modifier != own) {
        aki_prefetch(aki_instance_modifier(play, next->modifiers[0]), USUAL_MODIFIER);
    }
}

static void prefetch_track(const aki_play *play, uint32_t slot) {
    if (slot != 0) {
        aki_prefetch(aki_track_at(play, slot), offsetof(aki_track, state));
        aki_prefetch(&aki_track_at(play, slot)->has_root_motion, 1);
    }
}

void aki_prefetch_stepped_models(const aki_play *play, uint32_t slot) {
    const aki_model *later = modified_model(play, slot + 2);
    if (later != NULL) {
        aki_prefetch(aki_node_at(play->host, later->node), sizeof(aki_node));
        prefetch_track(play, later->active_tracks);
    }
    const aki_model *next = modified_model(play, slot + 1);
    if (next != NULL && next->active_tracks != 0) {
        prefetch_track(play, aki_track_at(play, next->active_tracks)->active.next);
    }
    const aki_model *own = modified_model(play, slot);
    for (uint32_t i = 0; own != NULL && i < own->control_count && i < AKI_KEPT_CONTROLS; i++) {
        const aki_control *control = aki_control_at(play, own->controls[i]);
        aki_prefetch(&control->target, offsetof(aki_control, offset));
        aki_prefetch(&control->influence, 1);
    }
}

void aki_prefetch_stepped_modifiers(const aki_play *play, uint32_t slot) {
    const aki_model *own = modified_model(play, slot);
    if (own != NULL) {
        prefetch_state(play, own->modifiers[0], 2);
        prefetch_next_modifier(play, slot);
    }
}

void aki_prefetch_applied_modifiers(const aki_play *play, uint32_t model) {
    uint32_t slot = aki_node_at(play->host, model)->payload;
    const aki_model *own = modified_model(play, slot);
    if (own != NULL) {
        prefetch_state(play, own->modifiers[0], 1);
        prefetch_next_modifier(play, slot);
    }
}
