#include "play/node_access.h"

#include "host/node_properties.h"
#include "play/base_value.h"
#include "play/control.h"
#include "play/evaluate.h"
#include "play/holding.h"
#include "play/model.h"
#include "play/modifier_instance.h"
#include "play/parent_space.h"
#include "play/properties.h"
#include "play/root_motion.h"
#include "play/smoothing.h"

#include <string.h>

// A Modifier has only a weight and a switch, which are read and checked as a control's are.
static aki_control_property find_property(const aki_host *host, uint32_t node, const char *name) {
    aki_control_property property = aki_find_control_property(name);
    bool is_shared = property == AKI_CONTROL_WEIGHT || property == AKI_CONTROL_ENABLED;
    return aki_node_class(host, node) == AK_CLASS_IK_CONTROL ||
                   (aki_node_class(host, node) == AK_CLASS_MODIFIER && is_shared)
               ? property
               : AKI_CONTROL_PROPERTIES;
}

bool aki_is_influence_property(const aki_host *host, uint32_t node, const char *name) {
    return find_property(host, node, name) != AKI_CONTROL_PROPERTIES;
}

static ak_status fail_unknown(aki_host *host, uint32_t node, const char *name) {
    aki_nearest nearest = {.typed = name};
    aki_offer_property_names(host, node, &nearest);
    for (aki_control_property p = 0; p < AKI_CONTROL_PROPERTIES; p++) {
        if (find_property(host, node, aki_control_property_name(p)) == p) {
            aki_nearest_offer(&nearest, aki_control_property_name(p));
        }
    }
    return AKI_HOST_FAIL(host, AK_ERROR_NOT_FOUND, "%.100s has no property \"%.100s\"%s",
                         aki_node_name(host, node), name, aki_nearest_hint(&nearest));
}

static bool is_holder_property(const aki_host *host, uint32_t node, const char *name) {
    return strcmp(name, AKI_HELD_BY) == 0 && aki_can_be_held(host, node);
}

// Of a node that a joint or a parent carries.
static ak_status read_carried(aki_play *play, uint32_t node, const char *name, ak_value *value) {
    aki_base base;
    aki_find_base(play, node, name, &base);
    if (aki_transform_part(&aki_node_at(play->host, node)->transform, base.name) == NULL) {
        return aki_read_property(play, (aki_property_ref){node, NULL, name}, value);
    }
    if (!aki_workspace_reserve(play, &play->for_poses) ||
        !aki_array_reserve(&play->read_numbers, base.value.count)) {
        return AKI_HOST_OUT_OF_MEMORY(play->host);
    }
    aki_node_transform transform = aki_current_transform(play, &play->for_poses, node);
    const double *numbers = aki_transform_part(&transform, base.name);
    *value = base.value;
    value->vector = memcpy(play->read_numbers.items, numbers, value->count * sizeof(double));
    if (base.component >= 0) {
        *value = (ak_value){.type = AK_VALUE_NUMBER, .number = numbers[base.component]};
    }
    return AK_OK;
}

ak_status aki_node_get(aki_play *play, uint32_t node, const char *name, ak_value *value) {
    aki_host *host = play->host;
    aki_control_property property = find_property(host, node, name);
    uint32_t payload = aki_node_at(host, node)->payload;
    if (property == AKI_CONTROL_PROPERTIES) {
        if (aki_read_travel(play, node, name, value)) {
            return AK_OK;
        }
        *value = (ak_value){0};
        ak_status status =
            aki_holder_of(play, node) != NULL || aki_space_parent(play, node) != 0
                ? read_carried(play, node, name, value)
                : aki_read_property(play, (aki_property_ref){node, NULL, name}, value);
        // A node that the property held may have been destroyed.
        bool exists = value->type != AK_VALUE_NONE || aki_node_lookup(host, node, name, value) ||
                      is_holder_property(host, node, name);
        return status != AK_OK || exists ? status : fail_unknown(host, node, name);
    }
    if (aki_node_class(host, node) == AK_CLASS_MODIFIER) {
        aki_control stand_in = {.influence = *aki_influence_of(play, node)};
        *value = aki_control_get(host, &stand_in, property);
    } else if (property == AKI_CONTROL_ERROR || property == AKI_CONTROL_SINGULAR) {
        if (!aki_workspace_reserve(play, &play->for_poses)) {
            return AKI_HOST_OUT_OF_MEMORY(host);
        }
        aki_control_outcome outcome = aki_measure_control(play, &play->for_poses, payload);
        *value = property == AKI_CONTROL_ERROR
                     ? (ak_value){.type = AK_VALUE_NUMBER, .number = outcome.error}
                     : (ak_value){.type = AK_VALUE_BOOL, .number = outcome.singular};
    } else {
        *value = aki_control_get(host, aki_control_at(play, payload), property);
    }
    return AK_OK;
}

void aki_influence_enable(aki_play *play, uint32_t node, bool enabled) {
    uint32_t payload = aki_node_at(play->host, node)->payload;
    aki_influence_of(play, node)->enabled = enabled;
    if (aki_node_class(play->host, node) == AK_CLASS_IK_CONTROL) {
        aki_control_refresh(play, payload);
    } else if (!enabled) {
        aki_instance_reset(play, payload);
    }
}

ak_status aki_node_set(aki_play *play, uint32_t node, const char *name, const ak_value *value) {
    aki_host *host = play->host;
    aki_control_property property = find_property(host, node, name);
    if (property == AKI_CONTROL_PROPERTIES) {
        if (value != NULL && is_holder_property(host, node, name)) {
            return aki_set_holder(play, node, value);
        }
        return aki_check_not_travel(play, node, name) ? aki_write_property(play, node, name, value)
                                                      : host->context.error.status;
    }
    bool is_control = aki_node_class(host, node) == AK_CLASS_IK_CONTROL;
    uint32_t payload = aki_node_at(host, node)->payload;
    aki_control draft = is_control ? *aki_control_at(play, payload)
                                   : (aki_control){.influence = *aki_influence_of(play, node)};
    uint32_t model = aki_influenced_model(host, node);
    ak_status status = aki_control_draft(play, &draft, model, property, value);
    if (status == AK_OK && is_control) {
        aki_control_commit(play, payload, &draft);
    } else if (status == AK_OK) {
        aki_influence_of(play, node)->weight = draft.influence.weight;
        aki_influence_enable(play, node, draft.influence.enabled);
    }
    return status;
}
