#include "bake/chunks.h"

#include <inttypes.h>

enum {
    LATCHES_TRIGGERS = 1,
    OPEN_PARAMETERS = 2,
    EXACT_TRANSITIONS = 4 // from version 2
}; // the graph's flags
enum {
    HAS_NAME = 1
}; // a node's
enum {
    LEAST_PARAMETER_SIZE = AKI_LEAST_TEXT_SIZE + 4 + 8,
    LEAST_NODE_SIZE = 3 * 4,
    CHILD_SIZE = 4 + 2 * 8,
    LEAST_STATE_SIZE = AKI_LEAST_TEXT_SIZE + 3 * 4 + 3 * 8,
    LEAST_EVENT_SIZE = AKI_LEAST_TEXT_SIZE + 8 + 4,
    LEAST_TRANSITION_SIZE = 3 * 4 + 3 * 8,
    CONDITION_SIZE = 2 * 4 + 8
};

static void write_node(aki_writer *to, const ak_bundle *bundle, const ak_blend_node *node) {
    aki_write_u32(to, node->name != NULL ? HAS_NAME : 0);
    if (node->name != NULL) {
        aki_write_text(to, node->name);
    }
    aki_write_u32(to, node->type);
    if (node->type == AK_BLEND_CLIP) {
        aki_write_u32(to, (uint32_t)aki_catalog_index(&bundle->clips, node->clip));
        return;
    }
    aki_write_numbers(to, node->parameters, 2, sizeof *node->parameters);
    aki_write_u32(to, node->child_count);
    for (uint32_t i = 0; i < node->child_count; i++) {
        aki_write_u32(to, node->children[i].node);
        aki_write_f64(to, node->children[i].x);
        aki_write_f64(to, node->children[i].y);
    }
}

static void write_state(aki_writer *to, const ak_state *state) {
    aki_write_text(to, state->name);
    aki_write_u32(to, (uint32_t)state->motion);
    aki_write_u32(to, state->loop);
    aki_write_f64(to, state->speed);
    aki_write_time(to, state->blend_in);
    aki_write_time(to, state->blend_out);
    aki_write_u32(to, state->event_count);
    for (uint32_t i = 0; i < state->event_count; i++) {
        aki_write_text(to, state->events[i].name);
        aki_write_time(to, state->events[i].time);
        aki_write_u32(to, (uint32_t)state->events[i].frame);
    }
}

static void write_transition(aki_writer *to, const ak_transition *transition) {
    aki_write_u32(to, transition->from_count);
    for (uint32_t i = 0; i < transition->from_count; i++) {
        aki_write_u32(to, transition->from[i]);
    }
    aki_write_u32(to, transition->to);
    aki_write_f64(to, transition->exit_time);
    aki_write_time(to, transition->elapsed);
    aki_write_time(to, transition->fade);
    aki_write_u32(to, transition->condition_count);
    for (uint32_t i = 0; i < transition->condition_count; i++) {
        aki_write_u32(to, transition->conditions[i].parameter);
        aki_write_u32(to, transition->conditions[i].comparison);
        aki_write_f64(to, transition->conditions[i].value);
    }
}

// A graph that needs nothing of version 2 is written as version 1, which more releases read.
static uint32_t version_of(const ak_bundle *bundle, uint32_t index) {
    const ak_graph_def *def = ak_graph_definition(ak_bundle_graph(bundle, index));
    bool any = def->sync_count > 0 || def->exact_transitions;
    for (uint32_t i = 0; i < def->parameter_count; i++) {
        any |= def->parameter_settings[i].smoothing != 0;
    }
    for (uint32_t i = 0; i < def->node_count; i++) {
        const ak_blend_node_settings *node = &def->node_settings[i];
        any |= node->weights != AK_INVERSE_DISTANCE || node->speed != 1 || node->reference != NULL;
    }
    for (uint32_t i = 0; i < def->state_count; i++) {
        for (uint32_t event = 0; event < def->states[i].event_count; event++) {
            any |= def->state_settings[i].event_ends[event] != AK_UNSET;
        }
    }
    for (uint32_t i = 0; i < def->transition_count; i++) {
        any |= def->transition_settings[i].blend != AK_CROSSFADE;
    }
    return any ? 2 : 1;
}

