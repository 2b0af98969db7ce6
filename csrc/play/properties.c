#include "play/properties.h"

#include "base/memory.h"
#include "host/node_properties.h"
#include "play/base_value.h"
#include "play/flipbook.h"
#include "play/model.h"
#include "play/parent_space.h"
#include "play/tween.h"
#include "pose/sheet.h"

#include <string.h>

// Transforms --------------------------------------------------------------------------------------

// In the space of `parent`, or with 0 in the world's.
static aki_node_transform mixed_transform(const aki_play *play, uint32_t node, uint32_t parent) {
    const aki_host *host = play->host;
    aki_node_transform mixed = aki_node_at(host, node)->transform;
    if ((aki_node_at(host, node)->tweens == 0 && !aki_under_property_tracks(play, node)) ||
        aki_holder_of(play, node) != NULL) {
        return mixed;
    }
    const struct {
        const char *name;
        aki_shape shape;
        double *numbers;
    } parts[] = {{"position", {AK_KIND_NUMBERS, 3}, mixed.position},
                 {"rotation", {AK_KIND_ROTATION, 4}, mixed.rotation},
                 {"scale", {AK_KIND_NUMBERS, 3}, mixed.scale}};
    for (size_t i = 0; i < AKI_COUNT_OF(parts); i++) {
        aki_apply_tweens(play, node, parts[i].name, host->now, parts[i].numbers,
                         parts[i].shape.width);
    }
    if (parent != 0) {
        mixed = aki_transform_in(&aki_node_at(host, parent)->transform, &mixed);
    }
    for (size_t i = 0; i < AKI_COUNT_OF(parts) && play->property_tracks > 0; i++) {
        aki_mix_property(play, (aki_property_ref){node, NULL, parts[i].name}, parts[i].shape,
                         parts[i].numbers);
    }
    return mixed;
}

aki_node_transform aki_shown_transform(const aki_play *play, uint32_t node) {
    uint32_t chain[AKI_MOST_SPACE_PARENTS + 1];
    uint32_t count = 0;
    chain[0] = node;
    for (uint32_t parent = aki_space_parent(play, node);
         parent != 0 && count < AKI_MOST_SPACE_PARENTS; parent = aki_space_parent(play, parent)) {
        chain[++count] = parent;
    }
    aki_node_transform shown = mixed_transform(play, chain[count], 0);
    for (; count > 0; count--) {
        aki_node_transform local = mixed_transform(play, chain[count - 1], chain[count]);
        shown = aki_transform_out(&shown, &local);
    }
    return shown;
}

// Reading -----------------------------------------------------------------------------------------

static uint32_t width_of(const ak_value *value) {
    return value->type == AK_VALUE_VECTOR
               ? value->count
               : value->type == AK_VALUE_NUMBER || value->type == AK_VALUE_BOOL;
}

// A base value decides the shape, except that channels may lengthen a list such as morph weights.
static aki_shape fit_shape(aki_shape shape, const char *name, const ak_value *base) {
    uint32_t width = width_of(base);
    if (base->type == AK_VALUE_NONE) {
        return shape;
    }
    if (base->type == AK_VALUE_BOOL) {
        return (aki_shape){AK_KIND_BOOL, 1};
    }
    if (width == 4 && (shape.kind == AK_KIND_ROTATION || strcmp(name, "rotation") == 0)) {
        return (aki_shape){AK_KIND_ROTATION, 4};
    }
    if (base->type == AK_VALUE_NUMBER && shape.kind == AK_KIND_INDEX) {
        return (aki_shape){AK_KIND_INDEX, 1};
    }
    bool grows = strcmp(name, "weights") == 0 && shape.width > width;
    return (aki_shape){AK_KIND_NUMBERS, grows ? shape.width : width};
}

static void fill_with_base(const ak_value *base, aki_shape shape, double *numbers) {
    const double *given = base->type == AK_VALUE_VECTOR ? base->vector : &base->number;
    for (uint32_t i = 0; i < shape.width; i++) {
        numbers[i] = i < width_of(base) ? given[i] : shape.kind == AK_KIND_ROTATION && i == 3;
    }
}

// A component of a vector that only tracks give, such as "color.r" of a joint.
static void find_animated_stem(const aki_play *play, aki_property_ref property, aki_base *base) {
    int component = aki_split_component(property.name, base->stem);
    if (component < 0 || aki_animated_shape(play, property).width > 0) {
        return;
    }
    property.name = base->stem;
    aki_shape shape = aki_animated_shape(play, property);
    bool has_base = property.joint == NULL &&
                    aki_base_value(play, property.node, aki_node_property_name(base->stem)).type !=
                        AK_VALUE_NONE;
    if (!has_base && shape.kind != AK_KIND_ROTATION && (uint32_t)component < shape.width) {
        base->name = base->stem;
        base->component = component;
    }
}

// `numbers` comes with the base value.
static void animate(const aki_play *play, aki_property_ref property, aki_shape shape, bool is_keyed,
                    double *numbers) {
    const aki_node_transform *base = &aki_node_at(play->host, property.node)->transform;
    bool is_transform = property.joint == NULL && aki_transform_part(base, property.name) != NULL;
    uint32_t parent = is_transform ? aki_space_parent(play, property.node) : 0;
    if (parent != 0) {
        aki_node_transform local = mixed_transform(play, property.node, parent);
        memcpy(numbers, aki_transform_part(&local, property.name), shape.width * sizeof *numbers);
        return;
    }
    if (property.joint == NULL) {
        aki_apply_tweens(play, property.node, property.name, play->host->now, numbers, shape.width);
    }
    if (is_keyed) {
        aki_mix_property(play, property, shape, numbers);
    }
}

