#include "sim/check/values/registers.h"

const struct value *registers_read(struct register_values *registers, unsigned reg)
{
    if (reg == REG_BANKS)
        return value_constant(registers->store, registers->vgpr_msbs);
    if (!registers->of[reg])
        registers->of[reg] = launch_value(registers->store, registers->launch, reg);
    return registers->of[reg];
}

const struct value *registers_lane_is_active(struct register_values *registers)
{
    const struct value *exec[2] = {registers_read(registers, REG_EXEC),
                                   registers_read(registers, REG_EXEC + 1)};
    return value_lane_is_in(registers->store, exec, registers->wave64);
}

/* Whether `test` is `condition`, or one of the tests that it demands together. */
static bool demands(const struct value *condition, const struct value *test, unsigned depth)
{
    bool is_both = condition->kind == VALUE_AND ||
                   (condition->kind == VALUE_SELECT && value_is(condition->operands[2], 0));
    return condition == test || (depth && is_both &&
                                 (demands(condition->operands[0], test, depth - 1) ||
                                  demands(condition->operands[1], test, depth - 1)));
}

/* Passes over what the register holds in lanes that are not active. */
static const struct value *read_active(void *context, unsigned reg)
{
    enum { NESTED_BRANCHES = 3 };
    struct register_values *registers = context;
    const struct value *value = registers_read(registers, reg);
    while (register_is_vector(reg) && value->kind == VALUE_SELECT) {
        const struct value *is_active = registers_lane_is_active(registers), *test = value->operands[0];
        if (demands(is_active, test, NESTED_BRANCHES))
            value = value->operands[1];
        else if (!value_is_constant(is_active) &&
                 demands(is_active, value_not(registers->store, test), NESTED_BRANCHES))
            value = value->operands[2];
        else
            break;
    }
    return value;
}

static const struct value *read_lane(void *context, unsigned reg, const struct value *lane)
{
    struct register_values *registers = context;
    const struct value *value = registers_read(registers, reg),
                       *own = value_lane(registers->store, registers->wave64);
    /* Passes over what v_writelane put in other lanes. */
    while (value_is_constant(lane) && value->kind == VALUE_SELECT &&
           value->operands[0]->kind == VALUE_WITHIN && value->operands[0]->operands[0] == own) {
        const struct value *const *run = value->operands[0]->operands;
        value =
            value->operands[value_apply(VALUE_WITHIN, lane->number, run[1]->number, run[2]->number) ? 1 : 2];
    }
    return value_in_lane(registers->store, value, lane);
}

struct register_reader registers_reader(struct register_values *registers)
{
    return (struct register_reader){registers->store,  registers->program->target,
                                    registers->wave64, registers->vgpr_msbs,
                                    read_active,       read_lane,
                                    registers};
}

/* NULL if it is not known. */
static const struct value *vector_after(struct register_values *registers,
                                        const struct instruction *instruction, unsigned reg,
                                        const struct value *result)
{
    struct value_store *store = registers->store;
    const struct value *is_written = registers_lane_is_active(registers);
    if (instruction->opcode->stem == STEM_WRITELANE) {
        struct register_reader reader = registers_reader(registers);
        const struct value *lane = formula_source(&reader, instruction, &instruction->operands[2], 0);
        result = formula_source(&reader, instruction, &instruction->operands[1], 0);
        if (!lane || !result)
            return NULL;
        is_written = value_equal(store, value_lane(store, registers->wave64),
                                 value_with(store, VALUE_AND, lane, registers->wave64 ? 63 : 31));
    }
    result = value_select(store, is_written, result, registers_read(registers, reg));
    return result->depth <= MAX_VALUE_DEPTH ? result : NULL;
}

void registers_step(struct register_values *registers, uint32_t index, uint32_t site)
{
    const struct statement *statement = &registers->program->statements[index];
    struct register_reader reader = registers_reader(registers);
    struct register_run runs[MAX_WRITTEN_RUNS];
    unsigned run_count = formula_writes(&reader, statement->instruction, runs);
    const struct value *results[REG_COUNT];
    for (const struct register_run *run = runs; run < runs + run_count; run++)
        for (unsigned reg = run->first; reg < run->first + run->count; reg++) {
            const struct value *result = formula_result(&reader, statement, reg);
            if (register_is_vector(reg))
                result = vector_after(
                    registers, statement->instruction, reg,
                    result ? result : register_leaf(registers->store, VALUE_RESULT, reg, index, site));
            results[reg] = result ? result : register_leaf(registers->store, VALUE_RESULT, reg, index, site);
        }
    for (const struct register_run *run = runs; run < runs + run_count; run++) {
        memcpy(&registers->of[run->first], &results[run->first], run->count * sizeof(const struct value *));
        /* Banks that are not known make the function undecided anyway. */
        if (run->first == REG_BANKS)
            registers->vgpr_msbs = results[REG_BANKS]->numbers.ones;
    }
}
