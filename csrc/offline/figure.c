#include "offline/figure.h"

#include "base/maths.h"

#include <string.h>

static const double CLEAR_BEND = 0.35;  // radians at which an elbow or knee shows its hinge
static const double USUAL_FOOT = 0.15;  // leg lengths from ankle to toe
static const double HIGHEST_SOLE = 0.3; // leg lengths from the ground to a foot's lowest joint
static const double LEVEL = 0.05;       // leg lengths between heights that count as the same

static bool is_leg(int role) {
    return role >= AK_BONE_LEFT_UPPER_LEG && role < AK_BONE_LEFT_SHOULDER;
}

static int as_left(int role) {
    return role >= AK_BONE_RIGHT_SHOULDER                    ? role - AKI_ARM_ROLES
           : is_leg(role) && role >= AK_BONE_RIGHT_UPPER_LEG ? role - AKI_LEG_ROLES
                                                             : role;
}

// The role that a limb's bone points at, or -1.
static int role_tip(int role) {
    int left = as_left(role);
    if (left == AK_BONE_LEFT_HAND) {
        return role + AK_BONE_LEFT_MIDDLE_PROXIMAL - AK_BONE_LEFT_HAND;
    }
    bool finger =
        left >= AK_BONE_LEFT_INDEX_PROXIMAL && (left - AK_BONE_LEFT_INDEX_PROXIMAL) % 3 < 2;
    bool limb = left == AK_BONE_LEFT_UPPER_LEG || left == AK_BONE_LEFT_LOWER_LEG ||
                left == AK_BONE_LEFT_UPPER_ARM || left == AK_BONE_LEFT_LOWER_ARM;
    return finger || limb ? role + 1 : -1;
}

aki_vec aki_role_axis(int role) {
    return is_leg(role) ? (aki_vec){0, -1, 0} : (aki_vec){as_left(role) == role ? 1 : -1, 0, 0};
}

bool aki_figure_carries(const aki_figure *figure, int32_t ancestor, int32_t joint) {
    while (joint >= 0 && joint != ancestor) {
        joint = figure->skeleton->parents[joint];
    }
    return joint >= 0;
}

// The same turn, seen in a mirror.
static aki_quat flipped(aki_quat turn, aki_vec flip) {
    return (aki_quat){aki_times(aki_scaled(turn.v, flip), flip.x * flip.y * flip.z), turn.w};
}

static const aki_figure_joint *parent_of(const aki_figure *figure, int32_t joint) {
    int32_t parent = figure->skeleton->parents[joint];
    return parent >= 0 ? &figure->joints[parent] : &figure->model;
}

void aki_figure_place(aki_figure *figure, int32_t joint) {
    const aki_figure_joint *parent = parent_of(figure, joint);
    const ak_transform *pose = &figure->pose[joint];
    aki_quat rotation = aki_normalized(aki_quat_from_floats(pose->rotation));
    aki_vec scale = aki_vec_from_floats(pose->scale);
    aki_frame local = aki_frame_of(aki_vec_from_floats(pose->translation), rotation, scale);
    local.rotation = flipped(rotation, parent->flip);
    aki_vec signs = {copysign(1, scale.x), copysign(1, scale.y), copysign(1, scale.z)};
    figure->joints[joint].frame = aki_frame_out(&parent->frame, &local);
    figure->joints[joint].flip = aki_scaled(parent->flip, signs);
}

void aki_figure_place_all(aki_figure *figure) {
    for (uint32_t slot = 0; slot < figure->skeleton->joint_count; slot++) {
        aki_figure_place(figure, (int32_t)figure->skeleton->slots[slot].joint);
    }
}

void aki_figure_tilt(aki_figure *figure, aki_quat turn) {
    aki_frame tilt = aki_frame_of((aki_vec){0}, turn, (aki_vec){1, 1, 1});
    figure->model.frame = aki_frame_out(&tilt, &figure->model.frame);
}

static aki_quat in_t_pose(const aki_figure_joint *joint) {
    return aki_compose(joint->to_t_pose, joint->rest.rotation);
}

aki_quat aki_figure_turn(const aki_figure *figure, int32_t joint) {
    const aki_figure_joint *it = &figure->joints[joint];
    return aki_compose(it->frame.rotation, aki_inverse(in_t_pose(it)));
}

static void store(aki_vec v, float *numbers) {
    numbers[0] = (float)v.x;
    numbers[1] = (float)v.y;
    numbers[2] = (float)v.z;
}

