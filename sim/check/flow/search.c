#include "sim/check/flow/search.h"

/* A path is a help to the reader, so it is not worth a long search. */
enum { PATH_SEARCH_STATEMENTS = 20000, LISTED_BRANCHES = 3 };

static void add_edge(GHashTable *edges, uint32_t from, uint32_t to)
{
    GArray *successors = g_hash_table_lookup(edges, GUINT_TO_POINTER(from));
    if (!successors)
        g_hash_table_insert(edges, GUINT_TO_POINTER(from),
                            successors = g_array_sized_new(FALSE, FALSE, sizeof to, 2));
    g_array_append_val(successors, to);
}

static void add_edges_of(GHashTable *edges, const struct routine *routine, const struct node *node)
{
    for (uint32_t i = 0; i < node->callee_count; i++) {
        const struct routine *callee = routine->callees->pdata[node->callees + i];
        add_edge(edges, node->block, callee->entry);
        for (uint32_t k = 0; k < callee->nodes->len && node->successor_count; k++)
            if (routine_node(callee, k)->exit == EXIT_RETURN)
                add_edge(edges, routine_node(callee, k)->block, node->block + 1);
    }
    for (uint32_t i = 0; i < node->successor_count && (node->exit != EXIT_CALL || node->calls_by_convention);
         i++)
        add_edge(edges, node->block,
                 routine_node(routine, g_array_index(routine->links, uint32_t, node->successors + i))->block);
}

const GArray *blocks_after(struct inspection *inspection, uint32_t block)
{
    if (!inspection->edges) {
        inspection->edges = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
        for (unsigned i = 0; i < inspection->routines->len; i++) {
            const struct routine *routine = inspection->routines->pdata[i];
            for (uint32_t k = 0; k < routine->nodes->len; k++)
                add_edges_of(inspection->edges, routine, routine_node(routine, k));
        }
    }
    return g_hash_table_lookup(inspection->edges, GUINT_TO_POINTER(block));
}

void search_after(struct inspection *inspection, uint32_t statement, search_visitor visit, void *context)
{
    uint32_t *marks = inspection->workspace->marks, seen = inspection_fresh_marks(inspection, 1);
    uint32_t start = block_of(inspection->blocks, statement);
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_array_append_val(queue, start);
    for (unsigned head = 0; head < queue->len; head++) {
        uint32_t index = g_array_index(queue, uint32_t, head);
        const struct block *block = &inspection->blocks->all[index];
        enum search_step step = SEARCH_ON;
        uint32_t first = head ? block->first : statement + 1, at = first;
        while (step == SEARCH_ON && at < block->end)
            step = visit(context, at++);
        if (!inspection_spend(inspection, at - first + 1) || step == SEARCH_STOP)
            return;
        const GArray *next = step == SEARCH_ON ? blocks_after(inspection, index) : NULL;
        for (unsigned i = 0; next && i < next->len; i++) {
            uint32_t successor = g_array_index(next, uint32_t, i);
            if (marks[successor] != seen)
                g_array_append_val(queue, successor);
            marks[successor] = seen;
        }
    }
}

/* A block entered with the operation at some age, and the step that led there. */
struct path_step {
    uint32_t block, previous;
    unsigned age;
};

struct path_search {
    struct inspection *inspection;
    enum stream stream;
    uint32_t goal;
    int effort;
};

enum walk_result { WALK_RETIRED, WALK_ARRIVED, WALK_LEFT };

static enum walk_result walk_block(struct path_search *search, uint32_t first, uint32_t end, unsigned *age)
{
    const struct counter_rules *rules = &search->inspection->rules;
    for (uint32_t i = first; i < end && search->effort-- > 0; i++) {
        const struct effects *effects =
            effects_for(search->inspection, instruction_at(search->inspection, i));
        if (*age >= effects->wait.count[rules->streams[search->stream].counter])
            return WALK_RETIRED;
        if (i == search->goal)
            return WALK_ARRIVED;
        for (unsigned k = 0; k < effects->event_count; k++)
            *age += effects->events[k].stream == search->stream && rules->streams[search->stream].ordered;
    }
    return WALK_LEFT;
}

