/* Turns machine words into instructions, through LLVM's disassembler and the text parser. */
#pragma once

#include "isa/disassembly/encoding_map.h"
#include "isa/parser/parser.h"
#include "isa/reading.h"

struct decoded_words {
    const struct instruction *instruction; /* ACTION_UNKNOWN if the words were not understood. */
    uint32_t size : 5;                     /* In bytes; 0 for ACTION_UNKNOWN. */
    uint32_t has_target : 1;               /* action_has_target, without a look at the instruction. */
    /* For the caller to keep: what followed the words when it last met them. 0 at first. */
    uint32_t next_statement : 26, next_address;
};

struct word_decoder;

/* Loads LLVM. NULL after adding a problem, or noting that LLVM does not know the target. */
struct word_decoder *decoder_new(const struct reading *reading, struct program *program);
/* For text that belongs with the words: instructions of one program must come from one parser. */
struct parser *decoder_parser(const struct word_decoder *decoder);
void decoder_free(struct word_decoder *decoder);

/* The instruction that `bytes` start with. Each distinct encoding is decoded once, and then shared. */
struct decoded_words *decoder_decode(struct word_decoder *decoder, const uint8_t *bytes, size_t size,
                                     bool wave64);
