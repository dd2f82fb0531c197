#include "sim/check/flow/routine.h"

#include "isa/register_uses.h"
#include "sim/check/flow/pointers.h"
#include "sim/findings/rules.h"

enum { CALL_DEPTH_LIMIT = 64 };

struct routine_builder {
    struct inspection *inspection;
    struct routine *routine;
    bool needs_pointers;
};

static void give_up(const struct routine_builder *builder, uint32_t block, const char *why)
{
    struct inspection *inspection = builder->inspection;
    const struct instruction *instruction = block_exit(inspection->blocks, block);
    inspection_report(inspection, &rule_undecided, inspection->blocks->all[block].end - 1, NULL,
                      "undecided: %s %s", instruction->opcode->name, why);
}

static const struct pointer_set *targets_of(const struct routine_builder *builder, uint32_t block)
{
    return g_hash_table_lookup(builder->routine->jumps, GUINT_TO_POINTER(block));
}

/* While the graph is being discovered, `links` holds blocks. */
static void add_jump(struct routine_builder *builder, struct node *node, uint32_t block)
{
    if (block != builder->routine->entry && block_starts_convention(builder->inspection->blocks, block))
        node->jumps_by_convention = true;
    else
        g_array_append_val(builder->routine->links, block);
}

static void add_indirect_jump(struct routine_builder *builder, struct node *node)
{
    const struct blocks *blocks = builder->inspection->blocks;
    const struct pointer_set *set = targets_of(builder, node->block);
    const struct operand *address = &block_exit(blocks, node->block)->operands[0];
    /* The link register holds the return address, even after a round trip through memory. */
    bool uses_link = address->count == 2 && address->reg == builder->routine->link;
    builder->needs_pointers |= !uses_link || blocks->pointers->len;
    if (set ? set->returns || (set->unknown && uses_link) : uses_link)
        node->exit = EXIT_RETURN;
    node->jumps_by_convention = set && set->external;
    for (uint32_t i = 0; set && i < set->count; i++)
        add_jump(builder, node, block_of(blocks, set->targets[i]));
}

static struct node describe_node(struct routine_builder *builder, uint32_t index)
{
    const struct block *block = &builder->inspection->blocks->all[index];
    enum action action = block_exit(builder->inspection->blocks, index)->opcode->action;
    struct node node = {.block = index, .successors = builder->routine->links->len};
    bool is_settled = block->target != NO_BLOCK || block->leaves_program;
    if (action == ACTION_CALL || action == ACTION_INDIRECT_CALL) {
        node.exit = EXIT_CALL;
        builder->needs_pointers |= !is_settled && builder->inspection->blocks->pointers->len;
    } else if (block->target != NO_BLOCK) {
        add_jump(builder, &node, block->target);
    } else if (action == ACTION_INDIRECT_JUMP && !is_settled) {
        add_indirect_jump(builder, &node);
    }
    uint32_t next = index + 1;
    if (block->falls_through)
        g_array_append_val(builder->routine->links, next);
    node.successor_count = builder->routine->links->len - node.successors;
    return node;
}

struct visited_node {
    struct node node;
    uint32_t visited;
};

/* Depth first, leaving the nodes in postorder. */
static void discover(struct routine_builder *builder)
{
    struct routine *routine = builder->routine;
    uint32_t *marks = builder->inspection->workspace->marks,
             seen = inspection_fresh_marks(builder->inspection, 1);
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(struct visited_node));
    g_array_set_size(routine->nodes, 0);
    g_array_set_size(routine->links, 0);
    marks[routine->entry] = seen;
    g_array_append_vals(stack, &(struct visited_node){describe_node(builder, routine->entry)}, 1);
    while (stack->len) {
        struct visited_node *top = &g_array_index(stack, struct visited_node, stack->len - 1);
        if (top->visited == top->node.successor_count) {
            g_array_append_val(routine->nodes, top->node);
            stack->len--;
            continue;
        }
        uint32_t next = g_array_index(routine->links, uint32_t, top->node.successors + top->visited++);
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
    routine_node(routine, 0)->predecessors = 1;
    for (uint32_t i = 0; i < routine->links->len; i++) {
        uint32_t *link = &g_array_index(routine->links, uint32_t, i);
        *link = marks[*link] - first;
        routine_node(routine, *link)->predecessors += routine_node(routine, *link)->predecessors < 2;
    }
    routine->first_in_loop = count;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < routine_node(routine, i)->successor_count; k++) {
            uint32_t next = g_array_index(routine->links, uint32_t, routine_node(routine, i)->successors + k);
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
        give_up(builder, node->block,
                callee ? "calls a subroutine that is recursive" : "nests subroutines too deeply");
        node->calls_by_convention = true;
        return;
    }
    g_ptr_array_add(builder->routine->callees, callee);
    node->callee_count++;
}

static void link_call(struct routine_builder *builder, struct node *node, unsigned depth)
{
    const struct blocks *blocks = builder->inspection->blocks;
    const struct block *block = &blocks->all[node->block];
    const struct pointer_set *set = targets_of(builder, node->block);
    node->callees = builder->routine->callees->len;
    if (block->target != NO_BLOCK) {
        add_callee(builder, node, block->target, depth);
        return;
    }
    for (uint32_t i = 0; set && i < set->count && !block->leaves_program; i++)
        add_callee(builder, node, block_of(blocks, set->targets[i]), depth);
    bool is_unknown = !block->leaves_program && (!set || set->unknown || set->returns);
    builder->inspection->calls_unknown |= is_unknown;
    node->calls_by_convention |= is_unknown || block->leaves_program || set->external;
    if (is_unknown && block_exit(blocks, node->block)->operands[0].reg != REG_RETURN_ADDRESS)
        give_up(builder, node->block,
                "calls an address that is not known, and not by LLVM's calling convention");
}

