#include "play/track.h"

#include "base/memory.h"
#include "host/events.h"
#include "host/scheduler.h"
#include "play/decision.h"
#include "play/graph_run.h"
#include "play/group_sync.h"
#include "play/inertia.h"
#include "play/model.h"
#include "play/root_motion.h"
#include "play/smoothed_parameters.h"
#include "play/sync.h"
#include "play/windows.h"

// Events ------------------------------------------------------------------------------------------

static void emit(aki_play *play, uint32_t track, ak_event_type type) {
    aki_emit(play->host, aki_track_event(play, track, type));
}

// A stopped track has no markers: a cancelled swing must not land.
static aki_cue_sheet cue_sheet(const aki_play *play, const aki_track *record) {
    const aki_shelf *shelf = &play->host->shelf;
    if (record->state != AKI_TRACK_PLAYING || record->motion == 0) {
        return (aki_cue_sheet){0};
    }
    if (record->run != 0) {
        return aki_run_cue_sheet(play, aki_run_at(play, record->run));
    }
    const ak_clip *clip = aki_shelf_object(shelf, record->motion);
    return (aki_cue_sheet){
        .lists = {[AKI_CLIP_MARKERS] = aki_played_clip(&record->head, clip)->markers,
                  [AKI_ADDED_MARKERS] = aki_shelf_object(shelf, record->added_markers)},
        .keyframes = aki_played_clip(&record->head, clip)->keyframe_names,
        .windows = aki_track_windows(play, record),
        .frames = aki_played_frames(&record->head, clip)};
}

static void emit_marker(aki_play *play, uint32_t track, aki_cue_sheet sheet, int list,
                        uint32_t marker) {
    const aki_markers *published =
        aki_shelf_object(&play->host->shelf, aki_track_at(play, track)->published_markers);
    aki_event event = aki_track_event(play, track, AK_EVENT_TRACK_MARKER);
    event.public.name = sheet.lists[list]->items[marker].name;
    event.public.value = sheet.lists[list]->items[marker].value;
    event.owners[1] = sheet.lists[list];
    aki_emit(play->host, event);
    if (list == AKI_STATE_EVENTS ||
        (published != NULL && aki_markers_have(published, event.public.name))) {
        event.public.type = AK_EVENT_MARKER;
        aki_emit(play->host, event);
    }
}

static void emit_markers(aki_play *play, uint32_t track, aki_cue_sheet sheet, int list,
                         ak_time position) {
    const aki_markers *markers = sheet.lists[list];
    uint32_t run = aki_track_at(play, track)->run;
    uint32_t end = aki_markers_from(markers, position + 1);
    for (uint32_t i = aki_markers_from(markers, position); i < end; i++) {
        if (run == 0 || !aki_skips_marker(&aki_run_at(play, run)->handover[list], markers, i)) {
            emit_marker(play, track, sheet, list, i);
        }
    }
}

static void emit_keyframes(aki_play *play, uint32_t track, const aki_markers *names,
                           ak_time position) {
    uint32_t end = aki_markers_from(names, position + 1);
    for (uint32_t i = aki_markers_from(names, position); i < end; i++) {
        aki_event event = aki_track_event(play, track, AK_EVENT_TRACK_KEYFRAME);
        event.public.name = names->items[i].name;
        event.public.value = names->items[i].value;
        event.owners[1] = names;
        aki_emit(play->host, event);
    }
}

static void emit_owed_markers(aki_play *play, uint32_t track, aki_cue_sheet sheet) {
    aki_handover *lists = aki_run_at(play, aki_track_at(play, track)->run)->handover;
    for (int list = 0; list < AKI_MARKER_LISTS; list++) {
        uint32_t owed = sheet.lists[list] != NULL ? lists[list].owed : 0;
        for (uint32_t marker = lists[list].first; owed != 0; marker++, owed >>= 1) {
            if (owed & 1) {
                emit_marker(play, track, sheet, list, marker % sheet.lists[list]->count);
            }
        }
        lists[list].owed = 0;
    }
}

// Control -----------------------------------------------------------------------------------------

