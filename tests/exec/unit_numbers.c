/* Rounding to the narrow float formats, judged by their neighbours. */
#include "sim/exec/number.h"
#include "tests/support/unit.h"

#include <math.h>

static const struct {
    enum type type;
    uint64_t largest_bits;
    double largest, smallest;
} narrow[] = {
    {F16, 0x7bff, 65504, 0x1p-24},
    {BF16, 0x7f7f, 0x1.fep127, 0x1p-133},
    {FP8, 0x7e, 448, 0x1p-9},
    {BF8, 0x7b, 57344, 0x1p-16},
};

static uint64_t encode(struct number_encoding encoding, double value)
{
    uint64_t bits;
    numbers_encode(encoding, &value, &bits, 1);
    return bits;
}

static bool rounds_between(enum type type, uint64_t below)
{
    uint64_t above = below + 1, sign = UINT64_C(1) << (type_bits(type) - 1);
    double low = number_decode(type, below), middle = (low + number_decode(type, above)) / 2;
    return number_encode(type, low) == below && number_encode(type, middle) == (below % 2 ? above : below) &&
           number_encode(type, nextafter(middle, 0)) == below &&
           number_encode(type, -nextafter(middle, INFINITY)) == (sign | above) &&
           encode((struct number_encoding){type, ROUND_UP}, low) == below &&
           encode((struct number_encoding){type, ROUND_UP}, middle) == above &&
           encode((struct number_encoding){type, ROUND_UP}, -middle) == (sign | below) &&
           encode((struct number_encoding){type, ROUND_DOWN}, -middle) == (sign | above) &&
           encode((struct number_encoding){type, ROUND_TO_ZERO}, middle) == below;
}

LOOP_TEST(every_gap_rounds_as_its_mode_says, G_N_ELEMENTS(narrow))
{
    for (uint64_t bits = 0; bits < narrow[_i].largest_bits; bits++)
        if (!rounds_between(narrow[_i].type, bits))
            ck_abort_msg("%s %#x", type_formats[narrow[_i].type].name, (unsigned)bits);
}

LOOP_TEST(formats_end_where_they_should, G_N_ELEMENTS(narrow))
{
    enum type type = narrow[_i].type;
    uint64_t largest = narrow[_i].largest_bits;
    ck_assert(number_decode(type, 1) == narrow[_i].smallest);
    ck_assert(number_decode(type, largest) == narrow[_i].largest);
    ck_assert(!isfinite(number_decode(type, largest + 1)));
    ck_assert(isnan(number_decode(type, number_encode(type, NAN))));
    ck_assert_uint_eq(number_encode(type, 1e300), largest + 1);
    ck_assert_uint_eq(number_encode(type, 1e-300), 0);
    ck_assert_uint_eq(encode((struct number_encoding){type, ROUND_UP}, 1e-300), 1);
    ck_assert_uint_eq(encode((struct number_encoding){type, ROUND_TO_ZERO}, 1e300), largest);
    ck_assert_uint_eq(encode((struct number_encoding){type, .saturate = true}, 1e300), largest);
}
