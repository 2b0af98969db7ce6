#include "play/sources.h"

#include "play/bindings.h"
#include "play/graph_run.h"
#include "play/smoothed_parameters.h"

typedef struct graph_visit {
    const aki_track *track;
    const ak_graph *graph;
    const aki_graph_binding *binding;
    const double *parameters;
    ak_time when;
    aki_source_visitor *visit;
    void *context;
} graph_visit;

aki_clip_time aki_source_time(const aki_source *source, ak_time when) {
    aki_clip_time time = aki_playhead_time(source->head, when);
    return source->leaf != NULL ? aki_leaf_time(source->head_leaf, source->leaf, time) : time;
}

// A state that plays, or is fading out.
typedef struct state_share {
    uint32_t state, head_leaf;
    const aki_playhead *head;
    const aki_side_clock *side;
    double weight;
    bool leads;
} state_share;

static inline void visit_state(const graph_visit *self, state_share share) {
    const ak_graph *graph = self->graph;
    aki_state_plan plan = graph->plans[share.state];
    aki_blend blend;
    blend.heaviest = 0;
    blend.weights[0] = 1;
    if (plan.leaf_count > 1) {
        aki_weigh_state(graph, share.state, self->parameters, &blend);
    }
    aki_clip_time main_time = aki_playhead_time(share.head, self->when);
    for (uint32_t i = 0; i < plan.leaf_count; i++) {
        if (blend.weights[i] == 0) {
            continue;
        }
        const aki_leaf *leaf = &graph->leaves[plan.first_leaf + i];
        bool is_aside =
            leaf->own_clock != graph->leaves[share.head_leaf].own_clock && leaf->length > 0;
        const aki_playhead *head = is_aside ? &share.side->head : share.head;
        const aki_leaf *head_leaf = &graph->leaves[is_aside ? share.side->leaf : share.head_leaf];
        aki_clip_time time = is_aside ? aki_playhead_time(head, self->when) : main_time;
        aki_source source = {
            .track = self->track,
            .head = head,
            .head_leaf = head_leaf,
            .leaf = leaf != head_leaf ? leaf : NULL,
            .clip = aki_played_clip(head, graph->def.nodes[leaf->node].clip),
            .binding = self->binding != NULL ? self->binding->of_node[leaf->node] : NULL,
            .time = (leaf != head_leaf ? aki_leaf_time(head_leaf, leaf, time) : time).position,
            .weight = share.weight * blend.weights[i],
            .additive = leaf->additive,
            .leads = share.leads && i == blend.heaviest,
        };
        if (leaf->additive) {
            source.overlay = leaf->overlay;
            source.reference = graph->def.node_settings[leaf->overlay].reference;
            source.reference_binding =
                self->binding != NULL ? self->binding->of_node[leaf->overlay] : NULL;
        }
        self->visit(self->context, &source);
    }
}

void aki_each_graph_source(const aki_play *play, const aki_track *track, ak_time when,
                           aki_source_visitor *visit, void *context) {
    const aki_shelf *shelf = &play->host->shelf;
    const aki_run *run = aki_run_at(play, track->run);
    double parameters[AK_MAX_GRAPH_PARAMETERS];
    aki_run_tree_parameters(play, run, when, parameters);
    graph_visit self = {track,
                        aki_shelf_object(shelf, track->motion),
                        aki_shelf_object(shelf, track->binding),
                        parameters,
                        when,
                        visit,
                        context};
    double weight = aki_fade_linear(&track->weight, when);
    double current = aki_run_weight(run, when);
    AKI_EACH_IN_LIST (slot, aki_outgoing_state_chain(play), run->outgoing) {
        const aki_outgoing_state *old = aki_outgoing_state_at(play, slot);
        visit_state(&self, (state_share){old->state, old->leaf, &old->head, &old->side,
                                         weight * (1 - current) * old->share, false});
    }
    visit_state(&self, (state_share){run->playing_state, run->leaf, &track->head, &run->side,
                                     weight * current, true});
}

bool aki_track_clip(const aki_play *play, const aki_track *track, uint32_t index,
                    aki_bound_clip *bound) {
    const void *motion = aki_shelf_object(&play->host->shelf, track->motion);
    const void *binding = aki_shelf_object(&play->host->shelf, track->binding);
    if (track->run == 0) {
        *bound = (aki_bound_clip){motion, binding};
        return index == 0 && motion != NULL;
    }
    const ak_graph *graph = motion;
    const aki_graph_binding *bindings = binding;
    if (index >= graph->leaf_count) {
        return false;
    }
    *bound =
        (aki_bound_clip){aki_leaf_clip(graph, index),
                         bindings != NULL ? bindings->of_node[graph->leaves[index].node] : NULL};
    return true;
}
