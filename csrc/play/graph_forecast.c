#include "play/graph_forecast.h"

#include "base/maths.h"
#include "host/scheduler.h"
#include "play/decision.h"
#include "play/smoothed_parameters.h"
#include "play/sync.h"

#include <math.h>

// One state ---------------------------------------------------------------------------------------

// The most laps that a state plays in a flick, whatever its weights; 0 if no clip has a length.
static double top_rate(const ak_graph *graph, const aki_run *run, uint32_t state) {
    aki_state_plan plan = graph->plans[state];
    double shortest = INFINITY;
    for (uint32_t leaf = plan.first_leaf; leaf < plan.first_leaf + plan.leaf_count; leaf++) {
        const aki_leaf *clip = &graph->leaves[leaf];
        double length = (double)clip->length / (clip->speed * aki_max(clip->cycles, 1));
        shortest = length > 0 && length < shortest ? length : shortest;
    }
    double tempo = graph->def.sync_count > 0 || run->is_bank_synced ? AKI_MAX_TEMPO : 1;
    return tempo * fabs(run->speed * graph->def.states[state].speed) / shortest;
}

// Whichever of its clips leads, and wherever it resumes, a state passes no more cues than this.
static aki_forecast forecast_state(const aki_play *play, const aki_run *run, uint32_t state,
                                   ak_time dt) {
    const ak_graph *graph = aki_run_graph(play, run);
    const aki_markers *added =
        aki_shelf_object(&play->host->shelf, aki_track_at(play, run->track)->added_markers);
    const ak_state *entered = &graph->def.states[state];
    aki_state_plan plan = graph->plans[state];
    double markers = 0;
    for (uint32_t leaf = plan.first_leaf; leaf < plan.first_leaf + plan.leaf_count; leaf++) {
        double count = aki_leaf_clip(graph, leaf)->markers->count;
        // With smoothing, the lead may pass from clip to clip within a lap.
        markers = run->smoothed != 0 ? markers + count : aki_max(markers, count);
    }
    markers += entered->event_count + (added != NULL ? added->count : 0);
    const aki_windows *windows =
        aki_shelf_object(&play->host->shelf, aki_track_at(play, run->track)->windows.added);
    markers += aki_window_count(windows) + aki_window_count(plan.windows);
    double laps =
        entered->loop == AK_LOOP_ONCE || run->paused ? 0 : top_rate(graph, run, state) * (double)dt;
    double cues = aki_min(laps * (markers + 1), AK_MAX_CUES_PER_STEP + 1);
    return (aki_forecast){.cues = (size_t)cues, .events = 2 * (size_t)(cues + 2 * markers + 4)};
}

static void add(aki_forecast *forecast, aki_forecast more) {
    forecast->cues += more.cues;
    forecast->events += more.events;
}

static void keep_larger(aki_forecast *forecast, aki_forecast other) {
    aki_keep_max(&forecast->cues, other.cues);
    aki_keep_max(&forecast->events, other.events);
}

// A chain of exact transitions --------------------------------------------------------------------

// Where a run may be after some number of transitions. Each time errs on the early side.
typedef struct stage {
    uint64_t states[AK_MAX_GRAPH_STATES / 64];
    double stay;        // flicks that it has spent in the state already
    double plays;       // the most that it has played there
    double fade;        // flicks for which other states may keep some weight
    bool has_begun;     // before this step
    bool may_resume;    // a looped state, somewhere in its lap
    bool keeps_playing; // one of the states has no motion, so the last one plays on
} stage;

static void include(stage *at, const ak_graph *graph, uint32_t state) {
    at->states[state / 64] |= 1ULL << state % 64;
    at->keeps_playing |= !aki_state_has_motion(graph, state);
}

static bool includes(const stage *at, uint32_t state) {
    return at->states[state / 64] >> state % 64 & 1;
}

// A trigger that is set may have been reset by then.
static bool may_hold(const ak_graph *graph, const ak_transition *transition,
                     const double *parameters, bool *surely) {
    *surely = true;
    for (uint32_t i = 0; i < transition->condition_count; i++) {
        uint32_t tested = transition->conditions[i].parameter;
        if (graph->def.parameters[tested].type == AK_PARAMETER_TRIGGER && parameters[tested] != 0) {
            *surely = false;
        } else if (!aki_condition_holds(&transition->conditions[i], parameters)) {
            return false;
        }
    }
    return true;
}

static bool is_synced(const ak_graph *graph, uint32_t state) {
    aki_state_plan plan = graph->plans[state];
    for (uint32_t leaf = plan.first_leaf; leaf < plan.first_leaf + plan.leaf_count; leaf++) {
        if (graph->leaves[leaf].sync != NULL) {
            return true;
        }
    }
    return false;
}

static double least_wait(const ak_graph *graph, const aki_run *run, const stage *at, uint32_t state,
                         const ak_transition *transition) {
    // Sync moves a state within its lap as it is entered, and as smoothing changes its lead clip.
    bool may_skip = (at->may_resume && graph->def.states[state].loop != AK_LOOP_ONCE) ||
                    ((run->is_bank_synced || is_synced(graph, state)) &&
                     (!at->has_begun || run->smoothed != 0));
    double left = transition->exit_time - at->plays - may_skip - 2 * AKI_PLAYS_TOLERANCE;
    double rate = top_rate(graph, run, state);
    double playing = left > 0 && rate > 0 ? left / rate : 0;
    return aki_max(playing, (double)transition->elapsed - at->stay);
}

