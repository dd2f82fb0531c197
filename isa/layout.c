#include "isa/layout.h"

struct branch {
    uint32_t statement;
    bool is_linked;
    uint64_t destination;
};

struct gap {
    uint32_t start, end, next_statement;
};

bool word_is_padding(uint32_t word)
{
    return word == WORD_S_NOP || word == WORD_S_CODE_END || word == 0;
}

struct code_layout layout_new(struct program *program)
{
    return (struct code_layout){program, g_array_new(FALSE, FALSE, sizeof(struct landmark)),
                                g_array_new(FALSE, FALSE, sizeof(struct branch)),
                                g_array_new(FALSE, FALSE, sizeof(struct gap))};
}

void layout_clear(struct code_layout *layout)
{
    g_array_unref(layout->landmarks);
    g_array_unref(layout->branches);
    g_array_unref(layout->gaps);
}

void layout_add_landmark(struct code_layout *layout, struct landmark landmark)
{
    struct program *program = layout->program;
    landmark.statement = program->statement_count;
    if (landmark.kind != LANDMARK_LABEL)
        g_array_append_val(layout->landmarks, landmark);
    if (landmark.name.length) {
        struct label label = {arena_string(&program->arena, landmark.name.start, landmark.name.length),
                              landmark.statement};
        g_array_append_val(program->labels, label);
    }
}

void layout_add_branch(struct code_layout *layout, uint32_t statement, uint64_t destination)
{
    g_array_append_val(layout->branches, ((struct branch){statement, false, destination}));
}

void layout_add_linked_branch(struct code_layout *layout, uint32_t statement)
{
    g_array_append_val(layout->branches, ((struct branch){statement, true}));
}

void layout_add_gap(struct code_layout *layout, uint32_t start, uint32_t end)
{
    if (start < end)
        g_array_append_val(layout->gaps, ((struct gap){start, end, layout->program->statement_count}));
}

void layout_add_untrusted(struct code_layout *layout, uint32_t start, uint32_t end)
{
    if (start < end)
        g_array_append_val(layout->gaps, ((struct gap){start, end, layout->program->statement_count - 1}));
}

static int locate_in_gap(const void *key, const void *element)
{
    const struct gap *gap = element;
    uint64_t address = *(const uint64_t *)key;
    return (address >= gap->end) - (address < gap->start);
}

/* A label may stand after the last statement, as it may in text. */
static uint32_t statement_for(const struct code_layout *layout, uint32_t branch, uint64_t address)
{
    uint32_t statement = program_statement_near(layout->program, branch, address);
    if (statement != NO_STATEMENT || layout->gaps->len == 0)
        return statement;
    const struct gap *gap =
        bsearch(&address, layout->gaps->data, layout->gaps->len, sizeof *gap, locate_in_gap);
    return gap ? gap->next_statement : NO_STATEMENT;
}

/* One pass over the program, which has to guess where functions start that no symbol declares. */
struct function_search {
    struct code_layout *layout;
    unsigned next_branch;
    uint32_t furthest_target;
    bool in_declared;
    bool computes_addresses; /* The function has read the PC, so it may lead anywhere. */
};

static bool is_reached_from_before(struct function_search *search, uint32_t statement)
{
    const GArray *branches = search->layout->branches;
    const struct statement *statements = search->layout->program->statements;
    for (; search->next_branch < branches->len; search->next_branch++) {
        uint32_t from = g_array_index(branches, struct branch, search->next_branch).statement;
        if (from >= statement)
            break;
        if (statements[from].target != NO_STATEMENT)
            search->furthest_target = MAX(search->furthest_target, statements[from].target);
    }
    return search->furthest_target >= statement ||
           instruction_falls_through(statements[statement - 1].instruction);
}

static bool starts_function(struct function_search *search, uint32_t index, const struct landmark *landmark)
{
    if (index == 0 || landmark->kind == LANDMARK_FUNCTION)
        return true;
    if ((search->in_declared && !landmark->is_global) || is_reached_from_before(search, index))
        return false;
    const struct statement *statement = &search->layout->program->statements[index];
    bool is_named = landmark->kind == LANDMARK_SYMBOL;
    if (!is_named && statement->instruction->opcode->action == ACTION_END)
        return false;
    /* Kernels are aligned, and a compiled function opens by waiting for what its caller left in flight. */
    bool looks_like_entry =
        statement->address % KERNEL_ALIGNMENT == 0 || statement->instruction->opcode->action == ACTION_WAIT;
    return !search->computes_addresses || landmark->is_global ||
           instruction_returns(statement[-1].instruction) || (is_named && looks_like_entry);
}

static void add_function(struct function_search *search, uint32_t first, const struct landmark *landmark)
{
    struct program *program = search->layout->program;
    struct function *function = program_add_function(program, landmark->name, first);
    search->in_declared = landmark->kind == LANDMARK_FUNCTION;
    search->computes_addresses = false;
    search->furthest_target = 0;
    /* Stripping and listing lose the declarations; source that has none means none. */
    function->is_declared = search->in_declared || !program->expanded;
    function->is_global = landmark->is_global;
    function->has_descriptor = landmark->descriptor != NULL;
    if (landmark->descriptor)
        function->descriptor = *landmark->descriptor;
}

static unsigned claim_of(const struct landmark *landmark)
{
    return landmark->kind * 4 + (landmark->descriptor != NULL) * 2 + landmark->is_global;
}

static void find_functions(struct code_layout *layout)
{
    const struct program *program = layout->program;
    const struct landmark *landmarks = (const struct landmark *)layout->landmarks->data;
    unsigned next = 0, count = layout->landmarks->len;
    struct function_search search = {layout};
    for (uint32_t i = 0; i < program->statement_count;) {
        struct landmark best = {.name = span_of("")};
        for (; next < count && landmarks[next].statement == i; next++) {
            search.in_declared &= landmarks[next].kind != LANDMARK_FUNCTION_END;
            best = claim_of(&landmarks[next]) > claim_of(&best) ? landmarks[next] : best;
        }
        if (starts_function(&search, i, &best))
            add_function(&search, i, &best);
        search.computes_addresses |= program->statements[i].instruction->opcode->action == ACTION_GET_PC;
        i = !search.in_declared ? i + 1 : next < count ? landmarks[next].statement : program->statement_count;
    }
}

void layout_link_recent(struct code_layout *layout)
{
    struct program *program = layout->program;
    for (; layout->branches_tried < layout->branches->len; layout->branches_tried++) {
        struct branch *branch = &g_array_index(layout->branches, struct branch, layout->branches_tried);
        if (branch->is_linked ||
            branch->destination > program->statements[program->statement_count - 1].address)
            continue;
        program->statements[branch->statement].target =
            statement_for(layout, branch->statement, branch->destination);
        branch->is_linked = true;
    }
}

void layout_finish(struct code_layout *layout)
{
    for (unsigned i = 0; i < layout->branches->len; i++) {
        const struct branch *branch = &g_array_index(layout->branches, struct branch, i);
        if (!branch->is_linked)
            layout->program->statements[branch->statement].target =
                statement_for(layout, branch->statement, branch->destination);
    }
    find_functions(layout);
    program_finish(layout->program);
}
