/* Works out all of an opcode from its name, which must outlive it. */
#pragma once

#include "isa/opcode.h"

struct opcode opcode_classify(const char *name);
