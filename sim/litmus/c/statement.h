/* C statements, compiled as they are read. */
#pragma once

#include "sim/litmus/c/expression.h"

/* Compiles a thread's body, braces included. */
void body_compile(struct c_thread *thread);

/* Whether the word can be part of the type of a 32-bit integer. */
bool is_type_word(struct span word);
