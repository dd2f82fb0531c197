#include "sim/check/order/workgroup/addresses.h"

#include "base/bits.h"
#include "sim/check/order/workgroup/tensor.h"

/* What a pattern is made from. Only tensor copies have more than two tables. */
struct pattern_key {
    const struct item_table *tables[TENSOR_LDS_FIELD_COUNT];
    uint32_t size, second_offset;
};

struct shared_pattern {
    struct pattern_key key;
    const struct byte_pattern *pattern;
    struct numbers starts;
    uint32_t size;
};

static guint hash_key(const void *pointer)
{
    const struct pattern_key *key = pointer;
    guint hash = key->size + key->second_offset;
    for (size_t i = 0; i < G_N_ELEMENTS(key->tables); i++)
        hash = hash * 31 + (key->tables[i] ? key->tables[i]->hash : 0);
    return hash;
}

static gboolean equal_keys(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct pattern_key)) == 0;
}

void address_reader_clear(struct address_reader *reader)
{
    g_clear_pointer(&reader->patterns, g_hash_table_unref);
    g_clear_pointer(&reader->runs, g_array_unref);
    arena_clear(&reader->arena);
}

/* Appends to the reader's runs, and notes in `head` the waves for which those are not exact. */
typedef void (*run_lister)(struct address_reader *reader, const struct pattern_key *key,
                           struct byte_pattern *head);

static const struct shared_pattern *pattern_for(struct address_reader *reader, const struct pattern_key *key,
                                                run_lister list_runs)
{
    if (!reader->patterns) {
        reader->patterns = g_hash_table_new(hash_key, equal_keys);
        reader->runs = g_array_new(FALSE, FALSE, sizeof(struct byte_run));
    }
    struct shared_pattern *shared = g_hash_table_lookup(reader->patterns, key);
    if (shared)
        return shared;
    g_array_set_size(reader->runs, 0);
    struct byte_pattern head = {0};
    list_runs(reader, key, &head);
    uint32_t zeros = UINT32_MAX, ones = UINT32_MAX;
    shared = ARENA_NEW(&reader->arena, struct shared_pattern, 1);
    *shared = (struct shared_pattern){*key, byte_pattern_new(&reader->arena, reader->runs, &head)};
    const struct byte_run *runs = (const struct byte_run *)reader->runs->data;
    for (unsigned i = 0; i < reader->runs->len; i++) {
        zeros &= ~runs[i].first;
        ones &= runs[i].first;
        shared->size = MAX(shared->size, runs[i].size);
    }
    shared->starts = reader->runs->len
                         ? numbers_of(runs->first, runs[reader->runs->len - 1].first, zeros, ones)
                         : ALL_NUMBERS;
    g_hash_table_add(reader->patterns, shared);
    return shared;
}

/* `rough` has the guard, and the bound that holds where addresses are not known. */
static struct byte_reach place_pattern(const struct shared_pattern *shared, const struct value *base,
                                       uint32_t offset, struct byte_reach rough)
{
    struct byte_reach bytes = {shared->pattern, base, rough.guard, offset, rough.size, rough.starts};
    if (!shared->pattern->vague_waves) {
        bytes.size = shared->size;
        bytes.starts = numbers_add(shared->starts, numbers_just(offset));
        if (base)
            bytes.starts = numbers_add(bytes.starts, base->numbers);
    }
    return bytes;
}

/* Tensor copies. */

static const struct {
    uint8_t group, first, bits;
} layout[TENSOR_LDS_FIELD_COUNT] = {
#define X(name, group, first, bits) {group, first, bits},
    TENSOR_LDS_FIELD_LIST(X)
#undef X
};

static uint32_t largest_of(enum tensor_field field)
{
    return UINT32_MAX >> (32 - layout[field].bits);
}

static const struct value *tensor_field_value(struct register_values *registers,
                                              const struct instruction *instruction, enum tensor_field field)
{
    struct value_store *store = registers->store;
    unsigned group = layout[field].group, first = layout[field].first;
    if (group >= instruction->explicit_count || !instruction->operands[group].count)
        return value_constant(store, 0);
    const struct value *word = registers_read(registers, instruction->operands[group].reg + first / 32);
    return value_with(store, VALUE_AND, value_with(store, VALUE_SHIFT_RIGHT, word, first % 32),
                      largest_of(field));
}

