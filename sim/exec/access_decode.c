/* Reads what a memory instruction does from its mnemonic, and binds its operands. */
#include "sim/exec/access_plan.h"

enum { MAX_SCALAR_BYTES = 64, SCALAR_OFFSET_BITS = 24 };

/* Operands are bound from left to right. */
struct reader {
    const struct decoding *in;
    struct access_plan *plan;
    struct access_form *form;
    unsigned next;
    unsigned half;     /* 1 + the half of a register that a d16 form uses; 0 in other forms. */
    bool by_lane;      /* An addtid form. */
    unsigned operands; /* How many values each lane supplies. */
};

static unsigned words_in(unsigned bytes)
{
    return (bytes + 3) / 4;
}

static const struct operand *peek(const struct reader *reader)
{
    static const struct operand missing = {.kind = OPERAND_SOURCE, .integer = SOURCE_OTHER};
    const struct instruction *instruction = reader->in->instruction;
    return reader->next < instruction->explicit_count ? &instruction->operands[reader->next] : &missing;
}

static bool take_value(struct reader *reader, struct place *place, enum type type, bool vector)
{
    const struct operand *operand = peek(reader);
    reader->next++;
    return place_decode(place, operand, type, (struct selection){0}) &&
           (operand->kind == OPERAND_OFF || (place->kind == PLACE_VECTOR) == vector);
}

static bool take_result(struct reader *reader)
{
    struct access_plan *plan = reader->plan;
    plan->result_words = plan->part_count * words_in(plan->size);
    bool discarded = peek(reader)->kind == OPERAND_NULL;
    const struct operand *operand =
        decoding_registers(reader->in, reader->next++, !reader->form->scalar, plan->result_words);
    if (operand) {
        plan->result = place_register(operand->reg, reader->half ? U16 : U32);
        plan->result.shift = reader->half == 2 ? 16 : 0;
    }
    return operand || discarded;
}

/* One operand that holds `values` values. */
static bool take_data(struct reader *reader, unsigned values)
{
    struct access_plan *plan = reader->plan;
    unsigned words = values * words_in(plan->size);
    const struct operand *operand = decoding_registers(reader->in, reader->next++, true, words);
    if (!operand || plan->data_words + words > MAX_ACCESS_WORDS)
        return false;
    bool high = reader->half == 2 || (operand->flags & OPERAND_HIGH);
    for (unsigned i = 0; i < words; i++) {
        struct place *place = &plan->data[plan->data_words++];
        *place = place_register(operand->reg + i, high ? U16 : U32);
        place->shift = high ? 16 : 0;
    }
    return true;
}

static bool take_descriptor(struct reader *reader)
{
    const struct operand *operand =
        decoding_registers(reader->in, reader->next++, false, BUFFER_DESCRIPTOR_WORDS);
    if (operand)
        reader->plan->descriptor = operand->reg;
    return operand;
}

static bool take_lane_offset(struct reader *reader, enum type type)
{
    if (!reader->by_lane)
        return take_value(reader, &reader->plan->lane_offset, type, true);
    reader->plan->lane_offset = (struct place){.kind = PLACE_LANE, .type = U32};
    reader->plan->lane_scale = 2;
    return true;
}

/* [result,] address, [data,] [scalar base] */
static bool bind_flat(struct reader *reader, enum addressing addressing)
{
    struct access_plan *plan = reader->plan;
    plan->addressing = addressing;
    if (reader->form->returns && !take_result(reader))
        return false;
    bool wide = addressing != ADDRESS_SCRATCH && peek(reader)->count == 2;
    if (!take_lane_offset(reader, wide ? U64 : U32) ||
        (reader->operands && !take_data(reader, reader->operands)))
        return false;
    return addressing == ADDRESS_FLAT ||
           take_value(reader, &plan->base, addressing == ADDRESS_SCRATCH ? U32 : U64, false);
}

