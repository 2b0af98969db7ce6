#include "graph/settings.h"

#include "base/error.h"
#include "base/sized.h"

#include <string.h>

static const ak_parameter_settings default_parameter = {0};
static const ak_blend_node_settings default_node = {.speed = 1};
static const ak_state_settings default_state = {0};
static const ak_transition_settings default_transition = {0};

void ak_parameter_settings_init(ak_parameter_settings *settings, size_t size) {
    aki_sized_write(settings, size, &default_parameter, sizeof default_parameter);
}

void ak_blend_node_settings_init(ak_blend_node_settings *settings, size_t size) {
    aki_sized_write(settings, size, &default_node, sizeof default_node);
}

void ak_state_settings_init(ak_state_settings *settings, size_t size) {
    aki_sized_write(settings, size, &default_state, sizeof default_state);
}

void ak_transition_settings_init(ak_transition_settings *settings, size_t size) {
    aki_sized_write(settings, size, &default_transition, sizeof default_transition);
}

static void read_item(void *ours, size_t our_size, const void *items, uint32_t index) {
    ak_error unread;
    if (items != NULL) {
        (void)aki_sized_read(&unread, "", ours, our_size, aki_sized_item(items, index));
    }
    memcpy(ours, &our_size, sizeof our_size);
}

ak_parameter_settings aki_parameter_settings(const ak_graph_def *def, uint32_t index) {
    ak_parameter_settings settings = default_parameter;
    read_item(&settings, sizeof settings, def->parameter_settings, index);
    return settings;
}

ak_blend_node_settings aki_node_settings(const ak_graph_def *def, uint32_t index) {
    ak_blend_node_settings settings = default_node;
    read_item(&settings, sizeof settings, def->node_settings, index);
    return settings;
}

ak_state_settings aki_state_settings(const ak_graph_def *def, uint32_t index) {
    ak_state_settings settings = default_state;
    read_item(&settings, sizeof settings, def->state_settings, index);
    return settings;
}

ak_transition_settings aki_transition_settings(const ak_graph_def *def, uint32_t index) {
    ak_transition_settings settings = default_transition;
    read_item(&settings, sizeof settings, def->transition_settings, index);
    return settings;
}

// Checks ------------------------------------------------------------------------------------------

static bool refuse(ak_error *error, const char *problem) {
    aki_describe(error, AK_ERROR_ARGUMENT, "%s", problem);
    return false;
}

static bool check_parameter(ak_error *error, const ak_graph_def *def, uint32_t index) {
    ak_time smoothing = aki_parameter_settings(def, index).smoothing;
    return aki_check_duration(error, "smoothing", smoothing) &&
           (smoothing == 0 || def->parameters[index].type == AK_PARAMETER_NUMBER ||
            refuse(error, "only a number can be smoothed"));
}

static bool check_node(ak_error *error, const ak_graph_def *def, uint32_t index) {
    ak_blend_node_settings settings = aki_node_settings(def, index);
    ak_blend_type type = def->nodes[index].type;
    return aki_check_range(error, "weights", settings.weights, 0, AK_GRADIENT_BANDS) &&
           aki_check_range(error, "speed", settings.speed, 1.0 / AK_MAX_SPEED, AK_MAX_SPEED) &&
           (settings.weights == AK_INVERSE_DISTANCE || type == AK_BLEND_SPACE_2D ||
            refuse(error, "only a 2D space has a choice of weights")) &&
           (settings.speed == 1 || type == AK_BLEND_CLIP ||
            refuse(error, "only a clip has a speed of its own")) &&
           (settings.reference == NULL || type == AK_BLEND_ADDITIVE ||
            refuse(error, "only an additive node has a reference"));
}

static bool check_state(ak_error *error, const ak_graph_def *def, uint32_t index) {
    const int64_t *ends = aki_state_settings(def, index).event_ends;
    bool valid = true;
    for (uint32_t i = 0; valid && ends != NULL && i < def->states[index].event_count; i++) {
        ak_error cause;
        valid = ends[i] == AK_UNSET || aki_check_duration(&cause, "until", ends[i]);
        if (!valid) {
            aki_describe(error, cause.status, "window \"%.100s\": %.200s",
                         def->states[index].events[i].name, cause.message);
        }
    }
    return valid;
}

static bool check_transition(ak_error *error, const ak_graph_def *def, uint32_t index) {
    return aki_check_range(error, "blend", aki_transition_settings(def, index).blend, 0,
                           AK_INERTIAL);
}

typedef struct settings_list {
    const char *part;
    const char *type;
    const void *items;
    uint32_t count;
    size_t item_size;
    bool (*check)(ak_error *error, const ak_graph_def *def, uint32_t index);
} settings_list;

static bool check_list(ak_error *error, const ak_graph_def *def, settings_list list) {
    ak_blend_node_settings scratch; // the largest
    for (uint32_t i = 0; list.items != NULL && i < list.count; i++) {
        const size_t *item = aki_sized_item(list.items, i);
        ak_error cause;
        if (!aki_sized_read(&cause, list.type, &scratch, list.item_size, item) ||
            (*item != *(const size_t *)list.items &&
             !refuse(&cause, "its settings' size differs")) ||
            !list.check(&cause, def, i)) {
            aki_describe(error, cause.status, "%s %u: %.400s", list.part, i, cause.message);
            return false;
        }
    }
    return true;
}

static bool check_sync(ak_error *error, const ak_graph_def *def) {
    bool valid = aki_check_range(error, "the number of sync markers", def->sync_count, 0,
                                 AK_MAX_SYNC_NAMES) &&
                 (def->sync_count == 0 || aki_check_pointer(error, "sync", def->sync));
    for (uint32_t i = 0; valid && i < def->sync_count; i++) {
        valid = aki_check_name(error, "a sync marker's name", def->sync[i]);
    }
    return valid;
}

#define LIST(part, list, type)                                                                     \
    (settings_list) {                                                                              \
        part, #type, def->list##_settings, def->list##_count, sizeof(type), check_##list           \
    }

bool aki_check_graph_settings(ak_error *error, const ak_graph_def *def) {
    return check_list(error, def, LIST("parameter", parameter, ak_parameter_settings)) &&
           check_list(error, def, LIST("blend node", node, ak_blend_node_settings)) &&
           check_list(error, def, LIST("state", state, ak_state_settings)) &&
           check_list(error, def, LIST("transition", transition, ak_transition_settings)) &&
           check_sync(error, def);
}
