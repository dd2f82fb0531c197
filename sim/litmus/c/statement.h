/* Compiles statements. */
#pragma once

#include "sim/litmus/c/tree.h"

/* Reads a thread's body, braces included, and emits its code. */
void body_compile(struct c_thread *thread);
