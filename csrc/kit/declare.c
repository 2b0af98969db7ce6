// Making handles, their nodes and their helper Parts. Each call first drafts and reserves, which
// can fail, and only then releases a namesake and builds.
#include "kit/handle.h"

#include "base/maths.h"
#include "base/memory.h"
#include "host/events.h"
#include "host/node_properties.h"
#include "host/scheduler.h"
#include "kit/fades.h"
#include "kit/rig.h"
#include "play/control.h"
#include "play/model.h"
#include "play/modifier_instance.h"
#include "play/smoothing.h"

// Helper Parts ------------------------------------------------------------------------------------

static const ak_property helper_properties[] = {
    {"size", {.type = AK_VALUE_VECTOR, .count = 3, .vector = (const double[]){0.2, 0.2, 0.2}}},
    {"transparency", {.type = AK_VALUE_NUMBER, .number = 1}},
    {"anchored", {.type = AK_VALUE_BOOL, .number = 1}},
    {"can_collide", {.type = AK_VALUE_BOOL, .number = 0}},
    {"can_query", {.type = AK_VALUE_BOOL, .number = 0}},
};

// Returns the Part's shelved name, or 0. The room covers a second node, for the control.
static uint32_t prepare_helper(aki_host *host, const char *handle_name) {
    bool reserved = aki_pool_reserve(&host->nodes, 2) &&
                    aki_pool_reserve(&host->properties, AKI_COUNT_OF(helper_properties));
    return reserved ? aki_shelve_joined(&host->shelf, AKI_HELPER_PREFIX, handle_name) : 0;
}

static uint32_t add_helper(aki_host *host, uint32_t name) {
    uint32_t part = aki_node_add(host, AK_CLASS_PART, name, AKI_WORKSPACE);
    for (size_t i = 0; i < AKI_COUNT_OF(helper_properties); i++) {
        (void)aki_node_assign(host, part, helper_properties[i].name, &helper_properties[i].value);
    }
    return part;
}

static void move_helper(aki_host *host, uint32_t part, const double *point) {
    aki_vec_to(aki_vec_from(point), aki_node_at(host, part)->transform.position);
    aki_touch_node(host, part);
}

// Moves the Part to the point that the draft aims at, and aims the draft at the Part.
static void ride_helper(aki_host *host, uint32_t part, aki_control *draft) {
    move_helper(host, part, draft->target.numbers);
    draft->target = (aki_value){.type = AK_VALUE_NODE, .node = aki_weak_ref(host, part)};
}

bool aki_handle_check_has_target(aki_kits *kits, uint32_t handle) {
    aki_host *host = kits->host;
    const aki_handle *record = aki_handle_at(kits, handle);
    bool is_control = record->control != 0;
    if (!is_control) {
        aki_describe(&host->context.error, AK_ERROR_ARGUMENT,
                     "\"%.100s\" is a modifier, and has no target",
                     aki_shelf_chars(&host->shelf, record->name));
    }
    return is_control;
}

static bool is_point(const ak_value *value) {
    return value != NULL && value->type == AK_VALUE_VECTOR && value->count == 3 &&
           value->vector != NULL && aki_length(aki_vec_from(value->vector)) < AKI_MAX_COORDINATE;
}

bool aki_handle_move_target(aki_kits *kits, uint32_t handle, const double point[3]) {
    aki_host *host = kits->host;
    const aki_handle *record = aki_handle_at(kits, handle);
    aki_control *control = aki_control_at(kits->play, record->control);
    bool follows = aki_handle_spring_follows_helper(kits, handle);
    if (aki_weak_slot(host, record->helper) == 0 ||
        !(follows || (control->target.type == AK_VALUE_NODE &&
                      aki_same_node(control->target.node, record->helper)))) {
        return false;
    }
    move_helper(host, record->helper.slot, point);
    if (!follows && !control->smoothed) {
        aki_control_update_spring(kits->play, control);
    }
    return true;
}

ak_status aki_handle_set_target(aki_kits *kits, uint32_t handle, const ak_value *target) {
    aki_host *host = kits->host;
    aki_handle *record = aki_handle_at(kits, handle);
    if (!aki_handle_check_has_target(kits, handle)) {
        return AK_ERROR_ARGUMENT;
    }
    if (is_point(target) && aki_handle_move_target(kits, handle, target->vector)) {
        return AK_OK;
    }
    uint32_t control = record->control;
    uint32_t helper = aki_weak_slot(host, record->helper);
    aki_control draft = *aki_control_at(kits->play, control);
    ak_status status = aki_control_draft(kits->play, &draft, 0, AKI_CONTROL_TARGET, target);
    if (status != AK_OK) {
        return status;
    }

    if (draft.target.type == AK_VALUE_VECTOR) {
        uint32_t helper_name =
            helper == 0 ? prepare_helper(host, aki_shelf_chars(&host->shelf, record->name)) : 0;
        if (helper == 0 && helper_name == 0) {
            return AKI_HOST_OUT_OF_MEMORY(host);
        }
        helper = helper != 0 ? helper : add_helper(host, helper_name);
        record->helper = aki_weak_ref(host, helper);
        ride_helper(host, helper, &draft);
    } else if (helper != 0 && helper != draft.target.node.slot) {
        if (!aki_events_reserve(host,
                                aki_tree_size(host, helper) * AKI_EVENTS_PER_DESTROYED_NODE)) {
            return AKI_HOST_OUT_OF_MEMORY(host);
        }
        aki_tree_mark_dying(host, helper);
        record->helper = (aki_weak_node){0};
    }
    aki_control_commit(kits->play, control, &draft);
    return AK_OK;
}

