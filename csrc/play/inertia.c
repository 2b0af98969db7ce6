#include "play/inertia.h"

#include "base/maths.h"
#include "base/memory.h"
#include "host/scheduler.h"
#include "play/graph_run.h"
#include "play/layer.h"
#include "play/sources.h"

static ak_time track_clock(const aki_play *play, uint32_t track, ak_time when) {
    uint32_t run = aki_track_at(play, track)->run;
    return run != 0 ? aki_run_clock(aki_run_at(play, run), when) : when;
}

// A track's say -----------------------------------------------------------------------------------

static double presence(const aki_play *play, const aki_track *track, ak_time when) {
    double weight = aki_clamp01(aki_fade_linear(&track->weight, when));
    return track->layer != 0
               ? weight * aki_fade_linear(&aki_layer_at(play, track->layer)->weight, when)
               : weight;
}

typedef struct cover {
    uint32_t slot;
    aki_property property;
    double weight;
} cover;

static void add_cover(void *context, const aki_source *source) {
    cover *found = context;
    if (!source->additive && aki_has_channel(source->binding, found->slot, found->property)) {
        found->weight += source->weight;
    }
}

static bool outranks(const aki_track *other, const aki_track *track) {
    return other->layer == track->layer && other->priority > track->priority;
}

static bool is_outranked(const aki_play *play, const aki_track *track) {
    AKI_EACH_IN_LIST (other, aki_active_chain(play),
                      aki_model_at(play, track->model)->active_tracks) {
        if (outranks(aki_track_at(play, other), track)) {
            return true;
        }
    }
    return false;
}

double aki_track_say(const aki_play *play, const aki_track *track, uint32_t slot,
                     aki_property property, ak_time when) {
    cover above = {slot, property, 0};
    AKI_EACH_IN_LIST (other, aki_active_chain(play),
                      aki_model_at(play, track->model)->active_tracks) {
        if (outranks(aki_track_at(play, other), track)) {
            aki_each_source(play, aki_track_at(play, other), when, add_cover, &above);
        }
    }
    return presence(play, track, when) * aki_clamp01(1 - above.weight);
}

// An offset taken where the track had next to no say is that of the tracks which it stopped.
double aki_part_kept(double then, double now) {
    return then > 1e-3 && now < then ? now / then : 1;
}

// Life --------------------------------------------------------------------------------------------

static aki_list *list_of(const aki_play *play, uint32_t track) {
    return &aki_model_at(play, aki_track_at(play, track)->model)->inertias;
}

aki_inertia *aki_inertia_add(aki_play *play, uint32_t track, uint32_t stage, ak_time fade) {
    aki_inertia_release(play, track, 0);
    ak_time clock = track_clock(play, track, play->host->now);
    uint32_t slot = aki_pool_add(&play->inertias);
    *aki_inertia_at(play, slot) = (aki_inertia){
        .track = track,
        .stage = stage,
        .start = clock,
        .fade = fade,
        .end = clock + fade,
        .share = {.to = 1},
        .presence = presence(play, aki_track_at(play, track), play->host->now),
    };
    aki_list_append(aki_inertia_chain(play), list_of(play, track), slot);
    return aki_inertia_at(play, slot);
}

static void clear(aki_pool *pool, aki_chain chain, aki_list *list) {
    while (*list != 0) {
        uint32_t first = *list;
        aki_list_remove(chain, list, first);
        aki_pool_remove(pool, first);
    }
}

static void remove_inertia(aki_play *play, uint32_t slot) {
    aki_inertia *inertia = aki_inertia_at(play, slot);
    clear(&play->joint_offsets, aki_joint_offset_chain(play), &inertia->joints);
    clear(&play->property_offsets, aki_property_offset_chain(play), &inertia->properties);
    aki_list_remove(aki_inertia_chain(play), list_of(play, inertia->track), slot);
    aki_pool_remove(&play->inertias, slot);
}

void aki_inertia_release(aki_play *play, uint32_t track, ak_time fade) {
    uint32_t slot = aki_inertia_of(play, track);
    if (slot != 0 && fade == 0) {
        remove_inertia(play, slot);
    } else if (fade < aki_inertia_left(play, track)) {
        aki_inertia *inertia = aki_inertia_at(play, slot);
        ak_time clock = track_clock(play, track, play->host->now);
        inertia->share = (aki_fade){clock, fade, aki_fade_linear(&inertia->share, clock), 0};
        inertia->end = clock + fade;
    }
}

ak_time aki_inertia_left(const aki_play *play, uint32_t track) {
    uint32_t slot = aki_inertia_of(play, track);
    return slot != 0 ? aki_inertia_at(play, slot)->end - track_clock(play, track, play->host->now)
                     : 0;
}

ak_time aki_inertia_due(const aki_play *play, uint32_t track) {
    uint32_t run = aki_track_at(play, track)->run;
    return aki_inertia_of(play, track) == 0 || (run != 0 && aki_run_at(play, run)->paused)
               ? AKI_NEVER
               : play->host->now + aki_inertia_left(play, track);
}

// What it does ------------------------------------------------------------------------------------

// What all the joints of one inertia share now.
typedef struct moment {
    const aki_play *play;
    const aki_track *track;
    double seconds; // since it began
    double share;
    double presence; // which is the track's say in every joint, unless it is outranked
    bool is_outranked;
} moment;

static moment moment_of(const aki_play *play, const aki_inertia *inertia) {
    const aki_track *track = aki_track_at(play, inertia->track);
    ak_time clock = track_clock(play, inertia->track, play->host->now);
    return (moment){
        .play = play,
        .track = track,
        .seconds = ak_to_seconds(clock - inertia->start),
        .share = aki_fade_linear(&inertia->share, clock),
        .presence = presence(play, track, play->host->now),
        .is_outranked = is_outranked(play, track),
    };
}

