// Values as records store them, and lists of named values: a node's properties, a track's
// parameters.
#pragma once

#include "host/tree.h"

AKI_STATE_BEGIN
typedef struct aki_value {
    uint16_t type;
    uint16_t count;
    uint32_t text;
    aki_weak_node node;
    double numbers[AK_MAX_VECTOR];
} aki_value;

typedef struct aki_named_value {
    aki_link link;
    uint32_t name;
    uint32_t unused;
    aki_value value;
} aki_named_value;
AKI_STATE_END

// "a number", "text" and so on, for messages.
const char *aki_value_type_name(ak_value_type type);

static inline ak_value aki_text_or_none(const char *text) {
    return (ak_value){.type = text != NULL ? AK_VALUE_TEXT : AK_VALUE_NONE, .text = text};
}

// Checks a caller's value, except that its numbers are finite, and shelves its text.
ak_status aki_value_store(aki_host *host, const ak_value *value, aki_value *stored);

// The result points into `stored`.
ak_value aki_value_load(const aki_host *host, const aki_value *stored);

// Returns whether any number was not finite.
bool aki_value_zero_non_finite(aki_value *value);

static inline aki_chain aki_property_chain(const aki_host *host) {
    return AKI_CHAIN(&host->properties, aki_named_value, link);
}

static inline aki_named_value *aki_property_at(const aki_host *host, uint32_t slot) {
    return (aki_named_value *)host->properties.records.items + slot;
}

// NULL when the list has no such name.
const aki_value *aki_properties_get(const aki_host *host, aki_list list, const char *name);

// A value of type none removes the name. `list` must not lie in the pool of properties.
ak_status aki_properties_set(aki_host *host, aki_list *list, const char *name,
                             const aki_value *value);

// Needs reserved room.
aki_list aki_properties_copy(aki_host *host, aki_list list);
void aki_properties_clear(aki_host *host, aki_list *list);