static void write_settings(aki_writer *to, const ak_bundle *bundle, const ak_graph_def *def) {
    for (uint32_t i = 0; i < def->parameter_count; i++) {
        aki_write_time(to, def->parameter_settings[i].smoothing);
    }
    for (uint32_t i = 0; i < def->node_count; i++) {
        const ak_blend_node_settings *node = &def->node_settings[i];
        aki_write_u32(to, node->weights);
        aki_write_f64(to, node->speed);
        aki_write_u32(to, node->reference != NULL);
        if (node->reference != NULL) {
            aki_write_u32(to, (uint32_t)aki_catalog_index(&bundle->clips, node->reference));
        }
    }
    for (uint32_t i = 0; i < def->state_count; i++) {
        for (uint32_t event = 0; event < def->states[i].event_count; event++) {
            aki_write_time(to, def->state_settings[i].event_ends[event]);
        }
    }
    for (uint32_t i = 0; i < def->transition_count; i++) {
        aki_write_u32(to, def->transition_settings[i].blend);
    }
    aki_write_texts(to, def->sync, def->sync_count);
}

static void write_graph(aki_writer *to, const ak_bundle *bundle, uint32_t index) {
    const ak_graph_def *def = ak_graph_definition(ak_bundle_graph(bundle, index));
    aki_write_text(to, ak_bundle_graph_name(bundle, index));
    aki_write_u32(to, (def->latch_triggers ? LATCHES_TRIGGERS : 0) |
                          (def->open_parameters ? OPEN_PARAMETERS : 0) |
                          (def->exact_transitions ? EXACT_TRANSITIONS : 0));
    aki_write_u32(to, def->initial);
    aki_write_time(to, def->fade);
    aki_write_u32(to, def->parameter_count);
    for (uint32_t i = 0; i < def->parameter_count; i++) {
        aki_write_text(to, def->parameters[i].name);
        aki_write_u32(to, def->parameters[i].type);
        aki_write_f64(to, def->parameters[i].initial);
    }
    aki_write_u32(to, def->node_count);
    for (uint32_t i = 0; i < def->node_count; i++) {
        write_node(to, bundle, &def->nodes[i]);
    }
    aki_write_u32(to, def->state_count);
    for (uint32_t i = 0; i < def->state_count; i++) {
        write_state(to, &def->states[i]);
    }
    aki_write_u32(to, def->transition_count);
    for (uint32_t i = 0; i < def->transition_count; i++) {
        write_transition(to, &def->transitions[i]);
    }
    if (version_of(bundle, index) == 2) {
        write_settings(to, bundle, def);
    }
}

// Reads a count, and lends room for that many items. After a failure the count is 0.
static void *begin_list(aki_reader *from, const char *what, uint32_t *count, size_t least_size,
                        size_t item_size) {
    *count = aki_read_count(from, what, AK_MAX_GRAPH_PARTS, least_size);
    void *items = aki_borrow_scratch(from, *count * item_size);
    *count = items != NULL ? *count : 0;
    return items;
}

static const ak_clip *read_clip_index(aki_reader *from, const ak_bundle *bundle) {
    size_t start = from->at;
    uint32_t index = aki_read_u32(from, "a node's clip");
    if (index >= ak_bundle_clip_count(bundle)) {
        aki_reject(from, start, AK_ERROR_FORMAT,
                   "the graph plays clip %" PRIu32 ", but %" PRIu32 " clips come before it", index,
                   ak_bundle_clip_count(bundle));
    }
    return ak_bundle_clip(bundle, index);
}

