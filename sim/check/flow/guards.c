#include "sim/check/flow/guards.h"

#include "sim/check/flow/solver.h"

enum { GUARD_LIMIT = 32, MOST_TESTS_OF_A_VALUE = 64, SCALARS = REG_VCC };

/* A value is named by 1 + the statement that last produced it, or that first tested it; 0 is any value. */
struct tested_values {
    uint32_t values[SCALARS];
    uint32_t scc;
};

/* The numbers from `first` up to `last`, wrapping round, so that signed and unsigned tests look alike. */
struct interval {
    uint32_t first, last;
};

/* SCC is set if the value lies in the interval. */
struct test {
    uint32_t value;
    struct interval interval;
    uint32_t block;
};

struct guard_pass {
    struct inspection *inspection;
    GHashTable *compares; /* struct test, by the name of the SCC that it gives. */
    GHashTable *branches; /* The name of the SCC that ends a block, by block. */
};

static struct interval opposite(struct interval interval)
{
    return (struct interval){interval.last + 1, interval.first - 1};
}

static bool contains(struct interval interval, uint32_t number)
{
    return number - interval.first <= interval.last - interval.first;
}

static bool are_disjoint(struct interval a, struct interval b)
{
    return !contains(a, b.first) && !contains(b, a.first);
}

/* For s_cmp_XX_u32 and its like. False for another instruction, or a test that always comes out the same. */
static bool interval_of(const struct instruction *instruction, struct interval *interval)
{
    const struct opcode *opcode = instruction->opcode;
    bool is_short = opcode->stem == STEM_CMPK, is_signed = opcode->type == I32;
    if (!(is_short || opcode->stem == STEM_CMP) || !(is_signed || opcode->type == U32) ||
        instruction->operands[1].kind != OPERAND_INTEGER || instruction->operands[0].count != 1 ||
        instruction->operands[0].reg >= SCALARS)
        return false;
    int64_t written = instruction->operands[1].integer;
    uint32_t constant = !is_short   ? (uint32_t)written
                        : is_signed ? (uint32_t)(int16_t)written
                                    : (uint16_t)written;
    uint32_t least = is_signed ? UINT32_C(1) << 31 : 0;
    /* Each other relation is the opposite of one of these three. */
    bool is_negated = !(opcode->relation & RELATION_EQUAL);
    unsigned relation = is_negated ? ~opcode->relation : opcode->relation;
    *interval = (struct interval){relation & RELATION_LESS ? least : constant,
                                  relation & RELATION_GREATER ? least - 1 : constant};
    if (interval->last + 1 == interval->first)
        return false;
    *interval = is_negated ? opposite(*interval) : *interval;
    return true;
}

static void note_compare(struct guard_pass *pass, struct tested_values *state, uint32_t statement)
{
    const struct instruction *instruction = instruction_at(pass->inspection, statement);
    struct test test = {0};
    if (!interval_of(instruction, &test.interval))
        return;
    uint32_t *value = &state->values[instruction->operands[0].reg];
    test.value = *value = *value ? *value : statement + 1;
    g_hash_table_insert(pass->compares, GUINT_TO_POINTER(statement + 1), g_memdup2(&test, sizeof test));
}

static void step(struct guard_pass *pass, struct tested_values *state, uint32_t statement,
                 const struct instruction *instruction)
{
    const struct operand *operands = instruction->operands;
    bool is_scalar = instruction->opcode->unit <= UNIT_SALU;
    bool is_copy = is_scalar && instruction->operand_count == 2 && operands[1].count == 1 &&
                   operands[1].reg < SCALARS && instruction->opcode->stem == STEM_MOV;
    uint32_t result =
        is_copy && state->values[operands[1].reg] ? state->values[operands[1].reg] : statement + 1;
    if (is_scalar && !instruction->has_result && instruction->explicit_count == 2)
        note_compare(pass, state, statement);
    for (unsigned i = 0; i < (is_scalar ? instruction->operand_count : MIN(instruction->explicit_count, 2));
         i++) {
        if (!(operands[i].flags & OPERAND_WRITTEN))
            continue;
        if (operands[i].reg == REG_SCC)
            state->scc = statement + 1;
        for (unsigned k = 0; k < operands[i].count && operands[i].reg + k < SCALARS; k++)
            state->values[operands[i].reg + k] = i == 0 && k == 0 ? result : 0;
    }
    enum action action = instruction->opcode->action;
    if (action == ACTION_CALL || action == ACTION_INDIRECT_CALL ||
        (is_scalar && (instruction->opcode->traits & OPCODE_INDEXED)))
        *state = (struct tested_values){0};
}

static bool branches_on_scc(const struct instruction *instruction)
{
    return instruction->opcode->action == ACTION_BRANCH &&
           instruction->operands[instruction->operand_count - 1].reg == REG_SCC;
}

static void walk(void *context, void *state, uint32_t first, uint32_t end)
{
    struct guard_pass *pass = context;
    for (uint32_t i = first; i < end; i++) {
        const struct instruction *instruction = instruction_at(pass->inspection, i);
        if (instruction->writes_scalar)
            step(pass, state, i, instruction);
    }
    if (branches_on_scc(instruction_at(pass->inspection, end - 1)))
        g_hash_table_insert(pass->branches, GUINT_TO_POINTER(block_of(pass->inspection->blocks, first)),
                            GUINT_TO_POINTER(((struct tested_values *)state)->scc));
}

