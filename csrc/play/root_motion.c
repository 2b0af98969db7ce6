#include "play/root_motion.h"

#include "host/node_properties.h"
#include "play/model.h"
#include "play/property_mixer.h"
#include "play/track.h"
#include "play/travel.h"
#include "play/tween.h"

#include <string.h>

bool aki_applies_root_motion(const aki_play *play, uint32_t node) {
    return aki_node_at(play->host, node)->properties == 0 ||
           aki_node_number(play->host, node, "apply_root_motion") != 0;
}

void aki_root_motion_add_track(aki_play *play, uint32_t model) {
    aki_model *record = aki_model_at(play, model);
    if (record->root_motion == 0) {
        ak_time now = play->host->now;
        record->root_motion = aki_pool_add(&play->root_motions);
        *aki_root_motion_at(play, record->root_motion) = (aki_root_motion){
            .model = model, .cell_start = now, .reached = now, .part = AKI_NO_STRIDE};
    }
    aki_root_motion_at(play, record->root_motion)->track_count++;
}

void aki_root_motion_forget(aki_play *play, uint32_t model) {
    aki_model *record = aki_model_at(play, model);
    if (record->root_motion != 0) {
        aki_pool_remove(&play->root_motions, record->root_motion);
        record->root_motion = 0;
    }
}

void aki_root_motion_remove_track(aki_play *play, uint32_t model) {
    aki_root_motion *record = aki_root_motion_at(play, aki_model_at(play, model)->root_motion);
    bool has_travelled = record->angle != 0 || aki_length(aki_vec_from(record->shift)) != 0;
    if (--record->track_count == 0 && !has_travelled) {
        aki_root_motion_forget(play, model);
    }
}

void aki_travel_ahead(const aki_play *play, uint32_t model, ak_time duration, aki_vec *shift,
                      double *angle) {
    aki_travel_blend blend = {.play = play, .model = aki_model_at(play, model)};
    if (blend.model->root_motion != 0) {
        aki_blend_travel(&blend, play->host->now, play->host->now + duration);
    }
    *shift = blend.shift;
    *angle = blend.angle;
}

// Moving the model --------------------------------------------------------------------------------

static bool is_in_bounds(aki_vec v) {
    return aki_dot(v, v) <= AKI_MAX_COORDINATE * AKI_MAX_COORDINATE;
}

// Moves the model by a shift in the world and a turn about its own Y, or only reports them.
static inline void carry(aki_root_motion *root_motion, aki_node_transform *transform, aki_vec shift,
                         aki_yaw turn) {
    if (is_in_bounds(shift)) {
        aki_vec_to(aki_add(aki_vec_from(root_motion->shift), shift), root_motion->shift);
    }
    bool turns = turn.y != 0 && isfinite(turn.y);
    if (turns) {
        root_motion->angle += aki_yaw_angle(turn);
    }
    if (transform == NULL) {
        return;
    }
    aki_vec position = aki_add(aki_vec_from(transform->position), shift);
    if (is_in_bounds(position)) {
        aki_vec_to(position, transform->position);
    }
    if (turns) {
        aki_quat_to(aki_yaw_within(aki_quat_from(transform->rotation), turn), transform->rotation);
    }
}

// From the start of a cell, for a model that nothing else steers.
static inline void move_freely(aki_root_motion *root_motion, aki_node_transform *transform,
                               aki_stride stride) {
    aki_vec scale = aki_vec_from(transform->scale);
    carry(root_motion, transform,
          aki_rotate(aki_quat_from(transform->rotation), aki_scaled(stride.shift, scale)),
          aki_yaw_through(scale, stride.turn));
}

