// A node's properties: its transform, those that its class gives it, and any that users add.
#pragma once

#include "base/nearest.h"
#include "host/values.h"

// The farthest position and the largest scale. Their products still fit in a float.
#define AKI_MAX_COORDINATE 1e12

// Called once, so that setting a class's property needs no memory for its name.
bool aki_keep_class_property_names(aki_host *host);

// False when the node has no such property.
bool aki_node_lookup(const aki_host *host, uint32_t node, const char *name, ak_value *value);

// For a number or bool that the node's class gives it.
double aki_node_number(const aki_host *host, uint32_t node, const char *name);

void aki_offer_property_names(const aki_host *host, uint32_t node, aki_nearest *nearest);

// Where a property's numbers are kept; NULL if it has never been set.
double *aki_node_numbers(const aki_host *host, uint32_t node, const char *name);

// The least and the most that each of a property's numbers may be.
void aki_node_bounds(const aki_host *host, uint32_t node, const char *name, double bounds[2]);

// Whether the property may hold the value, which is normalised if it is the node's rotation.
bool aki_node_accept(aki_host *host, uint32_t node, const char *name, aki_value *value);

ak_status aki_node_assign(aki_host *host, uint32_t node, const char *name, const ak_value *value);
