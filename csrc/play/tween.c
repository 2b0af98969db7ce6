#include "play/tween.h"

#include "base/easing.h"
#include "base/geometry.h"
#include "base/maths.h"
#include "host/events.h"
#include "host/node_properties.h"
#include "host/scheduler.h"
#include "play/base_value.h"
#include "play/parent_space.h"
#include "pose/keys.h"

#include <string.h>

static aki_chain tween_chain(const aki_play *play) {
    return AKI_CHAIN(&play->tweens, aki_tween, link);
}

static const char *name_of(const aki_play *play, const aki_tween *tween) {
    return aki_shelf_chars(&play->host->shelf, tween->name);
}

static void write_reached(const aki_play *play, const aki_tween *tween, ak_time when,
                          double *numbers) {
    double progress = when < tween->progress.start ? 0 : aki_fade_linear(&tween->progress, when);
    double t = aki_ease(tween->easing, progress);
    if (progress == 1) {
        memcpy(numbers + tween->first, tween->to + tween->first, tween->count * sizeof(double));
    } else if (strcmp(name_of(play, tween), "rotation") == 0) {
        aki_quat_to(aki_slerp(aki_quat_from(tween->from), aki_quat_from(tween->to), t), numbers);
    } else {
        double bounds[2]; // which an overshoot must not pass
        aki_node_bounds(play->host, tween->node, name_of(play, tween), bounds);
        for (uint32_t i = tween->first; i < tween->first + tween->count; i++) {
            double reached = tween->from[i] + (tween->to[i] - tween->from[i]) * t;
            numbers[i] = aki_clamp(reached, bounds[0], bounds[1]);
        }
    }
}

bool aki_apply_tweens(const aki_play *play, uint32_t node, const char *name, ak_time when,
                      double *numbers, uint32_t width) {
    bool applied = false;
    AKI_EACH_IN_LIST (slot, tween_chain(play), aki_node_at(play->host, node)->tweens) {
        const aki_tween *tween = aki_tween_at(play, slot);
        if (tween->first + tween->count <= width && strcmp(name_of(play, tween), name) == 0) {
            write_reached(play, tween, when, numbers);
            applied = true;
        }
    }
    return applied;
}

void aki_copy_tweened(const aki_play *play, uint32_t node, uint32_t copy) {
    AKI_EACH_IN_LIST (slot, tween_chain(play), aki_node_at(play->host, node)->tweens) {
        const aki_tween *tween = aki_tween_at(play, slot);
        write_reached(play, tween, play->host->now,
                      aki_node_numbers(play->host, copy, name_of(play, tween)));
    }
}

// Ending ------------------------------------------------------------------------------------------

static void remove_tween(aki_play *play, uint32_t slot) {
    aki_host *host = play->host;
    const aki_tween *tween = aki_tween_at(play, slot);
    aki_shelf_drop(&host->shelf, tween->name);
    aki_shelf_drop(&host->shelf, tween->label);
    aki_timer_remove(host, tween->timer);
    aki_list_remove(tween_chain(play), &aki_node_at(host, tween->node)->tweens, slot);
    aki_pool_remove(&play->tweens, slot);
}

void aki_drop_tweens(aki_play *play, uint32_t node, const char *name) {
    for (uint32_t slot = aki_node_at(play->host, node)->tweens, next; slot != 0; slot = next) {
        next = aki_tween_at(play, slot)->link.next;
        if (name == NULL || strcmp(name_of(play, aki_tween_at(play, slot)), name) == 0) {
            remove_tween(play, slot);
        }
    }
}

void aki_tween_cancel(aki_play *play, uint32_t tween) {
    const aki_tween *record = aki_tween_at(play, tween);
    aki_node_transform before = aki_node_at(play->host, record->node)->transform;
    write_reached(play, record, play->host->now,
                  aki_node_numbers(play->host, record->node, name_of(play, record)));
    if (aki_transform_part(&before, name_of(play, record)) != NULL) {
        aki_carry_descendants(play, record->node, &before);
    }
    remove_tween(play, tween);
}

void aki_tween_finish(aki_play *play, uint32_t tween) {
    aki_host *host = play->host;
    const aki_text *label = aki_shelf_object(&host->shelf, aki_tween_at(play, tween)->label);
    ak_event event = {
        .type = AK_EVENT_TWEEN_FINISHED,
        .node = aki_node_id(host, aki_tween_at(play, tween)->node),
        .tween = {aki_pool_id(&play->tweens, tween)},
        .name = label->chars,
    };
    aki_emit(host, (aki_event){.public = event, .owners = {label}});
    aki_tween_cancel(play, tween);
}

// Starting ----------------------------------------------------------------------------------------

