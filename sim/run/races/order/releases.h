/* What a read of each byte of a line acquires: what the latest store released, and every atomic since. */
#pragma once

#include "sim/run/races/order/order.h"
#include "sim/run/races/pieces.h"

struct line_releases {
    uint32_t count, capacity;
    uint32_t summed; /* So many at the start have no byte in common. The rest are in the order performed. */
    line_mask read;  /* The bytes that have been acquired. */
    struct byte_release {
        line_mask bytes;
        struct knowledge *release;
    } entries[];
};

void releases_free(struct line_releases *releases);

/* `*holder` may be NULL. An atomic `extends` what the bytes released before; a store replaces that. */
void releases_publish(struct line_releases **holder, struct knowledge_keeper *keeper, line_mask bytes,
                      struct knowledge *release, bool extends);
/* The operation has read these bytes, so its wave is to expect what they release. */
void releases_acquire(struct line_releases **holder, line_mask bytes, struct wave_order *order,
                      struct expectation expectation);
