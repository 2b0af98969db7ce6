#include "play/property_mixer.h"

#include "play/model.h"
#include "play/sources.h"
#include "pose/keys.h"
#include "pose/matching.h"
#include "solve/geometry.h"

#include <string.h>

enum {
    TIERS = AK_PRIORITY_ACTION4 - AK_PRIORITY_CORE + 1,
    WHOLE = -1,
};

int aki_split_component(const char *name, char stem[AKI_LONGEST_STEM + 1]) {
    static const char letters[] = "xyzwrgba";
    size_t length = strlen(name);
    if (length < 3 || length - 2 > AKI_LONGEST_STEM || name[length - 2] != '.') {
        return WHOLE;
    }
    const char *letter = strchr(letters, name[length - 1]);
    memcpy(stem, name, length - 2);
    stem[length - 2] = '\0';
    return letter != NULL ? (int)(letter - letters) % 4 : WHOLE;
}

const char *aki_node_property_name(const char *name) {
    return strcmp(name, "translation") == 0 ? "position" : name;
}

static bool moves_a_joint(const ak_clip *clip, const ak_skeleton *skeleton,
                          const ak_channel *channel) {
    return skeleton != NULL && aki_channel_property(channel) != AKI_OTHER_PROPERTY &&
           aki_match_target(clip, skeleton, channel->target) >= 0;
}

bool aki_under_property_tracks(const aki_play *play, uint32_t node) {
    for (; node != 0 && play->property_tracks > 0; node = aki_node_at(play->host, node)->parent) {
        const aki_node *record = aki_node_at(play->host, node);
        if (record->node_class == AK_CLASS_MODEL &&
            aki_model_at(play, record->payload)->property_tracks > 0) {
            return true;
        }
    }
    return false;
}

// Finding channels --------------------------------------------------------------------------------

// `component` is the one number of the property that the channel has, or WHOLE.
typedef void channel_visitor(void *context, const aki_source *source, const ak_channel *channel,
                             int component);

typedef struct search {
    const char *target;
    const char *name;
    const ak_skeleton *skeleton;
    channel_visitor *visit;
    void *context;
} search;

static void search_source(void *context, const aki_source *source) {
    const search *wanted = context;
    const ak_clip *clip = source->clip;
    for (uint32_t i = aki_first_channel_of(clip, wanted->target);
         i < clip->channel_count && strcmp(clip->by_name[i]->target, wanted->target) == 0; i++) {
        const ak_channel *channel = clip->by_name[i];
        char stem[AKI_LONGEST_STEM + 1];
        int component = aki_split_component(channel->property, stem);
        if (strcmp(aki_node_property_name(channel->property), wanted->name) == 0) {
            if (!moves_a_joint(clip, wanted->skeleton, channel)) {
                wanted->visit(wanted->context, source, channel, WHOLE);
            }
        } else if (component != WHOLE && channel->keys.width == 1 &&
                   strcmp(aki_node_property_name(stem), wanted->name) == 0) {
            wanted->visit(wanted->context, source, channel, component);
        }
    }
}

static void each_channel(const aki_play *play, aki_property_ref property, channel_visitor *visit,
                         void *context) {
    const aki_host *host = play->host;
    search wanted = {property.joint != NULL ? property.joint : "", property.name, NULL, visit,
                     context};
    for (uint32_t node = property.node; node != 0; node = aki_node_at(host, node)->parent) {
        if (aki_node_at(host, node)->node_class == AK_CLASS_MODEL) {
            wanted.skeleton = aki_node_skeleton(play, node);
            const aki_model *model = aki_model_at(play, aki_node_at(host, node)->payload);
            AKI_EACH_IN_LIST (track, aki_loaded_track_chain(play), model->tracks) {
                if (aki_track_at(play, track)->has_properties) {
                    aki_each_source(play, aki_track_at(play, track), host->now, search_source,
                                    &wanted);
                }
            }
        }
        wanted.target = aki_node_name(host, property.node);
        if (property.joint != NULL || wanted.target[0] == '\0') {
            return;
        }
    }
}

static void widen(void *context, const aki_source *source, const ak_channel *channel,
                  int component) {
    (void)source;
    aki_shape *shape = context;
    uint32_t width = component != WHOLE ? (uint32_t)component + 1 : channel->keys.width;
    if (shape->width == 0 && component == WHOLE) {
        shape->kind = channel->kind;
    }
    shape->width = shape->kind == AK_KIND_ROTATION ? 4
                   : width > shape->width          ? width
                                                   : shape->width;
}

aki_shape aki_animated_shape(const aki_play *play, aki_property_ref property) {
    aki_shape shape = {AK_KIND_NUMBERS, 0};
    if (play->property_tracks > 0) {
        each_channel(play, property, widen, &shape);
    }
    return shape;
}

// Blending ----------------------------------------------------------------------------------------

// One rotation, or one number of a property.
typedef struct blend {
    bool is_rotation;
    uint32_t component;
    double weights[TIERS];
    double sums[TIERS][4];
} blend;

