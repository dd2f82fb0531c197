#include "isa/mnemonic_words.h"

#include "base/text.h"

#include <stdlib.h>

enum { BLOCK_BYTES = 128, STRIDE_64 = 64 };

struct word_reader {
    struct opcode *opcode;
    size_t stem_length;
    enum stem exec_update;
    unsigned widest_bits, stride;
    bool is_doubled; /* An atomic's _x2, before gfx11. */
};

/* Where `word` stands in a list that has a space before and after each of its words; or NULL. */
static const char *find_word(const char *words, struct span word)
{
    char padded[MAX_SPELLING + 2] = " ";
    if (word.length >= MAX_SPELLING)
        return NULL;
    memcpy(padded + 1, word.start, word.length);
    padded[word.length + 1] = ' ';
    return strstr(words, padded);
}

static enum stem stem_spelt(struct span spelling)
{
#define X(name, spellings) " " spellings " ;"
    static const char all[] = STEMS(X);
#undef X
#define X(name, spellings) sizeof(" " spellings " "),
    static const uint8_t lengths[STEM_COUNT] = {0, STEMS(X)};
#undef X
    const char *found = spelling.length ? find_word(all, spelling) : NULL;
    enum stem stem = STEM_OTHER;
    for (const char *end = all; found && end <= found;)
        end += lengths[++stem];
    return stem;
}

static void add_type(struct word_reader *reader, enum type type, unsigned bits)
{
    struct opcode *opcode = reader->opcode;
    if (opcode->type_count < MAX_OPCODE_TYPES)
        opcode->types[opcode->type_count++] = type;
    reader->widest_bits = MAX(reader->widest_bits, bits);
}

/* The longest type that `word` starts with. Returns the length of its name, or 0. */
static size_t type_at(struct span word, enum type *type, unsigned *bits)
{
    static const struct {
        char name[9];
        uint8_t type;
        uint16_t bits;
    } others[] = {
        {"b4", U4, 4},          {"b6", U8, 6},
        {"b8", U8, 8},          {"b16", U16, 16},
        {"b32", U32, 32},       {"b64", U64, 64},
        {"b96", U32, 96},       {"b128", U32, 128},
        {"b256", U32, 256},     {"b512", U32, 512},
        {"iu4", U4, 4},         {"iu8", U8, 8},
        {"f4", FP4, 4},         {"byte", U8, 8},
        {"ubyte", U8, 8},       {"sbyte", I8, 8},
        {"short", U16, 16},     {"ushort", U16, 16},
        {"sshort", I16, 16},    {"dword", U32, 32},
        {"dwordx2", U64, 64},   {"dwordx3", U32, 96},
        {"dwordx4", U32, 128},  {"dwordx8", U32, 256},
        {"dwordx16", U32, 512}, {"block", U32, 8 * BLOCK_BYTES},
    };
    size_t longest = 0;
    for (size_t i = U4; i < TYPE_COUNT + G_N_ELEMENTS(others); i++) {
        const char *name = i < TYPE_COUNT ? type_formats[i].name : others[i - TYPE_COUNT].name;
        if (name[0] != word.start[0] || !span_starts_with(word, name) || strlen(name) <= longest)
            continue;
        longest = strlen(name);
        *type = i < TYPE_COUNT ? i : others[i - TYPE_COUNT].type;
        *bits = i < TYPE_COUNT ? type_formats[i].bits : others[i - TYPE_COUNT].bits;
    }
    return longest;
}

static bool take_type(struct word_reader *reader, struct span word)
{
    enum type type = NO_TYPE;
    unsigned bits = 0;
    /* Types have a digit, except those from before gfx11 of loads and stores. */
    bool may_be_type =
        word.length && (g_ascii_isdigit(span_end(word)[-1]) || reader->opcode->unit >= UNIT_SMEM);
    size_t length = may_be_type ? type_at(word, &type, &bits) : 0;
    /* v_wmma_bf16f32 names its result and then its addend. */
    if (!length || (length != word.length && !span_is(word, "bf16f32")))
        return false;
    add_type(reader, type, bits);
    return true;
}

/* "16x16x4", which before gfx942 runs on into a type; and "4b", the number of blocks. */
static bool take_shape(struct word_reader *reader, struct span word)
{
    struct matrix_shape *shape = &reader->opcode->matrix;
    if (reader->opcode->action != ACTION_MATRIX || !g_ascii_isdigit(word.start[0]))
        return false;
    char *at;
    unsigned first = strtoul(word.start, &at, 10);
    if (*at == 'x') {
        shape->m = first;
        shape->n = strtoul(at + 1, &at, 10);
        shape->k = strtoul(at + 1, &at, 10);
        take_type(reader, span_between(at, span_end(word)));
    }
    return true;
}