static ak_time earlier(ak_time a, ak_time b) {
    return a < b ? a : b;
}

static void set_timer(aki_play *play, uint32_t track) {
    aki_track *record = aki_track_at(play, track);
    aki_sync_track(play, record);
    ak_time due = aki_playhead_due(&record->head, play->host->now, cue_sheet(play, record));
    if (record->state == AKI_TRACK_FADING_OUT) {
        due = earlier(due, aki_fade_end(&record->weight));
    }
    if (record->run != 0) {
        const aki_run *run = aki_run_at(play, record->run);
        due = earlier(due, aki_run_crossfade_end(run));
        due = earlier(due, aki_smoothed_due(play, run));
        due = earlier(due, aki_transition_due(play, run));
        due = aki_owes_markers(run->handover) ? play->host->now : due;
    }
    if (aki_has_windows(record) && aki_windows_settle(play, track)) {
        due = play->host->now;
    }
    due = earlier(due, aki_inertia_due(play, track));
    due = earlier(due, aki_tempo_due(record, play->host->now));
    aki_timer_set(play->host, record->timer, due);
}

void aki_track_reschedule(aki_play *play, uint32_t track) {
    const aki_track *record = aki_track_at(play, track);
    set_timer(play, track);
    aki_list followers = record->sync != 0 && record->state == AKI_TRACK_PLAYING
                             ? aki_model_at(play, record->model)->active_tracks
                             : 0;
    AKI_EACH_IN_LIST (other, aki_active_chain(play), followers) {
        if (aki_synced_together(play, record, aki_track_at(play, other))) {
            set_timer(play, other);
        }
    }
    aki_root_motion_flush(play, record->model);
}

static void fade_to(aki_track *record, ak_time now, double weight, ak_time duration) {
    record->weight = (aki_fade){now, duration, aki_fade_linear(&record->weight, now), weight};
}

static void end(aki_play *play, uint32_t track) {
    aki_track *record = aki_track_at(play, track);
    record->state = AKI_TRACK_IDLE;
    aki_inertia_release(play, track, 0);
    if (record->run != 0) {
        aki_run_rebase(play, aki_run_at(play, record->run));
        aki_run_end_crossfade(play, aki_run_at(play, record->run));
        aki_smoothed_settle(play, aki_run_at(play, record->run));
    }
    aki_playhead_halt(&record->head, play->host->now);
    aki_list_remove(aki_active_chain(play), &aki_model_at(play, record->model)->active_tracks,
                    track);
    emit(play, track, AK_EVENT_TRACK_ENDED);
    play->has_ended_tracks |= record->dies_when_ended;
}

void aki_track_play(aki_play *play, uint32_t track, ak_time fade, double weight, double speed) {
    aki_track *record = aki_track_at(play, track);
    ak_time now = play->host->now;
    if (record->state == AKI_TRACK_IDLE) {
        aki_list_append(aki_active_chain(play), &aki_model_at(play, record->model)->active_tracks,
                        track);
    }
    aki_windows_close(play, track);
    // A synced track that still shows has kept its phase, and would pop if it started again.
    bool resumes = record->state == AKI_TRACK_FADING_OUT && record->head.running &&
                   (record->resume || aki_track_gait(play, record, AKI_BANK_SYNC).head != NULL);
    if (!resumes) {
        aki_inertia_release(play, track, 0);
    }
    aki_gait_phase last = resumes ? aki_phase_of(aki_track_gait(play, record, AKI_BANK_SYNC), now)
                                  : aki_group_phase(play, record);
    if (resumes) {
        aki_playhead_resume(&record->head, now, record->head.speed);
        aki_track_adjust_speed(play, track, speed);
    } else if (record->run != 0) {
        aki_run_start(play, record->run, speed);
    } else {
        aki_playhead_start(&record->head, now, speed);
        aki_start_in_phase(play, record, (aki_gait_phase){0});
    }
    if (record->motion == 0) {
        aki_playhead_halt(&record->head, now); // nothing to reach the end of
    } else if (record->run != 0) {
        aki_run_wake(play, record->run);
    }
    aki_ease_tempo(play, record, last, fade);
    record->state = AKI_TRACK_PLAYING;
    record->order = ++aki_model_at(play, record->model)->plays;
    fade_to(record, now, weight, fade);
    aki_track_reschedule(play, track);
}