// Takes the cell's motion from `part` to `so_far`. Tweens are read at `when`.
static void move_on(const aki_play *play, aki_root_motion *root_motion, aki_stride so_far,
                    ak_time when) {
    uint32_t node = aki_model_at(play, root_motion->model)->node;
    bool applies = aki_applies_root_motion(play, node);
    aki_node_transform *base = &aki_node_at(play->host, node)->transform;
    aki_node_transform shown = *base;
    bool is_steered = false;
    if (aki_node_at(play->host, node)->tweens != 0) {
        is_steered = aki_apply_tweens(play, node, "rotation", when, shown.rotation, 4);
        aki_apply_tweens(play, node, "scale", when, shown.scale, 3);
    }
    aki_vec scale = aki_vec_from(shown.scale);
    aki_vec shift = aki_scaled(aki_sub(so_far.shift, root_motion->part.shift), scale);

    // A tween of the rotation decides the facing alone, so that it arrives where it was sent.
    aki_yaw turn = AKI_NO_YAW;
    if (!is_steered) {
        aki_yaw to_cell_start = aki_yaw_back(aki_yaw_through(scale, root_motion->part.turn));
        turn = aki_yaw_then(to_cell_start, aki_yaw_through(scale, so_far.turn));
        shift = aki_yawed(to_cell_start, shift);
        if (!applies) { // the host will turn it only after the step
            shift = aki_yawed(aki_yaw_by(root_motion->angle), shift);
        }
    }
    carry(root_motion, applies ? base : NULL, aki_rotate(aki_quat_from(shown.rotation), shift),
          turn);
}

static bool plays_root_motion(const aki_play *play, const aki_model *model) {
    AKI_EACH_IN_LIST (track, aki_active_chain(play), model->active_tracks) {
        if (aki_track_at(play, track)->has_root_motion) {
            return true;
        }
    }
    return model->inertias != 0;
}

static void end_cell(aki_root_motion *root_motion) {
    root_motion->cell_start = root_motion->reached;
    root_motion->part = AKI_NO_STRIDE;
    if (root_motion->undo.is_set) {
        root_motion->undo = (aki_cell_undo){0};
    }
}

// The model's transform, if root motion moves it and no tween does; otherwise NULL.
static aki_node_transform *own_transform(const aki_play *play, const aki_root_motion *root_motion) {
    uint32_t node = aki_model_at(play, root_motion->model)->node;
    aki_node *record = aki_node_at(play->host, node);
    return record->tweens == 0 && aki_applies_root_motion(play, node) ? &record->transform : NULL;
}

// Puts the model back where the cell began, unless it has been moved since. Returns whether it is.
static bool rewind_cell(aki_root_motion *root_motion, aki_node_transform *transform) {
    aki_cell_undo *undo = &root_motion->undo;
    bool may_rewind = undo->is_set && transform != NULL;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): it is the bits that matter
    bool rewinds = may_rewind && memcmp(transform, &undo->after, sizeof *transform) == 0;
    if (rewinds) {
        *transform = undo->before;
        root_motion->part = AKI_NO_STRIDE;
        aki_vec_to(aki_sub(aki_vec_from(root_motion->shift), aki_vec_from(undo->shift)),
                   root_motion->shift);
        root_motion->angle -= undo->angle;
    } else if (undo->is_set) {
        *undo = (aki_cell_undo){0};
    }
    return rewinds;
}

// As `move_freely`, for a step that ends inside the cell.
static void move_for_now(aki_root_motion *root_motion, aki_node_transform *transform,
                         aki_stride so_far) {
    aki_cell_undo *undo = &root_motion->undo;
    aki_root_motion alone = {.model = root_motion->model, .part = AKI_NO_STRIDE};
    *undo = (aki_cell_undo){.is_set = true, .before = *transform};
    move_freely(&alone, transform, so_far);
    undo->after = *transform;
    undo->angle = alone.angle;
    memcpy(undo->shift, alone.shift, sizeof undo->shift);
    aki_vec_to(aki_add(aki_vec_from(root_motion->shift), aki_vec_from(alone.shift)),
               root_motion->shift);
    root_motion->angle += alone.angle;
}

