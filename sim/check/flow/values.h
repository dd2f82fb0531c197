/* What can be known of registers' values with no inputs: enough for code addresses and LDS addresses. */
#pragma once

#include "isa/program.h"
#include "sim/check/flow/range.h"

enum { TRACKED_VGPRS = 256 };

/* The scalars alone. SCC is among them. */
struct scalar_values {
    struct value_range of[REG_SCC + 1];
};

struct values {
    struct scalar_values scalars;
    struct value_range vectors[TRACKED_VGPRS];
    bool partly_written[TRACKED_VGPRS]; /* Under a narrowed EXEC, so other lanes hold something else. */
    bool exec_narrowed;
    uint8_t vgpr_msbs;
};

void scalar_values_forget(struct scalar_values *scalars);
struct value_range scalar_values_read(const struct scalar_values *scalars, const struct operand *operand);
void scalar_values_step(struct scalar_values *scalars, const struct statement *statement);

void values_forget(struct values *values);
/* As a kernel starts, with at most `workgroup_size` work-items. */
void values_launch(struct values *values, const struct target *target, const struct function *kernel,
                   unsigned workgroup_size);
struct value_range values_read(const struct values *values, const struct instruction *instruction,
                               const struct operand *operand);
void values_step(struct values *values, const struct statement *statement);
/* Returns whether `into` changed. With `widen`, a bound that moves is given up, so that loops come to rest.
 */
bool values_join(struct values *into, const struct values *from, bool widen);
