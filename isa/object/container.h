/* Finds the code objects in bundles, host binaries and archives, however they are nested. */
#pragma once

#include "isa/object/reading.h"

struct unpacking {
    struct reading reading; /* Its `member` follows the walk. */
    /* Takes a code object, which is gone once it returns. Returns false to stop. */
    bool (*take)(const struct reading *reading, struct span code_object, void *context);
    void *context;
    bool only_headers; /* `take` needs no more than the first bytes. */

    bool stopped;
    unsigned depth;
    GPtrArray *passed_over; /* Names of the GPU code that was not taken: other targets, bitcode. */
};

/* Whether `bytes` start as a code object or a container does. */
bool container_recognises(struct span bytes);

/* Walks `bytes`, which are called `name` within their container; NULL adds nothing to the member's name. */
void container_unpack(struct unpacking *unpacking, const char *name, struct span bytes);

/* Whether a container's code for `target_id` is wanted; if not, it is noted as passed over. */
bool container_selects(struct unpacking *unpacking, const char *target_id);
