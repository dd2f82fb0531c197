#include "isa/opcode.h"

#include <string.h>

bool opcode_matches(const struct opcode *opcode, const char *key)
{
    if (key[0] == opcode->spelling[0] && !strcmp(key, opcode->spelling))
        return true;
    /* Nearly every key differs at the first letter after the prefix, which is worth finding without a call.
     */
    for (unsigned i = 0; i < opcode->prefix_length; i++)
        if (key[i] != opcode->name[i])
            return false;
    const char *rest = key + opcode->prefix_length, *own = opcode->name + opcode->prefix_length;
    return (*rest == *opcode->spelling && !strcmp(rest, opcode->spelling)) ||
           (*rest == *own && !strcmp(rest, own));
}
