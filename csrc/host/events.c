#include "host/events.h"

#include "base/memory.h"
#include "host/user_data.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *ak_event_topic(ak_event_type type) {
    static const char *const topics[] = {
        [AK_EVENT_MARKER] = "Anim.Marker",
        [AK_EVENT_FINISHED] = "Anim.Finished",
        [AK_EVENT_PRELOAD_STARTED] = "Preload.Started",
        [AK_EVENT_PRELOAD_PROGRESS] = "Preload.Progress",
        [AK_EVENT_PRELOAD_DONE] = "Preload.Done",
        [AK_EVENT_HANDLE_FADED] = "IK.Faded",
        [AK_EVENT_HANDLE_RELEASED] = "IK.Released",
        [AK_EVENT_TWEEN_FINISHED] = "Tween.Finished",
        [AK_EVENT_STATE_CHANGED] = "Anim.StateChanged",
        [AK_EVENT_WINDOW_OPENED] = "Anim.WindowOpened",
        [AK_EVENT_WINDOW_CLOSED] = "Anim.WindowClosed",
    };
    return (size_t)type < AKI_COUNT_OF(topics) ? topics[type] : NULL;
}

bool ak_topic_matches(const char *subscription, const char *topic) {
    if (subscription == NULL || topic == NULL) {
        return false;
    }
    size_t length = strlen(subscription);
    bool is_family = length >= 2 && strcmp(subscription + length - 2, ".*") == 0;
    if (is_family || strcmp(subscription, "*") == 0) {
        return strncmp(subscription, topic, length - 1) == 0;
    }
    return strcmp(subscription, topic) == 0;
}

bool aki_events_reserve(aki_host *host, size_t extra) {
    aki_array *events = &host->events;
    uint32_t unread = events->count - host->events_read;
    if (host->events_read > 0 && host->events_read >= unread) {
        aki_event *items = events->items;
        memcpy(items, items + host->events_read, unread * sizeof *items);
        events->count = unread;
        host->events_read = 0;
    }
    return aki_array_reserve(events, extra + host->closings_owed);
}

void aki_emit(aki_host *host, aki_event event) {
    if (!aki_events_reserve(host, 1)) {
        host->events_lost = true;
        return;
    }
    event.public.time = host->now;
    event.user_data = aki_user_data(host, aki_pool_find(&host->nodes, event.public.node.bits));
    event.public.topic = ak_event_topic(event.public.type);
    for (size_t i = 0; i < AKI_COUNT_OF(event.owners); i++) {
        aki_retain(event.owners[i]);
    }
    *(aki_event *)aki_array_push(&host->events) = event;
}

bool aki_emit_opening(aki_host *host, aki_event event) {
    if (!aki_events_reserve(host, 2)) {
        host->events_lost = true;
        return false;
    }
    aki_emit(host, event);
    host->closings_owed++;
    return true;
}

void aki_emit_closing(aki_host *host, aki_event event) {
    host->closings_owed--;
    aki_emit(host, event);
}

void aki_warn(aki_host *host, const char *format, ...) {
    char message[2 * sizeof(ak_error)];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    aki_text *text = aki_text_create(&host->context.allocator, message);
    if (text == NULL) {
        host->events_lost = true;
        return;
    }
    aki_emit(host, (aki_event){.public = {.type = AK_EVENT_WARNING, .value = text->chars},
                               .owners = {text}});
    aki_release(text);
}

static void release_event(aki_event *event) {
    for (size_t i = 0; i < AKI_COUNT_OF(event->owners); i++) {
        aki_release(event->owners[i]);
    }
    *event = (aki_event){0};
}

const ak_event *aki_events_pop(aki_host *host) {
    aki_event *current = &host->current_event;
    release_event(current);
    if (host->events_read < host->events.count) {
        *current = ((aki_event *)host->events.items)[host->events_read++];
        return &current->public;
    }
    if (host->events_lost) {
        host->events_lost = false;
        current->public = (ak_event){
            .type = AK_EVENT_WARNING,
            .time = host->now,
            .value = "out of memory: an event or a warning was lost",
        };
        return &current->public;
    }
    return NULL;
}

void aki_events_clear(aki_host *host) {
    while (host->events_read < host->events.count) {
        release_event((aki_event *)host->events.items + host->events_read++);
    }
    host->events.count = host->events_read = 0;
    host->events_lost = false;
}

void aki_events_free(aki_host *host) {
    aki_events_clear(host);
    release_event(&host->current_event);
    aki_array_free(&host->events);
}
