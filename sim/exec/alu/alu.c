/* Executes passes. */
#include "sim/exec/alu/alu.h"
#include "sim/exec/alu/reals.h"
#include "sim/exec/formulas/wordwise.h"
#include "sim/exec/mode.h"

#include <float.h>

struct result {
    uint32_t low[MAX_LANES], high[MAX_LANES];
    uint64_t flags;
};

static const _Alignas(HOST_LINE_BYTES) uint32_t zeros[MAX_LANES];

VECTORISED static void split_words(const uint64_t *restrict values, unsigned count,
                                   struct result *restrict result)
{
    for (unsigned lane = 0; lane < count; lane++) {
        result->low[lane] = (uint32_t)values[lane];
        result->high[lane] = (uint32_t)(values[lane] >> 32);
    }
}

static void finish_integers(const struct alu_pass *pass, uint64_t *values, unsigned count,
                            struct result *result)
{
    if (pass->clamp)
        for (unsigned lane = 0; lane < count; lane++)
            values[lane] = (uint64_t)type_saturate(pass->result.type, (int64_t)values[lane]);
    split_words(values, count, result);
}

static struct integers integers_of(const struct alu_pass *pass)
{
    const struct type_format *format = &type_formats[pass->type];
    return (struct integers){
        .bits = format->bits, .is_signed = format->is_signed, .parameter = pass->parameter};
}

static void evaluate_integers(const struct alu_pass *pass, const struct wave *wave, unsigned count,
                              struct result *result)
{
    uint64_t sources[MAX_SOURCES][MAX_LANES], values[MAX_LANES];
    for (unsigned i = 0; i < MAX_SOURCES; i++)
        place_read(&pass->sources[i], wave, sources[i], count);
    struct integers in = integers_of(pass);
    const struct formula *formula = pass->formula;
    result->flags = formula->integers ? formula->integers(values, sources, &in, count)
                                      : apply_to_integers(formula->integer, values, sources, in, count);
    finish_integers(pass, values, count, result);
}

static void evaluate_reals(const struct alu_pass *pass, const struct wave *wave, unsigned count,
                           struct result *result)
{
    uint64_t bits[MAX_LANES];
    result->flags = reals_evaluate(pass, wave, count, bits);
    if (pass->result.type != NO_TYPE)
        split_words(bits, count, result);
}

static void evaluate_integer_dot(const struct alu_pass *pass, const struct wave *wave, unsigned count,
                                 struct result *result)
{
    uint64_t sums[MAX_LANES];
    uint32_t buffers[2][MAX_LANES];
    place_read(&pass->sources[2], wave, sums, count);
    for (unsigned i = 0; i < pass->factor_count; i++) {
        const uint32_t *a = place_words(&pass->factors[i][0], wave, buffers[0]);
        const uint32_t *b = place_words(&pass->factors[i][1], wave, buffers[1]);
        for (unsigned lane = 0; lane < count; lane++)
            sums[lane] += (uint64_t)(int32_t)(a[lane] * b[lane]);
    }
    finish_integers(pass, sums, count, result);
}

VECTORISED static const uint32_t *flush_singles(const uint32_t *words, uint32_t *flushed, unsigned count)
{
    const uint32_t exponent = 0x7f800000, sign = 0x80000000;
    for (unsigned lane = 0; lane < count; lane++)
        flushed[lane] = words[lane] & (words[lane] & exponent ? UINT32_MAX : sign);
    return flushed;
}

/* Whether a result may have been rounded up from a denormal, which is flushed before it is rounded. */
VECTORISED static bool has_least_normal(const uint32_t *words, unsigned count)
{
    uint32_t found = 0;
    for (unsigned lane = 0; lane < count; lane++)
        found |= words[lane] << 1 == float_bits(FLT_MIN) << 1;
    return found;
}

