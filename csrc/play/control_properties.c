#include "play/control.h"

#include "base/maths.h"
#include "host/node_properties.h"
#include "play/model.h"
#include "solve/ik.h"

#include <string.h>

#define ONE_OF(type) (1U << (type))
#define A_PLACE                                                                                    \
    (ONE_OF(AK_VALUE_NONE) | ONE_OF(AK_VALUE_NODE) | ONE_OF(AK_VALUE_JOINT) |                      \
     ONE_OF(AK_VALUE_VECTOR)),                                                                     \
        "a node, a joint or three numbers"
#define A_JOINT                                                                                    \
    (ONE_OF(AK_VALUE_NONE) | ONE_OF(AK_VALUE_TEXT) | ONE_OF(AK_VALUE_JOINT)), "a joint's name"
#define AN_OFFSET ONE_OF(AK_VALUE_VECTOR), "three numbers, or those and a quaternion"
#define AN_AXIS ONE_OF(AK_VALUE_VECTOR), "three numbers"
#define A_FLAG ONE_OF(AK_VALUE_BOOL), "true or false"
#define A_NUMBER ONE_OF(AK_VALUE_NUMBER), "a number"

static const struct {
    const char *name;
    uint32_t types;
    const char *takes;
} properties[AKI_CONTROL_PROPERTIES] = {
    [AKI_CONTROL_WEIGHT] = {"weight", A_NUMBER},
    [AKI_CONTROL_ENABLED] = {"enabled", A_FLAG},
    [AKI_CONTROL_TYPE] = {"type", ONE_OF(AK_VALUE_TEXT), "the name of a type"},
    [AKI_CONTROL_TARGET] = {"target", A_PLACE},
    [AKI_CONTROL_POLE] = {"pole", A_PLACE},
    [AKI_CONTROL_END_EFFECTOR] = {"end_effector", A_JOINT},
    [AKI_CONTROL_CHAIN_ROOT] = {"chain_root", A_JOINT},
    [AKI_CONTROL_OFFSET] = {"offset", AN_OFFSET},
    [AKI_CONTROL_END_EFFECTOR_OFFSET] = {"end_effector_offset", AN_OFFSET},
    [AKI_CONTROL_SMOOTH_TIME] = {"smooth_time", A_NUMBER},
    [AKI_CONTROL_SMOOTH_SPACE] = {"smooth_space", ONE_OF(AK_VALUE_TEXT), "\"world\" or \"model\""},
    [AKI_CONTROL_FORWARD] = {"forward", AN_AXIS},
    [AKI_CONTROL_UP] = {"up", AN_AXIS},
    [AKI_CONTROL_MAX_ANGLE] = {"max_angle", ONE_OF(AK_VALUE_NONE) | ONE_OF(AK_VALUE_NUMBER),
                               "a number of radians"},
    [AKI_CONTROL_AFTER_IK] = {"after_ik", A_FLAG},
    [AKI_CONTROL_PRIORITY] = {"priority", A_NUMBER},
    [AKI_CONTROL_ERROR] = {"error", 0, "no value: it is measured"},
    [AKI_CONTROL_SINGULAR] = {"singular", 0, "no value: it is measured"},
};

const char *aki_control_property_name(aki_control_property property) {
    return properties[property].name;
}

aki_control_property aki_find_control_property(const char *name) {
    aki_control_property property = 0;
    while (property < AKI_CONTROL_PROPERTIES && strcmp(properties[property].name, name) != 0) {
        property++;
    }
    return property;
}

// A Reach reads back as "Position", which is Roblox's name for it.
static const char *type_name(ak_ik_type type) {
    return type == AK_IK_POSITION ? "Position" : ak_ik_type_name(type);
}

