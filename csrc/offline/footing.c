// Equal angles on legs of other proportions put the feet elsewhere. The hips rise or fall to make
// up the height, and each leg swings a little to make up the rest, so that knees hardly change.
#include "offline/footing.h"

#include <stdlib.h>

#include "animkit/gait.h"
#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"

// Lengths are in leg lengths.
static const double NEAR_FLOOR = 0.1;
static const double ON_PLANE = 0.25;  // from the model's origin plane to the ankles that walk on it
static const double AIRBORNE = 0.5;   // the lift at which a foot no longer places the hips
static const double MOST_HOLD = 0.15; // beyond this, the foot is being dragged
static const double BOTH_DOWN = 0.04; // between the lifts of feet that share the weight
static const double RELEASE = 0.3;    // the part of a swing over which a hold comes or goes
static const double STIFF_KNEE = 0.35; // radians
static const double UPRIGHT = 0.8;     // the mean cosine of the hips' lean

// 1 at or below 0, easing to 0 at 1.
static double fade_out(double x) {
    x = aki_clamp01(x);
    return 1 - x * x * (3 - 2 * x);
}

static int compare_numbers(const void *a, const void *b) {
    double x = *(const double *)a;
    double y = *(const double *)b;
    return (x > y) - (x < y);
}

static aki_vec nearest_axis(aki_vec v) {
    double most = aki_max(fabs(v.x), aki_max(fabs(v.y), fabs(v.z)));
    return most == fabs(v.y)   ? (aki_vec){0, copysign(1, v.y), 0}
           : most == fabs(v.x) ? (aki_vec){copysign(1, v.x), 0, 0}
                               : (aki_vec){0, 0, copysign(1, v.z)};
}

// Being level throughout is not enough to have another up, since it may swim or lie.
static ak_status find_up(aki_transfer *transfer, bool *tilted, ak_error *error) {
    aki_figure *source = &transfer->source;
    aki_vec up = {0};
    aki_vec feet = {0};
    aki_vec start = {0};
    double travel = 0;
    double share = 1.0 / transfer->frame_count;
    int32_t hips = source->roles[AK_BONE_HIPS];
    for (uint32_t i = 0; i < transfer->frame_count; i++) {
        if (aki_pose_source(transfer, i, error) != AK_OK) {
            return error->status;
        }
        aki_vec ankles = aki_lerp(aki_figure_ankle(source, 0), aki_figure_ankle(source, 1), 0.5);
        up = aki_add(up, aki_times(aki_rotate(aki_figure_turn(source, hips), AKI_UP), share));
        feet = aki_add(feet, aki_times(ankles, share));
        start = i == 0 ? aki_figure_at(source, hips) : start;
        travel = aki_max(travel, aki_length(aki_sub(aki_figure_at(source, hips), start)));
    }
    aki_vec axis = nearest_axis(up);
    bool on_plane = fabs(aki_dot(feet, axis)) < ON_PLANE * source->leg_length;
    bool pinned = aki_length(start) + travel < NEAR_FLOOR * source->leg_length;
    *tilted = axis.y == 0 && aki_dot(up, axis) > UPRIGHT &&
              (source->grounded ? on_plane && travel > source->leg_length : on_plane || pinned);
    if (*tilted) {
        aki_figure_tilt(source, aki_turn_between(axis, AKI_UP));
    }
    return AK_OK;
}

ak_status aki_find_source_floor(aki_transfer *transfer, ak_error *error) {
    aki_figure *source = &transfer->source;
    if (source->skeleton->parents[source->roles[AK_BONE_HIPS]] >= 0) {
        return AK_OK; // a rig with a root was animated on the floor that it rests on
    }
    size_t size = transfer->frame_count * sizeof(double);
    double *lifts = aki_allocate(&transfer->allocator, size);
    if (lifts == NULL) {
        return AKI_OUT_OF_MEMORY(error);
    }
    bool tilted = false;
    ak_status status = find_up(transfer, &tilted, error);
    for (uint32_t i = 0; status == AK_OK && i < transfer->frame_count; i++) {
        status = aki_pose_source(transfer, i, error);
        double lift = aki_min(aki_figure_lift(source, 0), aki_figure_lift(source, 1));
        lifts[i] = isfinite(lift) ? lift : 0;
    }
    if (status == AK_OK) {
        qsort(lifts, transfer->frame_count, sizeof *lifts, compare_numbers);
        double level = lifts[transfer->frame_count / 4]; // a run is on the ground that often
        if (tilted || !source->grounded || fabs(level) < NEAR_FLOOR * source->leg_length) {
            source->floor += level;
        }
    }
    aki_free(&transfer->allocator, lifts, size);
    return status;
}

