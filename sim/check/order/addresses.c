#include "sim/check/order/addresses.h"

#include "isa/metadata.h"
#include "sim/check/flow/solver.h"
#include "sim/check/flow/values.h"

/* A state is kept wherever paths join, and takes about 8 KiB. */
enum { LARGEST_WORKGROUP = 1024, MOST_BLOCKS = 30000 };

struct address_pass {
    struct inspection *inspection;
    GHashTable *accesses;
};

static struct value_range offset_by(struct value_range address, uint32_t offset)
{
    return range_add(address, range_constant(offset));
}

/* M0, and then each lane's own slot. */
static struct lds_access lane_slots(const struct address_pass *pass, const struct values *values,
                                    const struct instruction *instruction)
{
    unsigned size = MAX(instruction->opcode->access.size, 4), slot = size == 12 ? 16 : size;
    struct value_range lanes =
        range_multiply(range_of_ids(pass->inspection->rules.wave64 ? 63 : 31), range_constant(slot));
    struct value_range address = offset_by(range_add(values->scalars.of[REG_M0], lanes),
                                           instruction_modifier(instruction, MODIFIER_OFFSET, 0));
    return (struct lds_access){{address, address}, size};
}

static struct lds_access access_of(const struct address_pass *pass, const struct values *values,
                                   const struct instruction *instruction, enum operation_kind operation)
{
    const struct opcode *opcode = instruction->opcode;
    enum action action = opcode->action;
    bool is_async = action == ACTION_ASYNC_TO_LDS || action == ACTION_ASYNC_FROM_LDS;
    if ((opcode->traits & OPCODE_ADDS_LANE) || (operation == OPERATION_COPY_TO_LDS && !is_async))
        return lane_slots(pass, values, instruction);
    unsigned index = action == ACTION_ASYNC_FROM_LDS || instruction->has_result;
    if (opcode->unit == UNIT_TENSOR || index >= instruction->explicit_count || !opcode->access.size ||
        opcode->operation == STEM_BVH_STACK || (opcode->traits & OPCODE_SOURCE_IN_LDS))
        return (struct lds_access){{range_unknown(), range_unknown()}};

    struct value_range base = values_read(values, instruction, &instruction->operands[index]);
    struct lds_access access = {.size = opcode->access.size};
    if (opcode->access.count == 2) {
        unsigned stride = opcode->access.stride;
        access.addresses[0] =
            offset_by(base, stride * instruction_modifier(instruction, MODIFIER_OFFSET0, 0));
        access.addresses[1] =
            offset_by(base, stride * instruction_modifier(instruction, MODIFIER_OFFSET1, 0));
    } else {
        access.addresses[0] = access.addresses[1] =
            offset_by(base, instruction_modifier(instruction, MODIFIER_OFFSET, 0));
    }
    return access;
}

/* A subroutine is walked once for each call, so an entry covers them all. */
static void record(struct address_pass *pass, uint32_t statement, struct lds_access access)
{
    struct lds_access *known = g_hash_table_lookup(pass->accesses, GUINT_TO_POINTER(statement));
    for (unsigned i = 0; known && i < G_N_ELEMENTS(access.addresses); i++)
        known->addresses[i] = range_union(known->addresses[i], access.addresses[i]);
    if (!known)
        g_hash_table_insert(pass->accesses, GUINT_TO_POINTER(statement), g_memdup2(&access, sizeof access));
}

static void walk(void *context, void *state, uint32_t first, uint32_t end)
{
    static const unsigned addressed = OPERATION_BIT(LDS_READ) | OPERATION_BIT(LDS_WRITE) |
                                      OPERATION_BIT(COPY_TO_LDS) | OPERATION_BIT(COPY_FROM_LDS);
    struct address_pass *pass = context;
    for (uint32_t i = first; i < end; i++) {
        const struct statement *statement = &pass->inspection->program->statements[i];
        enum operation_kind operation =
            tag_operation(effects_for(pass->inspection, statement->instruction)->tag);
        if (addressed >> operation & 1)
            record(pass, i, access_of(pass, state, statement->instruction, operation));
        values_step(state, statement);
    }
}

static bool join(G_GNUC_UNUSED void *context, void *into, const void *from, bool goes_back)
{
    return values_join(into, from, goes_back);
}

static void after_call(G_GNUC_UNUSED void *context, void *state, G_GNUC_UNUSED uint32_t statement)
{
    values_forget(state);
}

static unsigned workgroup_limit(const struct inspection *inspection)
{
    GHashTable **limits = &inspection->workspace->workgroup_limits;
    if (!*limits)
        *limits = workgroup_limits_read(inspection->program);
    unsigned limit = GPOINTER_TO_UINT(g_hash_table_lookup(*limits, inspection->function->name));
    return limit ? MIN(limit, LARGEST_WORKGROUP) : LARGEST_WORKGROUP;
}

GHashTable *lds_accesses_find(struct inspection *inspection)
{
    static const struct analysis analysis = {sizeof(struct values), .walk = walk, .join = join,
                                             .after_call = after_call};
    struct address_pass pass = {inspection, g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    if (inspection->body->nodes->len > MOST_BLOCKS)
        return pass.accesses;
    struct values values;
    if (inspection->function->is_kernel)
        values_launch(&values, inspection->program->target, inspection->function,
                      workgroup_limit(inspection));
    else
        values_forget(&values);
    solve(inspection, inspection->body, &analysis, &pass, &values);
    return pass.accesses;
}

/* Whether the two runs of bytes miss each other on a circle whose length is `mask` + 1. */
static bool miss_on_circle(uint32_t a, uint64_t a_size, uint32_t b, uint64_t b_size, uint32_t mask)
{
    return ((b - a) & mask) >= a_size && ((a - b) & mask) >= b_size;
}

static enum overlap ranges_overlap(struct value_range a, uint32_t a_size, struct value_range b,
                                   uint32_t b_size)
{
    if (a.base != b.base || !a_size || !b_size)
        return OVERLAP_MAYBE;
    if (a.first_known && b.first_known && !miss_on_circle(a.first, a_size, b.first, b_size, UINT32_MAX))
        return OVERLAP_SURELY;
    /* With a base that differs between lanes, one lane's offset may be another lane's base. */
    if (!range_base_is_uniform(a))
        return OVERLAP_MAYBE;
    unsigned low_bits = MIN(MIN(a.low_bit_count, b.low_bit_count), 31);
    bool are_apart = miss_on_circle(a.least, (uint64_t)(a.most - a.least) + a_size, b.least,
                                    (uint64_t)(b.most - b.least) + b_size, UINT32_MAX);
    bool interleave = miss_on_circle(a.low_bits, a_size, b.low_bits, b_size, (UINT32_C(1) << low_bits) - 1);
    return are_apart || interleave ? OVERLAP_NEVER : OVERLAP_MAYBE;
}

enum overlap lds_overlap(const struct lds_access *a, const struct lds_access *b)
{
    if (!a || !b)
        return OVERLAP_MAYBE;
    enum overlap worst = OVERLAP_NEVER;
    for (unsigned i = 0; i < 4; i++) {
        enum overlap one = ranges_overlap(a->addresses[i / 2], a->size, b->addresses[i % 2], b->size);
        worst = MAX(worst, one);
    }
    return worst;
}