ak_value aki_control_get(const aki_host *host, const aki_control *control,
                         aki_control_property property) {
    switch (property) {
    case AKI_CONTROL_WEIGHT:
        return (ak_value){.type = AK_VALUE_NUMBER, .number = control->influence.weight};
    case AKI_CONTROL_ENABLED:
        return (ak_value){.type = AK_VALUE_BOOL, .number = control->influence.enabled};
    case AKI_CONTROL_TYPE:
        return aki_text_or_none(type_name(control->type));
    case AKI_CONTROL_TARGET:
        return aki_value_load(host, &control->target);
    case AKI_CONTROL_POLE:
        return aki_value_load(host, &control->pole);
    case AKI_CONTROL_END_EFFECTOR:
        return aki_text_or_none(aki_shelf_chars(&host->shelf, control->end_effector));
    case AKI_CONTROL_CHAIN_ROOT:
        return aki_text_or_none(aki_shelf_chars(&host->shelf, control->chain_root));
    case AKI_CONTROL_OFFSET:
        return aki_value_load(host, &control->offset);
    case AKI_CONTROL_END_EFFECTOR_OFFSET:
        return aki_value_load(host, &control->end_effector_offset);
    case AKI_CONTROL_SMOOTH_TIME:
        return (ak_value){.type = AK_VALUE_NUMBER, .number = control->smooth_time};
    case AKI_CONTROL_SMOOTH_SPACE:
        return aki_text_or_none(control->smooths_in_model ? "model" : "world");
    case AKI_CONTROL_FORWARD:
        return (ak_value){.type = AK_VALUE_VECTOR, .count = 3, .vector = control->forward};
    case AKI_CONTROL_UP:
        return (ak_value){.type = AK_VALUE_VECTOR, .count = 3, .vector = control->up};
    case AKI_CONTROL_MAX_ANGLE:
        return (ak_value){.type = AK_VALUE_NUMBER, .number = control->max_angle};
    case AKI_CONTROL_AFTER_IK:
        return (ak_value){.type = AK_VALUE_BOOL, .number = control->after_ik};
    case AKI_CONTROL_PRIORITY:
        return (ak_value){.type = AK_VALUE_NUMBER, .number = control->priority};
    default:
        return (ak_value){0};
    }
}

static bool has_right_shape(aki_control_property property, const aki_value *value) {
    bool is_offset = property == AKI_CONTROL_OFFSET || property == AKI_CONTROL_END_EFFECTOR_OFFSET;
    return (properties[property].types & ONE_OF(value->type)) != 0 &&
           (value->type != AK_VALUE_VECTOR || value->count == 3 ||
            (is_offset && value->count == 7));
}

static bool check_value(aki_play *play, aki_control_property property, const aki_value *value) {
    ak_error *error = &play->host->context.error;
    const char *name = properties[property].name;
    if (!has_right_shape(property, value)) {
        aki_describe(error, AK_ERROR_ARGUMENT, "%s takes %s", name, properties[property].takes);
        return false;
    }
    for (int i = 0; i < AK_MAX_VECTOR; i++) {
        if (!aki_check_range(error, name, value->numbers[i], -AKI_MAX_COORDINATE,
                             AKI_MAX_COORDINATE)) {
            return false;
        }
    }
    aki_quat turn = aki_quat_from(value->numbers + 3);
    if (value->count == 7 && aki_quat_dot(turn, turn) < 1e-24) {
        aki_describe(error, AK_ERROR_ARGUMENT, "%s has a quaternion of length 0", name);
        return false;
    }
    return value->type != AK_VALUE_JOINT ||
           aki_require_site(play, value->node.slot,
                            aki_shelf_chars(&play->host->shelf, value->text));
}

static ak_status draft_type(aki_host *host, aki_control *draft, const char *name) {
    aki_nearest nearest = {.typed = name};
    for (ak_ik_type type = 0; ak_ik_type_name(type) != NULL; type++) {
        if (strcmp(name, type_name(type)) == 0 || strcmp(name, ak_ik_type_name(type)) == 0) {
            draft->type = type;
            return AK_OK;
        }
        aki_nearest_offer(&nearest, type_name(type));
    }
    return AKI_HOST_FAIL(host, AK_ERROR_NOT_FOUND, "unknown IK type \"%.100s\"%s", name,
                         aki_nearest_hint(&nearest));
}

static ak_status draft_joint(aki_play *play, uint32_t model, aki_control_property property,
                             const aki_value *joint, uint32_t *field) {
    aki_host *host = play->host;
    const char *name = aki_shelf_chars(&host->shelf, joint->text);
    if (joint->type == AK_VALUE_JOINT && model != 0 && joint->node.slot != model) {
        return AKI_HOST_FAIL(host, AK_ERROR_ARGUMENT,
                             "%s must be a joint of %.100s, got %.100s of %.100s",
                             properties[property].name, aki_node_name(host, model), name,
                             aki_node_name(host, joint->node.slot));
    }
    const ak_skeleton *skeleton = aki_node_skeleton(play, model);
    if (name != NULL && skeleton != NULL &&
        (property == AKI_CONTROL_END_EFFECTOR ? !aki_require_site(play, model, name)
                                              : aki_require_joint(play, model, name) < 0)) {
        return host->context.error.status;
    }
    *field = joint->text;
    return AK_OK;
}