static void advance(const aki_play *play, aki_root_motion *root_motion) {
    const aki_model *model = aki_model_at(play, root_motion->model);
    ak_time now = play->host->now;
    if (!plays_root_motion(play, model)) {
        root_motion->reached = now;
        end_cell(root_motion);
    }
    aki_node_transform *transform = own_transform(play, root_motion);
    aki_travel_blend blend;
    aki_begin_travel(&blend, play, model);
    while (root_motion->reached < now) {
        bool is_at_start =
            root_motion->reached == root_motion->cell_start || rewind_cell(root_motion, transform);
        ak_time cell_end =
            (root_motion->cell_start / AKI_ROOT_MOTION_CELL + 1) * AKI_ROOT_MOTION_CELL;
        root_motion->reached = cell_end < now ? cell_end : now;
        aki_blend_travel(&blend, root_motion->cell_start, root_motion->reached);
        aki_stride so_far = {aki_yaw_by(blend.angle), blend.shift};
        if (!is_at_start || transform == NULL) {
            move_on(play, root_motion, so_far, blend.start + (cell_end - blend.start) / 2);
        } else if (now < cell_end) {
            move_for_now(root_motion, transform, so_far);
        } else {
            move_freely(root_motion, transform, so_far);
        }
        if (now < cell_end) {
            root_motion->part = so_far;
        } else {
            end_cell(root_motion);
        }
    }
}

void aki_root_motion_flush(aki_play *play, uint32_t model) {
    uint32_t root_motion = aki_model_at(play, model)->root_motion;
    if (root_motion != 0) {
        advance(play, aki_root_motion_at(play, root_motion));
        end_cell(aki_root_motion_at(play, root_motion));
    }
}

void aki_root_motion_flush_node(aki_play *play, uint32_t node) {
    if (aki_node_class(play->host, node) == AK_CLASS_MODEL) {
        aki_root_motion_flush(play, aki_node_at(play->host, node)->payload);
    }
}

void aki_clear_travel(aki_play *play) {
    AKI_EACH_SLOT (slot, &play->root_motions) {
        aki_root_motion *root_motion = aki_root_motion_at(play, slot);
        memset(root_motion->shift, 0, sizeof root_motion->shift);
        root_motion->angle = 0;
        if (root_motion->track_count == 0) {
            aki_root_motion_forget(play, root_motion->model);
        }
    }
}

void aki_step_root_motion(aki_play *play) {
    AKI_EACH_SLOT (root_motion, &play->root_motions) {
        advance(play, aki_root_motion_at(play, root_motion));
    }
}

// The report --------------------------------------------------------------------------------------

bool aki_read_travel(const aki_play *play, uint32_t node, const char *name, ak_value *value) {
    static const char prefix[] = "root_motion_";
    static const aki_root_motion none;
    if (aki_node_class(play->host, node) != AK_CLASS_MODEL ||
        strncmp(name, prefix, sizeof prefix - 1) != 0) {
        return false;
    }
    uint32_t slot = aki_model_at(play, aki_node_at(play->host, node)->payload)->root_motion;
    const aki_root_motion *record = slot != 0 ? aki_root_motion_at(play, slot) : &none;
    char stem[AKI_LONGEST_STEM + 1];
    int component = aki_split_component(name, stem);
    if (strcmp(name, AKI_TURN_PROPERTY) == 0) {
        *value = (ak_value){.type = AK_VALUE_NUMBER, .number = record->angle};
    } else if (strcmp(name, AKI_SHIFT_PROPERTY) == 0) {
        *value = (ak_value){.type = AK_VALUE_VECTOR, .count = 3, .vector = record->shift};
    } else if (component >= 0 && component < 3 && strcmp(stem, AKI_SHIFT_PROPERTY) == 0) {
        *value = (ak_value){.type = AK_VALUE_NUMBER, .number = record->shift[component]};
    } else {
        return false;
    }
    return true;
}

bool aki_check_not_travel(const aki_play *play, uint32_t node, const char *name) {
    ak_value unused;
    if (aki_read_travel(play, node, name, &unused)) {
        aki_describe(&play->host->context.error, AK_ERROR_ARGUMENT,
                     "%.100s is read only: it reports the last step's root motion", name);
        return false;
    }
    return true;
}