static double dot(const double a[4], const double b[4]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

static void accumulate(bool is_rotation, double sum[4], const double value[4], double weight) {
    weight = is_rotation && dot(sum, value) < 0 ? -weight : weight;
    for (int i = 0; i < 4; i++) {
        sum[i] += value[i] * weight;
    }
}

// As precise as its keys and no more, so that a value which holds reads exactly.
static double sample_number(const ak_channel *channel, ak_time time, uint32_t component) {
    return (float)aki_sample_number(&channel->keys, time, component);
}

static bool sample(const blend *wanted, const ak_clip *clip, const ak_channel *channel,
                   int component, ak_time time, double value[4]) {
    if (wanted->is_rotation != (channel->kind == AK_KIND_ROTATION)) {
        return false;
    }
    if (wanted->is_rotation) {
        float rotation[4];
        aki_sample_rotation(&channel->keys, time, clip->nlerp, rotation);
        for (int i = 0; i < 4; i++) {
            value[i] = rotation[i];
        }
        return true;
    }
    if (component != WHOLE ? wanted->component != (uint32_t)component
                           : wanted->component >= channel->keys.width) {
        return false;
    }
    value[0] = sample_number(channel, time, component != WHOLE ? 0 : wanted->component);
    return true;
}

static void add_to_blend(void *context, const aki_source *source, const ak_channel *channel,
                         int component) {
    blend *total = context;
    double value[4] = {0};
    if (source->weight > 0 &&
        sample(total, source->clip, channel, component, source->time, value)) {
        int tier = source->track->priority - AK_PRIORITY_CORE;
        total->weights[tier] += source->weight;
        accumulate(total->is_rotation, total->sums[tier], value, source->weight);
    }
}

static void finish_blend(const blend *total, double *numbers) {
    double sum[4] = {0};
    double left = 1;
    for (int tier = TIERS - 1; tier >= 0; tier--) {
        double wanted = total->weights[tier];
        accumulate(total->is_rotation, sum, total->sums[tier], wanted > left ? left / wanted : 1);
        left = wanted > left ? 0 : left - wanted;
    }
    if (!total->is_rotation) {
        numbers[total->component] = sum[0] + numbers[total->component] * left;
    } else if (left < 1) {
        double mixed[4] = {0};
        aki_quat_to(aki_normalized(aki_quat_from(sum)), sum);
        accumulate(true, mixed, sum, 1 - left);
        accumulate(true, mixed, numbers, left);
        aki_quat_to(aki_normalized(aki_quat_from(mixed)), numbers);
    }
}

// Switching ---------------------------------------------------------------------------------------

// What cannot blend follows the newest playing track of the highest priority.
typedef struct choice {
    const aki_track *track;
    double value;
} choice;

static void offer(void *context, const aki_source *source, const ak_channel *channel,
                  int component) {
    choice *best = context;
    const aki_track *track = source->track;
    if (component == WHOLE && track->weight.to > 0 &&
        (best->track == NULL || track->priority > best->track->priority ||
         (track->priority == best->track->priority && track->order > best->track->order))) {
        *best = (choice){track, sample_number(channel, source->time, 0)};
    }
}

void aki_mix_property(const aki_play *play, aki_property_ref property, aki_shape shape,
                      double *numbers) {
    if (shape.kind == AK_KIND_BOOL || shape.kind == AK_KIND_INDEX) {
        choice best = {NULL, numbers[0]};
        each_channel(play, property, offer, &best);
        numbers[0] = shape.kind == AK_KIND_BOOL ? best.value >= 0.5 : floor(best.value);
        return;
    }
    bool is_rotation = shape.kind == AK_KIND_ROTATION;
    for (uint32_t i = 0; i < (is_rotation ? 1 : shape.width); i++) {
        blend total = {.is_rotation = is_rotation, .component = i};
        each_channel(play, property, add_to_blend, &total);
        finish_blend(&total, numbers);
    }
}

// Listing -----------------------------------------------------------------------------------------

uint32_t aki_find_target_node(const aki_host *host, uint32_t model, const char *target) {
    AKI_EACH_IN_TREE (node, host, model) {
        if (node != model && strcmp(aki_node_name(host, node), target) == 0) {
            return node;
        }
    }
    return 0;
}

typedef struct listing {
    const aki_play *play;
    void (*visit)(void *context, aki_property_ref property);
    void *context;
} listing;

static void list_source(void *context, const aki_source *source) {
    const listing *list = context;
    uint32_t model = aki_model_at(list->play, source->track->model)->node;
    const ak_skeleton *skeleton = aki_node_skeleton(list->play, model);
    for (uint32_t i = 0; i < source->clip->channel_count; i++) {
        const ak_channel *channel = &source->clip->channels[i];
        if (moves_a_joint(source->clip, skeleton, channel)) {
            continue;
        }
        const char *name = aki_node_property_name(channel->property);
        uint32_t node = channel->target[0] == '\0'
                            ? model
                            : aki_find_target_node(list->play->host, model, channel->target);
        if (node != 0) {
            list->visit(list->context, (aki_property_ref){node, NULL, name});
        } else if (skeleton != NULL && aki_skeleton_find(skeleton, channel->target) >= 0) {
            list->visit(list->context, (aki_property_ref){model, channel->target, name});
        }
    }
}

void aki_each_animated(const aki_play *play,
                       void (*visit)(void *context, aki_property_ref property), void *context) {
    listing list = {play, visit, context};
    if (play->property_tracks == 0) {
        return;
    }
    AKI_EACH_SLOT (track, &play->tracks) {
        if (aki_track_at(play, track)->has_properties) {
            aki_each_source(play, aki_track_at(play, track), play->host->now, list_source, &list);
        }
    }
}
