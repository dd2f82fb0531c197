/* What the fuzz targets of the readers share. */
#pragma once

#include "isa/input.h"
#include "tests/object/llvm_leaks.h"
#include "tests/support/fuzz.h"

/* Frees the program, after checking what every engine relies on. */
static inline bool fuzz_examine(struct program *program, G_GNUC_UNUSED void *context)
{
    for (uint32_t i = 0; i < program->statement_count; i++) {
        const struct statement *statement = &program->statements[i];
        g_assert(i == 0 || statement[-1].address <= statement->address);
        g_assert(statement->target == NO_STATEMENT || statement->target <= program->statement_count);
        program_origin_of(program, i);
        g_assert(statement->origin <= program->origins->len);
        g_assert(i < program_function_at(program, i)->end);
    }
    program_free(program);
    return true;
}
