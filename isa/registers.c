#include "isa/registers.h"

#include <glib.h>

const struct register_file register_files[] = {
    {"v", REG_VGPR, 1024},  {"s", REG_SGPR, REG_VCC}, {"a", REG_AGPR, 256},
    {"acc", REG_AGPR, 256}, {"ttmp", REG_TTMP, 16},   {0},
};

const struct register_file named_registers[] = {
    {"vcc_lo", REG_VCC, 1},
    {"vcc", REG_VCC, 2},
    {"exec_lo", REG_EXEC, 1},
    {"exec", REG_EXEC, 2},
    {"m0", REG_M0, 1},
    {"vcc_hi", REG_VCC + 1, 1},
    {"exec_hi", REG_EXEC + 1, 1},
    {"flat_scratch", REG_FLAT_SCRATCH, 2},
    {"flat_scratch_lo", REG_FLAT_SCRATCH, 1},
    {"flat_scratch_hi", REG_FLAT_SCRATCH + 1, 1},
    {"xnack_mask", REG_XNACK_MASK, 2},
    {"xnack_mask_lo", REG_XNACK_MASK, 1},
    {"xnack_mask_hi", REG_XNACK_MASK + 1, 1},
    {"scc", REG_SCC, 1},
    {"src_scc", REG_SCC, 1},
    {0},
};

struct register_name register_name(unsigned first, unsigned count)
{
    struct register_name name = {"?"};
    for (const struct register_file *named = named_registers; named->name; named++)
        if (named->first == first && named->count == count) {
            g_strlcpy(name.text, named->name, sizeof name.text);
            return name;
        }
    for (const struct register_file *file = register_files; file->name; file++) {
        unsigned number = first - file->first;
        if (number >= file->count)
            continue;
        if (count == 1)
            g_snprintf(name.text, sizeof name.text, "%s%u", file->name, number);
        else
            g_snprintf(name.text, sizeof name.text, "%s[%u:%u]", file->name, number, number + count - 1);
        break;
    }
    return name;
}
