/* A masked copy is followed by a store of a default to the bytes that it left out. The two may reach the same
 * bytes, but never for the same input. */
#pragma once

#include "sim/check/order/workgroup/byte_reach.h"
#include "sim/check/order/workgroup/work_items.h"
#include "sim/check/values/conditions.h"

/* Whether no two lanes of one wave that reach the same byte can both be active. False if that is not known.
 */
bool guards_exclude(struct work_items *items, struct condition_store *conditions, const struct byte_reach *a,
                    const struct byte_reach *b, uint32_t waves);
