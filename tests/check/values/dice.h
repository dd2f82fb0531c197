/* Seeded choices for the property tests. */
#pragma once

#include <glib.h>
#include <stdint.h>

#define PICK(random, array) ((array)[g_rand_int_range(random, 0, G_N_ELEMENTS(array))])

/* Small, near a power of two, or negative, since that is where arithmetic goes wrong. */
static inline uint32_t interesting_number(GRand *random)
{
    uint32_t small = g_rand_int_range(random, 0, 9), shift = g_rand_int_range(random, 0, 32);
    const uint32_t numbers[] = {small,
                                small,
                                -small,
                                (UINT32_C(1) << shift) + small - 4,
                                (UINT32_C(1) << 31) + small - 4,
                                small << shift,
                                g_rand_int(random) >> shift};
    return PICK(random, numbers);
}

/* Appends the template and a line break. Each of its `$` words becomes what `fill` appends for the letter
 * after it. */
static inline void append_filled(GString *text, const char *template,
                                 void (*fill)(void *context, char letter), void *context)
{
    for (const char *at = template; *at; at++)
        if (*at == '$')
            fill(context, *++at);
        else
            g_string_append_c(text, *at == '|' ? '\n' : *at);
    g_string_append_c(text, '\n');
}
