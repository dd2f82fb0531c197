#include "sim/fix/pc_values.h"

#include "isa/register_uses.h"
#include "sim/fix/twin_value.h"

enum { SCALARS = REG_FLAT_SCRATCH, SETUP_REACH = 32, ARRIVAL_LIMIT = 16 };

struct pc_path {
    uint32_t statement;
    struct twin_value registers[SCALARS];
};

struct pc_walk {
    const struct revision *revision;
    GArray *paths;        /* struct pc_path, still to be followed. */
    bool *is_target;      /* By statement. */
    GHashTable *arrivals; /* By such a statement: a GArray of the struct pc_path that have reached it. */
};

static bool is_pointer(struct twin_value value)
{
    return value.kind >= TWIN_PC;
}

static bool names_label(const struct instruction *instruction, const struct operand *operand)
{
    struct span text =
        span_between(instruction->text + operand->column, span_end(instruction_text(instruction)));
    const char *end = memchr(text.start, ',', text.length);
    text = end ? span_between(text.start, end) : text;
    /* A name alone may be a constant. */
    return memchr(text.start, '@', text.length) ||
           (text.length > 1 && !g_ascii_isdigit(*text.start) && memchr(text.start + 1, '-', text.length - 1));
}

/* One instruction as it was and as it is. */
struct twin_instruction {
    const struct instruction *before, *after;
};

static struct twin_value value_of(const struct pc_path *path, struct twin_instruction twin, unsigned index)
{
    const struct operand *operand = &twin.before->operands[index];
    if (operand->kind == OPERAND_INTEGER) {
        uint32_t before = operand->integer, after = twin.after->operands[index].integer;
        return (struct twin_value){before, after, TWIN_NUMBER,
                                   before != after || names_label(twin.before, operand)};
    }
    bool is_scalar = operand->kind == OPERAND_REGISTER && operand->reg < SCALARS;
    return is_scalar
               ? path->registers[operand->reg]
               : (struct twin_value){.kind = operand->kind == OPERAND_NULL ? TWIN_NUMBER : TWIN_UNKNOWN};
}

static struct twin_value sum_of(struct twin_value a, struct twin_value b, bool subtracts)
{
    if (a.kind == TWIN_UNKNOWN || b.kind == TWIN_UNKNOWN || (is_pointer(b) && (subtracts || is_pointer(a))))
        return (struct twin_value){0};
    uint32_t sign = subtracts ? UINT32_MAX : 1;
    return (struct twin_value){a.before + sign * b.before, a.after + sign * b.after,
                               is_pointer(a) || is_pointer(b) ? TWIN_ADDRESS : TWIN_NUMBER,
                               a.is_by_label || b.is_by_label};
}

/* What a scalar instruction leaves in its first operand, where that is plain. */
static struct twin_value result_of(const struct pc_path *path, struct twin_instruction twin)
{
    const struct opcode *opcode = twin.before->opcode;
    struct twin_value unknown = {0},
                      source = twin.before->explicit_count > 1 ? value_of(path, twin, 1) : unknown;
    if (opcode->unit != UNIT_SALU)
        return unknown;
    switch (opcode->stem) {
    case STEM_MOV:
        return source;
    case STEM_MOVK:
    case STEM_ADDK:
        source.before = (uint32_t)(int16_t)source.before;
        source.after = (uint32_t)(int16_t)source.after;
        return opcode->stem == STEM_MOVK ? source : sum_of(value_of(path, twin, 0), source, false);
    case STEM_ADD:
    case STEM_SUB:
        return sum_of(source, value_of(path, twin, 2), opcode->stem == STEM_SUB);
    case STEM_ABS:
        return source.kind == TWIN_NUMBER
                   ? sum_of((struct twin_value){.kind = TWIN_NUMBER}, source, (int32_t)source.before < 0)
                   : unknown;
    default:
        return unknown;
    }
}

/* A memory instruction adds its offsets, and any register that is not the address itself is one. */
static bool access_holds(const struct revision *revision, const struct pc_path *path,
                         struct twin_instruction twin, unsigned base)
{
    struct twin_value address = value_of(path, twin, base);
    struct twin_value offset = {instruction_modifier(twin.before, MODIFIER_OFFSET, 0),
                                instruction_modifier(twin.after, MODIFIER_OFFSET, 0), TWIN_NUMBER};
    bool is_exact = twin.before->opcode->unit == UNIT_SMEM;
    if (is_exact && base + 1 < twin.before->explicit_count) {
        struct twin_value more = value_of(path, twin, base + 1);
        is_exact = more.kind == TWIN_NUMBER;
        offset = is_exact ? sum_of(offset, more, false) : offset;
    }
    address = offset.before || offset.after ? sum_of(address, offset, false) : address;
    return reads_the_same(revision, address, is_exact);
}