// What controls and modifiers share ---------------------------------------------------------------

typedef struct declaration {
    uint32_t rig;
    uint32_t parent;
    uint32_t name;
    uint32_t node_name;
    uint32_t namesake;
} declaration;

static uint32_t find_parent(const aki_kits *kits, uint32_t rig) {
    const aki_host *host = kits->host;
    const aki_rig *record = aki_rig_at(kits, rig);
    uint32_t humanoid = aki_first_child_of_class(host, record->model, AK_CLASS_HUMANOID);
    uint32_t owner = aki_node_at(host, aki_weak_slot(host, record->animator))->parent;
    bool owns = aki_node_at(host, owner)->node_class == AK_CLASS_ANIMATION_CONTROLLER;
    return humanoid != 0 ? humanoid : owns ? owner : 0;
}

static ak_status prepare(aki_kits *kits, uint32_t rig, const char *prefix, const char *name,
                         declaration *plan) {
    aki_host *host = kits->host;
    *plan = (declaration){.rig = rig, .parent = find_parent(kits, rig)};
    if (plan->parent == 0) {
        return AKI_HOST_FAIL(host, AK_ERROR_STATE,
                             "%.100s has no Humanoid, or AnimationController with an Animator, to "
                             "hold \"%.100s\"",
                             aki_node_name(host, aki_rig_at(kits, rig)->model), name);
    }
    plan->name = aki_shelve_text(&host->shelf, name);
    plan->node_name = aki_shelve_joined(&host->shelf, prefix, name);
    plan->namesake = aki_rig_handle(kits, rig, aki_shelf_find_text(&host->shelf, name));
    size_t events = plan->namesake != 0 ? aki_handle_events(kits, plan->namesake) : 0;
    bool ready = plan->name != 0 && plan->node_name != 0 && aki_pool_reserve(&kits->handles, 1) &&
                 aki_pool_reserve(&host->nodes, 1) && aki_pool_reserve(&host->connections, 1) &&
                 aki_timers_reserve(host, 1) && aki_events_reserve(host, events);
    return ready ? AK_OK : AKI_HOST_OUT_OF_MEMORY(host);
}

static uint32_t add_handle(aki_kits *kits, const declaration *plan, ak_class node_class) {
    aki_host *host = kits->host;
    uint32_t node = aki_node_add(host, node_class, plan->node_name, plan->parent);
    uint32_t handle = aki_pool_add(&kits->handles);
    *aki_handle_at(kits, handle) = (aki_handle){
        .rig = plan->rig,
        .name = aki_shelf_keep(&host->shelf, plan->name),
        .node = node,
    };
    aki_list_append(aki_handle_chain(kits), &aki_rig_at(kits, plan->rig)->handles, handle);
    aki_connect(host, node, AKI_SIGNAL_DESTROYING, handle);
    if (plan->namesake != 0) { // last, in case the whole model has been put under its node
        aki_handle_destroy(kits, plan->namesake);
    }
    return handle;
}

static aki_influence initial_influence(double weight, ak_time fade_in) {
    return (aki_influence){.weight = fade_in > 0 ? 0 : aki_clamp01(weight), .enabled = weight > 0};
}

static void start_fade_in(aki_kits *kits, uint32_t handle, double weight, ak_time fade_in) {
    if (weight > 0 && fade_in > 0) {
        aki_handle_start_fade(kits, handle, 0, aki_clamp01(weight), fade_in);
    }
}

// Controls ----------------------------------------------------------------------------------------

static ak_status draft_property(aki_play *play, aki_control *draft, uint32_t model,
                                const ak_property *given) {
    ak_error *error = &play->host->context.error;
    if (!aki_check_name(error, "a property's name", given->name)) {
        return error->status;
    }
    aki_control_property property = aki_find_control_property(given->name);
    if (property != AKI_CONTROL_PROPERTIES) {
        return aki_control_draft(play, draft, model, property, &given->value);
    }
    aki_nearest nearest = {.typed = given->name};
    for (property = 0; property < AKI_CONTROL_ERROR; property++) {
        aki_nearest_offer(&nearest, aki_control_property_name(property));
    }
    return AKI_FAIL(error, AK_ERROR_NOT_FOUND, "an IKControl has no property \"%.100s\"%s",
                    given->name, aki_nearest_hint(&nearest));
}

