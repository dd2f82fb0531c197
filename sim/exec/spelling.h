/* Mnemonics are regular: a prefix, a stem and the types that it works on. Tables are therefore kept by stem,
 * and one row serves v_min_i16, v_pk_min_u16, s_min_i32 and ds_min_rtn_u64. */
#pragma once

#include "sim/exec/number.h"

enum { MAX_SPELLING = 48, MAX_SPELT_TYPES = 3 };

struct spelling {
    const char *name;
    char prefixed[MAX_SPELLING]; /* The name without its types: "v_pk_min". */
    uint8_t stem_start;          /* Where "min" starts in that. */
    uint8_t type_count;
    enum type types[MAX_SPELT_TYPES]; /* b32 counts as u32, and iu8 as u8. */
    enum type first, last;            /* NO_TYPE if there are none. */
};

struct spelling spelling_parse(const char *name);

static inline const char *spelling_stem(const struct spelling *mnemonic)
{
    return mnemonic->prefixed + mnemonic->stem_start;
}

/* Removes the first occurrence of `part` from the stem, and says whether there was one. */
bool spelling_take(struct spelling *mnemonic, const char *part);

/* Whether `key` is the whole name, the prefix and stem, or the stem alone. */
bool spelling_matches(const struct spelling *mnemonic, const char *key);