/* False if the formula has to decide after all. */
static inline bool evaluate_shortcut(const struct alu_pass *pass, const struct wave *wave, uint64_t lanes,
                                     struct result *result)
{
    uint32_t buffers[MAX_SOURCES][MAX_LANES];
    unsigned kept = pass->type == F32 ? reals_kept_denormals(pass, wave->mode, F32) : DENORM_KEEP_ALL;
    struct word_sources in = {{zeros, zeros, zeros}, type_formats[pass->type].is_signed, pass->parameter};
    for (unsigned i = 0; i < pass->source_count; i++) {
        in.source[i] = place_words(&pass->sources[i], wave, buffers[i]);
        if (!(kept & DENORM_KEEP_INPUT))
            in.source[i] = flush_singles(in.source[i], buffers[i], wave->lanes);
    }
    result->flags = pass->shortcut(result->low, &in);
    if (wave->lanes == 64) {
        for (unsigned i = 0; i < MAX_SOURCES; i++)
            in.source[i] += 32;
        result->flags |= (uint64_t)pass->shortcut(result->low + 32, &in) << 32;
    }
    if (pass->result.type != F32)
        return true;
    if (kept & DENORM_KEEP_OUTPUT)
        return !(result->flags & lanes);
    return !(result->flags & lanes) &&
           !has_least_normal(flush_singles(result->low, result->low, wave->lanes), wave->lanes);
}

static inline void evaluate(const struct alu_pass *pass, const struct wave *wave, uint64_t lanes,
                            struct result *result)
{
    if (pass->shortcut && (pass->type != F32 || mode_rounding(wave->mode, F32) == ROUND_NEAREST) &&
        evaluate_shortcut(pass, wave, lanes, result))
        return;
    /* Inactive lanes below the last active one are computed too, and discarded. */
    unsigned count = pass->scalar ? 1 : 64 - __builtin_clzll(lanes | 1);
    if (pass->factors && type_is_float(pass->type))
        reals_evaluate_dot(pass, wave, result->low);
    else if (pass->factors)
        evaluate_integer_dot(pass, wave, count, result);
    else if (pass->formula->integer)
        evaluate_integers(pass, wave, count, result);
    else
        evaluate_reals(pass, wave, count, result);
}

static struct unknown unknown_sources(const struct alu_pass *pass, const struct wave *wave)
{
    struct unknown unknown = {0};
    for (unsigned i = 0; i < pass->source_count; i++)
        unknown = unknown_either(unknown, place_unknown(&pass->sources[i], wave));
    if (pass->formula->traits & READS_VCC)
        unknown = unknown_either(unknown, wave_unknown_range(wave, REG_VCC, wave->lanes / 32));
    return unknown;
}

static void propagate_unknown(const struct alu_plan *plan, struct wave *wave, uint64_t lanes)
{
    struct unknown unknown[MAX_PASSES];
    for (unsigned i = 0; i < plan->pass_count; i++) {
        const struct alu_pass *pass = &plan->passes[i];
        unknown[i] = unknown_within(unknown_sources(pass, wave), pass->scalar ? UINT64_MAX : lanes);
    }
    for (unsigned i = 0; i < plan->pass_count; i++) {
        const struct alu_pass *pass = &plan->passes[i];
        place_set_unknown(&pass->result, wave, lanes, unknown[i], pass->starts_word);
        place_set_unknown(&pass->flag, wave, lanes, unknown[i], true);
    }
}

void alu_compute(const void *alu_plan, struct wave *wave, uint64_t lanes)
{
    const struct alu_plan *plan = alu_plan;
    if (G_UNLIKELY(wave->unknown))
        propagate_unknown(plan, wave, lanes);
    struct result results[MAX_PASSES];
    for (unsigned i = 0; i < plan->pass_count; i++)
        evaluate(&plan->passes[i], wave, lanes, &results[i]);
    for (unsigned i = 0; i < plan->pass_count; i++) {
        const struct alu_pass *pass = &plan->passes[i];
        place_write(&pass->result, wave, lanes, results[i].low, results[i].high);
        if (pass->flag.kind == PLACE_MASK)
            wave_set_mask(wave, pass->flag.reg, results[i].flags & lanes);
        else if (pass->flag.kind == PLACE_SCALAR)
            wave->scalar[REG_SCC] = results[i].flags & 1;
    }
}

static struct bound_words bind_constant(uint32_t value, unsigned lanes, struct arena *arena)
{
    if (!value)
        return (struct bound_words){(uintptr_t)zeros};
    uint32_t *words = host_line_from(arena_alloc(arena, lanes * sizeof *words + HOST_LINE_BYTES));
    for (unsigned lane = 0; lane < lanes; lane++)
        words[lane] = value;
    return (struct bound_words){(uintptr_t)words};
}