// The whole property as it will be when the tween has arrived.
static ak_status find_goal(aki_host *host, const aki_base *base, const ak_tween_def *def,
                           aki_value *goal) {
    ak_error *error = &host->context.error;
    aki_value target;
    if (aki_value_store(host, &def->target, &target) != AK_OK ||
        aki_value_store(host, &base->value, goal) != AK_OK) {
        return error->status;
    }
    if (aki_value_zero_non_finite(&target)) {
        return AKI_FAIL(error, AK_ERROR_ARGUMENT, "the target of %.100s must be finite",
                        def->property);
    }
    if (strcmp(base->name, "rotation") == 0 && target.count != 4) {
        if (target.count != 3) {
            return AKI_FAIL(error, AK_ERROR_ARGUMENT,
                            "the target of rotation must be a quaternion or 3 Euler angles");
        }
        aki_euler_rotation(target.numbers, target.numbers);
        target.count = 4;
    }
    bool is_number = base->component >= 0 || goal->type == AK_VALUE_NUMBER;
    if (is_number ? target.type != AK_VALUE_NUMBER : target.count != goal->count) {
        return AKI_FAIL(error, AK_ERROR_ARGUMENT, "the target of %.100s must be %d number%s",
                        def->property, is_number ? 1 : goal->count, is_number ? "" : "s in a list");
    }
    if (base->component >= 0) {
        goal->numbers[base->component] = target.numbers[0];
    } else {
        *goal = target;
    }
    for (int i = 0; i < AK_MAX_VECTOR; i++) { // so that no overshoot overflows
        if (!aki_check_range(error, def->property, goal->numbers[i], -AK_MAX_MAGNITUDE,
                             AK_MAX_MAGNITUDE)) {
            return error->status;
        }
    }
    return AK_OK;
}

static void cancel_overlapping(aki_play *play, const aki_tween *incoming) {
    for (uint32_t slot = aki_node_at(play->host, incoming->node)->tweens, next; slot != 0;
         slot = next) {
        const aki_tween *tween = aki_tween_at(play, slot);
        next = tween->link.next;
        if (tween->name == incoming->name && tween->first < incoming->first + incoming->count &&
            incoming->first < tween->first + tween->count) {
            aki_tween_cancel(play, slot);
        }
    }
}

// Everything about a start that can fail.
static ak_status prepare(aki_play *play, const ak_tween_def *def, aki_tween *tween) {
    aki_host *host = play->host;
    aki_base base;
    aki_find_base(play, tween->node, def->property, &base);
    if (base.value.type != AK_VALUE_NUMBER && base.value.type != AK_VALUE_VECTOR) {
        return AKI_HOST_FAIL(
            host, AK_ERROR_ARGUMENT, "%.100s of %.100s cannot be tweened: its base value is %s",
            def->property, aki_node_name(host, tween->node), aki_value_type_name(base.value.type));
    }
    aki_value goal;
    ak_status status = find_goal(host, &base, def, &goal);
    if (status != AK_OK || !aki_node_accept(host, tween->node, base.name, &goal)) {
        return host->context.error.status;
    }
    memcpy(tween->to, goal.numbers, sizeof tween->to);
    tween->first = base.component >= 0 ? (uint32_t)base.component : 0;
    tween->count = base.component >= 0 || goal.type == AK_VALUE_NUMBER ? 1 : goal.count;
    tween->name = aki_shelve_text(&host->shelf, base.name);
    tween->label = aki_shelve_text(&host->shelf, def->property);
    if (tween->name == 0 || tween->label == 0 || !aki_pool_reserve(&play->tweens, 1) ||
        !aki_timers_reserve(host, 1) || !aki_events_reserve(host, 2)) {
        return AKI_HOST_OUT_OF_MEMORY(host);
    }
    // A default gets a record of its own, so that the end needs no memory.
    return aki_node_numbers(host, tween->node, base.name) != NULL
               ? AK_OK
               : aki_node_assign(host, tween->node, base.name, &base.value);
}

static ak_easing choose_easing(aki_host *host, const char *name) {
    ak_easing easing;
    ak_error unknown = {.message = "\"cubic\" needs tangents"};
    if (ak_easing_parse(name, &easing, &unknown) != AK_OK || easing.curve == AK_CURVE_TANGENTS) {
        aki_warn(host, "a tween uses ease_in_out instead: %s", unknown.message);
        return (ak_easing){AK_CURVE_QUADRATIC, AK_EASE_IN_OUT, 0};
    }
    return easing;
}

ak_status aki_tween_start(aki_play *play, uint32_t node, const ak_tween_def *def, ak_tween_id *id) {
    aki_host *host = play->host;
    aki_tween tween = {.node = node, .progress = {host->now, def->duration, 0, 1}};
    ak_status status = prepare(play, def, &tween);
    if (status != AK_OK) {
        return status;
    }
    aki_shelf_keep(&host->shelf, tween.name);
    aki_shelf_keep(&host->shelf, tween.label);
    cancel_overlapping(play, &tween);
    const double *base = aki_node_numbers(host, node, name_of(play, &tween));
    for (uint32_t i = tween.first; i < tween.first + tween.count; i++) {
        tween.from[i] = aki_clamp(base[i], -(double)AK_MAX_MAGNITUDE, (double)AK_MAX_MAGNITUDE);
    }
    tween.easing = choose_easing(host, def->easing);

    uint32_t slot = aki_pool_add(&play->tweens);
    tween.timer = aki_timer_add(host, AKI_TIMER_TWEEN, slot);
    *aki_tween_at(play, slot) = tween;
    aki_list_append(tween_chain(play), &aki_node_at(host, node)->tweens, slot);
    aki_touch_node(host, node);
    aki_timer_set(host, tween.timer, aki_fade_end(&tween.progress));
    id->bits = aki_pool_id(&play->tweens, slot);
    if (def->duration == 0) {
        aki_tween_finish(play, slot);
    }
    return AK_OK;
}
