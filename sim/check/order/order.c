#include "sim/check/order/order.h"

#include "sim/check/order/exposures.h"

static guint hash_access(const void *pointer)
{
    const struct lds_access *access = pointer;
    return (access->addresses[0].least * 31 + access->addresses[1].most) * 31 + access->size;
}

static gboolean equal_accesses(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct lds_access)) == 0;
}

struct order_check *order_new(struct inspection *inspection)
{
    struct order_check *order = g_new(struct order_check, 1);
    *order = (struct order_check){inspection, g_array_new(FALSE, FALSE, sizeof(struct exposure)),
                                  g_array_new(FALSE, FALSE, sizeof(struct exposure))};
    return order;
}

static unsigned class_of(struct order_check *order, uint32_t statement)
{
    const struct lds_access *access = order_access_at(order, statement);
    if (!access)
        return 0;
    unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(order->classes, access));
    if (!number && g_hash_table_size(order->classes) + 1 < TAG_ADDRESS_LIMIT) {
        number = g_hash_table_size(order->classes) + 1;
        g_hash_table_insert(order->classes, (void *)access, GUINT_TO_POINTER(number));
    }
    return number;
}

static void expose(GArray *exposures, const struct scoreboard *board, uint32_t statement, unsigned operations)
{
    for (uint32_t i = 0; i < board->count; i++)
        if (claim_marks(&board->claims[i], operations))
            g_array_append_vals(exposures, &(struct exposure){statement, board->claims[i]}, 1);
}

/* An instruction that must not be issued while operations of some kind are in flight. */
struct exclusion {
    const struct rule *rule;
    unsigned operations, tag_bits;
    const char *complaint;
};

static void exclude(struct order_check *order, const struct scoreboard *board, uint32_t statement,
                    const struct exclusion *exclusion)
{
    const struct claim *found = NULL;
    struct wait mend = wait_none();
    for (uint32_t i = 0; i < board->count; i++) {
        const struct claim *claim = &board->claims[i];
        if (claim_marks(claim, exclusion->operations) &&
            (claim->reg & exclusion->tag_bits) == exclusion->tag_bits) {
            found = claim;
            claim_mend(claim, &order->inspection->rules, &mend);
        }
    }
    if (!found || order_has_blamed(order, found->statement))
        return;
    struct finding *finding =
        inspection_report(order->inspection, exclusion->rule, statement, NULL, "%s %s",
                          instruction_at(order->inspection, statement)->opcode->name, exclusion->complaint);
    if (finding) {
        /* Only LLVM's memory model says that buffer_wbl2 needs the wait, and LLVM 22 itself often drops it.
         */
        if (exclusion->rule == &rule_release_write_back &&
            !target_is_gfx12(order->inspection->program->target))
            finding->severity = SEVERITY_WARNING;
        order_explain(order, finding, found, &mend);
        order_blame(order, &(struct exposure){statement, *found}, 1, &mend);
    }
}

static bool deallocates_vgprs(const struct target *target, const struct instruction *instruction)
{
    return instruction->opcode->action == ACTION_MESSAGE && target->family >= FAMILY_GFX11 &&
           !instruction->has_result && (instruction->operands[0].integer & 0xff) == MESSAGE_DEALLOC_VGPRS;
}

static void observe_exclusions(struct order_check *order, const struct scoreboard *board, uint32_t statement,
                               unsigned tag)
{
    static const struct exclusion release = {
        &rule_release_write_back, OPERATION_BIT(WRITE_BACK), 0,
        "writes a flag before the write-back of the data has been waited for"};
    static const struct exclusion acquire = {
        &rule_acquire_early,
        OPERATION_BIT(GLOBAL_READ) | OPERATION_BIT(GLOBAL_WRITE) | OPERATION_BIT(FLAT_READ) |
            OPERATION_BIT(FLAT_WRITE),
        TAG_POLL,
        "invalidates before the flag's load has returned, so stale data can come back into the cache"};
    static const struct exclusion dealloc = {
        &rule_dealloc_scratch, OPERATION_BIT(SCRATCH_WRITE), 0,
        "gives up the wave's registers and scratch while a scratch store may be in flight"};
    if (tag & TAG_FLAG)
        exclude(order, board, statement, &release);
    else if (tag_operation(tag) == OPERATION_INVALIDATE)
        exclude(order, board, statement, &acquire);
    else if (deallocates_vgprs(order->inspection->program->target,
                               instruction_at(order->inspection, statement)))
        exclude(order, board, statement, &dealloc);
}

unsigned order_observe(struct order_check *order, const struct scoreboard *board, uint32_t statement,
                       unsigned tag)
{
    enum action action = instruction_at(order->inspection, statement)->opcode->action;
    enum operation_kind operation = tag_operation(tag);
    if (action == ACTION_BARRIER || action == ACTION_BARRIER_SIGNAL)
        expose(order->at_barriers, board, statement,
               OPERATION_BIT(LDS_READ) | OPERATION_BIT(LDS_WRITE) | OPERATION_BIT(FLAT_WRITE) |
                   OPERATION_BIT(GLOBAL_WRITE) | OPERATION_BIT(COPY_TO_LDS));
    order->has_flags |= (tag & TAG_FLAG) != 0;
    order->has_copies |= operation == OPERATION_COPY_TO_LDS || operation == OPERATION_COPY_FROM_LDS;
    if (order->has_copies && (operation == OPERATION_LDS_READ || operation == OPERATION_LDS_WRITE))
        expose(order->at_accesses, board, statement,
               OPERATION_BIT(COPY_TO_LDS) |
                   (operation == OPERATION_LDS_WRITE ? OPERATION_BIT(COPY_FROM_LDS) : 0));
    if (order->accesses)
        return tag | class_of(order, statement) << TAG_ADDRESS_SHIFT;
    observe_exclusions(order, board, statement, tag);
    return tag;
}

bool order_learn_addresses(struct order_check *order)
{
    if (order->at_accesses->len == 0 && !barriers_need_addresses(order))
        return false;
    order->accesses = lds_accesses_find(order->inspection);
    order->classes = g_hash_table_new(hash_access, equal_accesses);
    g_array_set_size(order->at_barriers, 0);
    g_array_set_size(order->at_accesses, 0);
    return true;
}

void order_finish(struct order_check *order)
{
    judge_copies(order);
    judge_barriers(order);
    g_array_unref(order->at_barriers);
    g_array_unref(order->at_accesses);
    g_clear_pointer(&order->classes, g_hash_table_unref);
    g_clear_pointer(&order->accesses, g_hash_table_unref);
    g_clear_pointer(&order->blamed, g_hash_table_unref);
    g_free(order);
}
