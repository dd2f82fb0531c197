/* The operands of recent instructions that later ones must still keep away from. */
#pragma once

#include "sim/check/hazards/profiles.h"

enum { LONGER_THAN_ANY = 64 };

struct open_window {
    slot_counts left; /* Of the role's `window`. */
    const struct wait_role *role;
    uint32_t statement;
    struct half_range range; /* In its bank. */
    struct matrix_passes passes;
    uint8_t stalled; /* Slots that passed uncounted, in instructions that took longer than one. */
};

/* A zeroed list is an empty one. */
struct window_list {
    struct open_window *all;
    uint32_t count, capacity;
    uint8_t matrix_busy; /* Slots until the next MFMA can issue. */
    uint8_t banks;       /* As s_set_vgpr_msb gave them. */
};

void windows_clear(void *list);
void windows_copy(void *to, const void *from);
/* Makes `into` cover the paths of both, and returns whether it changed. */
bool windows_join(void *context, void *into, const void *from, bool goes_back);

struct half_range range_in_bank(const struct operand_role *role, unsigned banks);

/* Lets slots go by. */
void windows_pass(struct window_list *list, slot_counts slots);
/* Lets uncounted slots go by. */
void windows_stall(struct window_list *list, unsigned slots);
/* Closes the windows on results that the instruction overwrites, and stalls those that it waits for. */
void windows_settle(struct window_list *list, const struct hazard_profile *profile);
/* For its operands that are the first side of one of the rows. */
void windows_open(struct window_list *list, const struct hazard_profile *profile, uint64_t rows,
                  uint32_t statement);
