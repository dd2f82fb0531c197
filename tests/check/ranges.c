#include "sim/check/flow/range.h"
#include "tests/support/unit.h"

/* A set of numbers, with one of its members. */
struct sample {
    struct value_range range;
    uint32_t member;
};

static uint32_t interesting_number(GRand *random)
{
    uint32_t number = g_rand_int(random) >> g_rand_int_range(random, 0, 32);
    return g_rand_int_range(random, 0, 5) ? number << g_rand_int_range(random, 0, 4) : -number;
}

static struct sample random_sample(GRand *random)
{
    uint32_t member = interesting_number(random);
    struct value_range range = range_constant(member);
    return (struct sample){
        g_rand_boolean(random) ? range : range_union(range, range_constant(interesting_number(random))),
        member};
}

static bool covers(struct value_range range, uint32_t number)
{
    uint64_t low_mask = (UINT64_C(1) << range.low_bit_count) - 1;
    return number >= range.least && number <= range.most && (number & low_mask) == range.low_bits &&
           (!range.first_known || range.first == number);
}

TEST(every_operation_covers_the_real_result)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    struct sample a = random_sample(random);
    for (int round = 0; round < 100000; round++) {
        struct sample b = random_sample(random);
        uint32_t x = a.member, y = b.member;
        const struct sample results[] = {
            {range_add(a.range, b.range), x + y},
            {range_subtract(a.range, b.range), x - y},
            {range_multiply(a.range, b.range), x * y},
            {range_shift_left(a.range, b.range), x << y % 32},
            {range_shift_right(a.range, b.range), x >> y % 32},
            {range_and(a.range, b.range), x & y},
            {range_or(a.range, b.range), x | y},
            {range_xor(a.range, b.range), x ^ y},
            {range_union(a.range, b.range), y},
        };
        for (size_t i = 0; i < G_N_ELEMENTS(results); i++)
            if (!covers(results[i].range, results[i].member))
                ck_abort_msg("operation %zu on %#x and %#x", i, x, y);
        a = round % 3 ? results[g_rand_int_range(random, 0, G_N_ELEMENTS(results))] : random_sample(random);
    }
}
