/* Turns machine words into instructions, through LLVM's disassembler and the text parser. */
#pragma once

#include "isa/object/encoding_map.h"
#include "isa/object/reading.h"
#include "isa/text/parser.h"

struct decoded {
    const struct instruction *instruction; /* ACTION_UNKNOWN if the words were not understood. */
    uint8_t size;                          /* In bytes; 0 for ACTION_UNKNOWN. */
    bool has_target;                       /* action_has_target, without a look at the instruction. */
};

struct decoder;

/* Loads LLVM. NULL after adding a problem. */
struct decoder *decoder_new(const struct reading *reading, struct program *program);
/* For text that belongs with the words: instructions of one program must come from one parser. */
struct parser *decoder_parser(const struct decoder *decoder);
void decoder_free(struct decoder *decoder);

/* The instruction that `bytes` start with. Each distinct encoding is decoded once, and then shared. */
struct decoded decoder_decode(struct decoder *decoder, const uint8_t *bytes, size_t size, bool wave64);