void aki_figure_set_turn(aki_figure *figure, int32_t joint, aki_quat turn) {
    const aki_figure_joint *parent = parent_of(figure, joint);
    aki_quat wanted = aki_compose(turn, in_t_pose(&figure->joints[joint]));
    aki_quat local = aki_compose(aki_inverse(parent->frame.rotation), wanted);
    local = aki_normalized(flipped(local, parent->flip));
    store(local.v, figure->pose[joint].rotation);
    figure->pose[joint].rotation[3] = (float)local.w;
    aki_figure_place(figure, joint);
}

void aki_figure_set_position(aki_figure *figure, int32_t joint, aki_vec position) {
    aki_frame inward;
    if (aki_frame_invert(&parent_of(figure, joint)->frame, &inward)) {
        store(aki_point_out(&inward, position), figure->pose[joint].translation);
        aki_figure_place(figure, joint);
    }
}

aki_vec aki_figure_pelvis(const aki_figure *figure) {
    return figure->leg_length > 0 ? aki_lerp(aki_figure_at(figure, figure->legs[0].thigh),
                                             aki_figure_at(figure, figure->legs[1].thigh), 0.5)
                                  : aki_figure_at(figure, figure->roles[AK_BONE_HIPS]);
}

aki_vec aki_figure_ankle(const aki_figure *figure, int side) {
    const aki_figure_leg *leg = &figure->legs[side];
    return aki_point_out(&figure->joints[leg->foot].frame, leg->ankle);
}

double aki_figure_lift(const aki_figure *figure, int side) {
    const aki_figure_leg *leg = &figure->legs[side];
    double dip = aki_rotate(aki_figure_turn(figure, leg->foot), leg->toe).y - leg->toe.y;
    return aki_figure_ankle(figure, side).y - figure->floor + aki_min(dip, 0);
}

// Where a joint is drawn. A rigid part's pivot may be off to one side of the limb.
static aki_vec centre(const aki_figure *figure, int32_t joint) {
    const ak_skeleton *skeleton = figure->skeleton;
    aki_vec offset =
        skeleton->offsets != NULL ? aki_vec_from_floats(skeleton->offsets[joint]) : (aki_vec){0};
    return aki_point_out(&figure->joints[joint].frame, offset);
}

// Zero if either role has no joint.
static aki_vec between(const aki_figure *figure, int from, int to) {
    return to >= 0 && figure->roles[from] >= 0 && figure->roles[to] >= 0
               ? aki_sub(centre(figure, figure->roles[to]), centre(figure, figure->roles[from]))
               : (aki_vec){0};
}

// The turn about a unit axis that brings one direction nearest to another.
static aki_quat twist_between(aki_vec axis, aki_vec from, aki_vec to) {
    from = aki_across(from, axis);
    double angle = aki_angle_between(from, to);
    return aki_about_axis(axis, aki_dot(aki_cross(from, to), axis) < 0 ? -angle : angle);
}

static void find_space(aki_figure *figure, const ak_humanoid *humanoid) {
    aki_quat upright = aki_turn_between(aki_vec_from(humanoid->up), AKI_UP);
    aki_vec forward = aki_rotate(upright, aki_vec_from(humanoid->forward));
    aki_quat turn = aki_compose(twist_between(AKI_UP, forward, (aki_vec){0, 0, 1}), upright);
    figure->model.flip = (aki_vec){1, 1, 1};
    figure->model.frame = aki_frame_of((aki_vec){0}, turn, figure->model.flip);
    aki_figure_place_all(figure);
    double leftward = between(figure, AK_BONE_RIGHT_UPPER_LEG, AK_BONE_LEFT_UPPER_LEG).x +
                      between(figure, AK_BONE_RIGHT_UPPER_ARM, AK_BONE_LEFT_UPPER_ARM).x;
    if (leftward < 0) {
        figure->model.flip.x = -1;
        figure->model.frame =
            aki_frame_of((aki_vec){0}, flipped(turn, figure->model.flip), figure->model.flip);
        aki_figure_place_all(figure);
    }
}

// Returns its length. One without a foot is taken to end as far again past its last known point.
static double find_leg(aki_figure *figure, int side) {
    const int32_t *roles = figure->roles + AK_BONE_LEFT_UPPER_LEG + (ptrdiff_t)side * AKI_LEG_ROLES;
    aki_figure_leg *leg = &figure->legs[side];
    *leg = (aki_figure_leg){.thigh = roles[0], .shin = roles[1], .foot = roles[2]};
    if (leg->thigh < 0) {
        return 0;
    }
    aki_vec hip = aki_figure_at(figure, leg->thigh);
    aki_vec knee = leg->shin >= 0 ? aki_figure_at(figure, leg->shin) : centre(figure, leg->thigh);
    if (leg->foot >= 0) {
        return aki_length(aki_sub(knee, hip)) +
               aki_length(aki_sub(aki_figure_at(figure, leg->foot), knee));
    }
    leg->foot = leg->shin >= 0 ? leg->shin : leg->thigh;
    aki_frame inward;
    if (aki_frame_invert(&figure->joints[leg->foot].frame, &inward)) {
        leg->ankle = aki_point_out(&inward, (aki_vec){knee.x, 2 * knee.y - hip.y, knee.z});
    }
    return 2 * (hip.y - knee.y);
}