void alu_bind_words(struct alu_pass *pass, unsigned lanes, struct arena *arena)
{
    for (unsigned i = 0; (pass->shortcut || pass->formula->wide) && i < MAX_SOURCES; i++) {
        const struct operand_place *place = &pass->sources[i];
        bool is_register = place->kind == PLACE_VECTOR && place->plain;
        pass->unbound |= (!is_register && place->kind > PLACE_CONSTANT) << i;
        for (unsigned word = 0; word < 2; word++) {
            bool has_word = word == 0 || place->keep > UINT32_MAX;
            intptr_t offset = ((intptr_t)place->reg + word - REG_VGPR) * lanes * (intptr_t)sizeof(uint32_t);
            pass->words[word][i] =
                is_register && has_word
                    ? (struct bound_words){offset, UINTPTR_MAX}
                    : bind_constant(has_word ? place->constant >> 32 * word : 0, lanes, arena);
        }
    }
}

static ALWAYS_INLINE const uint32_t *words_at(struct bound_words bound, const struct wave *wave)
{
    return (const uint32_t *)(bound.start + ((uintptr_t)wave->vector & bound.vgpr_mask));
}

static ALWAYS_INLINE const uint32_t *broadcast(uint32_t value, uint32_t *words, unsigned count)
{
#pragma GCC unroll 8
    for (unsigned lane = 0; lane < count; lane++)
        words[lane] = value;
    return words;
}

/* Returns the flags. */
static ALWAYS_INLINE uint64_t evaluate_halves(const struct alu_pass *pass, const struct wave *wave,
                                              unsigned lane_count, uint32_t *result)
{
    uint32_t buffers[MAX_SOURCES][MAX_LANES];
    struct word_sources in = {{words_at(pass->words[0][0], wave), words_at(pass->words[0][1], wave),
                               words_at(pass->words[0][2], wave)},
                              pass->is_signed,
                              pass->parameter};
    FOR_EACH_BIT(i, pass->unbound) {
        const struct operand_place *place = &pass->sources[i];
        in.source[i] = place->kind == PLACE_SCALAR && place->plain
                           ? broadcast(wave->scalar[place->reg], buffers[i], lane_count)
                           : place_fill_words(place, wave, buffers[i]);
    }
    uint64_t flags = pass->shortcut(result, &in);
    if (lane_count == 32)
        return flags;
    struct word_sources upper = {
        {in.source[0] + 32, in.source[1] + 32, in.source[2] + 32}, in.is_signed, in.parameter};
    return flags | (uint64_t)pass->shortcut(result + 32, &upper) << 32;
}

static ALWAYS_INLINE void store_halves(const struct alu_pass *pass, struct wave *wave, unsigned lane_count,
                                       uint64_t lanes, const uint32_t *result)
{
    if (pass->result.kind != PLACE_VECTOR)
        return;
    uint32_t *target = wave->vector + ((ptrdiff_t)pass->result.reg - REG_VGPR) * lane_count;
    merge_half(target, result, (uint32_t)lanes, UINT32_MAX, 0);
    if (lane_count == 64)
        merge_half(target + 32, result + 32, (uint32_t)(lanes >> 32), UINT32_MAX, 0);
}

/* False if a NaN came up, in which case nothing is written. */
static ALWAYS_INLINE bool compute_halves(const struct alu_pass *pass, unsigned pass_count, struct wave *wave,
                                         unsigned lane_count, uint64_t lanes)
{
    uint32_t results[MAX_PASSES][MAX_LANES];
    uint64_t flags = evaluate_halves(pass, wave, lane_count, results[0]);
    if (pass->result.type == F32 && (flags & lanes))
        return false;
    if (pass_count > 1 && (evaluate_halves(pass + 1, wave, lane_count, results[1]) & lanes) &&
        pass[1].result.type == F32)
        return false;
    store_halves(pass, wave, lane_count, lanes, results[0]);
    if (pass_count > 1)
        store_halves(pass + 1, wave, lane_count, lanes, results[1]);
    if (pass->flag.kind == PLACE_MASK)
        wave_set_mask(wave, pass->flag.reg, flags & lanes);
    return true;
}

