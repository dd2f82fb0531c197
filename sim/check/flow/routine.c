#include "sim/check/flow/routine.h"

#include "sim/findings/rules.h"

enum { CALL_DEPTH_LIMIT = 64 };

struct routine_builder {
    struct inspection *inspection;
    struct routine *routine;
    const struct node *last_call;
};

/* Where a node's last statement goes, other than onward. */
static const uint32_t *targets_of(const struct routine_builder *builder, const struct node *node,
                                  uint32_t *count)
{
    const struct block *block = &builder->inspection->blocks->all[node->block];
    const GArray *computed = node->is_computed ? routine_jump(builder->routine, node->block)->blocks : NULL;
    *count = computed ? computed->len : block->target != NO_BLOCK;
    return computed ? (const uint32_t *)computed->data : &block->target;
}

/* While the graph is being discovered, `links` holds blocks. */
static void add_jump(struct routine_builder *builder, struct node *node, uint32_t block)
{
    if (block != builder->routine->entry && block_starts_convention(builder->inspection->blocks, block))
        node->jumps_by_convention = true;
    else
        g_array_append_val(builder->routine->links, block);
}

/* For the register pair that a block's last statement names first. */
static uint64_t link_bit(const struct inspection *inspection, uint32_t block)
{
    return UINT64_C(1) << block_exit(inspection->blocks, block)->operands[0].reg / 2 % 64;
}

static bool jumps_through_link(const struct routine_builder *builder, uint32_t block)
{
    const struct instruction *instruction = block_exit(builder->inspection->blocks, block);
    return instruction->opcode->action == ACTION_INDIRECT_JUMP && instruction->operands[0].count == 2 &&
           instruction->operands[0].reg == builder->routine->link;
}

/* A choice among subroutines mostly stands just before the calls, with each address made in the same
 * registers. To start from those saves following the whole function once only to find them. */
static void guess_callees(const struct blocks *blocks, uint32_t block, struct jump_targets *ways)
{
    enum { FURTHEST_APART = 16 };
    const struct instruction *call = block_exit(blocks, block);
    const struct code_pointer *pointers = (const struct code_pointer *)blocks->pointers->data;
    uint32_t first = program_function(blocks->program, blocks->all[block].function)->first;
    for (uint32_t i = pointers_before(blocks, blocks->all[block].end); i-- > 0;) {
        if (pointers[i].statement < first || pointers[i].target == NO_STATEMENT ||
            pointers[i].reg != call->operands[call->explicit_count - 1].reg ||
            (ways->is_guessed && pointers[i].statement + FURTHEST_APART < pointers[i + 1].statement))
            return;
        ways->is_guessed = true;
        jump_targets_add(ways, block_of(blocks, pointers[i].target));
    }
}

static void describe_computed(struct routine_builder *builder, struct node *node)
{
    const struct inspection *inspection = builder->inspection;
    if (node->exit == EXIT_CALL && inspection->blocks->is_conventional &&
        block_exit(inspection->blocks, node->block)->operands[0].reg == REG_RETURN_ADDRESS)
        return;
    bool uses_link = jumps_through_link(builder, node->block);
    /* A function that keeps to the convention returns through its link, wherever that was kept meanwhile. */
    node->is_computed = !uses_link || builder->routine != inspection->body ||
                        (inspection->coroutine_links & link_bit(inspection, node->block));
    struct jump_targets *ways = node->is_computed ? routine_jump(builder->routine, node->block) : NULL;
    if (node->exit == EXIT_CALL && inspection->guesses_calls && !ways->is_followed && !ways->is_guessed)
        guess_callees(inspection->blocks, node->block, ways);
    if (node->exit == EXIT_CALL)
        return;
    if (!ways || ways->returns || ((ways->unknown || !ways->is_followed) && uses_link))
        node->exit = EXIT_RETURN;
    node->jumps_by_convention = ways && ways->external;
}

/* Whether a call goes only to places that are not functions of their own. */
static bool calls_only_subroutines(const struct routine_builder *builder, const struct node *node)
{
    const struct jump_targets *computed =
        node->is_computed ? routine_jump(builder->routine, node->block) : NULL;
    uint32_t count;
    const uint32_t *ways = targets_of(builder, node, &count);
    for (uint32_t i = 0; i < count; i++)
        if (block_starts_convention(builder->inspection->blocks, ways[i]))
            return false;
    return computed ? !computed->unknown && !computed->external && !computed->returns : count > 0;
}

