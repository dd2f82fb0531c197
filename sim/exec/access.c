#include "sim/exec/access.h"

#include "sim/exec/access_plan.h"
#include "sim/exec/mode.h"

static void set_lanes(struct access_part *part, enum space space, uint64_t lanes)
{
    memset(part->lanes, 0, sizeof part->lanes);
    part->lanes[space] = lanes;
}

/* In whole halves of a wave64, so that loops have a fixed length. */
static unsigned lanes_up_to_last(uint64_t lanes)
{
    return lanes >> 32 ? MAX_LANES : MAX_LANES / 2;
}

VECTORISED static void describe_global(const struct access_plan *plan, const struct wave *wave,
                                       struct access *access)
{
    struct access_part *part = &access->parts[0];
    uint64_t base = place_scalar(&plan->base, wave) + (uint64_t)(int64_t)plan->offset[0];
    unsigned count = lanes_up_to_last(access->lanes), unit = plan->lane_unit;
    place_read(&plan->lane_offset, wave, part->address, count);
    for (unsigned lane = 0; unit != 1 && lane < count; lane++)
        part->address[lane] *= unit;
    for (uint64_t *addresses = part->address; addresses < part->address + count; addresses += 32)
        for (unsigned lane = 0; lane < 32; lane++)
            addresses[lane] += base;
    set_lanes(part, SPACE_GLOBAL, access->lanes);
}

/* The aperture is that of the address before the instruction's offset is added. */
static void describe_flat(const struct access_plan *plan, const struct wave *wave, struct access *access)
{
    static const unsigned address_bits[] = {[SPACE_GLOBAL] = 64, [SPACE_LDS] = 17, [SPACE_SCRATCH] = 32};
    struct access_part *part = &access->parts[0];
    place_read(&plan->lane_offset, wave, part->address, lanes_up_to_last(access->lanes));
    set_lanes(part, SPACE_GLOBAL, 0);
    FOR_EACH_LANE(lane, access->lanes) {
        uint64_t aperture = part->address[lane] >> 32,
                 address = part->address[lane] + (uint64_t)(int64_t)plan->offset[0];
        enum space space = aperture == SHARED_APERTURE    ? SPACE_LDS
                           : aperture == PRIVATE_APERTURE ? SPACE_SCRATCH
                                                          : SPACE_GLOBAL;
        part->lanes[space] |= UINT64_C(1) << lane;
        part->address[lane] = address & low_bits(address_bits[space]);
    }
}

/* On gfx1250 it is that of the whole address. Another lane's scratch is not reached. */
static void describe_flat_gfx1250(const struct access_plan *plan, const struct wave *wave,
                                  struct access *access)
{
    struct access_part *part = &access->parts[0];
    describe_global(plan, wave, access);
    set_lanes(part, SPACE_GLOBAL, 0);
    FOR_EACH_LANE(lane, access->lanes) {
        uint64_t aperture = part->address[lane] >> 32,
                 own = FLAT_SCRATCH_BASE | lane << FLAT_SCRATCH_LANE_SHIFT;
        enum space space = aperture == SHARED_APERTURE ? SPACE_LDS
                           : aperture == own           ? SPACE_SCRATCH
                                                       : SPACE_GLOBAL;
        part->lanes[space] |= UINT64_C(1) << lane;
        part->address[lane] &= space == SPACE_GLOBAL ? UINT64_MAX : UINT32_MAX;
    }
}

static inline void add_offsets(uint64_t *restrict addresses, const uint32_t *restrict offsets, uint32_t base,
                               unsigned unit)
{
    for (unsigned lane = 0; lane < 32; lane++)
        addresses[lane] = base + offsets[lane] * unit;
}

VECTORISED static void describe_local(const struct access_plan *plan, const struct wave *wave,
                                      struct access *access)
{
    uint32_t buffer[MAX_LANES], base = (uint32_t)place_scalar(&plan->base, wave);
    const uint32_t *offsets = place_words(&plan->lane_offset, wave, buffer);
    uint64_t lanes = plan->special == SPECIAL_COUNTER ? access->lanes & -access->lanes : access->lanes;
    for (unsigned i = 0; i < plan->part_count; i++) {
        struct access_part *part = &access->parts[i];
        set_lanes(part, plan->addressing == ADDRESS_LDS ? SPACE_LDS : SPACE_SCRATCH, lanes);
        for (unsigned first = 0; first < wave->lanes; first += 32)
            add_offsets(part->address + first, offsets + first, base + (uint32_t)plan->offset[i],
                        plan->lane_unit);
    }
}

