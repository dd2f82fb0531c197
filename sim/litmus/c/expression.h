/* Reads expressions. Each function returns one even when the scanner fails. */
#pragma once

#include "sim/litmus/c/tree.h"

const struct c_expression *expression_read(struct c_thread *thread);
/* Up to a comma. */
const struct c_expression *argument_read(struct c_thread *thread);

/* The variable that the name means here, or NULL. */
struct c_variable *variable_find(struct c_thread *thread, struct span name);
/* The variable or, for an array, its element `index`. */
const struct c_expression *variable_expression(struct c_thread *thread, const struct c_variable *variable,
                                               const struct c_expression *index);