// Frames are numbered on into a loop's next lap, whose first is this one's last.
static aki_transfer_frame *lap_frame(const aki_transfer *transfer, uint32_t index) {
    uint32_t last = transfer->frame_count - 1;
    return &transfer->frames[index <= last ? index : (index - 1) % last + 1];
}

static uint32_t frame_at(const aki_transfer *transfer, ak_time time) {
    ak_time length = ak_clip_length(ak_binding_clip(transfer->binding));
    uint32_t lap = time > length ? transfer->frame_count - 1 : 0;
    time -= time > length ? length : 0;
    uint32_t low = 0;
    for (uint32_t high = transfer->frame_count - 1; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (transfer->frames[middle].time < time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return lap + low;
}

// The foot stays at its mean place, which disturbs the leg least.
static void hold_contact(const aki_transfer *transfer, int point, uint32_t first, uint32_t last) {
    aki_vec mean = {0};
    for (uint32_t i = first; i <= last; i++) {
        aki_vec drift = lap_frame(transfer, i)->drift[point];
        mean = aki_add(mean, aki_times(drift, 1.0 / (last - first + 1)));
    }
    double most = MOST_HOLD * transfer->target.leg_length;
    for (uint32_t i = first; i <= last; i++) {
        aki_transfer_frame *frame = lap_frame(transfer, i);
        aki_vec hold = aki_sub(mean, frame->drift[point]);
        frame->hold[point] = aki_times(hold, most / aki_max(most, aki_length(hold)));
    }
}

static void bridge(const aki_transfer *transfer, int point, uint32_t from, uint32_t to) {
    aki_vec start = lap_frame(transfer, from)->hold[point];
    aki_vec end = lap_frame(transfer, to)->hold[point];
    for (uint32_t i = from + 1; i < to; i++) {
        double along = (double)(i - from) / (to - from);
        lap_frame(transfer, i)->hold[point] =
            aki_add(aki_times(start, fade_out(along / RELEASE)),
                    aki_times(end, fade_out((1 - along) / RELEASE)));
    }
}

// The contacts are one foot's, in order.
static void hold_foot(const aki_transfer *transfer, const ak_foot_contact *contacts, uint32_t count,
                      bool cyclic, int part) {
    if (count == 0) {
        return;
    }
    int point = (int)contacts->side + part;
    uint32_t first = frame_at(transfer, contacts->start);
    uint32_t end = first;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t start = frame_at(transfer, contacts[i].start);
        uint32_t before = end;
        end = frame_at(transfer, contacts[i].end);
        hold_contact(transfer, point, start, end);
        bridge(transfer, point, before, start);
    }
    uint32_t last = transfer->frame_count - 1;
    if (cyclic) {
        bridge(transfer, point, end, first + last);
        if (first > 0) {
            transfer->frames[0].hold[point] = transfer->frames[last].hold[point];
        } else {
            transfer->frames[last].hold[point] = transfer->frames[0].hold[point];
        }
    } else {
        bridge(transfer, point, 0, first);
        bridge(transfer, point, end, last);
    }
}

static aki_vec in_model(const aki_figure *figure, aki_vec v) {
    const aki_vec *axes = figure->model.frame.axes;
    return (aki_vec){aki_dot(axes[0], v), aki_dot(axes[1], v), aki_dot(axes[2], v)};
}

static ak_status hold_feet(aki_transfer *transfer, ak_error *error) {
    const aki_figure *source = &transfer->source;
    ak_gait_def def;
    ak_gait_def_init(&def, sizeof def);
    def.allocator = &transfer->allocator;
    def.skeleton = source->skeleton;
    def.clip = ak_binding_clip(transfer->binding);
    def.hips = source->roles[AK_BONE_HIPS];
    def.leg_length = source->leg_length;
    aki_vec_to(in_model(source, AKI_UP), def.up);
    aki_vec_to(in_model(source, (aki_vec){0, 0, 1}), def.forward);
    for (int side = 0; side < 2; side++) {
        def.ankles[side] = source->legs[side].foot;
        def.toes[side] = source->roles[AK_BONE_LEFT_TOES + side * AKI_LEG_ROLES];
    }
    uint32_t room = 2 * transfer->frame_count;
    ak_foot_contact *contacts = aki_allocate(&transfer->allocator, room * sizeof *contacts);
    if (contacts == NULL) {
        return AKI_OUT_OF_MEMORY(error);
    }
    ak_gait gait;
    ak_status status = ak_measure_gait(&def, &gait, sizeof gait, contacts, room, error);
    if (status == AK_OK) {
        uint32_t count = gait.contact_count < room ? gait.contact_count : room;
        uint32_t left = 0;
        while (left < count && contacts[left].side == AK_LEFT) {
            left++;
        }
        for (int part = AKI_ANKLES; part <= AKI_TOES; part += AKI_TOES) {
            hold_foot(transfer, contacts, left, gait.cyclic, part);
            hold_foot(transfer, contacts + left, count - left, gait.cyclic, part);
        }
    }
    aki_free(&transfer->allocator, contacts, room * sizeof *contacts);
    return status;
}

// From the ankle, along the ground.
static aki_vec toe_of(const aki_figure *figure, int side) {
    const aki_figure_leg *leg = &figure->legs[side];
    return aki_across(aki_rotate(aki_figure_turn(figure, leg->foot), leg->toe), AKI_UP);
}

ak_status aki_plan_footing(aki_transfer *transfer, ak_error *error) {
    for (uint32_t i = 0; i < transfer->frame_count; i++) {
        if (aki_pose_both(transfer, i, error) != AK_OK) {
            return error->status;
        }
        for (int side = 0; side < 2; side++) {
            aki_vec theirs = aki_times(aki_figure_ankle(&transfer->source, side), transfer->scale);
            transfer->frames[i].drift[side] =
                aki_across(aki_sub(aki_figure_ankle(&transfer->target, side), theirs), AKI_UP);
            transfer->frames[i].drift[AKI_TOES + side] =
                aki_sub(toe_of(&transfer->target, side),
                        aki_times(toe_of(&transfer->source, side), transfer->scale));
        }
    }
    return transfer->frame_count > 1 ? hold_feet(transfer, error) : AK_OK;
}

static void turn_by(aki_transfer *transfer, int32_t joint, aki_quat turn) {
    aki_figure *target = &transfer->target;
    aki_figure_set_turn(target, joint, aki_compose(turn, aki_figure_turn(target, joint)));
    aki_rejoin(target, transfer->links);
}

static void bend_knee(aki_transfer *transfer, int side, double reach) {
    const aki_figure *target = &transfer->target;
    const aki_figure_leg *leg = &target->legs[side];
    aki_vec knee = aki_figure_at(target, leg->shin);
    aki_vec thigh = aki_sub(knee, aki_figure_at(target, leg->thigh));
    aki_vec shin = aki_sub(aki_figure_ankle(target, side), knee);
    double product = aki_length(thigh) * aki_length(shin);
    if (!(product > 0)) {
        return;
    }
    double squares = aki_dot(thigh, thigh) + aki_dot(shin, shin);
    double cosine = aki_clamp((reach * reach - squares) / (2 * product), -1, 1);
    double now = aki_angle_between(thigh, shin);
    double wanted = aki_atan2(sqrt(1 - cosine * cosine), cosine);
    // Near straight, a knee must snap through a wide angle to gain a little length, so it is
    // damped.
    double mean = (now + wanted) / 2;
    double bend = (wanted - now) * mean * mean / (mean * mean + STIFF_KNEE * STIFF_KNEE);
    // A straight knee has no plane of its own, so the thigh lends its hinge.
    aki_vec hinge = aki_rotate(aki_figure_turn(target, leg->thigh), (aki_vec){0.05, 0, 0});
    hinge = aki_add(hinge, aki_times(aki_cross(thigh, shin), 1 / product));
    turn_by(transfer, leg->shin, aki_about_axis(aki_direction(hinge, (aki_vec){1, 0, 0}), bend));
}

static void reach_for(aki_transfer *transfer, int side, aki_vec goal) {
    aki_figure *target = &transfer->target;
    const aki_figure_leg *leg = &target->legs[side];
    aki_vec hip = aki_figure_at(target, leg->thigh);
    aki_quat sole = aki_figure_turn(target, leg->foot);
    if (leg->shin >= 0) {
        bend_knee(transfer, side, aki_length(aki_sub(goal, hip)));
    }
    aki_vec now = aki_sub(aki_figure_ankle(target, side), hip);
    turn_by(transfer, leg->thigh, aki_turn_between(now, aki_sub(goal, hip)));
    if (leg->foot != leg->thigh && leg->foot != leg->shin) {
        aki_figure_set_turn(target, leg->foot, sole);
    }
}

// A longer foot tips less to raise its heel as far. Tipped as much, it would scrape its toes back.
static void ease_heel(aki_transfer *transfer, int side, double lift) {
    aki_figure *target = &transfer->target;
    const aki_figure_leg *leg = &target->legs[side];
    double theirs = aki_length(transfer->source.legs[side].toe) * transfer->scale;
    aki_quat turn = aki_figure_turn(target, leg->foot);
    double pitch = aki_atan2(-aki_rotate(turn, (aki_vec){0, 0, 1}).y,
                             aki_length(aki_across(aki_rotate(turn, (aki_vec){0, 0, 1}), AKI_UP)));
    if (theirs == 0 || leg->toe.z <= theirs || pitch <= 0) {
        return;
    }
    double near = fade_out(lift / AIRBORNE) * (1 - fade_out(aki_rotate(turn, AKI_UP).y / 0.3));
    aki_quat back = aki_about_axis((aki_vec){1, 0, 0}, -pitch * near * (1 - theirs / leg->toe.z));
    aki_figure_set_turn(target, leg->foot, aki_compose(turn, back));
}

// It also swivels less while it is planted, or its toes would sweep the floor.
static void ease_swivel(aki_transfer *transfer, int side, aki_vec hold) {
    aki_figure *target = &transfer->target;
    const aki_figure_leg *leg = &target->legs[side];
    double theirs = aki_length(transfer->source.legs[side].toe) * transfer->scale;
    if (theirs == 0 || leg->toe.z <= theirs) {
        return;
    }
    double angle = aki_cross(toe_of(target, side), hold).y / (leg->toe.z * leg->toe.z);
    aki_figure_set_turn(
        target, leg->foot,
        aki_compose(aki_about_axis(AKI_UP, angle), aki_figure_turn(target, leg->foot)));
}

void aki_keep_footing(aki_transfer *transfer, const aki_transfer_frame *frame) {
    const aki_figure *source = &transfer->source;
    const aki_figure *target = &transfer->target;
    double lifts[2];
    for (int side = 0; side < 2; side++) {
        lifts[side] = aki_figure_lift(source, side) / source->leg_length;
        ease_heel(transfer, side, lifts[side]);
        ease_swivel(transfer, side, frame->hold[AKI_TOES + side]);
    }
    double lowest = aki_min(lifts[0], lifts[1]);
    aki_vec goals[2];
    double rises[2]; // of the hips, for each leg to reach its goal with the knee as it is
    double weights[2];
    double support = 0;
    for (int side = 0; side < 2; side++) {
        aki_vec hip = aki_figure_at(target, target->legs[side].thigh);
        aki_vec ankle = aki_figure_ankle(target, side);
        aki_vec leg = aki_sub(ankle, hip);
        // A leg that lies along the floor holds nothing up.
        double standing = 1 - fade_out(-leg.y / (AIRBORNE * target->leg_length));
        aki_vec hold = aki_times(frame->hold[side], standing);
        goals[side] = aki_add(ankle, hold);
        goals[side].y += lifts[side] * target->leg_length - aki_figure_lift(target, side);
        aki_vec out = aki_across(aki_add(leg, hold), AKI_UP);
        double drop = sqrt(aki_max(aki_dot(leg, leg) - aki_dot(out, out), 0));
        rises[side] = goals[side].y - copysign(drop, leg.y) - hip.y;
        weights[side] = fade_out((lifts[side] - lowest) / BOTH_DOWN);
        support = aki_max(support, standing * fade_out(lifts[side] / AIRBORNE - NEAR_FLOOR));
    }
    // A knee can always bend but not always stretch, so the leg that needs the hips lower decides.
    int low = rises[1] < rises[0];
    double rise = support * (rises[!low] + weights[low] * (rises[low] - rises[!low]));
    aki_shift_hips(transfer, aki_times(AKI_UP, rise));
    for (int side = 0; side < 2; side++) {
        double slack = goals[side].y - aki_figure_ankle(target, side).y;
        double free = (rises[side] - rise) * (1 - support * weights[side]);
        double sunk = -(aki_figure_lift(target, side) + slack - free);
        goals[side].y -= free - aki_clamp(sunk * support, 0, aki_max(free, 0));
        reach_for(transfer, side, goals[side]);
    }
}