VECTORISED void alu_compute_words(const void *alu_plan, struct wave *wave, uint64_t lanes)
{
    const struct alu_plan *plan = alu_plan;
    bool done;
    if (G_UNLIKELY(wave->unknown || ((wave->mode ^ MODE_HOST_SINGLES) & plan->mode_mask)))
        done = false;
    else if (wave->lanes == 64)
        done = compute_halves(plan->passes, plan->pass_count, wave, 64, lanes);
    else
        done = compute_halves(plan->passes, 2, wave, 32, lanes);
    if (G_UNLIKELY(!done))
        alu_compute(plan, wave, lanes);
}

VECTORISED void alu_compute_word(const void *alu_plan, struct wave *wave, uint64_t lanes)
{
    const struct alu_plan *plan = alu_plan;
    const struct alu_pass *pass = plan->passes;
    if (G_UNLIKELY(wave->unknown || ((wave->mode ^ MODE_HOST_SINGLES) & plan->mode_mask))) {
        alu_compute(plan, wave, lanes);
        return;
    }
    bool is_in_place = pass->works_in_place && lanes == UINT32_MAX;
    uint32_t result[32],
        *target = is_in_place ? wave->vector + ((ptrdiff_t)pass->result.reg - REG_VGPR) * 32 : result;
    uint32_t flags = evaluate_halves(pass, wave, 32, target) & lanes;
    if (G_UNLIKELY(flags && pass->result.type == F32)) {
        alu_compute(plan, wave, lanes);
        return;
    }
    if (!is_in_place)
        store_halves(pass, wave, 32, lanes, result);
    if (pass->flag.kind == PLACE_MASK)
        wave->scalar[pass->flag.reg] = flags;
}

VECTORISED void alu_compute_wide(const void *alu_plan, struct wave *wave, uint64_t lanes)
{
    const struct alu_pass *pass = ((const struct alu_plan *)alu_plan)->passes;
    if (G_UNLIKELY(wave->unknown))
        propagate_unknown(alu_plan, wave, lanes);
    uint32_t buffers[MAX_SOURCES][2][32], low[32], high[32];
    uint64_t flags = 0;
    for (unsigned first = 0; first < wave->lanes; first += 32) {
        struct wide_sources in;
#pragma GCC unroll 3
        for (unsigned i = 0; i < MAX_SOURCES; i++) {
            in.low[i] = words_at(pass->words[0][i], wave) + first;
            in.high[i] = words_at(pass->words[1][i], wave) + first;
        }
        FOR_EACH_BIT(i, pass->unbound) {
            uint64_t value = place_scalar(&pass->sources[i], wave);
            in.low[i] = broadcast(value, buffers[i][0], 32);
            if (pass->sources[i].keep > UINT32_MAX)
                in.high[i] = broadcast(value >> 32, buffers[i][1], 32);
        }
        flags |= (uint64_t)pass->formula->wide(low, high, &in) << first;
        uint32_t *target = wave_register(wave, pass->result.reg) + first;
        merge_half(target, low, (uint32_t)(lanes >> first), UINT32_MAX, 0);
        merge_half(target + wave->lanes, high, (uint32_t)(lanes >> first), UINT32_MAX, 0);
    }
    if (pass->flag.kind == PLACE_MASK)
        wave_set_mask(wave, pass->flag.reg, flags & lanes);
}

void alu_compute_scalar(const void *alu_plan, struct wave *wave, uint64_t lanes)
{
    const struct alu_plan *plan = alu_plan;
    if (G_UNLIKELY(wave->unknown))
        propagate_unknown(plan, wave, lanes);
    uint64_t values[MAX_PASSES];
    for (unsigned i = 0; i < plan->pass_count; i++) {
        const struct alu_pass *pass = &plan->passes[i];
        struct integers in = integers_of(pass);
        in.a = place_scalar(&pass->sources[0], wave);
        in.b = place_scalar(&pass->sources[1], wave);
        in.c = place_scalar(&pass->sources[2], wave);
        values[i] = pass->formula->integer(&in);
        /* Only the last pass of a plan sets SCC, so no other can read it too early. */
        if (pass->flag.kind == PLACE_SCALAR)
            wave->scalar[REG_SCC] =
                pass->formula->traits & SETS_FLAG ? in.flag : (values[i] & pass->result.keep) != 0;
    }
    for (unsigned i = 0; i < plan->pass_count; i++)
        place_set_scalar(&plan->passes[i].result, wave, values[i]);
}