static ak_status draft_smooth_time(aki_host *host, aki_control *draft, double seconds) {
    if (!aki_check_range(&host->context.error, "smooth_time", seconds, 0,
                         ak_to_seconds(AK_MAX_DURATION))) {
        return AK_ERROR_ARGUMENT;
    }
    if (draft->smoothed) {
        aki_spring_rebase(&draft->spring, draft->smooth_time, host->now);
    }
    draft->smooth_time = ak_from_seconds(seconds) > 0 ? seconds : 0;
    return AK_OK;
}

static ak_status draft_smooth_space(aki_play *play, aki_control *draft, const char *name) {
    bool in_model = strcmp(name, "model") == 0;
    if (!in_model && strcmp(name, "world") != 0) {
        return AKI_HOST_FAIL(play->host, AK_ERROR_ARGUMENT,
                             "smooth_space must be \"world\" or \"model\", got \"%.100s\"", name);
    }
    if (draft->smoothed && in_model != draft->smooths_in_model) { // it goes on from where it is
        aki_placement goal = aki_control_smoothed(play, draft, &AKI_NO_DECAY);
        aki_control_drop_spring(draft);
        draft->smooths_in_model = in_model;
        aki_control_aim_spring(play, draft, &goal, play->host->now, &AKI_NO_DECAY);
    }
    draft->smooths_in_model = in_model;
    return AK_OK;
}

static ak_status draft_axis(aki_host *host, aki_control_property property, const aki_value *given,
                            double *field) {
    aki_vec axis = aki_vec_from(given->numbers);
    if (!aki_ik_check_axis(&host->context.error, properties[property].name, axis)) {
        return AK_ERROR_ARGUMENT;
    }
    aki_vec_to(axis, field);
    return AK_OK;
}

static ak_status draft_max_angle(aki_host *host, aki_control *draft, const aki_value *given) {
    double radians = given->type == AK_VALUE_NONE ? AKI_NO_MAX_ANGLE : given->numbers[0];
    if (!aki_ik_check_max_angle(&host->context.error, radians)) {
        return AK_ERROR_ARGUMENT;
    }
    draft->max_angle = radians;
    return AK_OK;
}

ak_status aki_control_draft(aki_play *play, aki_control *draft, uint32_t model,
                            aki_control_property property, const ak_value *value) {
    aki_host *host = play->host;
    aki_value stored;
    if (aki_value_store(host, value, &stored) != AK_OK || !check_value(play, property, &stored)) {
        return host->context.error.status;
    }
    switch (property) {
    case AKI_CONTROL_WEIGHT:
        aki_control_set_weight(draft, aki_clamp01(stored.numbers[0]), host->now);
        break;
    case AKI_CONTROL_ENABLED:
        draft->influence.enabled = stored.numbers[0] != 0;
        break;
    case AKI_CONTROL_TYPE:
        return draft_type(host, draft, value->text);
    case AKI_CONTROL_TARGET:
        if (!aki_control_has_target(host, draft)) {
            aki_control_drop_spring(draft); // the limb has already left the old target
        }
        draft->target = stored;
        break;
    case AKI_CONTROL_POLE:
        draft->pole = stored;
        break;
    case AKI_CONTROL_END_EFFECTOR:
        return draft_joint(play, model, property, &stored, &draft->end_effector);
    case AKI_CONTROL_CHAIN_ROOT:
        return draft_joint(play, model, property, &stored, &draft->chain_root);
    case AKI_CONTROL_OFFSET:
        draft->offset = stored;
        break;
    case AKI_CONTROL_END_EFFECTOR_OFFSET:
        draft->end_effector_offset = stored;
        break;
    case AKI_CONTROL_SMOOTH_TIME:
        return draft_smooth_time(host, draft, stored.numbers[0]);
    case AKI_CONTROL_SMOOTH_SPACE:
        return draft_smooth_space(play, draft, value->text);
    case AKI_CONTROL_FORWARD:
        return draft_axis(host, property, &stored, draft->forward);
    case AKI_CONTROL_UP:
        return draft_axis(host, property, &stored, draft->up);
    case AKI_CONTROL_MAX_ANGLE:
        return draft_max_angle(host, draft, &stored);
    case AKI_CONTROL_AFTER_IK:
        draft->after_ik = stored.numbers[0] != 0;
        break;
    case AKI_CONTROL_PRIORITY:
        draft->priority = stored.numbers[0];
        break;
    default:
        break;
    }
    return AK_OK;
}
