/* The instructions of lines that were read lately, so that equal lines share one. A line has one slot, which
 * it takes from any other, and which can be fetched from memory before it is needed. */
#pragma once

#include "base/bytes.h"
#include "isa/instruction.h"

struct recent_line {
    const struct instruction *instruction;
    uint32_t offset; /* Of the line in the text. */
    uint16_t tag;
    uint8_t length;
    uint8_t size; /* The instruction's, which is seldom in the cache. */
};

struct recent_lines {
    struct span text; /* Only its lines are kept. */
    struct recent_line *slots;
    uint32_t mask;
};

struct located_line {
    struct span text;
    struct recent_line *slot;
    uint16_t tag;
};

/* The caller frees `slots`. */
static inline struct recent_lines recent_lines_new(struct span text)
{
    enum { MOST_SLOTS = 1 << 16, BYTES_FOR_EACH_SLOT = 128 };
    uint32_t count = 1U << g_bit_storage(MIN(text.length / BYTES_FOR_EACH_SLOT, MOST_SLOTS - 1));
    return (struct recent_lines){text, g_new0(struct recent_line, count), count - 1};
}

static inline uint64_t line_hash_step(uint64_t hash, const char *word)
{
    hash = (hash ^ little_endian(word, sizeof hash)) * UINT64_C(0x9e3779b97f4a7c15);
    return hash << 32 | hash >> 32;
}

/* Few lines are short or long, so for most this takes no branch that depends on the length, as XXH3 would. */
static inline struct located_line recent_lines_locate(const struct recent_lines *recent, struct span line)
{
    enum { WORD = sizeof(uint64_t), USUAL_WORDS = 6 };
    uint64_t hash = line.length;
    if (line.length < WORD) {
        hash = line_hash_step(little_endian(line.start, line.length), "\0\0\0\0\0\0\0");
    } else {
        size_t last = line.length - WORD;
#pragma GCC unroll 6
        for (size_t i = 0; i < USUAL_WORDS; i++)
            hash = line_hash_step(hash, line.start + MIN(i * WORD, last));
        for (size_t at = (size_t)USUAL_WORDS * WORD; at < line.length; at += WORD)
            hash = line_hash_step(hash, line.start + MIN(at, last));
    }
    hash *= UINT64_C(0x9e3779b97f4a7c15);
    return (struct located_line){line, &recent->slots[hash >> 47 & recent->mask], hash >> 24};
}

static inline bool recent_lines_have(const struct recent_lines *recent, const struct located_line *line)
{
    const struct recent_line *slot = line->slot;
    return slot->tag == line->tag && slot->instruction &&
           span_equal((struct span){recent->text.start + slot->offset, slot->length}, line->text);
}

static inline void recent_lines_put(const struct recent_lines *recent, const struct located_line *line,
                                    const struct instruction *instruction)
{
    uintptr_t offset = (uintptr_t)line->text.start - (uintptr_t)recent->text.start;
    if (offset < recent->text.length && line->text.length <= UINT8_MAX)
        *line->slot =
            (struct recent_line){instruction, offset, line->tag, line->text.length, instruction->size};
}