static struct node describe_node(struct routine_builder *builder, uint32_t index)
{
    const struct block *block = &builder->inspection->blocks->all[index];
    enum action action = block_exit(builder->inspection->blocks, index)->opcode->action;
    struct node node = {index, builder->routine->links->len,
                        .exit = action_is_call(action) ? EXIT_CALL : EXIT_ONWARD};
    if (action >= ACTION_INDIRECT_JUMP && action <= ACTION_RELATIVE_JUMP && block->target == NO_BLOCK &&
        !block->leaves_program)
        describe_computed(builder, &node);
    bool is_jump_now = action_is_call(action) &&
                       (builder->inspection->coroutine_links & link_bit(builder->inspection, index)) &&
                       calls_only_subroutines(builder, &node);
    node.exit = is_jump_now ? EXIT_ONWARD : node.exit;
    uint32_t count = 0, next = index + 1;
    const uint32_t *ways = node.exit == EXIT_CALL ? NULL : targets_of(builder, &node, &count);
    for (uint32_t i = 0; i < count; i++)
        add_jump(builder, &node, ways[i]);
    if (block->falls_through && !is_jump_now)
        g_array_append_val(builder->routine->links, next);
    node.successor_count = builder->routine->links->len - node.successors;
    return node;
}

struct visited_node {
    struct node node;
    uint32_t visited;
};

/* Depth first, leaving the nodes in postorder. Blocks that have the mark `seen` are left out. */
static void discover(struct routine_builder *builder, uint32_t start, uint32_t seen)
{
    struct routine *routine = builder->routine;
    uint32_t *marks = builder->inspection->workspace->marks;
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(struct visited_node));
    marks[start] = seen;
    g_array_append_vals(stack, &(struct visited_node){describe_node(builder, start)}, 1);
    while (stack->len) {
        struct visited_node *top = &g_array_index(stack, struct visited_node, stack->len - 1);
        if (top->visited == top->node.successor_count) {
            g_array_append_val(routine->nodes, top->node);
            stack->len--;
            continue;
        }
        uint32_t next = routine_successor(routine, &top->node, top->visited++);
        if (marks[next] != seen) {
            marks[next] = seen;
            g_array_append_vals(stack, &(struct visited_node){describe_node(builder, next)}, 1);
        }
    }
}

static void number_nodes(struct routine_builder *builder)
{
    struct routine *routine = builder->routine;
    uint32_t count = routine->nodes->len, *marks = builder->inspection->workspace->marks;
    uint32_t first = inspection_fresh_marks(builder->inspection, count);
    for (uint32_t i = 0; i < count / 2; i++) {
        struct node early = *routine_node(routine, i);
        *routine_node(routine, i) = *routine_node(routine, count - 1 - i);
        *routine_node(routine, count - 1 - i) = early;
    }
    for (uint32_t i = 0; i < count; i++)
        marks[routine_node(routine, i)->block] = first + i;
    routine_node(routine, 0)->predecessors = routine_node(routine, routine->second_entry)->predecessors = 1;
    for (uint32_t i = 0; i < routine->links->len; i++) {
        uint32_t *link = &g_array_index(routine->links, uint32_t, i);
        *link = marks[*link] - first;
        routine_node(routine, *link)->predecessors += routine_node(routine, *link)->predecessors < 2;
    }
    routine->first_in_loop = count;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < routine_node(routine, i)->successor_count; k++) {
            uint32_t next = routine_successor(routine, routine_node(routine, i), k);
            routine->first_in_loop = next <= i ? MIN(routine->first_in_loop, next) : routine->first_in_loop;
        }
}

static struct routine *routine_for(struct inspection *inspection, uint32_t entry, unsigned link,
                                   unsigned depth);

static void add_callee(struct routine_builder *builder, struct node *node, uint32_t entry, unsigned depth)
{
    struct inspection *inspection = builder->inspection;
    unsigned link = block_exit(inspection->blocks, node->block)->operands[0].reg;
    if (block_starts_convention(inspection->blocks, entry)) {
        node->calls_by_convention = true;
        return;
    }
    struct routine *callee =
        depth < CALL_DEPTH_LIMIT ? routine_for(inspection, entry, link, depth + 1) : NULL;
    if (!callee || callee->is_building) {
        node->calls_by_convention = node->nests_too_deeply = true;
        return;
    }
    g_ptr_array_add(builder->routine->callees, callee);
    node->callee_count++;
}

static bool has_same_callees(const struct routine_builder *builder, const struct node *earlier,
                             const struct node *node, const uint32_t *entries, uint32_t count)
{
    unsigned link = block_exit(builder->inspection->blocks, node->block)->operands[0].reg;
    for (uint32_t i = 0; i < count && earlier->callee_count == count; i++) {
        const struct routine *callee = builder->routine->callees->pdata[earlier->callees + i];
        if (callee->entry != entries[i] || callee->link != link)
            return false;
    }
    return earlier->callee_count == count;
}