static bool use_holds(const struct revision *revision, const struct pc_path *path,
                      struct twin_instruction twin, unsigned index)
{
    const struct opcode *opcode = twin.before->opcode;
    struct twin_value value = value_of(path, twin, index);
    if (action_transfers_control(opcode->action))
        return leads_to_same(revision, value, true);
    if (opcode->action == ACTION_PREFETCH || opcode->stem == STEM_CMP || opcode->stem == STEM_CMPX)
        return true;
    if (action_accesses_memory(opcode->action) && twin.before->operands[index].count == 2)
        return access_holds(revision, path, twin, index);
    /* A function's address may be kept or passed on, and so may the way back from a call. */
    bool only_copies = opcode->stem == STEM_MOV || opcode->stem == STEM_WRITELANE ||
                       opcode->stem == STEM_CSELECT || opcode->stem == STEM_CMOV ||
                       opcode->stem == STEM_CNDMASK || opcode->stem == STEM_PACKED_MOV;
    return only_copies && value.kind != TWIN_PC ? leads_to_same(revision, value, true)
                                                : survives_any_offset(revision, value);
}

/* False if the statement uses an address that does not hold. */
static bool step(const struct revision *revision, struct pc_path *path)
{
    uint32_t now = revision->own[path->statement];
    if (now == revision->after->statement_count || revision->originals[now] != path->statement)
        return true;
    struct twin_instruction twin = {revision->before->statements[path->statement].instruction,
                                    revision->after->statements[now].instruction};
    if (twin.before->opcode->unit == UNIT_CONTROL)
        return true;
    struct twin_value result = result_of(path, twin);
    for (unsigned i = 0; i < twin.before->explicit_count && !is_pointer(result); i++)
        if ((twin.before->operands[i].flags & OPERAND_READ) && is_pointer(value_of(path, twin, i)) &&
            !use_holds(revision, path, twin, i))
            return false;
    FOR_EACH_USE(use, twin.before, false, OPERAND_WRITTEN)
        for (unsigned reg = use.first; reg < MIN(use.first + use.count, SCALARS); reg++)
            path->registers[reg] =
                use.operand == twin.before->operands && reg == use.first ? result : (struct twin_value){0};
    return true;
}

static bool has_pointer(const struct pc_path *path)
{
    for (unsigned reg = 0; reg < SCALARS; reg++)
        if (is_pointer(path->registers[reg]))
            return true;
    return false;
}

/* A long branch of unknown direction takes the size of its distance only where that is negative. */
static bool is_ruled_out(const struct pc_path *path, const struct instruction *instruction)
{
    if (instruction->opcode->stem != STEM_ABS || instruction->opcode->unit != UNIT_SALU)
        return false;
    struct twin_value distance = value_of(path, (struct twin_instruction){instruction, instruction}, 1);
    return distance.kind == TWIN_NUMBER && (int32_t)distance.before >= 0;
}

static bool is_same_value(struct twin_value a, struct twin_value b)
{
    return a.kind == b.kind && a.before == b.before && a.after == b.after;
}

static bool have_same_pointers(const struct pc_path *a, const struct pc_path *b)
{
    for (unsigned reg = 0; reg < SCALARS; reg++)
        if ((is_pointer(a->registers[reg]) || is_pointer(b->registers[reg])) &&
            !is_same_value(a->registers[reg], b->registers[reg]))
            return false;
    return true;
}

enum arrival { ARRIVAL_NEW, ARRIVAL_KNOWN, ARRIVAL_TOO_MANY };

/* Paths with the same addresses are joined, and keep only the numbers that they agree on. */
static enum arrival arrive(struct pc_walk *walk, struct pc_path *path)
{
    void *key = GUINT_TO_POINTER(path->statement);
    if (!g_hash_table_contains(walk->arrivals, key))
        g_hash_table_insert(walk->arrivals, key, g_array_new(FALSE, FALSE, sizeof(struct pc_path)));
    GArray *earlier = g_hash_table_lookup(walk->arrivals, key);
    for (unsigned i = 0; i < earlier->len; i++) {
        struct pc_path *known = &g_array_index(earlier, struct pc_path, i);
        if (!have_same_pointers(known, path))
            continue;
        bool changed = false;
        for (unsigned reg = 0; reg < SCALARS; reg++)
            if (known->registers[reg].kind != TWIN_UNKNOWN &&
                !is_same_value(known->registers[reg], path->registers[reg])) {
                known->registers[reg] = (struct twin_value){0};
                changed = true;
            }
        *path = *known;
        return changed ? ARRIVAL_NEW : ARRIVAL_KNOWN;
    }
    if (earlier->len == ARRIVAL_LIMIT)
        return ARRIVAL_TOO_MANY;
    g_array_append_val(earlier, *path);
    return ARRIVAL_NEW;
}

/* For an address that a loop keeps moving. */
static bool all_survive_any_offset(const struct revision *revision, const struct pc_path *path)
{
    for (unsigned reg = 0; reg < SCALARS; reg++)
        if (is_pointer(path->registers[reg]) && !survives_any_offset(revision, path->registers[reg]))
            return false;
    return true;
}

