#include "sim/check/order/loop_sources.h"

#include "isa/register_uses.h"
#include "isa/vgpr_banks.h"
#include "sim/check/paths/pointers.h"
#include "sim/check/paths/values.h"

/* The statements are taken in the order of the text. Each array has a set of enum loop_source by register. */
struct loop_scan {
    struct inspection *inspection;
    const struct loop_question *question;
    uint8_t now[REG_COUNT];
    uint8_t bypassed[REG_COUNT]; /* What a path that branches round the writes so far has instead. */
    uint8_t written[REG_COUNT];  /* FROM_THIS_TRIP for those that the loop writes. */
    bool is_joined[LONGEST_POLLING_LOOP], starts_inner_loop[LONGEST_POLLING_LOOP];
    uint32_t bypass_end;
    unsigned banks;
};

bool is_spill_or_reload(struct inspection *inspection, uint32_t statement)
{
    enum unit unit = instruction_at(inspection, statement)->opcode->unit;
    return (unit == UNIT_SCRATCH || unit == UNIT_BUFFER) &&
           memory_reached(inspection, statement) == REACHES_SCRATCH;
}

static void add_to_all(uint8_t *restrict into, const uint8_t *restrict from)
{
    for (unsigned reg = 0; reg < REG_COUNT; reg++)
        into[reg] |= from[reg];
}

/* Of one half of a VOPD pair, or of a whole instruction that is none. */
static unsigned sources_of(const struct loop_scan *scan, const struct instruction *instruction)
{
    unsigned all = 0;
    /* A compiled loop ends so, with all its lanes active again. Those that leave are in the other source. */
    bool retires_lanes =
        instruction->opcode->stem == STEM_AND_NOT1 && instruction->operands[0].reg == REG_EXEC;
    FOR_EACH_USE(use, instruction, scan->inspection->rules.wave64, OPERAND_READ) {
        if (use.half != instruction)
            break;
        /* A vector instruction's result does not follow from EXEC in any way that matters here. */
        if (use.first == REG_EXEC &&
            (retires_lanes || ((use.operand->flags & OPERAND_HIDDEN) && use.half->opcode->unit > UNIT_SALU)))
            continue;
        unsigned own = 0;
        for (unsigned reg = use_in_bank(&use, scan->banks), i = 0; i < use.count; i++)
            own |= scan->now[reg + i];
        all |= own | (own == FROM_THIS_TRIP ? FROM_PROGRESS : 0);
    }
    return all;
}

static unsigned result_of(const struct loop_scan *scan, uint32_t statement, unsigned sources)
{
    const struct instruction *instruction = instruction_at(scan->inspection, statement);
    const struct opcode *opcode = instruction->opcode;
    if (statement == scan->question->load)
        return FROM_THIS_TRIP | FROM_THE_LOAD;
    if (opcode->action < ACTION_LOAD || opcode->action == ACTION_GET_PC)
        return (sources & ~FROM_PROGRESS) |
               (opcode->stem == STEM_GETREG || opcode->stem == STEM_CLOCK ? FROM_THIS_TRIP : 0);
    /* The scalar cache is for memory that does not change. */
    bool is_steady = opcode->action == ACTION_LOAD &&
                     (opcode->unit == UNIT_SMEM
                          ? !(effects_for(scan->inspection, instruction)->tag & TAG_POLL)
                          : !scan->question->spills && is_spill_or_reload(scan->inspection, statement));
    return is_steady ? sources & FROM_THIS_TRIP : FROM_THIS_TRIP;
}

static void write_register(struct loop_scan *scan, uint32_t statement, unsigned reg, unsigned result)
{
    if (statement < scan->bypass_end)
        scan->bypassed[reg] |= FROM_THIS_TRIP;
    scan->now[reg] = result;
    scan->written[reg] = FROM_THIS_TRIP;
}

static unsigned step(struct loop_scan *scan, uint32_t index)
{
    const struct statement *statement = &scan->inspection->program->statements[index];
    const struct instruction *instruction = statement->instruction;
    enum action action = instruction->opcode->action;
    if (scan->is_joined[index - scan->question->first])
        add_to_all(scan->now, scan->bypassed);
    if (scan->starts_inner_loop[index - scan->question->first])
        add_to_all(scan->now, scan->written);
    if (index == scan->bypass_end)
        memset(scan->bypassed, 0, sizeof scan->bypassed);
    unsigned sources[] = {sources_of(scan, instruction),
                          instruction->dual ? sources_of(scan, instruction->dual) : 0};
    FOR_EACH_USE(use, instruction, scan->inspection->rules.wave64, OPERAND_WRITTEN)
        for (unsigned reg = use_in_bank(&use, scan->banks), i = 0; i < use.count; i++)
            write_register(scan, index, reg + i, result_of(scan, index, sources[use.half != instruction]));
    if (action_is_call(action))
        for (unsigned reg = 0; reg < REG_COUNT; reg++)
            write_register(scan, index, reg, scan->now[reg] | FROM_THIS_TRIP);
    if (statement->target > index && statement->target < scan->question->end) {
        add_to_all(scan->bypassed, scan->now);
        scan->is_joined[statement->target - scan->question->first] = true;
        scan->bypass_end = MAX(scan->bypass_end, statement->target);
    } else if (statement->target > scan->question->first && statement->target <= index) {
        scan->starts_inner_loop[statement->target - scan->question->first] = true;
    }
    if (action == ACTION_SET_VGPR_MSB)
        scan->banks = banks_after(instruction, scan->banks);
    return sources[0] | sources[1];
}

void loop_sources_find(struct inspection *inspection, const struct loop_question *question,
                       uint8_t sources[LONGEST_POLLING_LOOP])
{
    struct loop_scan scan = {inspection, question};
    int banks =
        inspection_has(inspection, ACTION_SET_VGPR_MSB) ? values_banks_at(inspection, question->first) : 0;
    for (unsigned i = 0; question->elsewhere && i < question->elsewhere->len; i++)
        FOR_EACH_USE(use, instruction_at(inspection, g_array_index(question->elsewhere, uint32_t, i)),
                     inspection->rules.wave64, OPERAND_WRITTEN)
            memset(&scan.written[use_in_bank(&use, MAX(banks, 0))], FROM_THIS_TRIP, use.count);
    /* The first trip shows what comes round to the second. */
    for (unsigned trip = 0; trip < 2; trip++) {
        scan.banks = MAX(banks, 0);
        scan.bypass_end = 0;
        for (uint32_t i = question->first; i < question->end; i++)
            sources[i - question->first] = step(&scan, i);
        add_to_all(scan.now, scan.written);
    }
}