/* The key's `size` is 1 for a load, and its `second_offset` has the fields whose tables are bounds. */
static void list_tensor_runs(struct address_reader *reader, const struct pattern_key *key,
                             struct byte_pattern *head)
{
    FOR_EACH_BIT(wave, reader->items->waves) {
        struct tensor_descriptor descriptor = {.bounded = key->second_offset, .is_load = key->size};
        for (unsigned i = 0; i < TENSOR_LDS_FIELD_COUNT; i++) {
            uint64_t entry = table_entry_of_wave(reader->items, key->tables[i], wave);
            descriptor.fields[i] = entry == UNKNOWN_ENTRY ? largest_of(i) : entry;
            descriptor.bounded |= (uint32_t)(entry == UNKNOWN_ENTRY) << i;
        }
        if (descriptor.bounded >> TENSOR_LDS_ADDRESS & 1)
            head->vague_waves |= 1U << wave;
        else if (!tensor_runs(&descriptor, 1U << wave, reader->runs))
            head->bound_waves |= 1U << wave;
    }
}

static struct byte_reach tensor_reach(struct address_reader *reader, struct register_values *registers,
                                      const struct instruction *instruction)
{
    const struct value *address = tensor_field_value(registers, instruction, TENSOR_LDS_ADDRESS);
    struct tabulation start = tabulate(reader->items, address);
    struct pattern_key key = {.size = instruction->opcode->action == ACTION_ASYNC_TO_LDS};
    for (enum tensor_field i = 0; i < TENSOR_LDS_FIELD_COUNT; i++) {
        const struct value *field = tensor_field_value(registers, instruction, i);
        key.tables[i] = i == TENSOR_LDS_ADDRESS ? start.table : known_table(reader->items, field);
        if (!key.tables[i]) {
            key.tables[i] = table_of_number(reader->items, numbers_most(field->numbers));
            key.second_offset |= 1U << i;
        }
    }
    return place_pattern(pattern_for(reader, &key, list_tensor_runs), start.base, 0,
                         (struct byte_reach){.size = INT32_MAX, .starts = address->numbers});
}

unsigned tensor_address_register(const struct instruction *instruction)
{
    return instruction->operands[layout[TENSOR_LDS_ADDRESS].group].reg +
           layout[TENSOR_LDS_ADDRESS].first / 32;
}

bool tensor_may_arrive(struct address_reader *reader, struct register_values *registers,
                       const struct instruction *instruction)
{
    const struct item_table *arrives =
        known_table(reader->items, tensor_field_value(registers, instruction, TENSOR_ARRIVES));
    return arrives && arrives != reader->items->zeros;
}

/* Accesses with an address in each lane. */

/* Each lane has a slot of its own, from M0 on. */
static bool uses_lane_slots(const struct instruction *instruction)
{
    return (instruction->opcode->traits & OPCODE_ADDS_LANE)
               ? instruction->opcode->unit == UNIT_DS
               : instruction->opcode->action == ACTION_COPY_TO_LDS ||
                     instruction_has(instruction, MODIFIER_LDS);
}

static bool is_async(const struct opcode *opcode)
{
    return opcode->action == ACTION_ASYNC_TO_LDS || opcode->action == ACTION_ASYNC_FROM_LDS;
}

bool operand_is_address(const struct instruction *instruction, const struct operand *operand)
{
    const struct opcode *opcode = instruction->opcode;
    unsigned index = operand - instruction->operands;
    if (opcode->unit == UNIT_TENSOR)
        return index < instruction->explicit_count;
    if (uses_lane_slots(instruction))
        return operand->count && operand->reg == REG_M0;
    if (index >= instruction->explicit_count || !operand->count)
        return opcode->unit == UNIT_BUFFER && index + 1 == instruction->explicit_count;
    if (is_async(opcode))
        return index == (opcode->action == ACTION_ASYNC_FROM_LDS);
    if (opcode->unit == UNIT_BUFFER)
        return index > 0;
    return index == instruction->has_result || !register_is_vector(operand->reg);
}

