#include "play/parent_space.h"

#include "host/node_properties.h"
#include "play/model.h"
#include "play/property_mixer.h"
#include "play/sites.h"
#include "play/track.h"

static bool under_parent_space_track(const aki_play *play, uint32_t node) {
    for (; node != 0; node = aki_node_at(play->host, node)->parent) {
        const aki_node *record = aki_node_at(play->host, node);
        aki_list tracks =
            record->node_class == AK_CLASS_MODEL ? aki_model_at(play, record->payload)->tracks : 0;
        AKI_EACH_IN_LIST (slot, aki_loaded_track_chain(play), tracks) {
            const aki_track *track = aki_track_at(play, slot);
            if (track->in_parent_space && track->has_properties) {
                return true;
            }
        }
    }
    return false;
}

uint32_t aki_space_parent(const aki_play *play, uint32_t node) {
    const aki_host *host = play->host;
    if (play->property_tracks == 0 || !aki_can_be_held(host, node)) {
        return 0;
    }
    uint32_t parent = aki_node_at(host, node)->parent;
    while (parent != 0 && !aki_can_be_held(host, parent)) { // a folder has no place of its own
        parent = aki_node_at(host, parent)->parent;
    }
    bool is_relative = parent != 0 && under_parent_space_track(play, node) &&
                       aki_holder_of(play, node) == NULL && !aki_is_keyed_in_world(play, node);
    return is_relative ? parent : 0;
}

static aki_node_transform transform_through(const aki_space *space, const aki_node_transform *inner,
                                            aki_vec factors) {
    aki_placement place = {aki_vec_from(inner->position), aki_quat_from(inner->rotation), 0};
    place = aki_placement_out(space, place);
    aki_node_transform outer;
    aki_vec_to(place.position, outer.position);
    aki_quat_to(aki_normalized(place.rotation), outer.rotation);
    aki_vec_to(aki_scaled(aki_vec_from(inner->scale), factors), outer.scale);
    return outer;
}

aki_node_transform aki_transform_in(const aki_node_transform *parent,
                                    const aki_node_transform *world) {
    aki_space inverse;
    if (!aki_inverse_space_of(parent, &inverse)) {
        return (aki_node_transform){.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
    }
    const double *scale = parent->scale;
    return transform_through(&inverse, world, (aki_vec){1 / scale[0], 1 / scale[1], 1 / scale[2]});
}

aki_node_transform aki_transform_out(const aki_node_transform *parent,
                                     const aki_node_transform *local) {
    aki_space space = aki_space_of(parent);
    return transform_through(&space, local, aki_vec_from(parent->scale));
}

static bool is_carried_by(const aki_play *play, uint32_t node, uint32_t ancestor) {
    for (int depth = 0; depth < AKI_MOST_SPACE_PARENTS && node != 0 && node != ancestor; depth++) {
        node = aki_space_parent(play, node);
    }
    return node == ancestor;
}

void aki_carry_descendants(aki_play *play, uint32_t node, const aki_node_transform *before) {
    const aki_node_transform *after = &aki_node_at(play->host, node)->transform;
    aki_space inverse;
    if (play->property_tracks == 0 || !aki_inverse_space_of(before, &inverse) ||
        !aki_inverse_space_of(after, &inverse)) {
        return;
    }
    AKI_EACH_IN_TREE (below, play->host, node) {
        if (below != node && is_carried_by(play, below, node)) {
            aki_node_transform *base = &aki_node_at(play->host, below)->transform;
            aki_node_transform local = aki_transform_in(before, base);
            aki_node_transform moved = aki_transform_out(after, &local);
            if (aki_length(aki_vec_from(moved.position)) <= AKI_MAX_COORDINATE &&
                aki_length(aki_vec_from(moved.scale)) <= AK_MAX_MAGNITUDE) {
                *base = moved;
            }
        }
    }
}