ak_status aki_read_property(aki_play *play, aki_property_ref property, ak_value *value) {
    aki_base base = {.name = property.name, .component = -1};
    if (property.joint == NULL) {
        aki_find_base(play, property.node, property.name, &base);
    } else {
        aki_find_joint_base(play, property, &base);
    }
    if (base.value.type == AK_VALUE_NONE) {
        aki_find_rest_base(play, property, &base);
    }
    if (base.value.type == AK_VALUE_NONE) {
        find_animated_stem(play, property, &base);
    }
    property.name = base.name;
    aki_shape animated = aki_animated_shape(play, property);
    aki_shape shape = fit_shape(animated, base.name, &base.value);
    if (shape.width == 0 ||
        (animated.width == 0 && aki_node_at(play->host, property.node)->tweens == 0)) {
        *value = base.component < 0 ? base.value
                                    : (ak_value){.type = AK_VALUE_NUMBER,
                                                 .number = base.value.vector[base.component]};
        return AK_OK;
    }
    if (!aki_array_reserve(&play->read_numbers, shape.width)) {
        return AKI_HOST_OUT_OF_MEMORY(play->host);
    }
    double *numbers = play->read_numbers.items;
    fill_with_base(&base.value, shape, numbers);
    animate(play, property, shape, animated.width > 0, numbers);

    bool is_list = base.value.type == AK_VALUE_VECTOR || strcmp(base.name, "weights") == 0;
    if (base.component >= 0) {
        *value = (ak_value){.type = AK_VALUE_NUMBER, .number = numbers[base.component]};
    } else if (shape.kind == AK_KIND_BOOL) {
        *value = (ak_value){.type = AK_VALUE_BOOL, .number = numbers[0]};
    } else if (shape.width == 1 && !is_list) {
        *value = (ak_value){.type = AK_VALUE_NUMBER, .number = numbers[0]};
    } else {
        *value = (ak_value){.type = AK_VALUE_VECTOR, .count = shape.width, .vector = numbers};
    }
    return AK_OK;
}

// Writing -----------------------------------------------------------------------------------------

static bool check_sprite_property(aki_play *play, uint32_t node, const char *name,
                                  const ak_value *value) {
    const ak_sheet *sheet = aki_node_sheet(play, node);
    ak_value known = sheet != NULL ? aki_sprite_default(sheet, name) : (ak_value){0};
    ak_error *error = &play->host->context.error;
    if (known.type == AK_VALUE_NONE || value->type == AK_VALUE_NONE) {
        return true;
    }
    if (known.type != value->type || width_of(&known) != width_of(value)) {
        aki_describe(error, AK_ERROR_ARGUMENT, "%s takes %s", name,
                     known.count > 0 ? "4 numbers" : aki_value_type_name(known.type));
        return false;
    }
    return strcmp(name, "frame") != 0 ||
           aki_check_range(error, name, value->number, 0, sheet->def.frame_count - 1);
}

static ak_status assign(aki_play *play, uint32_t node, const char *name, const ak_value *value) {
    aki_node_transform before = aki_node_at(play->host, node)->transform;
    ak_status status = aki_node_assign(play->host, node, name, value);
    if (status == AK_OK && aki_transform_part(&before, name) != NULL) {
        aki_carry_descendants(play, node, &before);
    }
    return status;
}

ak_status aki_write_property(aki_play *play, uint32_t node, const char *name,
                             const ak_value *value) {
    ak_error *error = &play->host->context.error;
    aki_base base;
    aki_find_base(play, node, name, &base);
    if (!aki_check_pointer(error, "value", value)) {
        return error->status;
    }
    const ak_sheet *sheet = aki_node_sheet(play, node);
    ak_value wrapped = *value;
    if (sheet != NULL && aki_is_flipbook_frame(name)) {
        if (value->type == AK_VALUE_NUMBER) {
            wrapped.number = aki_flipbook_index(value->number, sheet->def.frame_count);
        }
        name = base.name;
        value = &wrapped;
    }
    if (!check_sprite_property(play, node, name, value)) {
        return error->status;
    }
    if (base.component < 0) {
        ak_status status = assign(play, node, base.name, value);
        if (status == AK_OK &&
            (value->type != base.value.type || width_of(value) != width_of(&base.value))) {
            aki_drop_tweens(play, node, base.name); // what they were heading for no longer fits
        }
        return status;
    }
    if (value->type != AK_VALUE_NUMBER) {
        return AKI_FAIL(error, AK_ERROR_ARGUMENT, "%.100s takes a number", name);
    }
    double numbers[AK_MAX_VECTOR];
    memcpy(numbers, base.value.vector, base.value.count * sizeof(double));
    numbers[base.component] = value->number;
    base.value.vector = numbers;
    return assign(play, node, base.name, &base.value);
}

aki_frame aki_node_frame(const aki_play *play, uint32_t node) {
    aki_node_transform transform = aki_shown_transform(play, node);
    return aki_frame_of(aki_vec_from(transform.position), aki_quat_from(transform.rotation),
                        aki_vec_from(transform.scale));
}