void aki_track_stop(aki_play *play, uint32_t track, ak_time fade) {
    aki_track *record = aki_track_at(play, track);
    if (record->state == AKI_TRACK_IDLE) {
        return;
    }
    aki_windows_close(play, track);
    if (record->state == AKI_TRACK_PLAYING) {
        emit(play, track, AK_EVENT_TRACK_STOPPED);
    }
    if (record->run != 0) {
        aki_run_at(play, record->run)->jump = AK_UNSET; // or the next play would take it
        aki_forget_handover(aki_run_at(play, record->run)->handover);
    }
    record->state = AKI_TRACK_FADING_OUT;
    record->tempo = (aki_fade){0};
    fade_to(record, play->host->now, 0, fade);
    if (fade == 0) {
        end(play, track);
    }
    aki_track_reschedule(play, track);
}

void aki_track_adjust_speed(aki_play *play, uint32_t track, double speed) {
    aki_track *record = aki_track_at(play, track);
    bool was_backward = aki_playhead_direction(&record->head) < 0;
    if (record->run == 0) {
        aki_playhead_set_speed(&record->head, play->host->now, speed);
        record->own_speed = record->tempo.duration > 0 ? speed : record->own_speed;
    } else if (aki_run_at(play, record->run)->speed != speed ||
               (record->sync != 0 &&
                record->state == AKI_TRACK_FADING_OUT)) { // it may have followed
        aki_run_at(play, record->run)->speed = speed;
        aki_run_retime(play, record->run);
    }
    if (was_backward != (aki_playhead_direction(&record->head) < 0)) {
        aki_playhead_turn(&record->head, cue_sheet(play, record));
    }
    aki_track_reschedule(play, track);
}

void aki_track_adjust_weight(aki_play *play, uint32_t track, double weight, ak_time fade) {
    aki_track *record = aki_track_at(play, track);
    if (record->state == AKI_TRACK_PLAYING || record->state == AKI_TRACK_HOLDING) {
        aki_fade_toward(&record->weight, play->host->now, weight, fade);
        aki_root_motion_flush(play, record->model);
    }
}

void aki_track_set_priority(aki_play *play, uint32_t track, ak_priority priority) {
    aki_track_at(play, track)->priority = (int16_t)priority;
    aki_track_at(play, track)->keeps_priority = aki_track_at(play, track)->is_loading;
    aki_root_motion_flush(play, aki_track_at(play, track)->model);
}

void aki_track_seek(aki_play *play, uint32_t track, ak_time position) {
    aki_track *record = aki_track_at(play, track);
    if (record->run != 0 && aki_run_will_jump(aki_run_at(play, record->run))) {
        aki_run_at(play, record->run)->jump_position = position;
        return;
    }
    if (record->run == 0) {
        aki_playhead_seek(&record->head, play->host->now, position);
    } else {
        aki_run_seek(play, record->run, position);
    }
    aki_windows_after_seek(play, track);
    aki_track_reschedule(play, track);
}

void aki_track_set_loop(aki_play *play, uint32_t track, ak_loop loop) {
    aki_track *record = aki_track_at(play, track);
    if (record->run != 0) {
        aki_run_set_loop(play, record->run, loop);
    } else {
        const ak_clip *clip = aki_shelf_object(&play->host->shelf, record->motion);
        aki_playhead_set_loop(&record->head, play->host->now, clip, loop);
        record->keeps_loop = record->is_loading;
    }
    aki_track_reschedule(play, track);
}