static void find_legs(aki_figure *figure) {
    double left = find_leg(figure, 0);
    double right = find_leg(figure, 1);
    if (!(left > 0 && right > 0)) {
        return;
    }
    figure->leg_length = (left + right) / 2;
    figure->floor = aki_min(aki_figure_ankle(figure, 0).y, aki_figure_ankle(figure, 1).y);
    double sole = figure->floor;
    for (int side = 0; side < 2; side++) {
        int32_t toes = figure->roles[AK_BONE_LEFT_TOES + side * AKI_LEG_ROLES];
        sole = toes >= 0 ? aki_min(sole, aki_figure_at(figure, toes).y) : sole;
    }
    figure->grounded =
        sole > -LEVEL * figure->leg_length && sole < HIGHEST_SOLE * figure->leg_length;
}

// What brings a role from rest to the T pose, given what brings its parent there.
static aki_quat straighten(const aki_figure *figure, int role, aki_quat turn) {
    int left = as_left(role);
    if (left == AK_BONE_LEFT_FOOT) {
        double height = aki_figure_at(figure, figure->roles[role]).y - figure->floor;
        return figure->grounded && height < LEVEL * figure->leg_length ? AKI_NO_ROTATION : turn;
    }
    int tip = role_tip(role);
    aki_vec axis = aki_role_axis(role);
    aki_vec bone = between(figure, role, tip);
    bool upper = left == AK_BONE_LEFT_UPPER_ARM || left == AK_BONE_LEFT_UPPER_LEG;
    if (upper && figure->roles[tip] < 0 && figure->skeleton->offsets != NULL) {
        bone = (aki_vec){0, -1, 0}; // a limb of one rigid part hangs
    }
    turn = aki_compose(aki_turn_between(aki_rotate(turn, bone), axis), turn);
    aki_vec lower = upper ? between(figure, tip, tip + 1) : (aki_vec){0};
    if (aki_angle_between(bone, lower) > CLEAR_BEND) { // elbows bend forward, and knees back
        aki_vec bend = {0, 0, is_leg(role) ? -1 : 1};
        turn = aki_compose(twist_between(axis, aki_rotate(turn, lower), bend), turn);
    }
    return turn;
}

static void find_toes(aki_figure *figure, int side) {
    int foot = AK_BONE_LEFT_FOOT + side * AKI_LEG_ROLES;
    aki_figure_leg *leg = &figure->legs[side];
    if (figure->roles[foot] >= 0) {
        leg->toe = figure->roles[foot + 1] < 0 ? (aki_vec){0, 0, USUAL_FOOT * figure->leg_length}
                                               : aki_rotate(figure->joints[leg->foot].to_t_pose,
                                                            between(figure, foot, foot + 1));
    }
}

void aki_figure_init(aki_figure *figure, const ak_humanoid *humanoid, aki_figure_joint *joints,
                     ak_transform *pose) {
    const ak_skeleton *skeleton = humanoid->skeleton;
    *figure = (aki_figure){
        .skeleton = skeleton,
        .roles = humanoid->joints,
        .model.to_t_pose = AKI_NO_ROTATION,
        .joints = joints,
        .pose = pose,
    };
    memcpy(pose, skeleton->rest, skeleton->joint_count * sizeof *pose);
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        joints[joint] = (aki_figure_joint){.role = -1};
    }
    for (int role = 0; role < AK_BONE_COUNT; role++) {
        if (figure->roles[role] >= 0) {
            joints[figure->roles[role]].role = role;
        }
    }
    find_space(figure, humanoid);
    find_legs(figure);
    for (uint32_t slot = 0; slot < skeleton->joint_count; slot++) {
        int32_t joint = (int32_t)skeleton->slots[slot].joint;
        aki_figure_joint *it = &joints[joint];
        aki_quat above = parent_of(figure, joint)->to_t_pose;
        it->rest = it->frame;
        it->to_t_pose = it->role >= 0 ? straighten(figure, it->role, above) : above;
    }
    find_toes(figure, 0);
    find_toes(figure, 1);
}