static ak_blend_node read_node(aki_reader *from, const ak_bundle *bundle) {
    ak_blend_node node = {0};
    if (aki_read_flags(from, "a node's flags", HAS_NAME)) {
        node.name = aki_read_text(from, "a node's name");
    }
    node.type = aki_read_u32(from, "a node's type");
    if (node.type == AK_BLEND_CLIP) {
        node.clip = read_clip_index(from, bundle);
        return node;
    }
    node.parameters[0] = aki_read_u32(from, "a node's parameter");
    node.parameters[1] = aki_read_u32(from, "a node's parameter");
    ak_blend_child *children =
        begin_list(from, "the number of children", &node.child_count, CHILD_SIZE, sizeof *children);
    for (uint32_t i = 0; i < node.child_count; i++) {
        children[i].node = aki_read_u32(from, "a child");
        children[i].x = aki_read_f64(from, "a child's x");
        children[i].y = aki_read_f64(from, "a child's y");
    }
    node.children = children;
    return node;
}

static ak_state read_state(aki_reader *from) {
    ak_state state = {.name = aki_read_text(from, "a state's name")};
    state.motion = (int32_t)aki_read_u32(from, "a state's motion");
    state.loop = aki_read_u32(from, "a state's loop");
    state.speed = aki_read_f64(from, "a state's speed");
    state.blend_in = aki_read_time(from, "a state's blend in");
    state.blend_out = aki_read_time(from, "a state's blend out");
    ak_state_event *events = begin_list(from, "the number of events", &state.event_count,
                                        LEAST_EVENT_SIZE, sizeof *events);
    for (uint32_t i = 0; i < state.event_count; i++) {
        events[i].name = aki_read_text(from, "an event's name");
        events[i].time = aki_read_time(from, "an event's time");
        events[i].frame = (int32_t)aki_read_u32(from, "an event's frame");
    }
    state.events = events;
    return state;
}

static ak_transition read_transition(aki_reader *from) {
    ak_transition transition = {0};
    transition.from_count = aki_read_count(from, "the number of sources", AK_MAX_GRAPH_PARTS, 4);
    transition.from = aki_read_numbers(from, "the sources", transition.from_count, 4);
    transition.to = aki_read_u32(from, "a transition's target");
    transition.exit_time = aki_read_f64(from, "a transition's exit time");
    transition.elapsed = aki_read_time(from, "a transition's elapsed time");
    transition.fade = aki_read_time(from, "a transition's fade");
    ak_condition *conditions =
        begin_list(from, "the number of conditions", &transition.condition_count, CONDITION_SIZE,
                   sizeof *conditions);
    for (uint32_t i = 0; i < transition.condition_count; i++) {
        conditions[i].parameter = aki_read_u32(from, "a condition's parameter");
        conditions[i].comparison = aki_read_u32(from, "a condition's comparison");
        conditions[i].value = aki_read_f64(from, "a condition's value");
    }
    transition.conditions = conditions;
    return transition;
}

static void read_lists(aki_reader *from, const ak_bundle *bundle, ak_graph_def *def) {
    ak_parameter *parameters = begin_list(from, "the number of parameters", &def->parameter_count,
                                          LEAST_PARAMETER_SIZE, sizeof *parameters);
    for (uint32_t i = 0; i < def->parameter_count; i++) {
        parameters[i].name = aki_read_text(from, "a parameter's name");
        parameters[i].type = aki_read_u32(from, "a parameter's type");
        parameters[i].initial = aki_read_f64(from, "a parameter's value");
    }
    ak_blend_node *nodes =
        begin_list(from, "the number of nodes", &def->node_count, LEAST_NODE_SIZE, sizeof *nodes);
    for (uint32_t i = 0; i < def->node_count; i++) {
        nodes[i] = read_node(from, bundle);
    }
    ak_state *states = begin_list(from, "the number of states", &def->state_count, LEAST_STATE_SIZE,
                                  sizeof *states);
    for (uint32_t i = 0; i < def->state_count; i++) {
        states[i] = read_state(from);
    }
    ak_transition *transitions =
        begin_list(from, "the number of transitions", &def->transition_count, LEAST_TRANSITION_SIZE,
                   sizeof *transitions);
    for (uint32_t i = 0; i < def->transition_count; i++) {
        transitions[i] = read_transition(from);
    }
    def->parameters = parameters;
    def->nodes = nodes;
    def->states = states;
    def->transitions = transitions;
}

