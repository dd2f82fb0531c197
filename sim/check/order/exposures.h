/* What the files of sim/check/order share. */
#pragma once

#include "sim/check/order/addresses.h"
#include "sim/scoreboard.h"

/* An operation that may be in flight at a barrier, or a copy that may be in flight at an LDS access. */
struct exposure {
    uint32_t statement;
    struct claim operation;
};

struct order_check {
    struct inspection *inspection;
    GArray *at_barriers, *at_accesses; /* struct exposure */
    GHashTable *accesses;              /* From lds_accesses_find, or NULL on the first run. */
    GHashTable *classes;               /* The number in an operation's tag, by its struct lds_access. */
    GHashTable *blamed;                /* Operations that already have a finding, by statement. */
    bool has_copies, has_flags;
};

/* NULL where it is not known. */
const struct lds_access *order_access_at(const struct order_check *order, uint32_t statement);
const struct lds_access *order_access_of(const struct order_check *order, const struct claim *operation);

void exposures_sort(GArray *exposures);
/* How many of a sorted list, from `first` on, are at the same statement. */
unsigned exposures_at_one_statement(const GArray *exposures, unsigned first);

/* Notes the operation and the path from it, and suggests the wait. */
void order_explain(struct order_check *order, struct finding *finding, const struct claim *operation,
                   const struct wait *mend);

/* One cause gives one finding: an operation that a suggested wait retires gets no second one. */
void order_blame(struct order_check *order, const struct exposure *exposures, unsigned count,
                 const struct wait *mend);
bool order_has_blamed(const struct order_check *order, uint32_t operation);

/* Whether there would be a finding at a barrier if every LDS address were taken to overlap. */
bool barriers_need_addresses(struct order_check *order);
void judge_barriers(struct order_check *order);
void judge_copies(struct order_check *order);
