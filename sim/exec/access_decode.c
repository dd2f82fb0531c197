/* Binds the operands of a memory instruction. */
#include "sim/exec/access_plan.h"

enum { SCALAR_OFFSET_BITS = 24 };

/* Operands are bound from left to right. */
struct access_reader {
    const struct decoding *in;
    struct access_plan *plan;
    struct access_form *form;
    unsigned next;
    unsigned operands; /* How many values each lane supplies. */
};

static unsigned words_in(unsigned bytes)
{
    return (bytes + 3) / 4;
}

static bool has_trait(const struct access_reader *reader, enum opcode_trait trait)
{
    return reader->in->opcode->traits & trait;
}

static const struct operand *peek(const struct access_reader *reader)
{
    static const struct operand missing = {.kind = OPERAND_SOURCE, .integer = SOURCE_OTHER};
    const struct instruction *instruction = reader->in->instruction;
    return reader->next < instruction->explicit_count ? &instruction->operands[reader->next] : &missing;
}

static bool take_value(struct access_reader *reader, struct operand_place *place, enum type type, bool vector)
{
    const struct operand *operand = peek(reader);
    reader->next++;
    return place_decode(place, operand, type, (struct selection){0}) &&
           (operand->kind == OPERAND_OFF || (place->kind == PLACE_VECTOR) == vector);
}

static bool take_result(struct access_reader *reader)
{
    struct access_plan *plan = reader->plan;
    plan->result_words = plan->part_count * words_in(plan->size);
    bool discarded = peek(reader)->kind == OPERAND_NULL;
    const struct operand *operand =
        decoding_registers(reader->in, reader->next++, !reader->form->scalar, plan->result_words);
    if (operand) {
        plan->result = place_register(operand->reg, has_trait(reader, OPCODE_D16) ? U16 : U32);
        plan->result.shift = has_trait(reader, OPCODE_D16_HIGH) ? 16 : 0;
    }
    return operand || discarded;
}

/* One operand that holds `values` values. */
static bool take_data(struct access_reader *reader, unsigned values)
{
    struct access_plan *plan = reader->plan;
    unsigned words = values * words_in(plan->size);
    const struct operand *operand = decoding_registers(reader->in, reader->next++, true, words);
    if (!operand || plan->data_words + words > MAX_ACCESS_WORDS)
        return false;
    bool high = has_trait(reader, OPCODE_D16_HIGH) || (operand->flags & OPERAND_HIGH);
    for (unsigned i = 0; i < words; i++) {
        struct operand_place *place = &plan->data[plan->data_words++];
        *place = place_register(operand->reg + i, high ? U16 : U32);
        place->shift = high ? 16 : 0;
    }
    return true;
}

static bool take_descriptor(struct access_reader *reader)
{
    const struct operand *operand =
        decoding_registers(reader->in, reader->next++, false, BUFFER_DESCRIPTOR_WORDS);
    if (operand)
        reader->plan->descriptor = operand->reg;
    return operand;
}

static bool take_lane_offset(struct access_reader *reader, enum type type)
{
    if (!has_trait(reader, OPCODE_ADDS_LANE))
        return take_value(reader, &reader->plan->lane_offset, type, true);
    reader->plan->lane_offset = (struct operand_place){.kind = PLACE_LANE, .type = U32};
    reader->plan->lane_unit = 4;
    return true;
}

/* [result,] address, [data,] [scalar base] */
static bool bind_flat(struct access_reader *reader, enum addressing addressing)
{
    struct access_plan *plan = reader->plan;
    plan->addressing = addressing;
    if (reader->form->returns && !take_result(reader))
        return false;
    bool wide = addressing != ADDRESS_SCRATCH && peek(reader)->count == 2;
    if (!wide && instruction_has(reader->in->instruction, MODIFIER_SCALE_OFFSET))
        plan->lane_unit = plan->size;
    if (!take_lane_offset(reader, wide               ? U64
                                  : plan->is_gfx1250 ? I32
                                                     : U32) ||
        (reader->operands && !take_data(reader, reader->operands)))
        return false;
    return (addressing == ADDRESS_FLAT && reader->next == reader->in->instruction->explicit_count) ||
           take_value(reader, &plan->base, addressing == ADDRESS_SCRATCH ? U32 : U64, false);
}

