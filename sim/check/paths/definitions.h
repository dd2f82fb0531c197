/* Where a register last got its value: at a statement that every path passes, or where paths join. */
#pragma once

#include "sim/check/paths/sites.h"
#include "sim/check/values/formulas.h"

/* Just before `statement`, which may also be the site's `end`. */
struct site_place {
    uint32_t site, statement;
};

/* The VGPR banks at a place, or -1 if they are not known. */
typedef int (*bank_finder)(void *context, struct site_place place);

struct definitions *definitions_new(const struct inspection *inspection, const struct flow_sites *sites,
                                    bank_finder find_banks, void *context);
void definitions_free(struct definitions *definitions);

/* The statement that wrote the register. Or else NO_STATEMENT, and the site at whose start it has several
 * values, or has what a caller or a callee left in it. */
struct site_place definition_of(struct definitions *definitions, struct site_place place, unsigned reg);

/* By LLVM's convention, whatever the callee does. */
bool register_is_kept_by_calls(unsigned reg);