/* [result,] [address,] [data, [data]] */
static bool bind_lds(struct reader *reader, unsigned stride)
{
    struct access_plan *plan = reader->plan;
    plan->addressing = ADDRESS_LDS;
    if (plan->part_count == 2) {
        uint32_t unit = stride * plan->size;
        plan->offset[0] =
            (int32_t)(unit * instruction_modifier(reader->in->instruction, MODIFIER_OFFSET0, 0));
        plan->offset[1] =
            (int32_t)(unit * instruction_modifier(reader->in->instruction, MODIFIER_OFFSET1, 0));
    }
    if (reader->by_lane || plan->special == SPECIAL_COUNTER)
        plan->base = place_register(REG_M0, U16);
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
static bool bind_buffer(struct reader *reader)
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
static bool bind_scalar(struct reader *reader, bool buffer)
{
    struct access_plan *plan = reader->plan;
    plan->addressing = buffer ? ADDRESS_SCALAR_BUFFER : ADDRESS_SCALAR;
    if (!take_result(reader) ||
        !(buffer ? take_descriptor(reader) : take_value(reader, &plan->base, U64, false)))
        return false;
    if (reader->next == reader->in->instruction->explicit_count)
        return true;
    if (peek(reader)->kind != OPERAND_INTEGER)
        return take_value(reader, &plan->lane_offset, U32, false);
    plan->offset[0] =
        (int32_t)sign_extend((uint64_t)plan->offset[0] + (uint64_t)peek(reader)->integer, SCALAR_OFFSET_BITS);
    reader->next++;
    return true;
}

/* `rest` follows "load" or "store", and has lost all but its type: "_u8", "_b96". */
static bool read_size(struct access_plan *plan, const char *rest)
{
    if (rest[0] != '_' || !rest[1] || !strchr("biu", rest[1]))
        return false;
    uint64_t bits;
    if (!span_number(span_of(rest + 2), 8 * MAX_SCALAR_BYTES, &bits) || bits < 8)
        return false;
    plan->size = bits / 8;
    plan->element = bits == 8 ? (rest[1] == 'i' ? I8 : U8) : bits == 16 ? (rest[1] == 'i' ? I16 : U16) : U32;
    return true;
}

static bool read_transfer(struct reader *reader, struct spelling *words, bool store)
{
    reader->form->kind = store ? ACCESS_STORE : ACCESS_LOAD;
    reader->form->returns = !store;
    reader->operands = store;
    reader->half = spelling_take(words, "_d16_hi") ? 2 : spelling_take(words, "_d16");
    reader->by_lane = spelling_take(words, "_addtid");
    if (!reader->in->wave64 && !strcmp(words->name, "global_load_tr_b128") && spelling_take(words, "_tr"))
        reader->plan->special = SPECIAL_TRANSPOSED;
    const char *rest = spelling_stem(words) + strlen(store ? "store" : "load");
    return read_size(reader->plan, rest) &&
           (reader->form->scalar || reader->plan->size <= 4 * MAX_ACCESS_WORDS);
}

static bool read_atomic(struct reader *reader, struct spelling *words)
{
    struct access_plan *plan = reader->plan;
    spelling_take(words, "atomic_");
    spelling_take(words, "_rtn");
    bool packed = spelling_take(words, "pk_");
    const char *name = words->prefixed;
    if (!strcmp(name, "ds_append") || !strcmp(name, "ds_consume")) {
        plan->special = SPECIAL_COUNTER;
        name = !strcmp(name, "ds_append") ? "ds_add_u32" : "ds_sub_u32";
    }
    struct spelling operation = spelling_parse(name);
    plan->atomic = formula_find(&operation);
    plan->element = operation.last;
    plan->size = packed ? 4 : type_bits(operation.last) / 8;
    if (!plan->atomic || plan->size < 4)
        return false;
    reader->form->kind = ACCESS_ATOMIC;
    reader->form->returns = reader->in->instruction->has_result;
    reader->operands = plan->atomic->sources[2] ? 2 : 1;
    return true;
}

static bool bind(struct reader *reader)
{
    /* Types stand anywhere in these names, so the words are taken from the whole of it. */
    struct spelling words = reader->in->mnemonic;
    g_strlcpy(words.prefixed, words.name, sizeof words.prefixed);
    bool scalar_buffer = spelling_take(&words, "buffer_");
    unsigned stride = spelling_take(&words, "_stride64") ? 64 : 1;
    reader->plan->part_count = spelling_take(&words, "_2addr") ? 2 : 1;
    bool store = g_str_has_prefix(spelling_stem(&words), "store_");
    if (store || g_str_has_prefix(spelling_stem(&words), "load_") ? !read_transfer(reader, &words, store)
                                                                  : !read_atomic(reader, &words))
        return false;

    switch (reader->in->instruction->opcode->unit) {
    case UNIT_SMEM:
        return bind_scalar(reader, scalar_buffer);
    case UNIT_DS:
        return bind_lds(reader, stride);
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

bool access_decode(const struct decoding *in, struct decoded *out)
{
    const struct instruction *instruction = in->instruction;
    struct access_plan plan = {.offset = {instruction_modifier(instruction, MODIFIER_OFFSET, 0)}};
    struct access_form form = {
        .scope = instruction_scope(instruction),
        .hint = instruction_modifier(instruction, MODIFIER_TH, 0),
        .scalar = instruction->opcode->unit == UNIT_SMEM,
    };
    struct reader reader = {.in = in, .plan = &plan, .form = &form};
    if (!bind(&reader) || reader.next != instruction->explicit_count)
        return false;
    out->operation.accesses_memory = true;
    out->operation.access = form;
    out->plan = arena_copy(in->arena, &plan, sizeof plan);
    out->control = execute_unknown;
    return true;
}