/* The low bits of each unaligned term are ignored. */
static uint64_t scalar_address(const struct access_plan *plan, const struct wave *wave)
{
    uint64_t alignment = ~(uint64_t)(MIN(plan->size, 4) - 1);
    return (place_scalar(&plan->base, wave) & alignment) +
           (place_scalar(&plan->lane_offset, wave) * plan->lane_unit & alignment) +
           ((uint64_t)(int64_t)plan->offset[0] & alignment);
}

static void describe_scalar(const struct access_plan *plan, const struct wave *wave, struct access *access)
{
    uint64_t address = scalar_address(plan, wave);
    set_lanes(&access->parts[0], SPACE_GLOBAL, access->lanes);
    for (unsigned lane = 0; lane < plan->result_words; lane++)
        access->parts[0].address[lane] = address + 4 * lane;
}

static void read_data(const struct access_plan *plan, const struct wave *wave, struct access *access)
{
    struct access_data *data = &access->data;
    data->unknown = (struct unknown){0};
    for (unsigned i = 0; i < plan->data_words; i++) {
        const uint32_t *words = place_words(&plan->data[i], wave, data->word[i]);
        for (unsigned first = 0; words != data->word[i] && first < wave->lanes; first += 32)
            memcpy(data->word[i] + first, words + first, 32 * sizeof *words);
        if (wave->unknown)
            data->unknown = unknown_either(
                data->unknown, unknown_within(place_unknown(&plan->data[i], wave), access->lanes));
    }
    if (plan->special == SPECIAL_COUNTER && access->lanes)
        data->word[0][__builtin_ctzll(access->lanes)] = __builtin_popcountll(access->lanes);
}

static void zero_out_of_range(struct access *access)
{
    for (unsigned i = 0; i < access->part_count; i++)
        FOR_EACH_LANE(lane, access->lanes & ~access->parts[i].lanes[SPACE_GLOBAL])
            for (unsigned word = access_first_word(access, i); word < access_first_word(access, i + 1);
                 word++)
                access->data.word[word][lane] = 0;
}

static struct unknown unknown_address(const struct access_plan *plan, const struct wave *wave)
{
    struct unknown unknown =
        unknown_either(place_unknown(&plan->base, wave), place_unknown(&plan->lane_offset, wave));
    if (plan->addressing != ADDRESS_BUFFER && plan->addressing != ADDRESS_SCALAR_BUFFER)
        return unknown;
    unknown = unknown_either(unknown, place_unknown(&plan->index, wave));
    return unknown_either(unknown, wave_unknown_range(wave, plan->descriptor, BUFFER_DESCRIPTOR_WORDS));
}

uint64_t access_misaligned_lanes(const struct access *access)
{
    uint64_t misaligned = 0;
    for (const struct access_part *part = access->parts; part < access->parts + access->part_count; part++)
        FOR_EACH_LANE(lane, part->lanes[SPACE_GLOBAL] | part->lanes[SPACE_LDS] | part->lanes[SPACE_SCRATCH])
            misaligned |= (uint64_t)((part->address[lane] & (access->size - 1)) != 0) << lane;
    return misaligned;
}

/* It also looks at lanes that are not active, and so may be wrong if it says yes. */
VECTORISED static bool may_be_misaligned(const struct access *access)
{
    uint64_t bits = access->part_count > 1 ? UINT64_MAX : 0;
    for (unsigned lane = 0, count = 64 - __builtin_clzll(access->lanes | 1); lane < count; lane++)
        bits |= access->parts[0].address[lane];
    return bits & (access->size - 1);
}

struct unknown access_describe(const struct operation *operation, struct wave *wave, struct access *access)
{
    const struct decoded_operation *decoded = decoded_of(operation);
    const struct access_plan *plan = decoded->plan;
    if (G_UNLIKELY(decoded->vgpr_end > wave->vgpr_count))
        wave_grow(wave, decoded->vgpr_end);
    access->fault = ACCESS_SOUND;
    access->mode = wave->mode;
    access->part_count = plan->part_count;
    access->size = operation->access.scalar ? MIN(plan->size, 4) : plan->size;
    access->lanes = operation->access.scalar ? low_bits(plan->result_words) : wave_exec(wave);
    if (plan->special == SPECIAL_TRANSPOSED && access->lanes)
        access->lanes = wave_all_lanes(wave);
    read_data(plan, wave, access);

    switch (plan->addressing) {
    case ADDRESS_GLOBAL:
        describe_global(plan, wave, access);
        break;
    case ADDRESS_FLAT:
        (plan->is_gfx1250 ? describe_flat_gfx1250 : describe_flat)(plan, wave, access);
        break;
    case ADDRESS_SCRATCH:
    case ADDRESS_LDS:
        describe_local(plan, wave, access);
        break;
    case ADDRESS_SCALAR:
        describe_scalar(plan, wave, access);
        break;
    case ADDRESS_BUFFER:
        buffer_describe(plan, wave, access);
        zero_out_of_range(access);
        break;
    case ADDRESS_SCALAR_BUFFER:
        buffer_describe_scalar(plan, wave, access);
        zero_out_of_range(access);
        break;
    }
    if (plan->atomic && may_be_misaligned(access) && access_misaligned_lanes(access))
        access->fault = ACCESS_MISALIGNED_ATOMIC;
    return wave->unknown ? unknown_within(unknown_address(plan, wave), access->lanes) : (struct unknown){0};
}

