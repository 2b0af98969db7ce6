#include "play/property_mixer.h"

#include "base/geometry.h"
#include "base/memory.h"
#include "play/flipbook.h"
#include "play/inertia.h"
#include "play/layer.h"
#include "play/model.h"
#include "play/sources.h"
#include "pose/keys.h"
#include "pose/matching.h"
#include "pose/rotation_mean.h"
#include "pose/sheet.h"

#include <string.h>

enum {
    WHOLE = -1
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
    bool is_sprite_frame;
} search;

// That of the sheet whose frame the property is, or 0.
static uint32_t frame_count_of(const aki_play *play, aki_property_ref property) {
    bool is_frame = property.joint == NULL && strcmp(property.name, "frame") == 0;
    const ak_sheet *sheet = is_frame ? aki_node_sheet(play, property.node) : NULL;
    return sheet != NULL ? sheet->def.frame_count : 0;
}

static void search_source(void *context, const aki_source *source) {
    const search *wanted = context;
    const ak_clip *clip = source->clip;
    for (uint32_t i = aki_first_channel_of(clip, wanted->target);
         i < clip->channel_count && strcmp(clip->by_name[i]->target, wanted->target) == 0; i++) {
        const ak_channel *channel = clip->by_name[i];
        char stem[AKI_LONGEST_STEM + 1];
        int component = aki_split_component(channel->property, stem);
        if (strcmp(aki_node_property_name(channel->property), wanted->name) == 0 ||
            (wanted->is_sprite_frame && aki_is_flipbook_frame(channel->property))) {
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
    search wanted = {property.joint != NULL ? property.joint : "",
                     property.name,
                     NULL,
                     visit,
                     context,
                     frame_count_of(play, property) > 0};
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

static void note_space(void *context, const aki_source *source, const ak_channel *channel,
                       int component) {
    (void)channel;
    (void)component;
    bool *is_keyed_in = context;
    is_keyed_in[source->track->in_parent_space] |= source->weight > 0;
}

bool aki_is_keyed_in_world(const aki_play *play, uint32_t node) {
    static const char *const parts[] = {"position", "rotation", "scale"};
    bool is_keyed_in[2] = {false, false};
    for (size_t i = 0; i < AKI_COUNT_OF(parts); i++) {
        each_channel(play, (aki_property_ref){node, NULL, parts[i]}, note_space, is_keyed_in);
    }
    return is_keyed_in[AK_TRANSFORM_IN_WORLD] && !is_keyed_in[AK_TRANSFORM_IN_PARENT];
}

static void widen(void *context, const aki_source *source, const ak_channel *channel,
                  int component) {
    (void)source;
    aki_shape *shape = context;
    uint32_t width = component != WHOLE ? (uint32_t)component + 1 : channel->keys.width;
    if (shape->width == 0 && component == WHOLE) {
        bool is_index = width == 1 && aki_is_flipbook_index(channel->property);
        shape->kind = is_index ? AK_KIND_INDEX : channel->kind;
    }
    shape->width = shape->kind == AK_KIND_ROTATION ? 4
                   : width > shape->width          ? width
                                                   : shape->width;
}

// A property whose channel was cut lasts as long as its offset.
static void widen_for_offset(void *context, const aki_property_offset *record, aki_vec offset) {
    (void)offset;
    aki_shape *shape = context;
    if (record->is_rotation && shape->width == 0) {
        *shape = (aki_shape){AK_KIND_ROTATION, 4};
    } else if (shape->kind == AK_KIND_NUMBERS && record->component >= shape->width) {
        shape->width = record->component + 1;
    }
}

aki_shape aki_animated_shape(const aki_play *play, aki_property_ref property) {
    aki_shape shape = {AK_KIND_NUMBERS, 0};
    if (play->property_tracks > 0) {
        each_channel(play, property, widen, &shape);
        aki_each_property_offset(play, property, widen_for_offset, &shape);
    }
    return shape;
}

// Blending ----------------------------------------------------------------------------------------

// One rotation, or one number of a property.
typedef struct blend {
    bool is_rotation;
    bool is_scale; // its differences are ratios
    uint32_t component;
    uint32_t layer; // only its tracks take part
    bool at_first_frames;
    uint32_t count; // of the channels that were summed
    double weights[AKI_PRIORITIES];
    double sums[AKI_PRIORITIES][4];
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

static bool sample_if_blended(const blend *wanted, const aki_source *source,
                              const ak_channel *channel, int component, double value[4]) {
    return source->weight > 0 && source->track->layer == wanted->layer && !source->additive &&
           sample(wanted, source->clip, channel, component,
                  wanted->at_first_frames ? 0 : source->time, value);
}

static void add_to_blend(void *context, const aki_source *source, const ak_channel *channel,
                         int component) {
    blend *total = context;
    double value[4] = {0};
    if (sample_if_blended(total, source, channel, component, value)) {
        int tier = source->track->priority - AK_PRIORITY_CORE;
        total->count++;
        total->weights[tier] += source->weight;
        accumulate(total->is_rotation, total->sums[tier], value, source->weight);
    }
}

typedef struct gathering {
    const blend *wanted;
    const double *shares; // by priority
    aki_rotation_set set;
} gathering;

static void gather_rotation(void *context, const aki_source *source, const ak_channel *channel,
                            int component) {
    gathering *self = context;
    double value[4] = {0};
    if (sample_if_blended(self->wanted, source, channel, component, value)) {
        double share = self->shares[source->track->priority - AK_PRIORITY_CORE];
        aki_rotation_set_add(&self->set, aki_quat_from(value), source->weight * share);
    }
}

// Replaces a sum of rotations that depended on the order of the tracks.
static void settle_conflict(const aki_play *play, aki_property_ref property, const blend *wanted,
                            const double *shares, double sum[4]) {
    gathering self = {.wanted = wanted, .shares = shares};
    each_channel(play, property, gather_rotation, &self);
    if (aki_signs_conflict(&self.set)) {
        aki_quat_to(aki_mean_rotation(&self.set), sum);
    }
}

// Writes what the tracks make of it alone, and returns their weight.
static double mix_alone(const aki_play *play, aki_property_ref property, blend total,
                        double value[4]) {
    each_channel(play, property, add_to_blend, &total);
    memset(value, 0, 4 * sizeof *value);
    double left = 1;
    double shares[AKI_PRIORITIES];
    for (int tier = AKI_PRIORITIES - 1; tier >= 0; tier--) {
        double wanted = total.weights[tier];
        shares[tier] = wanted > left ? left / wanted : 1;
        accumulate(total.is_rotation, value, total.sums[tier], shares[tier]);
        left = wanted > left ? 0 : left - wanted;
    }
    if (total.is_rotation && total.count > 2) {
        settle_conflict(play, property, &total, shares, value);
    }
    if (total.is_rotation) {
        aki_quat_to(aki_normalized(aki_quat_from(value)), value);
    } else if (left < 1) {
        value[0] /= 1 - left;
    }
    return 1 - left;
}

// The value so far, and what it is being mixed for.
typedef struct result {
    blend wanted;
    double value[4];
} result;

static void add_difference(result *so_far, const double value[4], const double reference[4],
                           double weight) {
    if (so_far->wanted.is_scale) {
        double ratio = fabs(reference[0]) < 1e-12 ? 1 : value[0] / reference[0];
        so_far->value[0] *= 1 + (ratio - 1) * weight;
        return;
    }
    if (!so_far->wanted.is_rotation) {
        so_far->value[0] += (value[0] - reference[0]) * weight;
        return;
    }
    aki_quat turn = aki_compose(aki_inverse(aki_quat_from(reference)), aki_quat_from(value));
    aki_quat_to(aki_compose(aki_quat_from(so_far->value), aki_part_of_turn(turn, weight)),
                so_far->value);
}

static void move_toward(result *so_far, const double value[4], double weight) {
    double mixed[4] = {0};
    accumulate(so_far->wanted.is_rotation, mixed, value, weight);
    accumulate(so_far->wanted.is_rotation, mixed, so_far->value, 1 - weight);
    if (so_far->wanted.is_rotation) {
        aki_quat_to(aki_normalized(aki_quat_from(mixed)), mixed);
    }
    memcpy(so_far->value, mixed, sizeof mixed);
}

// Unlike tracks, a layer turns at a steady rate.
static void lay_over(result *so_far, const double value[4], double weight) {
    if (so_far->wanted.is_rotation) {
        add_difference(so_far, value, so_far->value, weight);
    } else {
        move_toward(so_far, value, weight);
    }
}

static void take_first_frame(void *context, const aki_source *source, const ak_channel *channel,
                             int component) {
    result *reference = context;
    sample(&reference->wanted, source->clip, channel, component, 0, reference->value);
}

// Leaves `reference` as it is if the clip, played on `model`, does not key the property.
static void read_first_frame(const aki_play *play, aki_property_ref property, uint32_t model,
                             const ak_clip *clip, result *reference) {
    const char *target = property.node == model ? "" : aki_node_name(play->host, property.node);
    search wanted = {property.joint != NULL ? property.joint : target,
                     property.name,
                     aki_node_skeleton(play, model),
                     take_first_frame,
                     reference,
                     false};
    search_source(&wanted, &(aki_source){.clip = clip});
}

// The overlays of additive trees. As for joints, the clips of one that has a reference are mixed
// with each other first.
typedef struct overlays {
    const aki_play *play;
    aki_property_ref property;
    const result *unanimated;
    result *so_far;
    aki_source last; // the rest are of the overlay in hand, which this is part of
    double weight;
    double sum;
    aki_rotation_set rotations;
    result zero;
} overlays;

static void finish_overlay(overlays *self) {
    if (self->weight > 0) {
        double mean[4] = {self->sum / self->weight};
        if (self->zero.wanted.is_rotation) {
            aki_quat_to(aki_mean_rotation(&self->rotations), mean);
        }
        add_difference(self->so_far, mean, self->zero.value, self->weight < 1 ? self->weight : 1);
    }
    self->weight = self->sum = self->rotations.count = 0;
}

static void add_to_overlay(void *context, const aki_source *source, const ak_channel *channel,
                           int component) {
    overlays *self = context;
    const blend *wanted = &self->so_far->wanted;
    double value[4] = {0};
    if (!source->additive || source->track->layer != wanted->layer ||
        !sample(wanted, source->clip, channel, component, source->time, value)) {
        return;
    }
    if (source->reference == NULL) {
        double first[4] = {0};
        finish_overlay(self);
        sample(wanted, source->clip, channel, component, 0, first);
        add_difference(self->so_far, value, first, source->weight < 1 ? source->weight : 1);
        return;
    }
    if (source->track != self->last.track || source->overlay != self->last.overlay) {
        finish_overlay(self);
        self->last = *source;
        self->zero = *self->unanimated;
        read_first_frame(self->play, self->property,
                         aki_model_at(self->play, source->track->model)->node, source->reference,
                         &self->zero);
    }
    aki_rotation_set_add(&self->rotations, aki_quat_from(value), source->weight);
    self->sum += value[0] * source->weight;
    self->weight += source->weight;
}

static void add_overlays(const aki_play *play, aki_property_ref property, const result *unanimated,
                         result *so_far) {
    if (play->runs.live > 0) {
        overlays self = {
            .play = play, .property = property, .unanimated = unanimated, .so_far = so_far};
        each_channel(play, property, add_to_overlay, &self);
        finish_overlay(&self);
    }
}

// A layer with a mask reaches only the properties of its joints.
static double layer_weight(const aki_play *play, uint32_t layer, aki_property_ref property) {
    const aki_layer_binding *binding =
        aki_shelf_object(&play->host->shelf, aki_layer_at(play, layer)->binding);
    if (aki_layer_def(play, layer)->mask == NULL) {
        return aki_layer_weight(play, layer);
    }
    if (property.joint == NULL) {
        return 0;
    }
    uint32_t slot =
        binding->skeleton->slot_of[aki_skeleton_find(binding->skeleton, property.joint)];
    return binding->mask[slot] * aki_layer_weight(play, layer);
}

// What a layer of `model` adds the difference from. `reference` comes with the node's own value.
static void find_reference(const aki_play *play, aki_property_ref property, uint32_t model,
                           result *reference) {
    const ak_clip *clip = aki_layer_def(play, reference->wanted.layer)->reference;
    if (clip == NULL) {
        reference->wanted.at_first_frames = true;
        mix_alone(play, property, reference->wanted, reference->value);
        return;
    }
    read_first_frame(play, property, model, clip, reference);
}

// `unanimated` has the node's own value.
static void apply_layer(const aki_play *play, aki_property_ref property, uint32_t model,
                        uint32_t layer, result unanimated, double *weight_below, result *so_far) {
    unanimated.wanted.layer = layer;
    result own = unanimated;
    double *value = own.value;
    double weight =
        layer_weight(play, layer, property) * mix_alone(play, property, own.wanted, value);
    ak_layer_mode mode = aki_layer_def(play, layer)->mode;
    if (weight == 0) {
        return;
    }
    add_overlays(play, property, &unanimated, &own);
    if (mode == AK_LAYER_OVERRIDE) {
        lay_over(so_far, value, weight);
        *weight_below += (1 - *weight_below) * weight;
    } else if (mode == AK_LAYER_REPLACE) {
        *weight_below += weight;
        lay_over(so_far, value, weight / *weight_below);
    } else if (mode == AK_LAYER_ADD) {
        find_reference(play, property, model, &unanimated);
        add_difference(so_far, value, unanimated.value, weight);
    } else if (own.wanted.is_rotation) {
        add_difference(so_far, value, (const double[]){0, 0, 0, 1}, weight);
    } else if (strcmp(property.name, "position") != 0) {
        so_far->value[0] *= 1 + (value[0] - 1) * weight;
    }
}

static void add_offset(void *context, const aki_property_offset *record, aki_vec offset) {
    result *so_far = context;
    if (record->is_rotation && so_far->wanted.is_rotation) {
        aki_quat_to(aki_turned_by(aki_quat_from(so_far->value), offset), so_far->value);
    } else if (!record->is_rotation && !so_far->wanted.is_rotation &&
               record->component == so_far->wanted.component) {
        so_far->value[0] += offset.x;
    }
}

static void mix_part(const aki_play *play, aki_property_ref property, result *so_far) {
    so_far->wanted.is_scale = strcmp(property.name, "scale") == 0;
    const result unanimated = *so_far;
    double value[4];
    double weight = mix_alone(play, property, so_far->wanted, value);
    if (weight > 0) {
        move_toward(so_far, value, weight);
    }
    add_overlays(play, property, &unanimated, so_far);
    for (uint32_t node = property.node; node != 0 && play->layers.live > 0;
         node = property.joint == NULL ? aki_node_at(play->host, node)->parent : 0) {
        const aki_node *record = aki_node_at(play->host, node);
        aki_list layers =
            record->node_class == AK_CLASS_MODEL ? aki_model_at(play, record->payload)->layers : 0;
        AKI_EACH_IN_LIST (layer, aki_layer_chain(play), layers) {
            apply_layer(play, property, node, layer, unanimated, &weight, so_far);
        }
    }
}

// Switching ---------------------------------------------------------------------------------------

// What cannot blend follows the newest playing track of the highest priority.
typedef struct choice {
    const aki_play *play;
    aki_property_ref property;
    const aki_track *track;
    double value;
} choice;

static void offer(void *context, const aki_source *source, const ak_channel *channel,
                  int component) {
    choice *best = context;
    const aki_track *track = source->track;
    if (component == WHOLE && source->leads && track->weight.to > 0 &&
        (track->layer == 0 || layer_weight(best->play, track->layer, best->property) > 0) &&
        (best->track == NULL || track->priority > best->track->priority ||
         (track->priority == best->track->priority && track->order > best->track->order))) {
        // Going backward, the instant of a key already belongs to the one before it.
        bool backward = aki_playhead_direction(source->head) < 0;
        best->track = track;
        best->value = sample_number(channel, source->time - backward, 0);
        if (aki_is_flipbook_index(channel->property)) {
            best->value =
                aki_flipbook_index(best->value, frame_count_of(best->play, best->property));
        }
    }
}

void aki_mix_property(const aki_play *play, aki_property_ref property, aki_shape shape,
                      double *numbers) {
    if (shape.kind == AK_KIND_BOOL || shape.kind == AK_KIND_INDEX) {
        choice best = {play, property, NULL, numbers[0]};
        each_channel(play, property, offer, &best);
        numbers[0] = shape.kind == AK_KIND_BOOL ? best.value >= 0.5 : floor(best.value);
        return;
    }
    bool is_rotation = shape.kind == AK_KIND_ROTATION;
    for (uint32_t i = 0; i < (is_rotation ? 1 : shape.width); i++) {
        result so_far = {.wanted = {.is_rotation = is_rotation, .component = i}};
        size_t size = (is_rotation ? 4 : 1) * sizeof(double);
        memcpy(so_far.value, numbers + i, size);
        mix_part(play, property, &so_far);
        aki_each_property_offset(play, property, add_offset, &so_far);
        memcpy(numbers + i, so_far.value, size);
    }
}

// Listing -----------------------------------------------------------------------------------------

typedef struct listing {
    const aki_play *play;
    void (*visit)(void *context, aki_property_ref property);
    void *context;
} listing;

bool aki_channel_target(const aki_play *play, uint32_t model, const ak_clip *clip,
                        const ak_channel *channel, aki_property_ref *property) {
    const ak_skeleton *skeleton = aki_node_skeleton(play, model);
    if (moves_a_joint(clip, skeleton, channel)) {
        return false;
    }
    const char *name = aki_node_property_name(channel->property);
    uint32_t node = channel->target[0] == '\0'
                        ? model
                        : aki_first_descendant_named(play->host, model, channel->target);
    *property = node != 0 ? (aki_property_ref){node, NULL, name}
                          : (aki_property_ref){model, channel->target, name};
    return node != 0 || (skeleton != NULL && aki_skeleton_find(skeleton, channel->target) >= 0);
}

static void list_source(void *context, const aki_source *source) {
    const listing *list = context;
    uint32_t model = aki_model_at(list->play, source->track->model)->node;
    for (uint32_t i = 0; i < source->clip->channel_count; i++) {
        aki_property_ref property;
        if (aki_channel_target(list->play, model, source->clip, &source->clip->channels[i],
                               &property)) {
            list->visit(list->context, property);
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