static void link_call(struct routine_builder *builder, struct node *node, unsigned depth)
{
    const struct jump_targets *computed =
        node->is_computed ? routine_jump(builder->routine, node->block) : NULL;
    uint32_t count;
    const uint32_t *ways = targets_of(builder, node, &count);
    const struct node *last = builder->last_call;
    builder->last_call = node;
    node->callees = builder->routine->callees->len;
    node->calls_by_convention =
        computed ? computed->unknown || computed->returns || computed->external : count == 0;
    if (last && has_same_callees(builder, last, node, ways, count)) {
        node->callees = last->callees;
        node->callee_count = count;
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        add_callee(builder, node, ways[i], depth);
}

static void summarise_block(struct inspection *inspection, struct routine *routine, const struct block *block)
{
    for (uint32_t i = block->first; i < block->end; i++) {
        const struct effects *effects = effects_for(inspection, instruction_at(inspection, i));
        routine->is_quiet &= !effects->event_count && !effects->flags && !(effects->waited & MEMORY_COUNTERS);
        const struct instruction *instruction = instruction_at(inspection, i);
        const struct opcode *opcode = instruction->opcode;
        routine->is_quiet &= opcode->unit >= UNIT_CONTROL && opcode->unit <= UNIT_VALU &&
                             !(opcode->traits & OPCODE_INDEXED) && opcode->action != ACTION_BARRIER &&
                             opcode->action != ACTION_BARRIER_SIGNAL;
    }
    footprint_add(&routine->footprint, block_footprint(inspection, block->first, block->end));
}

static void finish_routine(struct routine_builder *builder, unsigned depth)
{
    struct inspection *inspection = builder->inspection;
    struct routine *routine = builder->routine;
    bool returns = false;
    routine->is_quiet = depth > 0;
    for (uint32_t i = 0; i < routine->nodes->len; i++) {
        struct node *node = routine_node(routine, i);
        const struct block *block = &inspection->blocks->all[node->block];
        if (node->exit == EXIT_CALL)
            link_call(builder, node, depth);
        inspection->actions |= inspection->blocks->actions[block->function];
        inspection->units |= inspection->blocks->units[block->function];
        returns |= node->exit == EXIT_RETURN;
        routine->is_quiet &= node->exit != EXIT_CALL && !node->jumps_by_convention;
        if (routine->is_quiet)
            summarise_block(inspection, routine, block);
    }
    routine->is_quiet &= returns;
}

/* The jumps that are known outlast the routines. */
static GHashTable *jumps_for(struct inspection *inspection, void *key)
{
    GHashTable *jumps = g_hash_table_lookup(inspection->jumps, key);
    if (!jumps)
        g_hash_table_insert(inspection->jumps, key,
                            jumps = g_hash_table_new_full(NULL, NULL, NULL, jump_targets_free));
    return jumps;
}

static void find_nodes(struct routine_builder *builder)
{
    struct inspection *inspection = builder->inspection;
    struct routine *routine = builder->routine;
    uint32_t launch = inspection->function->entry, seen = inspection_fresh_marks(inspection, 1);
    bool has_two =
        routine == inspection->body && launch != inspection->function->first && launch != NO_STATEMENT;
    inspection->workspace->marks[routine->entry] = seen;
    if (has_two)
        discover(builder, block_of(inspection->blocks, launch), seen);
    uint32_t below_second = routine->nodes->len;
    discover(builder, routine->entry, seen);
    routine->second_entry = has_two ? routine->nodes->len - below_second : 0;
    number_nodes(builder);
}

static struct routine *routine_for(struct inspection *inspection, uint32_t entry, unsigned link,
                                   unsigned depth)
{
    void *key = pair_key(link, entry);
    struct routine *routine = g_hash_table_lookup(inspection->routine_by_entry, key);
    if (routine)
        return routine;
    routine = g_new(struct routine, 1);
    *routine = (struct routine){
        .entry = entry,
        .link = link,
        .nodes = g_array_new(FALSE, FALSE, sizeof(struct node)),
        .links = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
        .callees = g_ptr_array_new(),
        .jumps = jumps_for(inspection, key),
        .is_building = true,
    };
    g_ptr_array_add(inspection->routines, routine);
    g_hash_table_insert(inspection->routine_by_entry, key, routine);
    if (depth == 0)
        inspection->body = routine;

    struct routine_builder builder = {inspection, routine};
    find_nodes(&builder);
    inspection_spend(inspection, routine->nodes->len);
    finish_routine(&builder, inspection->budget < 0 ? CALL_DEPTH_LIMIT : depth);
    routine->is_building = false;
    /* Its callees are done by now, and its callers are not. */
    routine->rank = inspection->routines->len - 1 - depth;
    return routine;
}

static void routine_free(void *pointer)
{
    struct routine *routine = pointer;
    g_array_unref(routine->nodes);
    g_array_unref(routine->links);
    g_ptr_array_unref(routine->callees);
    g_free(routine->memo);
    g_free(routine);
}

static void forget_routines(struct inspection *inspection)
{
    g_clear_pointer(&inspection->routines, g_ptr_array_unref);
    g_clear_pointer(&inspection->routine_by_entry, g_hash_table_unref);
    g_clear_pointer(&inspection->edges, g_hash_table_unref);
}

bool routines_build(struct inspection *inspection)
{
    forget_routines(inspection);
    if (!inspection->jumps)
        inspection->jumps = pair_table_new((GDestroyNotify)g_hash_table_unref);
    inspection->routines = g_ptr_array_new_with_free_func(routine_free);
    inspection->routine_by_entry = pair_table_new(NULL);
    routine_for(inspection, block_of(inspection->blocks, inspection->function->first),
                inspection->function->is_kernel ? NO_LINK : REG_RETURN_ADDRESS, 0);
    bool has_computed = false;
    uint64_t known = inspection->coroutine_links;
    for (unsigned i = 0; i < inspection->routines->len; i++) {
        const struct routine *routine = inspection->routines->pdata[i];
        for (uint32_t k = 0; k < routine->nodes->len; k++) {
            has_computed |= routine_node(routine, k)->is_computed;
            if (routine_node(routine, k)->nests_too_deeply)
                inspection->coroutine_links |= link_bit(inspection, routine_node(routine, k)->block);
        }
    }
    /* Coroutines call each other and never return, so they are one routine. */
    return inspection->coroutine_links == known ? has_computed : routines_build(inspection);
}

void routines_free(struct inspection *inspection)
{
    forget_routines(inspection);
    g_hash_table_unref(inspection->jumps);
}

/* Why the node's last statement could not be followed, or NULL. */
static const char *obstacle_at(struct inspection *inspection, const struct routine *routine,
                               const struct node *node)
{
    const struct instruction *instruction = block_exit(inspection->blocks, node->block);
    enum action action = instruction->opcode->action;
    const struct jump_targets *ways = node->is_computed ? routine_jump(routine, node->block) : NULL;
    bool is_unknown = ways && (action_is_call(action) ? ways->unknown || ways->returns
                                                      : ways->unknown && node->exit != EXIT_RETURN);
    bool may_tail_call = routine == inspection->body && !inspection->function->is_kernel;
    inspection->calls_unknown |= is_unknown && action != ACTION_RELATIVE_JUMP;
    if (node->nests_too_deeply)
        return "nests subroutines too deeply";
    if (inspection->blocks->all[node->block].leaves_program && !action_is_call(action) &&
        action != ACTION_INDIRECT_JUMP)
        return "goes to a place that is not an instruction";
    if (is_unknown && action_is_call(action))
        return instruction->operands[0].reg == REG_RETURN_ADDRESS
                   ? NULL
                   : "calls an address that is not known, and not by LLVM's calling convention";
    if (is_unknown && action == ACTION_RELATIVE_JUMP)
        return "jumps by a distance that is not known";
    return is_unknown && !may_tail_call ? "jumps to an address that is not known" : NULL;
}

void routines_report(struct inspection *inspection)
{
    if (inspection->function->entry == NO_STATEMENT)
        inspection_report(
            inspection, &rule_undecided, inspection->function->first, NULL,
            "undecided: the kernel preloads arguments, but no instruction stands where its launch starts");
    for (unsigned i = 0; i < inspection->routines->len; i++) {
        const struct routine *routine = inspection->routines->pdata[i];
        for (uint32_t k = 0; k < routine->nodes->len; k++) {
            uint32_t last = inspection->blocks->all[routine_node(routine, k)->block].end - 1;
            const struct instruction *instruction = instruction_at(inspection, last);
            const char *obstacle = obstacle_at(inspection, routine, routine_node(routine, k));
            if (instruction->opcode->action == ACTION_UNKNOWN)
                inspection_report(inspection, &rule_undecided, last, NULL,
                                  "undecided: nothing is known past `%.*s`",
                                  SPAN_ARGS(instruction_text(instruction)));
            else if (obstacle)
                inspection_report(inspection, &rule_undecided, last, NULL, "undecided: %s %s",
                                  instruction->opcode->name, obstacle);
        }
    }
}
