#include "play/sites.h"

#include "host/node_properties.h"
#include "play/model.h"

static aki_placement offset_in_world(const aki_space *to_world, const aki_space *pivot,
                                     const aki_frame *offset) {
    aki_placement place = {offset->position, offset->rotation, 0};
    place = aki_placement_out(to_world, aki_placement_out(pivot, place));
    place.rotation = aki_normalized(place.rotation);
    return place;
}

aki_placement aki_site_in_world(const aki_space *to_world, aki_posture posture, const char *name) {
    const ak_attachment *attachment = aki_skeleton_attachment(posture.skeleton, name);
    uint32_t joint = (uint32_t)aki_skeleton_find(posture.skeleton,
                                                 attachment != NULL ? attachment->joint : name);
    aki_frame offset = aki_part_offset(posture.skeleton, joint);
    if (attachment != NULL) {
        aki_frame in_part = aki_attachment_frame(attachment);
        offset = aki_frame_out(&offset, &in_part);
    }
    aki_space pivot = {aki_model_frame(posture, (int32_t)joint),
                       aki_model_orientation(posture, joint, AKI_NO_ROTATION)};
    return offset_in_world(to_world, &pivot, &offset);
}

void aki_joints_in_world(const aki_space *to_world, aki_posture posture, aki_space *pivots,
                         double (*placements)[7]) {
    for (uint32_t slot = 0; slot < posture.skeleton->joint_count; slot++) { // parents first
        uint32_t joint = posture.skeleton->slots[slot].joint;
        int32_t parent = posture.skeleton->parents[joint];
        aki_space local = {aki_local_frame(posture, joint), aki_local_orientation(posture, joint)};
        pivots[joint] = parent < 0 ? local : aki_space_out(pivots[parent], local);
        aki_frame offset = aki_part_offset(posture.skeleton, joint);
        aki_placement placement = offset_in_world(to_world, &pivots[joint], &offset);
        aki_vec_to(placement.position, placements[joint]);
        aki_quat_to(placement.rotation, placements[joint] + 3);
    }
}

aki_node_transform aki_held_transform(const aki_play *play, uint32_t node,
                                      const aki_space *to_world, aki_posture posture) {
    const char *site = aki_shelf_chars(&play->host->shelf, aki_holder_of(play, node)->text);
    aki_placement place = aki_site_in_world(to_world, posture, site);
    aki_node_transform transform = aki_node_at(play->host, node)->transform;
    if (aki_length(place.position) <= AKI_MAX_COORDINATE) {
        const double *scale = transform.scale;
        aki_vec size = {fabs(scale[0]), fabs(scale[1]), fabs(scale[2])};
        aki_vec_to(place.position, transform.position);
        aki_quat_to(place.rotation, transform.rotation);
        aki_vec_to(aki_reflect(size, place.mirrors), transform.scale);
    }
    return transform;
}