static bool join(G_GNUC_UNUSED void *context, void *into_state, const void *from_state,
                 G_GNUC_UNUSED bool goes_back)
{
    uint32_t *into = into_state, lost = 0;
    const uint32_t *from = from_state;
    for (size_t i = 0; i < sizeof(struct tested_values) / sizeof *into; i++) {
        lost |= into[i] == from[i] ? 0 : into[i];
        into[i] = into[i] == from[i] ? into[i] : 0;
    }
    return lost;
}

static int compare_tests(const void *left, const void *right)
{
    const struct test *a = left, *b = right;
    if (a->value != b->value)
        return a->value < b->value ? -1 : 1;
    return a->block < b->block ? -1 : 1;
}

/* One for each branch, with the interval in which it is taken; sorted by value. */
static GArray *tests_of(const struct guard_pass *pass)
{
    GArray *tests = g_array_new(FALSE, FALSE, sizeof(struct test));
    GHashTableIter branches;
    g_hash_table_iter_init(&branches, pass->branches);
    for (void *block, *scc; g_hash_table_iter_next(&branches, &block, &scc);) {
        const struct test *compare = g_hash_table_lookup(pass->compares, scc);
        if (!compare)
            continue;
        struct test test = {compare->value, compare->interval, GPOINTER_TO_UINT(block)};
        if (block_exit(pass->inspection->blocks, test.block)->opcode->stem == STEM_CBRANCH_SCC0)
            test.interval = opposite(test.interval);
        g_array_append_val(tests, test);
    }
    g_array_sort(tests, compare_tests);
    return tests;
}

static struct block_guards *guards_of(GHashTable *table, uint32_t block)
{
    struct block_guards *guards = g_hash_table_lookup(table, GUINT_TO_POINTER(block));
    if (!guards)
        g_hash_table_insert(table, GUINT_TO_POINTER(block), guards = g_new0(struct block_guards, 1));
    return guards;
}

/* Two edges for each test. */
static struct interval edge_interval(const struct test *tests, unsigned edge)
{
    return edge % 2 ? tests[edge / 2].interval : opposite(tests[edge / 2].interval);
}

static struct edge_guards *edge_guards(GHashTable *table, const struct test *tests, unsigned edge)
{
    struct block_guards *guards = guards_of(table, tests[edge / 2].block);
    return edge % 2 ? &guards->taken : &guards->not_taken;
}

/* Gives a guard to each outcome that rules out an edge of a later test. Returns how many are now in use. */
static unsigned guard_value(const struct blocks *blocks, GHashTable *table, const struct test *tests,
                            unsigned count, unsigned used)
{
    for (unsigned edge = 0; edge < 2 * count && used < GUARD_LIMIT; edge++) {
        struct interval outcome = edge_interval(tests, edge);
        bool is_new = true, rules_out = false;
        for (unsigned other = 0; other < 2 * count; other++) {
            struct interval interval = edge_interval(tests, other);
            is_new &= other >= edge || memcmp(&interval, &outcome, sizeof outcome) != 0;
            rules_out |= other / 2 > edge / 2 && are_disjoint(outcome, interval);
        }
        if (!is_new || !rules_out)
            continue;
        uint32_t guard = UINT32_C(1) << used++;
        guards_of(table, block_of(blocks, tests->value - 1))->forgotten |= guard;
        for (unsigned other = 0; other < 2 * count; other++)
            if (are_disjoint(outcome, edge_interval(tests, other)))
                edge_guards(table, tests, other)->excluded |= guard;
            else if (are_disjoint(opposite(outcome), edge_interval(tests, other)))
                edge_guards(table, tests, other)->known |= guard;
    }
    return used;
}

static bool has_two_tests(const struct inspection *inspection)
{
    unsigned count = 0;
    for (uint32_t i = 0; i < inspection->body->nodes->len && count < 2; i++)
        count += branches_on_scc(block_exit(inspection->blocks, routine_node(inspection->body, i)->block));
    return count == 2;
}

GHashTable *guards_find(struct inspection *inspection)
{
    static const struct analysis analysis = {sizeof(struct tested_values), .walk = walk, .join = join,
                                             .steps_over_calls = true};
    if (!has_two_tests(inspection))
        return NULL;
    g_autoptr(GHashTable) compares = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) branches = g_hash_table_new(NULL, NULL);
    struct guard_pass pass = {inspection, compares, branches};
    solve(inspection, inspection->body, &analysis, &pass, &(struct tested_values){0});

    g_autoptr(GArray) tests = tests_of(&pass);
    g_autoptr(GHashTable) table = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    const struct test *all = (const struct test *)tests->data;
    for (unsigned first = 0, end = 0, used = 0; first < tests->len; first = end) {
        while (end < tests->len && all[end].value == all[first].value)
            end++;
        used = guard_value(inspection->blocks, table, &all[first], MIN(end - first, MOST_TESTS_OF_A_VALUE),
                           used);
    }
    return g_hash_table_size(table) ? g_steal_pointer(&table) : NULL;
}
