#include "sim/check/flow/pointers.h"

#include "sim/check/flow/solver.h"

enum { PAIRS = REG_M0 / 2 + 1, LARGEST_SET = 1024 };

/* Sets are interned, so a state holds their numbers. */
enum { SET_UNKNOWN, SET_RETURN };

struct pointer_state {
    uint32_t set_of_pair[PAIRS];
};

struct resolver {
    struct inspection *inspection;
    struct routine *routine;
    GPtrArray *sets;     /* GBytes of struct pointer_set */
    GHashTable *numbers; /* Their indices, plus one. */
    bool gained;
};

static size_t size_of_set(uint32_t count)
{
    return sizeof(struct pointer_set) + count * sizeof(uint32_t);
}

static const struct pointer_set *set_numbered(const struct resolver *resolver, uint32_t number)
{
    return g_bytes_get_data(resolver->sets->pdata[number], NULL);
}

/* Takes ownership. */
static uint32_t intern(struct resolver *resolver, struct pointer_set *set)
{
    g_autoptr(GBytes) bytes = g_bytes_new_take(set, size_of_set(set->count));
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(resolver->numbers, bytes));
    if (number)
        return number - 1;
    g_ptr_array_add(resolver->sets, g_bytes_ref(bytes));
    g_hash_table_insert(resolver->numbers, bytes, GUINT_TO_POINTER(resolver->sets->len));
    return resolver->sets->len - 1;
}

static uint32_t set_of_one(struct resolver *resolver, uint32_t target)
{
    struct pointer_set *set = g_malloc0(size_of_set(1));
    set->external = target == NO_STATEMENT;
    set->count = !set->external;
    set->targets[0] = target;
    return intern(resolver, set);
}

static struct pointer_set *unite(const struct pointer_set *a, const struct pointer_set *b)
{
    struct pointer_set *both = g_malloc0(size_of_set(a->count + b->count));
    both->unknown = a->unknown || b->unknown;
    both->returns = a->returns || b->returns;
    both->external = a->external || b->external;
    for (uint32_t i = 0, j = 0; i < a->count || j < b->count;) {
        uint32_t left = i < a->count ? a->targets[i] : UINT32_MAX,
                 right = j < b->count ? b->targets[j] : UINT32_MAX;
        both->targets[both->count++] = MIN(left, right);
        i += left <= right;
        j += right <= left;
    }
    both->unknown |= both->count > LARGEST_SET;
    both->count = MIN(both->count, LARGEST_SET);
    return both;
}

static bool join(void *context, void *into_state, const void *from_state, G_GNUC_UNUSED bool goes_back)
{
    struct pointer_state *into = into_state;
    const struct pointer_state *from = from_state;
    bool changed = false;
    for (unsigned pair = 0; pair < PAIRS; pair++) {
        uint32_t before = into->set_of_pair[pair];
        if (before == from->set_of_pair[pair])
            continue;
        into->set_of_pair[pair] = intern(
            context, unite(set_numbered(context, before), set_numbered(context, from->set_of_pair[pair])));
        changed |= into->set_of_pair[pair] != before;
    }
    return changed;
}

static uint32_t set_in(const struct pointer_state *state, const struct operand *operand)
{
    return operand->count == 2 && operand->reg / 2 < PAIRS ? state->set_of_pair[operand->reg / 2]
                                                           : SET_UNKNOWN;
}

static void record_transfer(struct resolver *resolver, uint32_t statement, uint32_t number)
{
    void *block = GUINT_TO_POINTER(block_of(resolver->inspection->blocks, statement));
    const struct pointer_set *set = set_numbered(resolver, number),
                             *before = g_hash_table_lookup(resolver->routine->jumps, block);
    struct pointer_set *both = unite(set, before ? before : set);
    bool is_jump = instruction_at(resolver->inspection, statement)->opcode->action == ACTION_INDIRECT_JUMP;
    resolver->gained |= is_jump && both->count > (before ? before->count : 0);
    g_hash_table_insert(resolver->routine->jumps, block, both);
}

static void overwrite(struct pointer_state *state, const struct instruction *instruction)
{
    bool copies = instruction->opcode->unit == UNIT_SALU && instruction->opcode->stem == STEM_MOV;
    uint32_t value = copies ? set_in(state, &instruction->operands[1]) : SET_UNKNOWN;
    for (unsigned i = 0; i < MIN(instruction->explicit_count, 2); i++) {
        const struct operand *operand = &instruction->operands[i];
        for (unsigned reg = operand->reg;
             (operand->flags & OPERAND_WRITTEN) && reg < operand->reg + operand->count && reg / 2 < PAIRS;
             reg++)
            state->set_of_pair[reg / 2] = value;
    }
}

static const struct code_pointer *first_pointer_from(const GArray *pointers, uint32_t statement)
{
    const struct code_pointer *all = (const struct code_pointer *)pointers->data;
    unsigned low = 0, high = pointers->len;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        if (all[middle].statement < statement)
            low = middle + 1;
        else
            high = middle;
    }
    return low < pointers->len ? &all[low] : NULL;
}

static void walk(void *context, void *state_pointer, uint32_t first, uint32_t end)
{
    struct resolver *resolver = context;
    struct pointer_state *state = state_pointer;
    const GArray *pointers = resolver->inspection->blocks->pointers;
    const struct code_pointer *pointer = first_pointer_from(pointers, first);
    for (uint32_t i = first; i < end; i++) {
        const struct instruction *instruction = instruction_at(resolver->inspection, i);
        enum action action = instruction->opcode->action;
        if (action == ACTION_INDIRECT_JUMP || action == ACTION_INDIRECT_CALL)
            record_transfer(resolver, i,
                            set_in(state, &instruction->operands[instruction->explicit_count - 1]));
        if (instruction->has_result)
            overwrite(state, instruction);
        if (pointer && pointer->statement == i) {
            if (pointer->reg / 2 < PAIRS)
                state->set_of_pair[pointer->reg / 2] = set_of_one(resolver, pointer->target);
            pointer = first_pointer_from(pointers, i + 1);
        }
    }
}

static const struct analysis pointer_analysis = {sizeof(struct pointer_state), .walk = walk, .join = join,
                                                 .steps_over_calls = true};

bool pointers_resolve(struct inspection *inspection, struct routine *routine)
{
    g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_bytes_hash, g_bytes_equal);
    struct resolver resolver = {inspection, routine, sets, numbers};
    for (unsigned number = SET_UNKNOWN; number <= SET_RETURN; number++) {
        struct pointer_set *set = g_malloc0(size_of_set(0));
        set->unknown = number == SET_UNKNOWN;
        set->returns = number == SET_RETURN;
        intern(&resolver, set);
    }
    struct pointer_state state = {0};
    if (routine->link / 2 < PAIRS)
        state.set_of_pair[routine->link / 2] = SET_RETURN;
    solve(inspection, routine, &pointer_analysis, &resolver, &state);
    return resolver.gained;
}
