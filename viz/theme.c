#include "viz/theme.h"

const struct font_style font_styles[] = {
    [FONT_TEXT] = {"DejaVu Sans,sans-serif", 12},
    [FONT_SMALL] = {"DejaVu Sans,sans-serif", 10.5F},
    [FONT_BOLD] = {"DejaVu Sans,sans-serif:bold", 12},
    [FONT_TITLE] = {"DejaVu Sans,sans-serif:bold", 15},
    [FONT_CODE] = {"DejaVu Sans Mono,monospace", 11.5F},
    [FONT_SMALL_CODE] = {"DejaVu Sans Mono,monospace", 10.5F},
};

uint32_t activity_colour(unsigned activity)
{
    static const uint32_t rare_counter = 0x8c6d31;
    static const uint32_t colours[ACTIVITY_COUNT] = {
        [COUNTER_LOAD] = 0x0072b2, [COUNTER_STORE] = 0xcc79a7,  [COUNTER_DS] = 0x009e73,
        [COUNTER_KM] = 0xe69f00,   [COUNTER_SAMPLE] = 0x56b4e9, [COUNTER_BVH] = 0x999933,
        [COUNTER_EXP] = 0x882255,  [STALL_BARRIER] = 0xa898e0,  [STALL_DEPENDENCY] = 0xc3c9d2,
        [STALL_BUSY] = 0xe2e5ea,   [STALL_OTHER] = 0xd3c99f,    [ACTIVITY_ISSUE] = 0x333c4b,
    };
    return colours[activity] ? colours[activity] : rare_counter;
}

uint32_t level_colour(enum trace_level level)
{
    static const uint32_t colours[TRACE_LEVEL_COUNT] = {
        [TRACE_QUEUED] = 0xe4e6ea, [TRACE_LDS] = 0xa5dfcb,    [TRACE_SCALAR_CACHE] = 0xf8dfa4,
        [TRACE_GL0] = 0xdcecf9,    [TRACE_GL1] = 0xc6dff4,    [TRACE_GL2] = 0xabcfee,
        [TRACE_MALL] = 0x8bb9e4,   [TRACE_MEMORY] = 0x6c9fd8,
    };
    return colours[level];
}

uint32_t severity_colour(enum severity severity)
{
    static const uint32_t colours[] = {[SEVERITY_NOTE] = COLOUR_MUTED,
                                       [SEVERITY_UNDECIDED] = COLOUR_MUTED,
                                       [SEVERITY_WARNING] = 0xc2410c,
                                       [SEVERITY_ERROR] = COLOUR_VIOLATION};
    return colours[severity];
}

uint32_t colour_tint(uint32_t colour, float strength)
{
    uint32_t tinted = 0;
    for (unsigned shift = 0; shift < 24; shift += 8)
        tinted |= (uint32_t)(255 - strength * (float)(255 - (colour >> shift & 255))) << shift;
    return tinted;
}

uint32_t colour_translucent(uint32_t colour, float opacity)
{
    return colour | (uint32_t)(255 * (1 - opacity)) << 24;
}

uint32_t colour_ink_on(uint32_t background)
{
    unsigned luma =
        (299 * (background >> 16 & 255) + 587 * (background >> 8 & 255) + 114 * (background & 255)) / 1000;
    return luma > 135 ? COLOUR_INK : COLOUR_PAPER;
}
