/* Shows that a changed text assembles, and that every distance in it still holds. */
#pragma once

#include "sim/fix/attempt.h"

/* False, with a problem, if that is not so or cannot be shown. LLVM's assembler gives the real addresses.
 * Where it is not at hand or does not take the original, bounds on sizes must do, and `*is_assembled` is
 * false. */
bool attempt_prove(const struct attempt *attempt, const struct fix_request *request, bool *is_assembled,
                   struct problems *problems);
