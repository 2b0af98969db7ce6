// Where sites, which are joints and attachments, are in the world, and so what they hold.
#pragma once

#include "host/values.h"
#include "play/play.h"
#include "play/spring.h"
#include "solve/posture.h"

static inline aki_space aki_space_of(const aki_node_transform *transform) {
    return aki_space_from(aki_vec_from(transform->position), aki_quat_from(transform->rotation),
                          aki_vec_from(transform->scale));
}

// False when a scale of zero leaves no way back.
static inline bool aki_inverse_space_of(const aki_node_transform *transform, aki_space *space) {
    aki_quat rotation = aki_quat_from(transform->rotation);
    aki_vec scale = aki_vec_from(transform->scale);
    space->orientation = aki_orientation_invert((aki_orientation){rotation, aki_mirrors_of(scale)});
    return aki_inverse_frame_of(aki_vec_from(transform->position), rotation, scale, &space->frame);
}

// Where an attachment lies in its joint's part.
static inline aki_frame aki_attachment_frame(const ak_attachment *attachment) {
    return aki_frame_of(aki_vec_from_floats(attachment->position),
                        aki_normalized(aki_quat_from_floats(attachment->rotation)),
                        (aki_vec){1, 1, 1});
}

// `name` is one of the skeleton's sites, and `to_world` is the model's space.
aki_placement aki_site_in_world(const aki_space *to_world, aki_posture posture, const char *name);

// Every joint, each as a position and a rotation. `pivots` is scratch, one a joint.
void aki_joints_in_world(const aki_space *to_world, aki_posture posture, aki_space *pivots,
                         double (*placements)[7]);

// A held node's transform, given its holder's space and pose. It keeps its size, and is mirrored as
// the holder is.
aki_node_transform aki_held_transform(const aki_play *play, uint32_t node,
                                      const aki_space *to_world, aki_posture posture);