/* [result,] [address,] [data, [data]] */
static bool bind_lds(struct access_reader *reader)
{
    struct access_plan *plan = reader->plan;
    plan->addressing = ADDRESS_LDS;
    if (plan->part_count == 2) {
        int32_t unit = reader->in->opcode->access.stride;
        plan->offset[0] = unit * (uint8_t)instruction_modifier(reader->in->instruction, MODIFIER_OFFSET0, 0);
        plan->offset[1] = unit * (uint8_t)instruction_modifier(reader->in->instruction, MODIFIER_OFFSET1, 0);
    }
    if (has_trait(reader, OPCODE_ADDS_LANE) || plan->special == SPECIAL_COUNTER)
        plan->base = place_register(REG_M0, plan->is_gfx1250 ? U24 : U16);
    if (reader->form->returns && !take_result(reader))
        return false;
    if (plan->special == SPECIAL_COUNTER)
        return true;
    if (!take_lane_offset(reader, U32))
        return false;
    for (unsigned i = 0; i < reader->operands * plan->part_count; i++)
        if (!take_data(reader, 1))
            return false;
    return true;
}

/* data or result, index and offset, descriptor, scalar offset */
static bool bind_buffer(struct access_reader *reader)
{
    struct access_plan *plan = reader->plan;
    plan->addressing = ADDRESS_BUFFER;
    if (reader->operands ? !take_data(reader, reader->operands) : !take_result(reader))
        return false;
    if (reader->operands && reader->form->returns) {
        plan->result = plan->data[0];
        plan->result_words = words_in(plan->size);
    }
    bool indexed = instruction_modifier(reader->in->instruction, MODIFIER_IDXEN, 0);
    bool offset = instruction_modifier(reader->in->instruction, MODIFIER_OFFEN, 0);
    const struct operand *address = decoding_registers(reader->in, reader->next++, true, indexed + offset);
    if ((indexed || offset) && !address)
        return false;
    if (indexed)
        plan->index = place_register(address->reg, U32);
    if (offset)
        plan->lane_offset = place_register(address->reg + indexed, U32);
    return take_descriptor(reader) && take_value(reader, &plan->base, U32, false);
}

/* result, base or descriptor, [offset] */
static bool bind_scalar(struct access_reader *reader, bool buffer)
{
    struct access_plan *plan = reader->plan;
    plan->addressing = buffer ? ADDRESS_SCALAR_BUFFER : ADDRESS_SCALAR;
    if (!take_result(reader) ||
        !(buffer ? take_descriptor(reader) : take_value(reader, &plan->base, U64, false)))
        return false;
    if (reader->next == reader->in->instruction->explicit_count)
        return true;
    if (instruction_has(reader->in->instruction, MODIFIER_SCALE_OFFSET))
        plan->lane_unit = plan->size;
    if (peek(reader)->kind != OPERAND_INTEGER)
        return take_value(reader, &plan->lane_offset, U32, false);
    plan->offset[0] =
        (int32_t)sign_extend((uint64_t)plan->offset[0] + (uint64_t)peek(reader)->integer, SCALAR_OFFSET_BITS);
    reader->next++;
    return true;
}

