#include "play/base_value.h"

#include "host/node_properties.h"
#include "play/flipbook.h"
#include "play/model.h"
#include "pose/sheet.h"

#include <string.h>

ak_value aki_sprite_default(const ak_sheet *sheet, const char *name) {
    if (strcmp(name, "frame") == 0 || strcmp(name, "clip_frame") == 0) {
        return (ak_value){.type = AK_VALUE_NUMBER};
    }
    if (strcmp(name, "flip_x") == 0 || strcmp(name, "flip_y") == 0) {
        return (ak_value){.type = AK_VALUE_BOOL};
    }
    if (strcmp(name, "tint") == 0) {
        return (ak_value){.type = AK_VALUE_VECTOR, .count = 4, .vector = sheet->tint};
    }
    return (ak_value){0};
}

ak_value aki_base_value(const aki_play *play, uint32_t node, const char *name) {
    ak_value value = {0};
    const ak_sheet *sheet = aki_node_sheet(play, node);
    return !aki_node_lookup(play->host, node, name, &value) && sheet != NULL
               ? aki_sprite_default(sheet, name)
               : value;
}

const double *aki_transform_part(const aki_node_transform *transform, const char *name) {
    return strcmp(name, "position") == 0   ? transform->position
           : strcmp(name, "rotation") == 0 ? transform->rotation
           : strcmp(name, "scale") == 0    ? transform->scale
                                           : NULL;
}

void aki_find_base(const aki_play *play, uint32_t node, const char *name, aki_base *base) {
    bool is_frame = aki_is_flipbook_frame(name) && aki_node_sheet(play, node) != NULL;
    base->name = is_frame ? "frame" : aki_node_property_name(name);
    base->value = aki_base_value(play, node, base->name);
    base->component = -1;
    int component = aki_split_component(name, base->stem);
    if (base->value.type != AK_VALUE_NONE || component < 0) {
        return;
    }
    const char *stem = aki_node_property_name(base->stem);
    ak_value whole = aki_base_value(play, node, stem);
    if (whole.type == AK_VALUE_VECTOR && (uint32_t)component < whole.count &&
        strcmp(stem, "rotation") != 0) {
        base->name = stem;
        base->component = component;
        base->value = whole;
    }
}

void aki_find_joint_base(const aki_play *play, aki_property_ref property, aki_base *base) {
    const ak_morph *morph =
        aki_skeleton_morph(aki_node_skeleton(play, property.node), property.joint);
    int component = aki_split_component(property.name, base->stem);
    if (morph != NULL && strcmp(component < 0 ? property.name : base->stem, "weights") == 0 &&
        component < (int)morph->count) {
        base->name = "weights";
        base->component = component;
        base->value =
            (ak_value){.type = AK_VALUE_VECTOR, .count = morph->count, .vector = morph->weights};
    }
}

void aki_find_rest_base(const aki_play *play, aki_property_ref property, aki_base *base) {
    const ak_skeleton *skeleton = aki_node_skeleton(play, property.node);
    const char *joint = property.joint != NULL ? property.joint : "";
    const ak_rest_property *rest = aki_skeleton_property(skeleton, joint, property.name);
    int component = rest == NULL ? aki_split_component(property.name, base->stem) : -1;
    if (component >= 0) {
        rest = aki_skeleton_property(skeleton, joint, base->stem);
    }
    if (rest == NULL || (component >= 0 && (rest->count == 1 || component >= (int)rest->count))) {
        return;
    }
    base->name = rest->name;
    base->component = component;
    if (rest->count > 1) {
        base->value =
            (ak_value){.type = AK_VALUE_VECTOR, .count = rest->count, .vector = rest->numbers};
    } else {
        base->value = (ak_value){.type = rest->is_bool ? AK_VALUE_BOOL : AK_VALUE_NUMBER,
                                 .number = rest->numbers[0]};
    }
}
