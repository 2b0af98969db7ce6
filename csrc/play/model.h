// What playback knows of a Model node: its skeleton and the tracks that pose it.
#pragma once

#include "host/values.h"
#include "play/play.h"

enum {
    AKI_KEPT_CONTROLS = 11,
    AKI_KEPT_MODIFIERS = 7,
};

AKI_STATE_BEGIN
typedef struct aki_model {
    aki_link link;
    uint32_t node;
    uint32_t skeleton;
    aki_list tracks;
    aki_list active_tracks; // those that are not idle, in the order they started
    uint32_t sheet;
    uint32_t plays;
    uint32_t property_tracks;
    aki_list layers; // in the order that they act
    uint32_t root_motion;
    aki_list inertias; // in the order that they were taken

    // Not hashed. They save a pose from walking the tree, unless there are too many to keep.
    uint32_t control_count;
    uint32_t modifier_count;
    uint32_t modifiers[AKI_KEPT_MODIFIERS];
    uint32_t controls[AKI_KEPT_CONTROLS];
} aki_model;
AKI_STATE_END

static inline aki_model *aki_model_at(const aki_play *play, uint32_t model) {
    return (aki_model *)play->models.records.items + model;
}

static inline aki_chain aki_model_chain(const aki_play *play) {
    return AKI_CHAIN(&play->models, aki_model, link);
}

// NULL unless the node is a Model that has one.
static inline const ak_skeleton *aki_node_skeleton(const aki_play *play, uint32_t node) {
    const aki_node *record = aki_node_at(play->host, node);
    return record->node_class == AK_CLASS_MODEL
               ? aki_shelf_object(&play->host->shelf, aki_model_at(play, record->payload)->skeleton)
               : NULL;
}

static inline const ak_sheet *aki_node_sheet(const aki_play *play, uint32_t node) {
    const aki_node *record = aki_node_at(play->host, node);
    return record->node_class == AK_CLASS_MODEL
               ? aki_shelf_object(&play->host->shelf, aki_model_at(play, record->payload)->sheet)
               : NULL;
}

// A joint's index, or -1 once it has written the error.
int32_t aki_require_joint(const aki_play *play, uint32_t node, const char *name);

// Whether it is the name of a joint or an attachment. False once it has written the error.
bool aki_require_site(const aki_play *play, uint32_t node, const char *name);

#define AKI_HELD_BY "held_by"

static inline bool aki_can_be_held(const aki_host *host, uint32_t node) {
    ak_class node_class = aki_node_class(host, node);
    return node_class == AK_CLASS_PART || node_class == AK_CLASS_MODEL;
}

// The joint or attachment, of a live model, that holds a node; or NULL.
static inline const aki_value *aki_holder_of(const aki_play *play, uint32_t node) {
    const aki_host *host = play->host;
    const aki_value *holder =
        play->has_held && aki_can_be_held(host, node)
            ? aki_properties_get(host, aki_node_at(host, node)->properties, AKI_HELD_BY)
            : NULL;
    return holder != NULL && holder->type == AK_VALUE_JOINT &&
                   aki_weak_slot(host, holder->node) != 0
               ? holder
               : NULL;
}

// As aki_node_add, and gives a Model its record. The last two are on the shelf, or 0.
uint32_t aki_play_add_node(aki_play *play, ak_class node_class, uint32_t name, uint32_t parent,
                           uint32_t skeleton, uint32_t sheet);

// These make nodes, each with whatever record its class has.
ak_status aki_create_node(aki_play *play, ak_class node_class, const char *name, uint32_t parent,
                          uint32_t *node);
ak_status aki_spawn(aki_play *play, const ak_model_def *def, uint32_t *node);
ak_status aki_clone(aki_play *play, uint32_t root, uint32_t *clone);

void aki_model_remove(aki_play *play, uint32_t model);

// The model's Humanoid, or else its AnimationController, or 0; and the Animator under that.
uint32_t aki_find_controller(const aki_host *host, uint32_t model_node);
uint32_t aki_find_animator(const aki_host *host, uint32_t model_node);
