#include "sim/run/unwritten/trials.h"

#include "base/vectorised.h"
#include "sim/exec/execute.h"
#include "sim/exec/place.h"
#include "sim/run/memory/footprint.h"

/* With the last, each side of a comparison is filled from the other, as chance would not make them equal. */
enum filling { FILL_ZEROS, FILL_ONES, FILL_NOISE, FILL_INVERTED_NOISE, FILL_TO_MATCH };

static unsigned lane_count(const struct wave *wave, unsigned reg)
{
    return register_is_vector(reg) ? wave->lanes : 1;
}

static ALWAYS_INLINE uint32_t filler(enum filling filling, unsigned reg, unsigned lane)
{
    uint32_t noise = (reg * MAX_LANES + lane + 1) * 0x9e3779b9;
    noise ^= noise >> 15;
    return (filling < FILL_NOISE ? 0 : noise) ^ -(uint32_t)(filling % 2);
}

VECTORISED static void fill_alike(uint32_t *words, uint64_t lanes, uint32_t bits, enum filling filling,
                                  unsigned reg)
{
    for (unsigned first = 0; first < MAX_LANES && lanes >> first; first += 32, words += 32)
        for (unsigned lane = 0; lane < 32; lane++)
            words[lane] ^= (words[lane] ^ filler(filling, reg, first + lane)) &
                           ((uint32_t)(lanes >> first) & lane_bits[lane] ? bits : 0);
}

static void fill(const struct trial_subject *subject, struct wave *spare, enum filling filling)
{
    spare->mode = subject->wave->mode;
    wave_set_mask(spare, REG_EXEC, wave_exec(subject->wave));
    for (unsigned i = 0; i < subject->field_count; i++) {
        unsigned reg = subject->fields[i].reg;
        uint32_t *words = wave_words(spare, reg);
        const uint32_t *own = wave_words(subject->wave, reg);
        if (register_is_vector(reg))
            memcpy(words, own, spare->lanes * sizeof *words);
        else
            *words = *own;
        if (!registers_lack(subject->registers, reg))
            continue;
        const struct unwritten_row *row = registers_row(subject->registers, reg);
        if (!row->each && register_is_vector(reg))
            fill_alike(words, row->lanes, row->common, filling, reg);
        else
            FOR_EACH_LANE(lane, row->lanes)
                words[lane] ^= (words[lane] ^ filler(filling, reg, lane)) & row_bits(row, lane);
    }
}

static bool is_comparison(const struct opcode *opcode)
{
    return opcode->stem == STEM_CMP || opcode->stem == STEM_CMPX;
}

static void fill_from(const struct trial_subject *subject, struct wave *spare,
                      const struct operand_place *place, const struct operand_place *other)
{
    uint64_t values[MAX_LANES];
    place_read(other, spare, values, spare->lanes);
    for (unsigned word = 0; place->kind >= PLACE_SCALAR && word < type_words(place->type); word++) {
        if (!registers_lack(subject->registers, place->reg + word))
            continue;
        const struct unwritten_row *row = registers_row(subject->registers, place->reg + word);
        uint32_t *words = wave_words(spare, place->reg + word);
        FOR_EACH_LANE(lane, row->lanes) {
            uint32_t value = (uint32_t)((values[lane] ^ place->flip) >> 32 * word << place->shift);
            words[lane] ^= (words[lane] ^ value) & row_bits(row, lane);
        }
    }
}

static void fill_to_match(const struct trial_subject *subject, struct wave *spare)
{
    const struct instruction *instruction = subject->operation->instruction;
    struct operand_place sides[2];
    for (unsigned i = 0; i < 2; i++)
        if (!place_decode(&sides[i], &instruction->operands[instruction->explicit_count - 2 + i],
                          instruction->opcode->type, (struct selection){0}))
            return;
    fill_from(subject, spare, &sides[0], &sides[1]);
    fill_from(subject, spare, &sides[1], &sides[0]);
}

static bool mixes_bits(const struct instruction *instruction)
{
    enum stem stem = instruction->opcode->stem;
    return stem == STEM_ADD || stem == STEM_SUB || stem == STEM_SUBREV || stem == STEM_MUL ||
           stem == STEM_MAD || stem == STEM_ADD3 || stem == STEM_ADD_CARRY || stem == STEM_FMA ||
           stem == STEM_FMAC;
}

/* A few fillings leave some bits of a sum the same by chance. If most of a number's bits differ, those
 * between count too, and in a float all do. */
static ALWAYS_INLINE uint32_t close_gaps(uint32_t bits, uint32_t number, bool is_float)
{
    uint32_t own = bits & number;
    if (!own || 2 * __builtin_popcount(own) <= __builtin_popcount(number))
        return bits;
    return bits |
           (is_float ? number : (UINT32_MAX >> __builtin_clz(own)) & (UINT32_MAX << __builtin_ctz(own)));
}

/* Of a field that is written: its first value, and the bits in which another differed. */
struct trial_result {
    uint32_t first[MAX_LANES], differing[MAX_LANES];
};

