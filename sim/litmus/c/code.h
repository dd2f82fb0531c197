/* Generates the code of expressions. */
#pragma once

#include "sim/litmus/c/tree.h"

/* For its effects alone. */
void expression_emit_effects(struct c_thread *thread, const struct c_expression *expression);
/* Sets VCC if it is not zero. */
void expression_emit_test(struct c_thread *thread, const struct c_expression *expression);