/* Breadth first, and a block is entered again only with a smaller age. Returns the best last step, or
 * NO_BLOCK. */
static uint32_t find_path(struct path_search *search, uint32_t operation, GArray *steps)
{
    struct inspection *inspection = search->inspection;
    unsigned limit = inspection->rules.streams[search->stream].limit, best_age = limit;
    uint32_t *marks = inspection->workspace->marks, base = inspection_fresh_marks(inspection, limit + 1),
             best = NO_BLOCK;
    g_array_append_vals(steps, &(struct path_step){block_of(inspection->blocks, operation), NO_BLOCK, 0}, 1);
    for (uint32_t head = 0; head < steps->len && best_age > 0 && search->effort > 0; head++) {
        struct path_step step = g_array_index(steps, struct path_step, head);
        const struct block *block = &inspection->blocks->all[step.block];
        enum walk_result result =
            walk_block(search, head ? block->first : operation + 1, block->end, &step.age);
        if (result == WALK_ARRIVED && step.age < best_age) {
            best = head;
            best_age = step.age;
            search->effort = MIN(search->effort, 8 * (PATH_SEARCH_STATEMENTS - search->effort) + 64);
        }
        const GArray *next =
            result == WALK_LEFT && step.age < best_age ? blocks_after(inspection, step.block) : NULL;
        for (unsigned i = 0; next && i < next->len; i++) {
            uint32_t successor = g_array_index(next, uint32_t, i);
            if (marks[successor] >= base && marks[successor] <= base + step.age)
                continue;
            marks[successor] = base + step.age;
            g_array_append_vals(steps, &(struct path_step){successor, head, step.age}, 1);
        }
    }
    return best;
}

/* NULL if the step needs no telling. The caller frees it. */
static char *describe_step(const struct inspection *inspection, uint32_t from, uint32_t to)
{
    const struct blocks *blocks = inspection->blocks;
    enum action action = block_exit(blocks, from)->opcode->action;
    const char *label = program_label_at(inspection->program, blocks->all[to].first);
    g_autofree char *place = label ? g_strconcat(" to ", label, NULL) : g_strdup("");
    if (action == ACTION_CALL || action == ACTION_INDIRECT_CALL)
        return to == from + 1 ? NULL : g_strdup_printf("on the path through this call%s", place);
    if (to <= from && action != ACTION_INDIRECT_JUMP)
        return g_strdup_printf("on the path where this branch goes back%s, as in a loop's next trip", place);
    if (action != ACTION_BRANCH)
        return NULL;
    return to == blocks->all[from].target ? g_strdup_printf("on the path where this branch is taken%s", place)
                                          : g_strdup("on the path where this branch is not taken");
}

void note_path(struct inspection *inspection, struct finding *finding, uint32_t operation, enum stream stream,
               uint32_t statement)
{
    if (operation < statement &&
        block_of(inspection->blocks, operation) == block_of(inspection->blocks, statement))
        return;
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(struct path_step));
    struct path_search search = {inspection, stream, statement, PATH_SEARCH_STATEMENTS};
    uint32_t last = inspection->path_effort > 0 ? find_path(&search, operation, steps) : NO_BLOCK;
    inspection->path_effort -= steps->len;

    struct {
        uint32_t statement;
        char *text;
    } notes[LISTED_BRANCHES];
    unsigned count = 0;
    for (uint32_t at = last; at != NO_BLOCK && at != 0 && count < LISTED_BRANCHES;) {
        const struct path_step *step = &g_array_index(steps, struct path_step, at);
        uint32_t from = g_array_index(steps, struct path_step, step->previous).block;
        notes[count].statement = inspection->blocks->all[from].end - 1;
        notes[count].text = describe_step(inspection, from, step->block);
        count += notes[count].text != NULL;
        at = step->previous;
    }
    while (count-- > 0) {
        finding_add_note(finding, inspection->program, notes[count].statement, "%s", notes[count].text);
        g_free(notes[count].text);
    }
}
