/* What a kernel's access is for. In LDS and at CU scope an atomic load or store is the plain instruction, so
 * only its source or the code around it can tell whether it was meant to meet another wave's write. */
#pragma once

#include "sim/litmus/model/model.h"
#include "sim/run/races/intent/spelling.h"

enum read_role {
    ROLE_KNOWN = 1 << 0,
    ROLE_POLL = 1 << 1,     /* Its wave would repeat it until the value changes. */
    ROLE_GUESS = 1 << 2,    /* A compare-and-swap of the same word expects its value. */
    ROLE_ACQUIRE = 1 << 3,  /* It is of one value, and has only waits between it and an invalidate. */
    ROLE_EXCHANGE = 1 << 4, /* It is an exchange or a compare-and-swap. */
};

/* Of a statement that has issued. `written` is a value that another wave gives the word. */
unsigned read_roles(struct model *model, unsigned thread, uint32_t statement, uint32_t written);

/* Whether the statement's access is atomic at some scope, by its instruction or else by its source. */
enum spelling access_spelling(const struct model *model, uint32_t statement);
