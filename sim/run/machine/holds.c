#include "sim/run/machine/holds.h"

/* A step is enough for a few trips to memory and back. */
enum { STEP = 4096, MOST_PLACES = 64, STEPS_FOR_ONE = 16, ACCESSES_PER_HOLD = 4 };

struct holds holds_for(uint64_t seed, GRand *random, uint32_t workgroups)
{
    if (seed < FIRST_HOLDING_SEED)
        return (struct holds){0};
    uint32_t places = MIN(workgroups, MOST_PLACES);
    return (struct holds){1 + seed % HOLD_ONE_BACK, random, places,
                          (seed - FIRST_HOLDING_SEED) / HOLD_ONE_BACK % places};
}

uint32_t holds_workgroup_start(const struct holds *holds, uint32_t workgroup)
{
    switch (holds->style) {
    case HOLD_IN_RANDOM_ORDER:
        return g_rand_int(holds->random) % (holds->places * STEP);
    case HOLD_IN_REVERSE:
        return (holds->places - 1 - workgroup % holds->places) * STEP;
    case HOLD_ONE_BACK:
        return workgroup % holds->places == holds->chosen ? STEPS_FOR_ONE * STEP : 0;
    default:
        return 0;
    }
}

uint32_t holds_wave_start(const struct holds *holds)
{
    return holds->style != HOLD_NOTHING_BACK && g_rand_boolean(holds->random)
               ? g_rand_int(holds->random) % STEP
               : 0;
}

uint32_t holds_access(const struct holds *holds)
{
    return g_rand_int(holds->random) % ACCESSES_PER_HOLD == 0 ? g_rand_int(holds->random) % (2 * STEP) : 0;
}
