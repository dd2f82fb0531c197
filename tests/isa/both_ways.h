/* Reads assembly with the parser's shortcut and without, and aborts unless the results are the same. */
#pragma once

#include "isa/text/reader.h"

static void assert_same_instruction(const struct instruction *a, const struct instruction *b)
{
    for (; a && b; a = a->dual, b = b->dual) {
        g_assert(g_str_equal(a->opcode->name, b->opcode->name) &&
                 span_equal(instruction_text(a), instruction_text(b)));
        g_assert(a->explicit_count == b->explicit_count && a->operand_count == b->operand_count &&
                 a->modifier_count == b->modifier_count && a->size == b->size &&
                 a->mask_width == b->mask_width && a->has_result == b->has_result &&
                 a->reads_scalar == b->reads_scalar && a->writes_scalar == b->writes_scalar);
        for (unsigned i = 0; i < a->operand_count; i++) {
            const struct operand *x = &a->operands[i], *y = &b->operands[i];
            g_assert(x->integer == y->integer && x->reg == y->reg && x->count == y->count &&
                     x->kind == y->kind && x->flags == y->flags && x->column == y->column);
        }
        g_assert(memcmp(a->modifiers, b->modifiers, a->modifier_count * sizeof *a->modifiers) == 0);
    }
    g_assert(!a && !b);
}

/* As assembly_read. `problems` is empty. */
static struct program *read_both_ways(GBytes *text, struct needs_assembler *needs, struct problems *problems)
{
    struct problems own = {0};
    struct needs_assembler own_needs;
    struct program *quick = assembly_read(&(struct assembly){"test.s", text}, needs, problems),
                   *plain = assembly_read(&(struct assembly){"test.s", text, .takes_long_way = true},
                                          &own_needs, &own);
    g_assert(!quick == !plain && needs->what == own_needs.what && problems->count == own.count);
    for (unsigned i = 0; i < own.count; i++)
        g_assert(problems->kept[i].line == own.kept[i].line &&
                 g_str_equal(problems->kept[i].message, own.kept[i].message));
    g_assert(!quick || quick->statement_count == plain->statement_count);
    for (uint32_t i = 0; quick && i < quick->statement_count; i++) {
        const struct statement *a = &quick->statements[i], *b = &plain->statements[i];
        g_assert(a->address == b->address && a->target == b->target && a->line == b->line);
        assert_same_instruction(a->instruction, b->instruction);
    }
    program_free(plain);
    problems_clear(&own);
    return quick;
}
