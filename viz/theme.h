/* Colours and type. Counters take the Okabe-Ito hues, which readers with any common colour blindness can tell
 * apart; cache levels differ in lightness; and whatever has a colour also has a label or a shape. */
#pragma once

#include "traces/timeline/trace.h"

/* A colour is 0xTTRRGGBB, where TT is its transparency. */
enum {
    COLOUR_PAPER = 0xffffff,
    COLOUR_PANEL = 0xf6f7f9,
    COLOUR_GROUP = 0xeceff3,
    COLOUR_GRID = 0xeceef2,
    COLOUR_BORDER = 0xd5dae1,
    COLOUR_INK = 0x1c2330,
    COLOUR_MUTED = 0x5c6675,
    COLOUR_FAINT = 0x8f98a6,
    COLOUR_HEADER = 0x1f2736,
    COLOUR_ON_HEADER = 0xb4bdcc,
    COLOUR_FIELD = 0x343e51,
    COLOUR_ACCENT = 0x1f6feb,
    COLOUR_BARRIER = 0x5236ab,
    COLOUR_FOLD = 0xefe9dc,
    COLOUR_MARK = 0xffd43b,
    COLOUR_VIOLATION = 0xd1242f,
};

uint32_t activity_colour(unsigned activity);
uint32_t level_colour(enum trace_level level);
uint32_t severity_colour(enum severity severity);

/* `strength` of the colour, and the rest white. */
uint32_t colour_tint(uint32_t colour, float strength);
uint32_t colour_translucent(uint32_t colour, float opacity);
/* Dark or white, whichever reads better on it. */
uint32_t colour_ink_on(uint32_t background);

enum font { FONT_TEXT, FONT_SMALL, FONT_BOLD, FONT_TITLE, FONT_CODE, FONT_SMALL_CODE, FONT_COUNT };

struct font_style {
    const char *pattern; /* For fontconfig. */
    float size;
};

extern const struct font_style font_styles[FONT_COUNT];