ak_status aki_track_set_parameter(aki_play *play, uint32_t track, const char *key,
                                  const ak_value *value) {
    aki_host *host = play->host;
    aki_track *record = aki_track_at(play, track);
    aki_value stored;
    ak_status status = aki_value_store(host, value, &stored);
    if (status != AK_OK) {
        return status;
    }
    bool zeroed = aki_value_zero_non_finite(&stored);
    if (record->run != 0 &&
        !aki_graph_accepts(&host->context.error, aki_shelf_object(&host->shelf, record->motion),
                           key, &stored)) {
        return host->context.error.status;
    }
    status = aki_properties_set(host, &record->parameters, key, &stored);
    if (status == AK_OK && record->run != 0) {
        aki_smoothed_aim(play, aki_run_at(play, record->run));
        aki_run_retime(play, record->run);
        aki_run_wake(play, record->run);
        aki_track_reschedule(play, track);
    }
    if (status == AK_OK && zeroed) {
        aki_warn(host, "parameter \"%.100s\" of \"%.100s\" is not finite; 0 is used instead", key,
                 aki_shelf_chars(&host->shelf, record->name));
    }
    return status;
}

// Stepping ----------------------------------------------------------------------------------------

static size_t markers_at(const aki_markers *list, ak_time time) {
    return time != AK_UNSET ? aki_markers_from(list, time + 1) - aki_markers_from(list, time) : 0;
}

void aki_track_forecast(const aki_play *play, uint32_t track, ak_time until,
                        aki_forecast *forecast) {
    const aki_track *record = aki_track_at(play, track);
    aki_cue_sheet sheet = cue_sheet(play, record);
    if (record->state == AKI_TRACK_FADING_OUT && aki_fade_end(&record->weight) < until) {
        until = aki_fade_end(&record->weight);
    }
    forecast->events += record->state == AKI_TRACK_FADING_OUT; // Ended
    if (record->tempo.duration > 0) { // it may speed up, which passes as much as more time would
        ak_time eased = earlier(until, aki_fade_end(&record->tempo)) - play->host->now;
        until += (ak_time)((double)eased * AKI_MAX_TEMPO * AKI_MAX_TEMPO);
    }
    if (record->run != 0 && aki_owes_markers(aki_run_at(play, record->run)->handover)) {
        forecast->events += (size_t)2 * AKI_MARKER_LISTS * AKI_HANDOVER_MARKERS;
    }

    aki_playhead head = record->head;
    uint64_t around[AKI_WINDOW_LISTS] = {0};
    if (sheet.windows.clip != NULL) {
        forecast->events += aki_windows_forecast(&sheet.windows, &head, head.cursor, around);
    }
    ak_time now = aki_playhead_due(&head, play->host->now, sheet);
    while (now <= until && forecast->cues <= AK_MAX_CUES_PER_STEP) {
        aki_cue cue = aki_playhead_pass(&head, now, sheet);
        size_t markers = 0;
        for (int i = 0; i < AKI_MARKER_LISTS; i++) {
            for (size_t at = 0; sheet.lists[i] != NULL && at < AKI_COUNT_OF(cue.fires); at++) {
                markers += markers_at(sheet.lists[i], cue.fires[at]);
            }
        }
        for (size_t at = 0; sheet.keyframes != NULL && at < AKI_COUNT_OF(cue.fires); at++) {
            markers += markers_at(sheet.keyframes, cue.fires[at]);
        }
        if (sheet.windows.clip != NULL) {
            forecast->events += aki_windows_forecast(&sheet.windows, &head, cue.position, around);
        }
        bool is_silent = markers == 0 && !cue.looped &&
                         (sheet.windows.clip != NULL || (sheet.frames != NULL && head.speed < 0));
        forecast->cues += markers + cue.looped + is_silent;
        forecast->events += 2 * markers + cue.looped;
        forecast->events += cue.finished ? AKI_EVENTS_PER_STOP + 1 : 0; // and Finished
        now = aki_playhead_due(&head, now, sheet);
    }
}

// A clip of length 0 is a pose, which plays until stopped.
static bool stops_at_end(const aki_track *record) {
    return record->run == 0 && record->head.loop == AK_LOOP_ONCE && record->head.length > 0;
}

ak_time aki_track_fade_out_due(const aki_play *play, uint32_t track) {
    const aki_track *record = aki_track_at(play, track);
    return record->state == AKI_TRACK_PLAYING && stops_at_end(record) && !record->hold
               ? aki_playhead_end_due(&record->head, play->host->now)
               : AKI_NEVER;
}

