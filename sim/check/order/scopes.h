/* How far an instruction's access or cache operation reaches, in GFX12's terms, on any target. */
#pragma once

#include "isa/program.h"

enum scope reach_of(const struct target *target, const struct instruction *instruction);

/* TAG_POLL, TAG_FLAG or 0. */
unsigned synchronising_tag(const struct target *target, const struct instruction *instruction);