// Moves on by one transition. Returns the least time that takes, which may be infinite.
static double advance(const ak_graph *graph, const aki_run *run, const double *parameters,
                      stage *at) {
    stage next = {0};
    double wait = INFINITY;
    for (uint32_t state = 0; state < graph->def.state_count; state++) {
        for (uint32_t i = 0; includes(at, state) && i < graph->def.transition_count; i++) {
            const ak_transition *transition = &graph->def.transitions[i];
            bool surely;
            if (!aki_transition_leaves(transition, state) ||
                !may_hold(graph, transition, parameters, &surely)) {
                continue;
            }
            wait = aki_min(wait, least_wait(graph, run, at, state, transition));
            include(&next, graph, transition->to);
            ak_time fade = aki_choose_fade(graph, transition->fade, state, transition->to);
            next.fade = aki_max(next.fade, (double)fade);
            if (surely && transition->elapsed <= 0 && transition->exit_time <= 0) {
                break; // no later one gets its turn
            }
        }
    }
    next.plays = at->keeps_playing ? INFINITY : 0;
    next.may_resume = wait < at->fade;
    next.fade = at->keeps_playing ? aki_max(next.fade, at->fade) : next.fade;
    *at = next;
    return wait;
}

// Where it is once the step has begun with `made`.
static stage first_stage(const aki_play *play, const aki_run *run, aki_decision made) {
    const ak_graph *graph = aki_run_graph(play, run);
    ak_time clock = aki_run_clock(run, play->host->now);
    stage at = {.plays = aki_run_plays(play, run),
                .fade = (double)(aki_fade_end(&run->fade_in) - clock)};
    if (made.state == AK_UNSET) {
        include(&at, graph, run->state);
        at.has_begun = true;
        at.stay = (double)(clock - run->entered);
        return at;
    }
    bool is_jump = made.transition == AK_UNSET;
    ak_time given = is_jump ? run->jump_fade : graph->def.transitions[made.transition].fade;
    include(&at, graph, (uint32_t)made.state);
    at.plays = run->state != run->playing_state ? at.plays : 0;
    at.plays += is_jump && run->jump_position != AKI_NEVER;
    at.may_resume = run->outgoing != 0;
    at.fade =
        aki_max(at.fade, (double)aki_choose_fade(graph, given, run->state, (uint32_t)made.state));
    return at;
}

static void forecast_chain(const aki_play *play, const aki_run *run, aki_decision made, ak_time dt,
                           aki_forecast *forecast) {
    const ak_graph *graph = aki_run_graph(play, run);
    double parameters[AK_MAX_GRAPH_PARAMETERS];
    aki_run_parameters(play, run, parameters);
    stage at = first_stage(play, run, made);
    aki_forecast busiest = {0}; // the states share the step, so one bound on laps serves them all
    const ak_time brief = AKI_BRIEF_STAY;
    double time = 0;
    for (uint32_t brief_stays = 0; forecast->cues <= AK_MAX_CUES_PER_STEP;) {
        double wait = advance(graph, run, parameters, &at);
        if (wait >= (double)brief || ++brief_stays > graph->def.state_count + 1) {
            time += aki_max(wait, (double)brief) - 1;
            brief_stays = 0;
        }
        if (time > (double)dt) {
            break;
        }
        aki_forecast entry = {0};
        for (uint32_t state = 0; state < graph->def.state_count; state++) {
            if (includes(&at, state)) {
                keep_larger(&entry, forecast_state(play, run, state, 0));
                keep_larger(&busiest, forecast_state(play, run, state, dt));
            }
        }
        add(forecast, entry);
        forecast->cues++;
        forecast->transitions++;
    }
    add(forecast, busiest);
}

// Runs --------------------------------------------------------------------------------------------

static void forecast_run(const aki_play *play, const aki_run *run, aki_decision made, ak_time until,
                         aki_forecast *forecast) {
    ak_time dt = until - play->host->now;
    if (made.state != AK_UNSET) {
        add(forecast, forecast_state(play, run, (uint32_t)made.state, dt));
        forecast->transitions++;
    }
    if (aki_track_at(play, run->track)->state != AKI_TRACK_PLAYING || run->paused) {
        return;
    }
    bool eases = aki_track_at(play, run->track)->tempo.duration > 0;
    if (eases || aki_smoothed_due(play, run) <= until) { // its pace will change
        add(forecast, forecast_state(play, run, run->playing_state, dt));
    }
    if (aki_run_graph(play, run)->def.exact_transitions) {
        forecast_chain(play, run, made, dt, forecast);
    }
}

void aki_forecast_awake_runs(const aki_play *play, ak_time until, aki_forecast *forecast) {
    AKI_EACH_IN_LIST (slot, aki_awake_chain(play), play->awake_runs) {
        const aki_run *run = aki_run_at(play, slot);
        forecast_run(play, run, aki_decide(play, run), until, forecast);
    }
}

void aki_forecast_sleeping_run(const aki_play *play, uint32_t track, ak_time until,
                               aki_forecast *forecast) {
    uint32_t run = aki_track_at(play, track)->run;
    if (run != 0 && !aki_run_is_awake(aki_run_at(play, run))) {
        forecast_run(play, aki_run_at(play, run), AKI_STAY, until, forecast);
    }
}
