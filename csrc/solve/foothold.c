#include "solve/foothold.h"

#include "base/maths.h"

// In leg lengths: how far a foot's joint stays from an edge that stops it.
#define MARGIN 0.01

// Goes on from `spot` by a distance in the direction of `way`, if there is ground there.
static aki_spot go_on(const aki_probe *probe, aki_spot spot, aki_flat way, double distance) {
    (void)aki_find_ground(probe, spot.point + aki_flat_direction(way, AKI_NO_WAY) * distance,
                          &spot);
    return spot;
}

aki_spot aki_keep_to_tread(const aki_probe *probe, aki_spot from, aki_spot to) {
    aki_edge edge;
    if (!aki_find_edge(probe, from, to, &edge)) {
        return to;
    }
    aki_flat way = edge.before.point - from.point;
    double room = aki_flat_length(way) - MARGIN * probe->leg_length;
    return room > 0 ? go_on(probe, from, way, room) : from;
}

// How far the toes reach into a riser; 0 if they meet none.
static double toes_in_riser(const aki_probe *probe, aki_spot foot, aki_flat toe, aki_edge *riser) {
    aki_spot tip;
    bool meets = aki_flat_squared(toe) > 0 && aki_find_ground(probe, foot.point + toe, &tip) &&
                 aki_find_edge(probe, foot, tip, riser) && riser->after.level > riser->before.level;
    return meets ? aki_flat_length(tip.point - riser->before.point) : 0;
}

aki_spot aki_choose_tread(const aki_probe *probe, aki_spot foot, aki_flat toe) {
    aki_edge riser = {foot, foot};
    bool mostly = toes_in_riser(probe, foot, toe, &riser) > 0.6 * aki_flat_length(toe);
    return mostly ? go_on(probe, riser.after, toe, MARGIN * probe->leg_length) : foot;
}

aki_spot aki_back_off(const aki_probe *probe, aki_spot foot, aki_flat toe, double most) {
    aki_edge riser;
    double depth = most > 0 ? aki_min(toes_in_riser(probe, foot, toe, &riser), most) : 0;
    return depth > 0 ? aki_keep_to_tread(probe, foot, go_on(probe, foot, toe, -depth)) : foot;
}

aki_spot aki_round_nose(const aki_probe *probe, aki_spot under, aki_spot tip, double below) {
    aki_edge riser;
    if (!aki_find_edge(probe, tip, under, &riser) || riser.before.level < riser.after.level) {
        return (aki_spot){AKI_NO_WAY, below};
    }
    // Toes that are barely in go back out, and those that are far in go over.
    aki_flat toe = tip.point - under.point;
    double length = aki_flat_length(toe);
    double depth = aki_flat_length(tip.point - riser.after.point);
    double back = aki_min(aki_min(depth, below), length - depth);
    return (aki_spot){toe * (-back / length),
                      below * aki_min(depth / aki_min(below, length / 2), 1)};
}
