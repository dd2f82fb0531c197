#include "sim/litmus/c/types.h"

enum signedness { EITHER_SIGN, UNSIGNED };

/* `long` has 64 bits, in OpenCL and on Linux. A word with no bits leaves the size to the others. */
static const struct type_word {
    const char *word;
    uint8_t bits;
    enum signedness sign;
} type_words[] = {
    {"int"},
    {"signed"},
    {"const"},
    {"volatile"},
    {"_Atomic"},
    {"register"},
    {"private"},
    {"__private"},
    {"global"},
    {"__global"},
    {"local"},
    {"__local"},
    {"unsigned", 0, UNSIGNED},
    {"bool", 1, UNSIGNED},
    {"_Bool", 1, UNSIGNED},
    {"char", 8},
    {"uchar", 8, UNSIGNED},
    {"int8_t", 8},
    {"uint8_t", 8, UNSIGNED},
    {"short", 16},
    {"ushort", 16, UNSIGNED},
    {"int16_t", 16},
    {"uint16_t", 16, UNSIGNED},
    {"uint", 32, UNSIGNED},
    {"int32_t", 32},
    {"uint32_t", 32, UNSIGNED},
    {"long", 64},
    {"ulong", 64, UNSIGNED},
    {"llong", 64},
    {"ullong", 64, UNSIGNED},
    {"int64_t", 64},
    {"uint64_t", 64, UNSIGNED},
    {"size_t", 64, UNSIGNED},
    {"intptr_t", 64},
    {"uintptr_t", 64, UNSIGNED},
};

static const struct type_word *find_type_word(struct span word)
{
    static const struct type_word flag = {"atomic_flag", 1, UNSIGNED};
    if (span_equal(word, span_of(flag.word)))
        return &flag;
    if (span_starts_with(word, "atomic_"))
        word = span_between(word.start + strlen("atomic_"), span_end(word));
    for (size_t i = 0; i < G_N_ELEMENTS(type_words) && word.length; i++)
        if (*word.start == *type_words[i].word && span_equal(word, span_of(type_words[i].word)))
            return &type_words[i];
    return NULL;
}

bool is_type_word(struct span word)
{
    return find_type_word(word) != NULL;
}

struct declared_type type_read(struct scanner *scanner)
{
    struct declared_type declared = {C_INT};
    unsigned brackets = 0; /* Of _Atomic(int). */
    for (const struct type_word *known; (known = find_type_word(scanner_peek_word(scanner)));) {
        struct span word = scanner_word(scanner);
        declared.type.bits = known->bits ? known->bits : declared.type.bits;
        declared.type.is_unsigned |= known->sign == UNSIGNED;
        declared.is_volatile |= span_is(word, "volatile");
        declared.is_local |= span_is(word, "local") || span_is(word, "__local");
        brackets += span_is(word, "_Atomic") && scanner_accept(scanner, "(");
    }
    while (brackets--)
        scanner_expect(scanner, ")");
    return declared;
}