static bool complete_scalar(const struct access_plan *plan, struct wave *wave, const struct access_data *data)
{
    for (unsigned i = 0; i < plan->result_words && plan->result.kind == PLACE_SCALAR; i++) {
        wave->scalar[plan->result.reg + i] = (uint32_t)type_extend(plan->element, data->word[0][i]);
        if (wave->unknown || data->unknown.lanes)
            wave_set_unknown(wave, plan->result.reg + i, UINT64_MAX,
                             unknown_within(data->unknown, UINT64_C(1) << i));
    }
    return !wave_unknown_range(wave, REG_EXEC, wave->lanes / 32).lanes;
}

static uint32_t transposed_word(const struct transposition *form, const struct access_data *data,
                                unsigned index, unsigned lane)
{
    unsigned first = (lane >> 3 & 1) * form->by_lane[0] + (lane >> 4 & 1) * form->by_lane[1];
    unsigned at = lane % form->count * form->bits;
    uint64_t words = 0; /* This one is the upper half, as an element may start in the one before. */
    for (unsigned n = 32 * index / form->bits; n * form->bits < 32 * (index + 1); n++) {
        unsigned from = first + n % 4 + (n >> 2 & 1) * form->by_element[0] + (n >> 3) * form->by_element[1];
        uint64_t pair = data->word[at / 32][from] | (uint64_t)data->word[(at + form->bits - 1) / 32][from]
                                                        << 32;
        words |= (pair >> at % 32 & low_bits(form->bits)) << (n * form->bits + 32 - 32 * index);
    }
    return words >> 32;
}

VECTORISED static const uint32_t *extend_words(enum type type, const uint32_t *restrict words, uint64_t lanes,
                                               uint32_t *restrict extended)
{
    uint32_t keep = low_bits(type_bits(type)), sign = type_formats[type].is_signed ? keep / 2 + 1 : 0;
    for (unsigned lane = 0, count = lanes_up_to_last(lanes); lane < count; lane++)
        extended[lane] = ((words[lane] & keep) ^ sign) - sign;
    return extended;
}

/* Word `index` of the result, in `buffer` if it is not the data's as it stands. */
static const uint32_t *result_word(const struct access_plan *plan, const struct access_data *data,
                                   unsigned index, uint64_t lanes, uint32_t *buffer)
{
    if (plan->special == SPECIAL_NONE)
        return plan->size >= 4 ? data->word[index]
                               : extend_words(plan->element, data->word[0], lanes, buffer);
    FOR_EACH_LANE(lane, lanes) {
        if (plan->special == SPECIAL_COUNTER) {
            buffer[lane] = data->word[0][__builtin_ctzll(lanes)];
        } else if (plan->transposition->bits != 16) {
            buffer[lane] = transposed_word(plan->transposition, data, index, lane);
        } else {
            const uint32_t *pair = &data->word[lane % 8 / 2][lane / 8 * 8 + 2 * index];
            unsigned shift = lane % 2 * 16;
            buffer[lane] = (pair[0] >> shift & UINT16_MAX) | pair[1] >> shift << 16;
        }
    }
    return buffer;
}

bool access_complete(const struct operation *operation, struct wave *wave, uint64_t lanes,
                     const struct access_data *data)
{
    const struct decoded_operation *decoded = decoded_of(operation);
    const struct access_plan *plan = decoded->plan;
    if (operation->access.scalar)
        return complete_scalar(plan, wave, data);
    if (G_UNLIKELY(decoded->vgpr_end > wave->vgpr_count))
        wave_grow(wave, decoded->vgpr_end);

    struct unknown unknown = data->unknown;
    if (plan->special != SPECIAL_NONE && unknown.lanes)
        unknown.lanes = UINT64_MAX;
    struct operand_place place = plan->result;
    for (unsigned i = 0; i < plan->result_words; i++, place.reg++) {
        uint32_t buffer[MAX_LANES];
        place_write(&place, wave, lanes, result_word(plan, data, i, lanes, buffer), NULL);
        if (wave->unknown || unknown.lanes)
            place_set_unknown(&place, wave, lanes, unknown, false);
    }
    return true;
}

