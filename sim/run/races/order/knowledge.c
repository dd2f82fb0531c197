#include "sim/run/races/order/knowledge.h"

#include <glib.h>

/* Most answers lie a hand-off or two away, and are found with no clock. */
enum { NODES_SEARCHED = 96 };
/* Or in one of the many flags that a wave has lately read, as in a look-back, or just before that flag. */
enum { ACQUIRES_SEARCHED = 256, STEPS_BEHIND_A_FLAG = 3 };
/* How many words' releases get clocks of their own along the way, for the next wave that reads them. */
enum { WORDS_WORKED_OUT = 8 };

struct knowledge *knowledge_new(struct knowledge *older, uint32_t first_wave, unsigned mark_count)
{
    struct knowledge *node = g_malloc(sizeof *node + mark_count * sizeof node->marks[0]);
    *node = (struct knowledge){1, .first_wave = first_wave, .mark_count = mark_count,
                               .older = knowledge_ref(older)};
    return node;
}

static struct knowledge *if_unheld(struct knowledge *node)
{
    return node && --node->references == 0 ? node : NULL;
}

/* The graph may be millions deep, so the nodes whose `newer` is still to be seen wait in a list. */
void knowledge_free(struct knowledge *node)
{
    for (struct knowledge *waiting = NULL; node || waiting;) {
        if (node) {
            struct knowledge *older = if_unheld(node->older);
            node->older = waiting;
            waiting = node;
            node = older;
            continue;
        }
        struct knowledge *done = waiting;
        waiting = done->older;
        node = if_unheld(done->newer);
        clock_unref(done->clock);
        g_free(done);
    }
}

void knowledge_add(struct knowledge_keeper *keeper, struct knowledge **holder, struct knowledge *newer)
{
    struct knowledge *older = *holder;
    if (!newer || newer == older || (older && older->newer == newer))
        return;
    if (!older || newer->older == older) {
        knowledge_assign(holder, newer);
        return;
    }
    *holder = knowledge_new(NULL, 0, 0);
    (*holder)->older = older;
    (*holder)->newer = knowledge_ref(newer);
    if (keeper->is_eager)
        knowledge_clock(keeper, *holder);
}

struct summation {
    struct knowledge_keeper *keeper;
    uint32_t visit;
    unsigned words_left;
    struct clock *sum;
    GPtrArray *stack; /* Holds references, as working out one node may cut others loose. */
};

static void work_out(struct knowledge_keeper *keeper, struct knowledge *root, unsigned words);

static void add_marks(struct summation *summation, struct knowledge *node)
{
    node->visit = summation->visit;
    for (unsigned i = 0; i < node->mark_count; i++)
        clock_add(&summation->keeper->clocks, &summation->sum, node->first_wave + i, &node->marks[i]);
}

static void push(struct summation *summation, struct knowledge *node)
{
    if (node && node->visit != summation->visit)
        g_ptr_array_add(summation->stack, knowledge_ref(node));
}

static void add_all_behind(struct summation *summation, struct knowledge *start)
{
    push(summation, start);
    while (summation->stack->len > 0) {
        struct knowledge *node = g_ptr_array_steal_index_fast(summation->stack, summation->stack->len - 1);
        if (node->is_of_word && !node->clock && summation->words_left > 0) {
            summation->words_left--;
            work_out(summation->keeper, node, 0);
        }
        if (node->visit != summation->visit) {
            clock_join(&summation->keeper->clocks, &summation->sum, node->clock);
            add_marks(summation, node);
            push(summation, node->older);
            push(summation, node->newer);
        }
        knowledge_unref(node);
    }
}

/* The sum passes through the clock of each node in the line of `older` parents, so those cost nothing more.
 */
static void work_out(struct knowledge_keeper *keeper, struct knowledge *root, unsigned words)
{
    g_autoptr(GPtrArray) line = g_ptr_array_new();
    g_autoptr(GPtrArray) stack = g_ptr_array_new();
    struct knowledge *node = root;
    for (; node && !node->clock; node = node->older)
        g_ptr_array_add(line, node);
    struct summation summation = {keeper, ++keeper->visits, words, node ? clock_ref(node->clock) : NULL,
                                  stack};
    for (unsigned i = line->len; i-- > 0;) {
        node = line->pdata[i];
        add_all_behind(&summation, node->newer);
        add_marks(&summation, node);
        if (node == root || node->references > 1) {
            node->clock = clock_ref(summation.sum);
            knowledge_assign(&node->older, NULL);
            knowledge_assign(&node->newer, NULL);
        }
    }
    clock_unref(summation.sum);
}

const struct clock *knowledge_clock(struct knowledge_keeper *keeper, struct knowledge *node)
{
    if (node && !node->clock)
        work_out(keeper, node, WORDS_WORKED_OUT);
    return node ? node->clock : NULL;
}

static bool answers_by_itself(const struct knowledge *node, const struct completion_query *query)
{
    return mark_answers(
        node->clock ? clock_mark(node->clock, query->wave) : knowledge_own_mark(node, query->wave), query);
}

static bool was_lately_acquired(const struct knowledge *node, const struct completion_query *query)
{
    for (unsigned i = 0; node && i < ACQUIRES_SEARCHED; i++, node = node->older) {
        const struct knowledge *told = node->newer;
        for (unsigned step = 0; told && step < STEPS_BEHIND_A_FLAG; step++, told = told->older)
            if (answers_by_itself(told, query))
                return true;
        if (answers_by_itself(node, query))
            return true;
    }
    return false;
}

bool knowledge_shows(struct knowledge_keeper *keeper, struct knowledge *node,
                     const struct completion_query *query)
{
    const struct knowledge *queue[NODES_SEARCHED];
    queue[0] = node;
    for (unsigned next = 0, count = node != NULL; next < count; next++) {
        const struct knowledge *near = queue[next];
        if (answers_by_itself(near, query))
            return true;
        if (count + 2 > NODES_SEARCHED)
            return was_lately_acquired(node, query) ||
                   mark_answers(clock_mark(knowledge_clock(keeper, node), query->wave), query);
        if (near->newer)
            queue[count++] = near->newer;
        if (near->older)
            queue[count++] = near->older;
    }
    return false;
}
