#include "sim/run/races/conflicts.h"

/* Far more than anyone reads. It bounds the memory that a thoroughly broken kernel takes. */
enum { MAX_SORTS = 100000 };

/* The flags that bear on a verdict. */
enum { TELLING_FLAGS = RECORD_UNIFORM | RECORD_AFTER_ACQUIRE | RECORD_AFTER_BARRIER };

static guint hash_sort(gconstpointer key)
{
    const struct access_conflict *conflict = key;
    return hash_of_number(
        GSIZE_TO_POINTER((uint64_t)conflict->earlier.statement << 32 | conflict->later.statement));
}

static gboolean is_same_sort(gconstpointer left, gconstpointer right)
{
    const struct access_conflict *a = left, *b = right;
    return a->earlier.statement == b->earlier.statement && a->later.statement == b->later.statement &&
           a->kind == b->kind && a->space == b->space && a->needed == b->needed &&
           !a->earlier.value == !b->earlier.value && !a->later.value == !b->later.value &&
           !(((a->earlier.flags ^ b->earlier.flags) | (a->later.flags ^ b->later.flags)) & TELLING_FLAGS);
}

void conflicts_init(struct conflicts *conflicts, const struct program *program, unsigned waves_per_workgroup)
{
    *conflicts = (struct conflicts){
        .program = program,
        .waves_per_workgroup = waves_per_workgroup,
        .roles = g_new0(uint8_t, program->statement_count),
        .reread_by = g_new0(uint32_t, program->statement_count),
        .list = g_ptr_array_new_with_free_func(g_free),
        .sorts = g_hash_table_new(hash_sort, is_same_sort),
    };
}

void conflicts_clear(struct conflicts *conflicts)
{
    g_free(conflicts->roles);
    g_free(conflicts->reread_by);
    g_hash_table_unref(conflicts->sorts);
    g_ptr_array_unref(conflicts->list);
}

void conflicts_add(struct conflicts *conflicts, const struct access_conflict *conflict)
{
    if (conflicts->list->len == MAX_SORTS || g_hash_table_contains(conflicts->sorts, conflict))
        return;
    struct access_conflict *copy = g_memdup2(conflict, sizeof *conflict);
    g_ptr_array_add(conflicts->list, copy);
    g_hash_table_add(conflicts->sorts, copy);
}

bool record_swaps(const struct program *program, const struct access_record *atomic)
{
    enum stem operation = program->statements[atomic->statement].instruction->opcode->operation;
    return operation == STEM_SWAP || operation == STEM_COMPARE_SWAP || operation == STEM_COND_SWAP;
}