/* Whether the address is the sum of those operands, and the size is known. */
static bool has_plain_address(const struct instruction *instruction)
{
    const struct opcode *opcode = instruction->opcode;
    if (uses_lane_slots(instruction))
        return true;
    return opcode->access.size && opcode->unit != UNIT_IMAGE && opcode->operation != STEM_BVH_STACK &&
           opcode->operation != STEM_APPEND && opcode->operation != STEM_CONSUME &&
           !(opcode->traits & (OPCODE_SOURCE_IN_LDS | OPCODE_ADDS_LANE)) &&
           !instruction_has(instruction, MODIFIER_IDXEN);
}

/* Before any offset. NULL if it is not known. */
static const struct value *address_of(struct register_values *registers,
                                      const struct instruction *instruction, unsigned size)
{
    struct value_store *store = registers->store;
    struct register_reader reader = registers_reader(registers);
    const struct value *sum = value_constant(store, 0);
    if (uses_lane_slots(instruction))
        sum = value_with(store, VALUE_MULTIPLY, value_lane(store, registers->wave64), size == 12 ? 16 : size);
    bool scales = instruction_has(instruction, MODIFIER_SCALE_OFFSET) && !is_async(instruction->opcode);
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        const struct operand *operand = &instruction->operands[i];
        if (!operand_is_address(instruction, operand))
            continue;
        const struct value *term = formula_source(&reader, instruction, operand, 0);
        if (!term)
            return NULL;
        if (scales && register_is_vector(operand->reg))
            term = value_with(store, VALUE_MULTIPLY, term, size);
        sum = value_binary(store, VALUE_ADD, sum, term);
    }
    return sum;
}

/* The key's tables are of the addresses, and of whether each lane is active. */
static void list_lane_runs(struct address_reader *reader, const struct pattern_key *key,
                           struct byte_pattern *head)
{
    head->addresses = key->second_offset ? NULL : key->tables[0];
    head->lane_size = key->size;
    for (unsigned item = 0; item < reader->items->count; item++) {
        uint64_t address = table_entry(key->tables[0], item);
        uint32_t wave = 1U << (item >> reader->items->wave_shift);
        if (table_entry(key->tables[1], item) == 0)
            continue;
        struct byte_run runs[2] = {{(int32_t)address, key->size, wave},
                                   {(int32_t)(address + key->second_offset), key->size, wave}};
        if (address == UNKNOWN_ENTRY)
            head->vague_waves |= wave;
        else
            g_array_append_vals(reader->runs, runs, key->second_offset ? 2 : 1);
    }
}

struct byte_reach reach_of_access(struct address_reader *reader, struct register_values *registers,
                                  const struct instruction *instruction)
{
    const struct opcode *opcode = instruction->opcode;
    if (opcode->unit == UNIT_TENSOR)
        return tensor_reach(reader, registers, instruction);
    const struct value *is_active = registers_lane_is_active(registers);
    struct pattern_key key = {{NULL, known_table(reader->items, is_active)},
                              MAX(opcode->access.size, uses_lane_slots(instruction) ? 4 : 1)};
    uint32_t offset = instruction_modifier(instruction, MODIFIER_OFFSET, 0), constant = 0;
    if (opcode->access.count == 2) {
        offset = opcode->access.stride * instruction_modifier(instruction, MODIFIER_OFFSET0, 0);
        key.second_offset =
            opcode->access.stride * instruction_modifier(instruction, MODIFIER_OFFSET1, 0) - offset;
    }
    const struct value *address =
        has_plain_address(instruction) ? address_of(registers, instruction, key.size) : NULL;
    struct byte_reach rough = {.size = key.size, .starts = ALL_NUMBERS};
    if (is_active->variation == VARIES_BY_LANE && (!key.tables[1] || key.tables[1]->unknowns) &&
        (opcode->action != ACTION_LOAD || uses_lane_slots(instruction)))
        rough.guard = is_active;
    struct tabulation lanes = {0};
    if (address) {
        rough.starts = numbers_add(address->numbers, numbers_just(offset));
        rough.starts =
            numbers_unite(rough.starts, numbers_add(rough.starts, numbers_just(key.second_offset)));
        lanes = tabulate(reader->items, value_base(address, &constant));
    }
    key.tables[0] = lanes.table;
    return place_pattern(pattern_for(reader, &key, list_lane_runs), lanes.base, offset + constant, rough);
}
