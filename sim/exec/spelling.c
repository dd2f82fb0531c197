#include "sim/exec/spelling.h"

#include <glib.h>

/* Longer ones first. */
static const char prefixes[][9] = {
    "v_dual_", "v_pk_", "v_s_", "v_", "s_", "ds_", "global_", "flat_", "scratch_", "buffer_",
};

static enum type type_named(const char *word)
{
    bool untyped = word[0] == 'b' && g_ascii_isdigit(word[1]);
    if (word[0] == 'i' && word[1] == 'u')
        word++;
    for (enum type type = U4; type <= F64; type++) {
        const char *name = type_formats[type].name;
        if (name[0] == (untyped ? 'u' : word[0]) && !strcmp(name + 1, word + 1))
            return type;
    }
    return NO_TYPE;
}

struct spelling spelling_parse(const char *name)
{
    struct spelling mnemonic = {.name = name};
    g_strlcpy(mnemonic.prefixed, name, sizeof mnemonic.prefixed);
    for (unsigned i = 0; i < G_N_ELEMENTS(prefixes) && !mnemonic.stem_start; i++)
        if (g_str_has_prefix(name, prefixes[i]))
            mnemonic.stem_start = strlen(prefixes[i]);

    while (mnemonic.type_count < MAX_SPELT_TYPES) {
        char *separator = strrchr(mnemonic.prefixed + mnemonic.stem_start, '_');
        enum type type = separator ? type_named(separator + 1) : NO_TYPE;
        if (type == NO_TYPE)
            break;
        *separator = '\0';
        memmove(mnemonic.types + 1, mnemonic.types, mnemonic.type_count++ * sizeof type);
        mnemonic.types[0] = type;
    }
    mnemonic.first = mnemonic.types[0];
    mnemonic.last = mnemonic.types[MAX(mnemonic.type_count, 1) - 1];
    return mnemonic;
}

bool spelling_take(struct spelling *mnemonic, const char *part)
{
    char *found = strstr(mnemonic->prefixed + mnemonic->stem_start, part);
    if (found) {
        const char *rest = found + strlen(part);
        memmove(found, rest, strlen(rest) + 1);
    }
    return found != NULL;
}

bool spelling_matches(const struct spelling *mnemonic, const char *key)
{
    const char *stem = spelling_stem(mnemonic);
    if (key[0] == stem[0] && !strcmp(key, stem))
        return true;
    return key[0] == mnemonic->name[0] && (!strcmp(key, mnemonic->prefixed) || !strcmp(key, mnemonic->name));
}
