/* One numbering for every 32-bit register. Scalars below 128 have their GFX12 encodings. */
#pragma once

#include <stdbool.h>

enum {
    REG_SGPR = 0,
    REG_RETURN_ADDRESS = 30, /* s[30:31], by LLVM's calling convention */
    REG_VCC = 106,           /* and VCC_HI */
    REG_TTMP = 108,
    REG_M0 = 125,
    REG_EXEC = 126, /* and EXEC_HI */
    REG_FLAT_SCRATCH = 128,
    REG_XNACK_MASK = 130,
    REG_SCC = 132,
    REG_VGPR = 256, /* gfx1250 reaches 1,024 of them through s_set_vgpr_msb. */
    REG_AGPR = REG_VGPR + 1024,
    REG_COUNT = REG_AGPR + 256,
};

static inline bool register_is_vector(unsigned reg)
{
    return reg >= REG_VGPR;
}

struct register_file {
    const char *name;
    unsigned first, count;
};

/* The numbered files, and the registers with names of their own. Both end with a NULL name. */
extern const struct register_file register_files[], named_registers[];

struct register_name {
    char text[24];
};

/* As assembly spells it: "v2", "s[4:7]", "vcc_lo". */
struct register_name register_name(unsigned first, unsigned count);