static uint32_t follow(struct pc_walk *walk, struct pc_path path)
{
    const struct program *program = walk->revision->before;
    while (path.statement < program->statement_count) {
        const struct statement *statement = &program->statements[path.statement];
        enum arrival arrival = walk->is_target[path.statement] ? arrive(walk, &path) : ARRIVAL_NEW;
        if (arrival != ARRIVAL_NEW)
            return arrival == ARRIVAL_KNOWN || all_survive_any_offset(walk->revision, &path) ? NO_STATEMENT
                                                                                             : path.statement;
        if (is_ruled_out(&path, statement->instruction))
            break;
        if (!step(walk->revision, &path))
            return path.statement;
        if (statement->instruction->has_result && !has_pointer(&path))
            break;
        uint32_t next = path.statement + 1;
        path.statement = statement->target;
        if (action_has_target(statement->instruction->opcode->action))
            g_array_append_val(walk->paths, path);
        path.statement = instruction_falls_through(statement->instruction) ? next : NO_STATEMENT;
    }
    return NO_STATEMENT;
}

/* With the numbers that the straight code before the statement has set. */
static struct pc_path path_up_to(const struct revision *revision, uint32_t statement)
{
    const struct program *program = revision->before;
    struct pc_path path = {statement};
    while (path.statement > look_back_to(statement, SETUP_REACH, 0) &&
           !program_label_at(program, path.statement) &&
           !action_transfers_control(program->statements[path.statement - 1].instruction->opcode->action))
        path.statement--;
    for (; path.statement < statement; path.statement++)
        step(revision, &path);
    return path;
}

/* An instruction's `size` does not allow for a 64-bit literal. */
static uint32_t end_of(const struct program *program, uint32_t statement)
{
    const struct statement *at = &program->statements[statement];
    enum { LONGEST = 12 };
    uint32_t next = address_of_statement(program, statement + 1);
    bool may_be_long = program->expanded && at->instruction->opcode->action == ACTION_RELATIVE_JUMP;
    return may_be_long && next - at->address <= LONGEST ? next : at->address + at->instruction->size;
}

static struct twin_value pc_after(const struct revision *revision, uint32_t statement, enum twin_kind kind)
{
    return (struct twin_value){end_of(revision->before, statement),
                               end_of(revision->after, revision->own[statement]), kind};
}

static uint32_t follow_from(struct pc_walk *walk, uint32_t start)
{
    const struct revision *revision = walk->revision;
    const struct statement *statement = &revision->before->statements[start];
    enum action action = statement->instruction->opcode->action;
    struct pc_path path = path_up_to(revision, start);
    if (action == ACTION_RELATIVE_JUMP) {
        struct twin_instruction twin = {statement->instruction,
                                        revision->after->statements[revision->own[start]].instruction};
        struct twin_value pc = pc_after(revision, start, TWIN_PC),
                          target = sum_of(pc, value_of(&path, twin, 0), false);
        return (is_pointer(target) ? leads_to_same(revision, target, true)
                                   : survives_any_offset(revision, pc))
                   ? NO_STATEMENT
                   : start;
    }
    const struct operand *pair = statement->instruction->operands;
    if (!pair->count || pair->reg >= SCALARS)
        return NO_STATEMENT;
    path.registers[pair->reg] = pc_after(revision, start, action == ACTION_CALL ? TWIN_LINK : TWIN_PC);
    path.statement = action == ACTION_CALL ? statement->target : start + 1;
    g_hash_table_remove_all(walk->arrivals);
    g_array_append_val(g_array_set_size(walk->paths, 0), path);
    uint32_t stray = NO_STATEMENT;
    while (walk->paths->len && stray == NO_STATEMENT) {
        path = g_array_index(walk->paths, struct pc_path, walk->paths->len - 1);
        g_array_set_size(walk->paths, walk->paths->len - 1);
        stray = follow(walk, path);
    }
    return stray;
}

uint32_t first_stray_pc_value(const struct revision *revision)
{
    const struct program *program = revision->before;
    g_autoptr(GArray) paths = g_array_new(FALSE, FALSE, sizeof(struct pc_path));
    g_autoptr(GHashTable) arrivals = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_autofree bool *is_target = g_new0(bool, program->statement_count + 1);
    for (uint32_t i = 0; i < program->statement_count; i++)
        is_target[MIN(program->statements[i].target, program->statement_count)] = true;
    struct pc_walk walk = {revision, paths, is_target, arrivals};
    uint32_t stray = NO_STATEMENT;
    for (uint32_t i = 0; i < program->statement_count && stray == NO_STATEMENT; i++)
        if (instruction_reads_pc(program->statements[i].instruction))
            stray = follow_from(&walk, i);
    return stray;
}