// Once the reader has failed, there may be no room lent, so each loop stops.
static void read_settings(aki_reader *from, const ak_bundle *bundle, ak_graph_def *def) {
    ak_parameter_settings *parameters =
        aki_borrow_scratch(from, def->parameter_count * sizeof *parameters);
    for (uint32_t i = 0; !from->failed && i < def->parameter_count; i++) {
        parameters[i] = (ak_parameter_settings){sizeof *parameters,
                                                aki_read_time(from, "a parameter's smoothing")};
    }
    ak_blend_node_settings *nodes = aki_borrow_scratch(from, def->node_count * sizeof *nodes);
    for (uint32_t i = 0; !from->failed && i < def->node_count; i++) {
        nodes[i] = (ak_blend_node_settings){.size = sizeof *nodes,
                                            .weights = aki_read_u32(from, "a node's weights")};
        nodes[i].speed = aki_read_f64(from, "a node's speed");
        if (aki_read_flags(from, "whether a node has a reference", 1)) {
            nodes[i].reference = read_clip_index(from, bundle);
        }
    }
    ak_state_settings *states = aki_borrow_scratch(from, def->state_count * sizeof *states);
    for (uint32_t i = 0; !from->failed && i < def->state_count; i++) {
        states[i] =
            (ak_state_settings){sizeof *states, aki_read_numbers(from, "the ends of windows",
                                                                 def->states[i].event_count, 8)};
    }
    ak_transition_settings *transitions =
        aki_borrow_scratch(from, def->transition_count * sizeof *transitions);
    for (uint32_t i = 0; !from->failed && i < def->transition_count; i++) {
        transitions[i] = (ak_transition_settings){
            .size = sizeof *transitions, .blend = aki_read_u32(from, "a transition's blend")};
    }
    const char **sync = begin_list(from, "the number of sync markers", &def->sync_count,
                                   AKI_LEAST_TEXT_SIZE, sizeof *sync);
    for (uint32_t i = 0; i < def->sync_count; i++) {
        sync[i] = aki_read_text(from, "a sync marker's name");
    }
    def->parameter_settings = parameters;
    def->node_settings = nodes;
    def->state_settings = states;
    def->transition_settings = transitions;
    def->sync = sync;
}

static void read_graph(aki_reader *from, uint32_t version, ak_bundle *bundle) {
    size_t start = from->at;
    ak_graph_def def;
    ak_graph_def_init(&def, sizeof def);
    def.allocator = from->allocator;
    const char *name = aki_read_text(from, "the graph's name");
    uint32_t flags =
        aki_read_flags(from, "the graph's flags",
                       LATCHES_TRIGGERS | OPEN_PARAMETERS | (version > 1 ? EXACT_TRANSITIONS : 0));
    def.exact_transitions = flags & EXACT_TRANSITIONS;
    def.latch_triggers = flags & LATCHES_TRIGGERS;
    def.open_parameters = flags & OPEN_PARAMETERS;
    def.initial = aki_read_u32(from, "the initial state");
    def.fade = aki_read_time(from, "the graph's fade");
    read_lists(from, bundle, &def);
    if (version > 1) {
        read_settings(from, bundle, &def);
    }
    if (from->failed) {
        return;
    }
    ak_error cause;
    ak_graph *graph = ak_graph_create(&def, &cause);
    if (graph == NULL || !aki_bundle_add_graph(&cause, bundle, name, graph)) {
        aki_reject_for(from, start, &cause);
    }
    ak_graph_release(graph);
}

const aki_chunk_type aki_graph_chunk = {"GRPH",      2,          ak_bundle_graph_count,
                                        write_graph, read_graph, version_of};