static bool read_transposition(struct access_reader *reader)
{
    static const struct transposition transpositions[] = {
        {"global_load_tr_b128", 16, 8, {8, 16}, {4}},    {"global_load_tr16_b128", 16, 8, {8, 16}, {4}},
        {"ds_load_tr16_b128", 16, 8, {8, 16}, {4}},      {"global_load_tr_b64", 8, 8, {8, 16}, {4}},
        {"global_load_tr8_b64", 8, 8, {8, 16}, {4}},     {"ds_load_tr8_b64", 8, 8, {4, 16}, {8}},
        {"global_load_tr6_b96", 6, 16, {0, 4}, {8, 16}}, {"ds_load_tr6_b96", 6, 16, {0, 4}, {8, 16}},
        {"global_load_tr4_b64", 4, 16, {0, 8}, {4, 16}}, {"ds_load_tr4_b64", 4, 16, {0, 8}, {4, 16}},
    };
    reader->plan->special = SPECIAL_TRANSPOSED;
    for (size_t i = 0; i < G_N_ELEMENTS(transpositions); i++)
        if (opcode_matches(reader->in->opcode, transpositions[i].key))
            reader->plan->transposition = &transpositions[i];
    return reader->plan->transposition && !reader->in->wave64;
}

static bool read_transfer(struct access_reader *reader)
{
    const struct opcode *opcode = reader->in->opcode;
    bool store = opcode->action == ACTION_STORE;
    reader->form->kind = store ? ACCESS_STORE : ACCESS_LOAD;
    reader->form->returns = !store;
    reader->operands = store;
    if ((opcode->traits & OPCODE_TRANSPOSES) && !read_transposition(reader))
        return false;
    return (store || opcode->action == ACTION_LOAD) && !(opcode->traits & OPCODE_FORMATTED) &&
           (reader->form->scalar || opcode->access.size <= 4 * MAX_ACCESS_WORDS);
}

static bool read_atomic(struct access_reader *reader)
{
    const struct opcode *opcode = reader->in->opcode;
    struct access_plan *plan = reader->plan;
    if (opcode->operation == STEM_APPEND || opcode->operation == STEM_CONSUME)
        plan->special = SPECIAL_COUNTER;
    plan->atomic = formula_find(opcode);
    if (!plan->atomic)
        return false;
    reader->form->kind = ACCESS_ATOMIC;
    reader->form->returns = reader->in->instruction->has_result;
    reader->operands = plan->atomic->sources[2] ? 2 : 1;
    return true;
}

static bool bind(struct access_reader *reader)
{
    const struct opcode *opcode = reader->in->opcode;
    if (!opcode->access.size ||
        !(opcode->action == ACTION_ATOMIC ? read_atomic(reader) : read_transfer(reader)))
        return false;
    switch (opcode->unit) {
    case UNIT_SMEM:
        return bind_scalar(reader, has_trait(reader, OPCODE_SCALAR_BUFFER));
    case UNIT_DS:
        return bind_lds(reader);
    case UNIT_BUFFER:
        return bind_buffer(reader);
    case UNIT_GLOBAL:
        return bind_flat(reader, ADDRESS_GLOBAL);
    case UNIT_SCRATCH:
        return bind_flat(reader, ADDRESS_SCRATCH);
    case UNIT_FLAT:
        return bind_flat(reader, ADDRESS_FLAT);
    default:
        return false;
    }
}

bool access_decode(const struct decoding *in, struct decoded_operation *out)
{
    const struct instruction *instruction = in->instruction;
    struct access_plan plan = {
        .offset = {instruction_modifier(instruction, MODIFIER_OFFSET, 0)},
        .part_count = in->opcode->access.count,
        .size = in->opcode->access.size,
        .element = in->opcode->type,
        .lane_unit = 1,
        .is_gfx1250 = in->is_gfx1250,
    };
    struct access_form form = {
        .scope = instruction_scope(instruction),
        .hint = instruction_modifier(instruction, MODIFIER_TH, 0),
        .scalar = in->opcode->unit == UNIT_SMEM,
        .is_multicast = in->opcode->traits & OPCODE_MULTICAST,
    };
    struct access_reader reader = {.in = in, .plan = &plan, .form = &form};
    if (!bind(&reader) || reader.next != instruction->explicit_count)
        return false;
    g_assert(plan.part_count <= MAX_ACCESS_PARTS && (form.scalar || plan.result_words <= MAX_ACCESS_WORDS));
    out->operation.accesses_memory = true;
    out->operation.access = form;
    out->plan = arena_copy(in->arena, &plan, sizeof plan);
    return true;
}