static inline aki_vec offset_at(const moment *now, const aki_joint_offset *joint) {
    double say = now->is_outranked ? aki_track_say(now->play, now->track, joint->slot,
                                                   joint->property, now->play->host->now)
                                   : now->presence;
    return aki_times(aki_offset_at(&joint->offset, now->seconds),
                     aki_part_kept(joint->say, say) * now->share);
}

static void turn_joint(aki_local_pose *pose, uint32_t slot, aki_vec offset) {
    float value[4];
    aki_read_slot(pose, slot, AKI_ROTATION, value);
    aki_quat turned = aki_turned_by(aki_quat_from_floats(value), offset);
    aki_write_slot(
        pose, slot, AKI_ROTATION,
        (float[]){(float)turned.v.x, (float)turned.v.y, (float)turned.v.z, (float)turned.w});
}

static void move_joint(aki_local_pose *pose, uint32_t slot, aki_property property, aki_vec offset) {
    float value[4] = {0};
    double by[3];
    aki_read_slot(pose, slot, property, value);
    aki_vec_to(offset, by);
    for (int i = 0; i < 3; i++) {
        value[i] = (float)aki_clamp(value[i] + by[i], -AK_MAX_MAGNITUDE, AK_MAX_MAGNITUDE);
    }
    aki_write_slot(pose, slot, property, value);
}

static void apply_inertia(const aki_play *play, const aki_inertia *inertia, aki_local_pose *pose) {
    moment now = moment_of(play, inertia);
    AKI_EACH_IN_LIST (offset, aki_joint_offset_chain(play), inertia->joints) {
        const aki_joint_offset *joint = aki_joint_offset_at(play, offset);
        if (offset + 8 < play->joint_offsets.records.count) { // a list's are mostly neighbours
            aki_prefetch(joint + 8, sizeof *joint);
        }
        if (joint->property == AKI_ROTATION) {
            turn_joint(pose, joint->slot, offset_at(&now, joint));
        } else {
            move_joint(pose, joint->slot, joint->property, offset_at(&now, joint));
        }
    }
}

void aki_apply_inertias(const aki_play *play, const aki_model *model, uint32_t stage,
                        aki_local_pose *pose) {
    AKI_EACH_IN_LIST (slot, aki_inertia_chain(play), model->inertias) {
        if (aki_inertia_at(play, slot)->stage == stage) {
            apply_inertia(play, aki_inertia_at(play, slot), pose);
        }
    }
}

// For what belongs to no joint.
static double strength(const aki_play *play, const aki_inertia *inertia, ak_time when) {
    const aki_track *track = aki_track_at(play, inertia->track);
    return aki_part_kept(inertia->presence, presence(play, track, when)) *
           aki_fade_linear(&inertia->share, track_clock(play, inertia->track, when));
}

static void visit_offsets(const aki_play *play, const aki_inertia *inertia, uint64_t key,
                          aki_offset_visitor *visit, void *context) {
    ak_time now = play->host->now;
    AKI_EACH_IN_LIST (slot, aki_property_offset_chain(play), inertia->properties) {
        const aki_property_offset *record = aki_property_offset_at(play, slot);
        if (record->key == key) {
            double seconds = ak_to_seconds(track_clock(play, inertia->track, now) - inertia->start);
            visit(context, record,
                  aki_times(aki_offset_at(&record->offset, seconds), strength(play, inertia, now)));
        }
    }
}

void aki_each_property_offset(const aki_play *play, aki_property_ref property,
                              aki_offset_visitor *visit, void *context) {
    for (uint32_t node = property.node; node != 0 && play->property_offsets.live > 0;
         node = aki_node_at(play->host, node)->parent) {
        const aki_node *record = aki_node_at(play->host, node);
        aki_list inertias = record->node_class == AK_CLASS_MODEL
                                ? aki_model_at(play, record->payload)->inertias
                                : 0;
        AKI_EACH_IN_LIST (slot, aki_inertia_chain(play), inertias) {
            visit_offsets(play, aki_inertia_at(play, slot), aki_property_key(property), visit,
                          context);
        }
    }
}

static double coasted(const aki_play *play, const aki_inertia *inertia, ak_time when) {
    return aki_coasted_seconds(track_clock(play, inertia->track, when) - inertia->start,
                               inertia->fade);
}

void aki_add_inertial_travel(const aki_play *play, const aki_model *model, ak_time start,
                             ak_time end, aki_vec *shift, double *angle) {
    ak_time middle = start + (end - start) / 2;
    AKI_EACH_IN_LIST (slot, aki_inertia_chain(play), model->inertias) {
        const aki_inertia *inertia = aki_inertia_at(play, slot);
        double seconds = (coasted(play, inertia, end) - coasted(play, inertia, start)) *
                         strength(play, inertia, middle);
        *shift = aki_add(*shift, aki_times(inertia->travel, seconds));
        *angle += inertia->turn * seconds;
    }
}

double aki_largest_offset(const aki_play *play, uint32_t track, aki_property property) {
    uint32_t slot = aki_inertia_of(play, track);
    double largest = 0;
    if (slot == 0) {
        return 0;
    }
    const aki_inertia *inertia = aki_inertia_at(play, slot);
    moment now = moment_of(play, inertia);
    AKI_EACH_IN_LIST (offset, aki_joint_offset_chain(play), inertia->joints) {
        const aki_joint_offset *joint = aki_joint_offset_at(play, offset);
        double size = joint->property == property ? aki_length(offset_at(&now, joint)) : 0;
        largest = size > largest ? size : largest;
    }
    return largest;
}