static bool take_relation(struct word_reader *reader, struct span word)
{
    /* Each takes four places, in the order of their values. For integers "ne" is "lg", and "t" is "o". */
    static const char names[] = " f   lt  eq  le  gt  lg  ge  o   u   nge nlg ngt nle neq nlt tru ";
    bool is_compare =
        g_str_has_prefix(reader->opcode->spelling, "cmp") && reader->stem_length <= strlen("cmpx");
    const char *found = !is_compare ? NULL
                                    : find_word(names, span_is(word, "ne")  ? span_of("lg")
                                                       : span_is(word, "t") ? span_of("o")
                                                                            : word);
    if (found)
        reader->opcode->relation = (found - names) / 4;
    return found;
}

static bool take_variant(struct word_reader *reader, struct span word)
{
    static const struct {
        char word[8];
        unsigned trait;
    } variants[] = {
        {"addtid", OPCODE_ADDS_LANE},
        {"d16", OPCODE_D16},
        {"format", OPCODE_FORMATTED},
        {"src2", OPCODE_SOURCE_IN_LDS},
        {"tr", OPCODE_TRANSPOSES},
        {"tr4", OPCODE_TRANSPOSES},
        {"tr6", OPCODE_TRANSPOSES},
        {"tr8", OPCODE_TRANSPOSES},
        {"tr16", OPCODE_TRANSPOSES},
        {"atomic"},
        {"rtn"},
        {"dual"},
        {"buffer"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
        if (variants[i].word[0] == word.start[0] && span_is(word, variants[i].word)) {
            reader->opcode->traits |= variants[i].trait;
            return true;
        }
    }
    if (span_is(word, "pk") && !reader->stem_length) {
        reader->opcode->traits |= OPCODE_PACKED;
        return true;
    }
    if (span_is(word, "x2"))
        return reader->is_doubled = true;
    if (!span_is(word, "saveexec") && !span_is(word, "wrexec"))
        return false;
    reader->exec_update = word.start[0] == 'w' ? STEM_WREXEC : STEM_SAVEEXEC;
    return true;
}

/* Notes what older spellings pack into the stem's own word, and returns the rest of that. */
static struct span take_affixes(struct word_reader *reader, struct span word)
{
    if (find_word(" 2addr read2 write2 wrxchg2 ", word))
        reader->stride = 1;
    else if (find_word(" stride64 read2st64 write2st64 wrxchg2st64 ", word))
        reader->stride = STRIDE_64;
    if (reader->stride)
        return (struct span){word.start, span_starts_with(word, "stride") ? 0 : strcspn(word.start, "2")};
    if (!find_word(" smin smax umin umax fmin fmax fcmpswap ", word))
        return word;
    add_type(reader, word.start[0] == 's' ? I32 : word.start[0] == 'f' ? F32 : U32, 32);
    return span_between(word.start + 1, span_end(word));
}

static void take_word(struct word_reader *reader, struct span word)
{
    if (take_type(reader, word) || take_shape(reader, word) || take_relation(reader, word) ||
        take_variant(reader, word))
        return;
    if (reader->opcode->unit >= UNIT_SMEM)
        word = take_affixes(reader, word);
    g_assert(reader->stem_length + 1 + word.length < sizeof reader->opcode->spelling);
    if (!reader->stem_length)
        reader->opcode->prefix_length = word.start - reader->opcode->name;
    else if (word.length)
        reader->opcode->spelling[reader->stem_length++] = '_';
    memcpy(reader->opcode->spelling + reader->stem_length, word.start, word.length);
    reader->stem_length += word.length;
}

static void settle_access(struct word_reader *reader)
{
    struct opcode *opcode = reader->opcode;
    if (opcode->action == ACTION_ATOMIC && !opcode->type_count)
        add_type(reader, U32, 32);
    if (opcode->action == ACTION_ATOMIC && reader->is_doubled) {
        opcode->types[0] = opcode->types[0] == I32 ? I64 : opcode->types[0] == F32 ? F64 : U64;
        reader->widest_bits = 64;
    }
    if (opcode->action < ACTION_LOAD || opcode->action > ACTION_ASYNC_ARRIVE || opcode->unit == UNIT_IMAGE)
        return;
    opcode->access.size = opcode->traits & OPCODE_PACKED ? 4 : reader->widest_bits / 8;
    opcode->access.count = reader->stride ? 2 : 1;
    opcode->access.stride = reader->stride * opcode->access.size;
}

void mnemonic_read_words(struct opcode *opcode)
{
    struct word_reader reader = {.opcode = opcode};
    const char *at = opcode->name + (g_str_has_prefix(opcode->name, "v_s_") ? strlen("v_") : 0);
    for (at = strchr(at, '_'); at; at = strchr(at + 1, '_'))
        take_word(&reader, (struct span){at + 1, strcspn(at + 1, "_")});
    settle_access(&reader);
    opcode->type = opcode->types[0];
    opcode->source_type = opcode->types[MAX(opcode->type_count, 1) - 1];

    enum stem stem = stem_spelt(span_of(opcode->spelling));
    if (opcode->action == ACTION_ATOMIC || reader.exec_update) {
        opcode->stem = reader.exec_update ? reader.exec_update : STEM_ATOMIC;
        opcode->operation = stem;
    } else {
        opcode->stem = stem == STEM_MOV && (opcode->traits & OPCODE_PACKED) ? STEM_PACKED_MOV : stem;
    }
}
