#include "sim/exec/alu/reals.h"

#include "sim/exec/matrix/dot.h"

#include <fenv.h>
#include <float.h>

static enum rounding rounding_of(const struct alu_pass *pass, uint32_t mode)
{
    enum type type = pass->formula->traits & ROUNDS_INTEGER ? F32 : pass->result.type;
    if (pass->formula->traits & TRUNCATES)
        return ROUND_TO_ZERO;
    if (!type_is_float(type) || type_bits(type) == 8 || type == BF16 || (pass->formula->traits & APPROXIMATE))
        return ROUND_NEAREST;
    return mode_rounding(mode, type);
}

static void read_source(const struct alu_pass *pass, const struct operand_place *place,
                        const struct wave *wave, double *values, unsigned count)
{
    if (place->kind == PLACE_NONE) {
        memset(values, 0, count * sizeof *values);
        return;
    }
    uint64_t bits[MAX_LANES];
    place_read(place, wave, bits, count);
    if (!(reals_kept_denormals(pass, wave->mode, place->type) & DENORM_KEEP_INPUT))
        numbers_flush(place->type, bits, count);
    numbers_decode(place->type, bits, values, count);
}

/* Returns the flags. Rounding twice in one direction gives what rounding once does. */
static uint64_t apply_formula(const struct alu_pass *pass, const struct wave *wave, enum rounding rounding,
                              double (*sources)[MAX_LANES], double *values, unsigned count)
{
    static const int host_rounding[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    const struct formula *formula = pass->formula;
    uint64_t conditions = formula->traits & READS_VCC ? wave_mask(wave, REG_VCC) : 0, flags = 0;
    struct reals in = {
        .type = pass->type,
        .parameter = pass->parameter,
        .flushes = !(mode_denormals(wave->mode, pass->type) & DENORM_KEEP_INPUT),
    };
    if (rounding != ROUND_NEAREST)
        fesetround(host_rounding[rounding]);
    if (formula->reals)
        formula->reals(values, sources, &in, count);
    for (unsigned lane = formula->reals ? 0 : count; lane--;) {
        in.a = sources[0][lane];
        in.b = sources[1][lane];
        in.c = sources[2][lane];
        in.flag = conditions >> lane & 1;
        values[lane] = formula->real(&in);
        flags = flags * 2 + in.flag;
    }
    if (rounding != ROUND_NEAREST)
        fesetround(FE_TONEAREST);
    return flags;
}

VECTORISED static bool has_nan(const double *values, unsigned count)
{
    uint64_t found = 0;
    for (unsigned lane = 0; lane < count; lane++)
        found |= double_bits(INFINITY) - (double_bits(values[lane]) & INT64_MAX);
    return found >> 63;
}

static void choose_nans(const struct alu_pass *pass, double (*sources)[MAX_LANES], double *values,
                        unsigned count)
{
    for (unsigned lane = 0; lane < count; lane++) {
        struct reals in = {sources[0][lane], sources[1][lane], sources[2][lane]};
        if (isnan(values[lane]))
            values[lane] =
                pass->formula->traits & CHOOSES_NAN ? quieted(values[lane]) : nan_from(&in, values[lane]);
    }
}

/* A result is flushed if it would be too small with an exponent of any size. The last place is then half as
 * large, so not all that rounds up to the least normal number is spared. */
static void flush_results(struct number_encoding encoding, const double *values, uint64_t *bits,
                          unsigned count)
{
    uint64_t magnitudes = low_bits(type_bits(encoding.type) - 1),
             least = UINT64_C(1) << type_mantissa_bits(encoding.type);
    numbers_flush(encoding.type, bits, count);
    for (unsigned lane = 0; lane < count; lane++) {
        if (G_LIKELY((bits[lane] & magnitudes) != least))
            continue;
        double twice = 2 * values[lane];
        uint64_t rounded;
        numbers_encode(encoding, &twice, &rounded, 1);
        if ((rounded & magnitudes) < 2 * least)
            bits[lane] &= ~magnitudes;
    }
}

/* The output modifier scales a result that is already rounded. It makes zeros and denormals +0. */
static void scale_results(struct number_encoding encoding, int power, double *values, unsigned count)
{
    uint64_t bits[MAX_LANES];
    numbers_encode(encoding, values, bits, count);
    flush_results(encoding, values, bits, count);
    numbers_decode(encoding.type, bits, values, count);
    for (unsigned lane = 0; lane < count; lane++) {
        double scaled = values[lane] == 0 ? 0 : values[lane] * power_of_two(power);
        bool towards_zero =
            encoding.rounding == ROUND_TO_ZERO || encoding.rounding == (scaled < 0 ? ROUND_UP : ROUND_DOWN);
        if (isinf(scaled) && isfinite(values[lane]) && towards_zero)
            scaled = copysign(DBL_MAX, scaled);
        values[lane] =
            fabs(values[lane]) < ldexp(type_least_normal(encoding.type), -power) ? 0 * scaled : scaled;
    }
}

uint64_t reals_evaluate(const struct alu_pass *pass, const struct wave *wave, unsigned count, uint64_t *bits)
{
    enum type type = pass->result.type;
    struct number_encoding encoding = {type, rounding_of(pass, wave->mode), mode_saturates(wave->mode, type)};
    double sources[MAX_SOURCES][MAX_LANES], values[MAX_LANES];
    for (unsigned i = 0; i < MAX_SOURCES; i++)
        read_source(pass, &pass->sources[i], wave, sources[i], count);
    uint64_t flags = apply_formula(pass, wave, encoding.rounding, sources, values, count);
    if (!type_is_float(type)) {
        if (type != NO_TYPE)
            numbers_encode(encoding, values, bits, count);
        return flags;
    }

    if (has_nan(values, count))
        choose_nans(pass, sources, values, count);
    if (pass->scale)
        scale_results(encoding, pass->scale, values, count);
    for (unsigned lane = 0; pass->clamp && lane < count; lane++)
        values[lane] = values[lane] > 1 ? 1 : values[lane] > 0 ? values[lane] : 0;
    numbers_encode(encoding, values, bits, count);
    if (!(reals_kept_denormals(pass, wave->mode, type) & DENORM_KEEP_OUTPUT))
        flush_results(encoding, values, bits, count);
    return flags;
}

void reals_evaluate_dot(const struct alu_pass *pass, const struct wave *wave, uint32_t sums[MAX_LANES])
{
    enum { MOST_FACTORS = 4 };
    struct dot_factors factors[2][MAX_LANES / DOT_WIDTH][MOST_FACTORS];
    uint32_t buffer[MAX_LANES];
    for (unsigned i = 0; i < 2 * pass->factor_count; i++) {
        const struct operand_place *place = &pass->factors[i / 2][i % 2];
        const uint32_t *words = place_words(place, wave, buffer);
        for (unsigned first = 0; first < wave->lanes; first += DOT_WIDTH)
            dot_split(place->type, words + first, &factors[i % 2][first / DOT_WIDTH][i / 2]);
    }
    struct dot_form form = {pass->type, pass->result.type, mode_saturates(wave->mode, pass->result.type)};
    place_fill_words(&pass->sources[2], wave, sums);
    for (unsigned first = 0; first < wave->lanes; first += DOT_WIDTH) {
        const struct dot_factors *a = factors[0][first / DOT_WIDTH], *b = factors[1][first / DOT_WIDTH];
        if (form.result != F32)
            dot_widen_sums(form.result, sums + first);
        dot_add_lanes(&form, a, b, sums + first);
        if (form.result != F32)
            dot_narrow_sums(form.result, sums + first);
    }
}
