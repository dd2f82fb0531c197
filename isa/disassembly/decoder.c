#include "isa/disassembly/decoder.h"

#include "isa/disassembly/disassembler.h"
#include "isa/parser/parser_state.h"

struct word_decoder {
    struct program *program;
    struct parser *parser;
    struct encoding_map instructions; /* struct decoded_words */
    struct disassembler *disassembler;
    unsigned llvm_version;
    bool misreads_matrices;
    struct arena arena;
    struct decoded_words unknown;
};

struct word_decoder *decoder_new(const struct reading *reading, struct program *program)
{
    const struct llvm *llvm = llvm_load(reading);
    if (!llvm)
        return NULL;
    const struct target *target = program->target;
    struct disassembler *disassembler =
        disassembler_new(llvm, target, reading_assumes_wave64(reading, target), reading->options);
    if (!disassembler) {
        reading_omit(reading, OMISSION_UNKNOWN_TARGET, target->name, 0,
                     "code for %s, which LLVM %u does not know (name a newer one with --llvm)", target->name,
                     llvm->version);
        return NULL;
    }
    struct word_decoder decoder = {program, parser_new(program), encoding_map_new(), disassembler,
                                   llvm->version};
    parser_set_long_way(decoder.parser, reading->options->takes_long_way);
    decoder.misreads_matrices =
        (target->features & TARGET_GFX117X) && llvm_processor_for(llvm, target) != target;
    return g_memdup2(&decoder, sizeof decoder);
}

struct parser *decoder_parser(const struct word_decoder *decoder)
{
    return decoder->parser;
}

void decoder_free(struct word_decoder *decoder)
{
    if (!decoder)
        return;
    disassembler_free(decoder->disassembler);
    parser_free(decoder->parser);
    arena_clear(&decoder->arena);
    encoding_map_clear(&decoder->instructions);
    g_free(decoder);
}

G_GNUC_PRINTF(2, 3)
static struct decoded_words *unknown(struct word_decoder *decoder, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *description = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    decoder->unknown = (struct decoded_words){parser_unknown(decoder->parser, description)};
    return &decoder->unknown;
}

/* The same words print differently in each wave size. */
static uint32_t root_of(bool wave64)
{
    return 1 + wave64;
}

static struct decoded_words *remember(struct word_decoder *decoder, const struct machine_code *code,
                                      const struct instruction *instruction)
{
    struct decoded_words *known = ARENA_NEW(&decoder->arena, struct decoded_words, 1);
    *known = (struct decoded_words){instruction, code->size, action_has_target(instruction->opcode->action)};
    encoding_map_add(&decoder->instructions, root_of(code->wave64), code->bytes, code->size, known);
    return known;
}

__attribute__((noinline)) static struct decoded_words *
decode_anew(struct word_decoder *decoder, const uint8_t *bytes, size_t size, bool wave64)
{
    if (size < WORD_SIZE)
        return unknown(decoder, "the code ends in the middle of a word");
    uint32_t word = little_endian(bytes, WORD_SIZE);
    struct machine_code code = {decoder->program->target, wave64, bytes, size};
    bool crashed = false;
    const char *text = disassembler_run(decoder->disassembler, &code, &crashed);
    if (!text)
        return unknown(decoder, "LLVM %u %s the word 0x%08x", decoder->llvm_version,
                       crashed ? "crashes on" : "cannot decode", word);

    struct span kept = span_of(text);
    kept.start = arena_string(&decoder->program->arena, text, kept.length);
    struct parse_error error;
    const struct instruction *instruction = parser_parse(decoder->parser, kept, &error);
    if (!instruction) {
        g_autofree char *message = error.message;
        return unknown(decoder, "the word 0x%08x decodes as `%s`: %s", word, text, message);
    }
    if (decoder->misreads_matrices && instruction->opcode->action == ACTION_MATRIX)
        return unknown(decoder,
                       "LLVM %u does not know the matrix instructions of %s; name a newer one with --llvm",
                       decoder->llvm_version, code.target->name);
    return remember(decoder, &code, instruction);
}

struct decoded_words *decoder_decode(struct word_decoder *decoder, const uint8_t *bytes, size_t size,
                                     bool wave64)
{
    const struct encoding_edge *edge =
        encoding_map_find(&decoder->instructions, root_of(wave64), bytes, size);
    return edge ? edge->value : decode_anew(decoder, bytes, size, wave64);
}