static ak_status draft_control(aki_play *play, uint32_t model, const ak_ik_def *def,
                               aki_control *draft) {
    *draft = aki_default_control();
    draft->type = def->type;
    draft->influence = initial_influence(def->weight, def->fade_in);
    const ak_property options[] = {
        {"chain_root", aki_text_or_none(def->chain_root)},
        {"end_effector", aki_text_or_none(def->end_effector)},
        {"target", def->target != NULL ? *def->target : (ak_value){0}},
    };
    ak_status status = AK_OK;
    for (size_t i = 0; status == AK_OK && i < AKI_COUNT_OF(options); i++) {
        status = draft_property(play, draft, model, &options[i]);
    }
    for (uint32_t i = 0; status == AK_OK && i < def->property_count; i++) {
        status = draft_property(play, draft, model, &def->properties[i]);
    }
    return status;
}

ak_status aki_rig_ik(aki_kits *kits, uint32_t rig, const ak_ik_def *def, uint32_t *handle) {
    aki_host *host = kits->host;
    declaration plan;
    aki_control draft;
    if (prepare(kits, rig, AKI_CONTROL_PREFIX, def->name, &plan) != AK_OK ||
        draft_control(kits->play, aki_rig_at(kits, rig)->model, def, &draft) != AK_OK) {
        return host->context.error.status;
    }
    // The namesake's helper is about to go, so a target that rides on it gets one of its own.
    uint32_t old_helper =
        plan.namesake != 0 ? aki_weak_slot(host, aki_handle_at(kits, plan.namesake)->helper) : 0;
    if (old_helper != 0 && old_helper == draft.target.node.slot) {
        draft.target = (aki_value){.type = AK_VALUE_VECTOR, .count = 3};
        aki_vec_to(aki_vec_from(aki_node_at(host, old_helper)->transform.position),
                   draft.target.numbers);
    }
    bool needs_helper = draft.target.type == AK_VALUE_VECTOR;
    uint32_t helper_name = needs_helper ? prepare_helper(host, def->name) : 0;
    if ((needs_helper && helper_name == 0) || !aki_pool_reserve(&kits->play->controls, 1)) {
        return AKI_HOST_OUT_OF_MEMORY(host);
    }

    *handle = add_handle(kits, &plan, AK_CLASS_IK_CONTROL);
    if (needs_helper) {
        uint32_t helper = add_helper(host, helper_name);
        aki_handle_at(kits, *handle)->helper = aki_weak_ref(host, helper);
        ride_helper(host, helper, &draft);
    }
    uint32_t node = aki_handle_at(kits, *handle)->node;
    aki_control_add(kits->play, node, &draft);
    aki_handle_at(kits, *handle)->control = aki_node_at(host, node)->payload;
    aki_control_refresh(kits->play, aki_node_at(host, node)->payload);
    start_fade_in(kits, *handle, def->weight, def->fade_in);
    return AK_OK;
}

// Modifiers ---------------------------------------------------------------------------------------

static ak_status draft_instance(aki_play *play, const ak_modify_def *def,
                                aki_modifier_instance *draft) {
    aki_host *host = play->host;
    const ak_modifier *modifier = def->modifier;
    *draft = (aki_modifier_instance){.influence = initial_influence(def->weight, def->fade_in)};
    if (def->mask != NULL) {
        aki_mask *mask = aki_mask_create(&host->context.allocator, modifier->skeleton, def->mask,
                                         def->mask_count, &host->context.error);
        if (mask == NULL) {
            return host->context.error.status;
        }
        draft->mask = aki_shelve_new(host, mask);
    }
    bool ready = aki_shelve_modifier(&host->shelf, modifier, draft) &&
                 (def->mask == NULL || draft->mask != 0) &&
                 aki_shelve_limb_names(&host->shelf, modifier) &&
                 aki_pool_reserve(&play->modifier_instances, 1) &&
                 aki_pool_reserve(&play->state_blocks, aki_state_blocks_for(modifier)) &&
                 aki_pool_reserve(&play->controls, modifier->limb_count) &&
                 aki_pool_reserve(&host->nodes, (size_t)modifier->limb_count + 1);
    return ready ? AK_OK : AKI_HOST_OUT_OF_MEMORY(host);
}

ak_status aki_rig_modify(aki_kits *kits, uint32_t rig, const ak_modify_def *def, uint32_t *handle) {
    aki_host *host = kits->host;
    uint32_t model = aki_rig_at(kits, rig)->model;
    if (!aki_same_skeleton(def->modifier->skeleton, aki_node_skeleton(kits->play, model))) {
        return AKI_HOST_FAIL(host, AK_ERROR_ARGUMENT,
                             "modifier \"%.100s\" was not made for the skeleton of %.100s",
                             def->name, aki_node_name(host, model));
    }
    declaration plan;
    aki_modifier_instance draft;
    if (prepare(kits, rig, "CKModifier_", def->name, &plan) != AK_OK ||
        draft_instance(kits->play, def, &draft) != AK_OK) {
        return host->context.error.status;
    }

    *handle = add_handle(kits, &plan, AK_CLASS_MODIFIER);
    uint32_t node = aki_handle_at(kits, *handle)->node;
    aki_instance_add(kits->play, node, &draft);
    aki_instance_add_limbs(kits->play, aki_node_at(host, node)->payload);
    start_fade_in(kits, *handle, def->weight, def->fade_in);
    return AK_OK;
}
