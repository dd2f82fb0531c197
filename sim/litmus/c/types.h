/* Reads the names of C's and OpenCL's integer types. */
#pragma once

#include "sim/litmus/c/tree.h"

struct declared_type {
    struct c_type type;
    bool is_volatile, is_local;
};

bool is_type_word(struct span word);
/* Reads every such word that comes next. An atomic type is the plain one, since the call decides whether an
 * access is atomic, as in herd. */
struct declared_type type_read(struct scanner *scanner);
