/* The instructions for C's operators and conversions. */
#pragma once

#include "sim/litmus/c/tree.h"

/* `type` is that of the left operand. `to` may be one of the operands. */
void emit_arithmetic(struct emitter *emitter, enum c_operator operator, struct c_type type, struct c_value to,
                     struct c_value left, struct c_value right);
/* Sets VCC. */
void emit_comparison(struct emitter *emitter, enum c_operator operator, struct c_type type,
                     struct c_value left, struct c_value right);
/* To any type but bool. */
void emit_conversion(struct emitter *emitter, struct c_type type, struct c_value to, struct c_type from,
                     struct c_value value);
/* Copies `value` if VCC is set. */
void emit_move_if(struct emitter *emitter, struct c_value to, struct c_value value);