static void judge_exit(struct routine_builder *builder, struct node *node)
{
    struct inspection *inspection = builder->inspection;
    const struct block *block = &inspection->blocks->all[node->block];
    const struct instruction *instruction = block_exit(inspection->blocks, node->block);
    enum action action = instruction->opcode->action;
    const struct pointer_set *set = targets_of(builder, node->block);
    bool is_settled = block->target != NO_BLOCK || block->leaves_program;
    bool may_tail_call = builder->routine == inspection->body && !inspection->function->is_kernel;
    bool is_unknown_jump =
        action == ACTION_INDIRECT_JUMP && !is_settled && node->exit != EXIT_RETURN && (!set || set->unknown);
    inspection->calls_unknown |= is_unknown_jump;
    if (action == ACTION_UNKNOWN)
        inspection_report(inspection, &rule_undecided, block->end - 1, NULL,
                          "undecided: nothing is known past `%.*s`",
                          SPAN_ARGS(instruction_text(instruction)));
    else if (block->leaves_program && action != ACTION_INDIRECT_JUMP)
        give_up(builder, node->block, "goes to a place that is not an instruction");
    else if (action == ACTION_RELATIVE_JUMP && !is_settled)
        give_up(builder, node->block, "jumps by a distance that is not known");
    else if (is_unknown_jump && !may_tail_call)
        give_up(builder, node->block, "jumps to an address that is not known");
}

static void summarise_block(struct inspection *inspection, struct routine *routine, const struct block *block)
{
    for (uint32_t i = block->first; i < block->end; i++) {
        const struct effects *effects = effects_for(inspection, instruction_at(inspection, i));
        routine->is_quiet &=
            !effects->event_count && !effects->flags && !(effects->waited % (1 << COUNTER_VA_VDST));
        const struct instruction *instruction = instruction_at(inspection, i);
        const struct opcode *opcode = instruction->opcode;
        routine->is_quiet &= opcode->unit >= UNIT_CONTROL && opcode->unit <= UNIT_VALU &&
                             !(opcode->traits & OPCODE_INDEXED) && opcode->action != ACTION_BARRIER &&
                             opcode->action != ACTION_BARRIER_SIGNAL;
        FOR_EACH_USE(use, instruction, true, OPERAND_READ | OPERAND_WRITTEN)
            for (unsigned reg = use.first; reg < use.first + use.count; reg++)
                routine->touched[reg / 64] |= UINT64_C(1) << reg % 64;
    }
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
        else
            judge_exit(builder, node);
        inspection->actions |= inspection->blocks->actions[block->function];
        inspection->units |= inspection->blocks->units[block->function];
        returns |= node->exit == EXIT_RETURN;
        routine->is_quiet &= node->exit != EXIT_CALL && !node->jumps_by_convention;
        if (routine->is_quiet)
            summarise_block(inspection, routine, block);
    }
    routine->is_quiet &= returns;
}

static struct routine *routine_for(struct inspection *inspection, uint32_t entry, unsigned link,
                                   unsigned depth)
{
    uint64_t key = (uint64_t)link << 32 | entry;
    struct routine *routine = g_hash_table_lookup(inspection->routine_by_entry, &key);
    if (routine)
        return routine;
    routine = g_new(struct routine, 1);
    *routine = (struct routine){
        .entry = entry,
        .link = link,
        .nodes = g_array_new(FALSE, FALSE, sizeof(struct node)),
        .links = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
        .callees = g_ptr_array_new(),
        .jumps = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .is_building = true,
    };
    g_ptr_array_add(inspection->routines, routine);
    g_hash_table_insert(inspection->routine_by_entry, g_memdup2(&key, sizeof key), routine);
    if (depth == 0)
        inspection->body = routine;

    struct routine_builder builder = {inspection, routine};
    discover(&builder);
    number_nodes(&builder);
    for (bool again = builder.needs_pointers; again;) {
        again = pointers_resolve(inspection, routine);
        discover(&builder);
        number_nodes(&builder);
    }
    inspection_spend(inspection, routine->nodes->len);
    finish_routine(&builder, inspection->budget < 0 ? CALL_DEPTH_LIMIT : depth);
    routine->is_building = false;
    return routine;
}

static void routine_free(void *pointer)
{
    struct routine *routine = pointer;
    g_array_unref(routine->nodes);
    g_array_unref(routine->links);
    g_ptr_array_unref(routine->callees);
    g_hash_table_unref(routine->jumps);
    g_free(routine->memo);
    g_free(routine);
}

void routines_build(struct inspection *inspection)
{
    inspection->routines = g_ptr_array_new_with_free_func(routine_free);
    inspection->routine_by_entry = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    routine_for(inspection, block_of(inspection->blocks, inspection->function->first),
                inspection->function->is_kernel ? NO_LINK : REG_RETURN_ADDRESS, 0);
}

void routines_free(struct inspection *inspection)
{
    g_ptr_array_unref(inspection->routines);
    g_hash_table_unref(inspection->routine_by_entry);
    g_clear_pointer(&inspection->edges, g_hash_table_unref);
}
