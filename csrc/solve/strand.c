#include "solve/strand.h"

aki_strand aki_strand_of(aki_posture posture, const uint32_t *joints, uint32_t count,
                         const aki_frame *model) {
    aki_frame parent = aki_model_frame(posture, posture.skeleton->parents[joints[0]]);
    return (aki_strand){posture, joints, count, aki_frame_out(model, &parent)};
}

double aki_strand_points(const aki_strand *strand, aki_vec *points) {
    aki_frame frame = strand->base;
    double length = 0;
    for (uint32_t i = 0; i < strand->count; i++) {
        aki_frame local = aki_local_frame(strand->posture, strand->joints[i]);
        frame = aki_frame_out(&frame, &local);
        points[i] = frame.position;
        length += i > 0 ? aki_length(aki_sub(points[i], points[i - 1])) : 0;
    }
    return length;
}

// Each turn is found in the joint's parent, which keeps it exact under uneven and mirrored scales.
void aki_strand_reshape(const aki_strand *strand, const aki_vec *points, bool stretch) {
    aki_posture posture = strand->posture;
    aki_frame parent = strand->base;
    aki_frame into_parent;
    for (uint32_t i = 0; i + 1 < strand->count && aki_frame_invert(&parent, &into_parent); i++) {
        uint32_t joint = strand->joints[i];
        uint32_t child = strand->joints[i + 1];
        aki_frame local = aki_local_frame(posture, joint);
        aki_vec offset = aki_joint_vector(posture, child, AKI_TRANSLATION);
        aki_vec bone = aki_vector_out(&local, offset);
        aki_vec wanted = aki_vector_out(&into_parent, aki_sub(points[i + 1], points[i]));
        aki_set_joint_rotation(posture, joint,
                               aki_compose(aki_turn_between(bone, wanted), local.rotation));
        if (stretch && aki_length(bone) > 0) {
            aki_set_joint_vector(posture, child, AKI_TRANSLATION,
                                 aki_times(offset, aki_length(wanted) / aki_length(bone)));
        }
        local = aki_local_frame(posture, joint);
        parent = aki_frame_out(&parent, &local);
    }
}