static void finish(aki_play *play, uint32_t track) {
    aki_track *record = aki_track_at(play, track);
    if (record->run != 0) { // a state holds its last pose, and the graph plays on
        aki_run *run = aki_run_at(play, record->run);
        aki_event event = aki_track_event(play, track, AK_EVENT_FINISHED);
        event.owners[1] = aki_run_graph(play, run);
        event.public.value = aki_run_graph(play, run)->def.states[run->playing_state].name;
        aki_emit(play->host, event);
        return;
    }
    if (stops_at_end(record)) {
        emit(play, track, AK_EVENT_TRACK_STOPPED);
        record->state = record->hold ? AKI_TRACK_HOLDING : AKI_TRACK_FADING_OUT;
    }
    if (record->state == AKI_TRACK_FADING_OUT) {
        aki_pop_before(play, track);
        fade_to(record, play->host->now, 0, record->fade_out);
        aki_pop_after(
            play, track,
            (ak_pop){.fade = record->fade_out, .state = AK_UNSET, .transition = AK_UNSET});
    }
    if (record->rig.bits != 0) {
        emit(play, track, AK_EVENT_FINISHED);
    }
}

static void pass_cue(aki_play *play, uint32_t track, aki_cue_sheet sheet) {
    aki_track *record = aki_track_at(play, track);
    aki_cue cue = aki_playhead_pass(&record->head, play->host->now, sheet);
    if (cue.finished && record->run != 0) {
        aki_run_at(play, record->run)->finished = true;
    }
    if (record->state != AKI_TRACK_PLAYING) {
        return;
    }
    for (int i = 0; i < AKI_MARKER_LISTS; i++) {
        for (size_t at = 0; sheet.lists[i] != NULL && at < AKI_COUNT_OF(cue.fires); at++) {
            if (cue.fires[at] != AK_UNSET) {
                emit_markers(play, track, sheet, i, cue.fires[at]);
            }
        }
    }
    for (size_t at = 0; sheet.keyframes != NULL && at < AKI_COUNT_OF(cue.fires); at++) {
        if (cue.fires[at] != AK_UNSET) {
            emit_keyframes(play, track, sheet.keyframes, cue.fires[at]);
        }
    }
    if (aki_has_windows(record)) {
        aki_windows_pass(play, track, cue.position);
    }
    if (cue.looped) {
        emit(play, track, AK_EVENT_TRACK_LOOPED);
    }
    if (cue.finished) {
        finish(play, track);
    }
}

void aki_track_on_timer(aki_play *play, uint32_t track) {
    const aki_track *record = aki_track_at(play, track);
    ak_time now = play->host->now;
    aki_cue_sheet sheet = cue_sheet(play, record);
    aki_root_motion_flush(play, record->model);
    if (record->run != 0 && aki_run_crossfade_end(aki_run_at(play, record->run)) <= now) {
        aki_run_end_crossfade(play, aki_run_at(play, record->run));
    }
    if (record->run != 0) {
        emit_owed_markers(play, track, sheet);
    }
    if (aki_inertia_left(play, track) == 0) {
        aki_inertia_release(play, track, 0);
    }
    while (aki_playhead_due(&record->head, now, sheet) == now) {
        pass_cue(play, track, sheet);
        if (record->run != 0 && record->head.at_start &&
            aki_transition_due(play, aki_run_at(play, record->run)) <= now) {
            break; // a state that is left at the end of a lap does not begin the next
        }
    }
    if (record->run != 0 && aki_smoothed_tick(play, aki_run_at(play, record->run))) {
        aki_run_retime(play, record->run);
    }
    if (aki_has_windows(record) && !record->head.at_start) {
        aki_windows_pass(play, track, record->head.cursor);
    }
    if (record->state == AKI_TRACK_FADING_OUT && aki_fade_end(&record->weight) <= now) {
        end(play, track);
    }
    aki_track_reschedule(play, track);
}