static uint64_t lane_value(const struct access *access, unsigned word, unsigned lane)
{
    const struct access_data *data = &access->data;
    return data->word[word][lane] | (access->size == 8 ? (uint64_t)data->word[word + 1][lane] << 32 : 0);
}

struct atomic_operands atomic_operands(const struct operation *operation, const struct access *access,
                                       unsigned part, unsigned lane)
{
    const struct access_plan *plan = decoded_of(operation)->plan;
    struct atomic_operands operands = {lane_value(access, access_first_word(access, part), lane)};
    if (plan->atomic->sources[2])
        operands.second = lane_value(access, access_first_word(access, 1), lane);
    if (plan->addressing == ADDRESS_LDS && type_is_float(plan->element))
        operands.flushes =
            DENORM_KEEP_ALL & ~mode_denormals(access->mode, plan->element == BF16 ? F16 : plan->element);
    return operands;
}

/* Float atomics round to nearest. */
static uint64_t apply_to_floats(const struct formula *formula, enum type type, uint64_t old,
                                struct atomic_operands operands)
{
    uint64_t sources[] = {type_extend(type, old), type_extend(type, operands.value)};
    if (operands.flushes & DENORM_KEEP_INPUT)
        numbers_flush(type, sources, G_N_ELEMENTS(sources));
    struct reals in = {number_decode(type, sources[0]), number_decode(type, sources[1]), .type = type,
                       .parameter = formula->parameter};
    double value = formula->real(&in);
    uint64_t result = number_encode(type, isnan(value) ? nan_from(&in, value) : value);
    if ((operands.flushes & DENORM_KEEP_OUTPUT) && !(formula->traits & KEEPS_OUTPUT))
        numbers_flush(type, &result, 1);
    return result;
}

uint64_t atomic_apply(const struct operation *operation, uint64_t old, struct atomic_operands operands)
{
    const struct access_plan *plan = decoded_of(operation)->plan;
    const struct formula *formula = plan->atomic;
    enum type type = plan->element;
    unsigned bits = type_bits(type);
    if (formula->integer) {
        struct integers in = {
            .a = type_extend(type, old),
            .b = type_extend(type, operands.value),
            .c = type_extend(type, operands.second),
            .bits = bits,
            .is_signed = type_formats[type].is_signed,
        };
        return formula->integer(&in) & low_bits(bits);
    }
    uint64_t result = apply_to_floats(formula, type, old, operands);
    operands.value >>= 16;
    return bits == 16 ? result | apply_to_floats(formula, type, old >> 16, operands) << 16 : result;
}

bool atomic_adds_words(const struct operation *operation)
{
    const struct access_plan *plan = decoded_of(operation)->plan;
    return operation->instruction->opcode->operation == STEM_ADD && plan->element == U32;
}

bool access_is_plain_load(const struct operation *operation, struct plain_load *load)
{
    const struct access_plan *plan = decoded_of(operation)->plan;
    if (!operation->accesses_memory || operation->access.kind != ACCESS_LOAD ||
        plan->special != SPECIAL_NONE || plan->lane_offset.kind != PLACE_VECTOR || !plan->lane_offset.plain ||
        plan->result.kind != PLACE_VECTOR)
        return false;
    *load = (struct plain_load){plan->addressing == ADDRESS_LDS ? SPACE_LDS : SPACE_GLOBAL,
                                plan->lane_offset.reg,
                                plan->lane_offset.type == U64,
                                plan->lane_offset.type == I32 ? INT32_MAX : UINT32_MAX,
                                plan->result.reg,
                                plan->result_words};
    if (plan->addressing != ADDRESS_LDS || plan->size % 4 != 0 || plan->base.kind != PLACE_NONE)
        return plan->addressing == ADDRESS_GLOBAL;
    for (unsigned i = 0, words = plan->size / 4; i < load->word_count; i++)
        load->offsets[i] = plan->offset[i / words] + i % words * 4;
    load->most = INT32_MAX;
    return true;
}

bool access_is_plain_scalar_load(const struct operation *operation)
{
    const struct access_plan *plan = decoded_of(operation)->plan;
    return operation->accesses_memory && plan->addressing == ADDRESS_SCALAR && plan->size >= 4 &&
           plan->result.kind == PLACE_SCALAR;
}

uint64_t plain_load_address(const struct operation *operation, const struct wave *wave)
{
    const struct access_plan *plan = decoded_of(operation)->plan;
    if (operation->access.scalar)
        return scalar_address(plan, wave);
    const uint32_t *words = wave_register(wave, plan->lane_offset.reg);
    uint64_t offset = words[0] | (plan->lane_offset.type == U64 ? (uint64_t)words[wave->lanes] << 32 : 0);
    return place_scalar(&plan->base, wave) + (uint64_t)(int64_t)plan->offset[0] + offset * plan->lane_unit;
}