VECTORISED static void note_results(const struct trial_subject *subject, struct wave *spare, bool is_first,
                                    struct trial_result *restrict result)
{
    for (unsigned i = 0; i < subject->field_count; i++) {
        if (!subject->fields[i].written)
            continue;
        const uint32_t *words = wave_words(spare, subject->fields[i].reg);
        unsigned count = lane_count(spare, subject->fields[i].reg);
        for (unsigned lane = 0; is_first && lane < count; lane++) {
            result->first[lane] = words[lane];
            result->differing[lane] = 0;
        }
        for (unsigned lane = 0; !is_first && lane < count; lane++)
            result->differing[lane] |= words[lane] ^ result->first[lane];
        result++;
    }
}

VECTORISED static void assign_results(const struct trial_subject *subject, struct trial_result *result)
{
    const struct instruction *instruction = subject->operation->instruction;
    for (unsigned i = 0; i < subject->field_count; i++) {
        unsigned reg = subject->fields[i].reg;
        if (!subject->fields[i].written)
            continue;
        const struct instruction *half =
            instruction->dual && instruction->dual->operands[0].reg == reg ? instruction->dual : instruction;
        const struct opcode *opcode = half->opcode;
        bool is_number = mixes_bits(half) && (register_is_vector(reg) || opcode->unit == UNIT_SALU);
        bool is_float = type_is_float(opcode->type) && !(opcode->traits & OPCODE_PACKED);
        for (unsigned lane = 0; is_number && lane < lane_count(subject->wave, reg); lane++)
            result->differing[lane] =
                close_gaps(result->differing[lane], subject->fields[i].written, is_float);
        registers_assign(subject->registers, reg, result++->differing, subject->origin);
    }
}

bool trial_compute(const struct trial_subject *subject, struct wave *spare)
{
    unsigned result_count = 0;
    for (unsigned i = 0; i < subject->field_count; i++)
        result_count += subject->fields[i].written != 0;
    g_autofree struct trial_result *results = g_new(struct trial_result, result_count);
    enum filling last =
        is_comparison(subject->operation->instruction->opcode) ? FILL_TO_MATCH : FILL_INVERTED_NOISE;
    uint64_t first = 0;
    bool steers = false;
    for (enum filling filling = FILL_ZEROS; filling <= last; filling++) {
        fill(subject, spare, filling);
        if (filling == FILL_TO_MATCH)
            fill_to_match(subject, spare);
        struct step step = execute(subject->operation, spare, subject->statement);
        g_clear_pointer(&spare->unknown, g_free);
        uint64_t outcome = (uint64_t)(spare->mode << 3 | step.outcome) << 32 | step.statement;
        first = filling == FILL_ZEROS ? outcome : first;
        steers |= outcome != first;
        note_results(subject, spare, filling == FILL_ZEROS, results);
    }
    assign_results(subject, results);
    return steers;
}

/* The lanes that go elsewhere in the two. */
static uint64_t lanes_astray(const struct access *one, const struct access *other)
{
    uint64_t astray = one->part_count == other->part_count ? 0 : one->lanes;
    for (unsigned i = 0; i < MIN(one->part_count, other->part_count); i++) {
        for (enum space space = SPACE_GLOBAL; space < SPACE_COUNT; space++) {
            astray |= one->parts[i].lanes[space] ^ other->parts[i].lanes[space];
            FOR_EACH_LANE(lane, one->parts[i].lanes[space] & other->parts[i].lanes[space])
                astray |= (uint64_t)(one->parts[i].address[lane] != other->parts[i].address[lane]) << lane;
        }
    }
    return astray;
}

uint64_t trial_access(const struct trial_subject *subject, struct wave *spare, struct access_data *bits)
{
    struct access accesses[2];
    uint64_t astray = 0;
    *bits = (struct access_data){0};
    for (enum filling filling = FILL_ZEROS; filling < FILL_TO_MATCH; filling++) {
        struct access *access = &accesses[filling != FILL_ZEROS];
        fill(subject, spare, filling);
        access->data = (struct access_data){0};
        access_describe(subject->operation, spare, access);
        astray |= lanes_astray(&accesses[0], access);
        for (unsigned word = 0; filling == FILL_ONES && word < MAX_ACCESS_WORDS; word++)
            FOR_EACH_LANE(lane, access->lanes)
                bits->word[word][lane] = (access->data.word[word][lane] ^ accesses[0].data.word[word][lane]) &
                                         low_bits(8 * access->size);
    }
    return astray;
}

/* A load only moves, extends and transposes bits, so it can be given the unwritten bits in place of data. */
void trial_complete(const struct trial_subject *subject, struct wave *spare, uint64_t lanes,
                    const struct access_data *bits)
{
    const struct register_field *fields = subject->fields;
    for (unsigned i = 0; i < subject->field_count; i++) {
        uint32_t *words = wave_words(spare, fields[i].reg);
        bool lacks = fields[i].written && registers_lack(subject->registers, fields[i].reg);
        const struct unwritten_row *row =
            lacks ? registers_row(subject->registers, fields[i].reg) : &(struct unwritten_row){0};
        for (unsigned lane = 0; lane < lane_count(spare, fields[i].reg); lane++)
            words[lane] = row_bits(row, lane);
    }
    access_complete(subject->operation, spare, lanes, bits);
    for (unsigned i = 0; i < subject->field_count; i++)
        if (fields[i].written)
            registers_assign(subject->registers, fields[i].reg, wave_words(spare, fields[i].reg),
                             subject->origin);
}
