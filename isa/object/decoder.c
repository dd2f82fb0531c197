#include "isa/object/decoder.h"

#include "isa/object/bytes.h"
#include "isa/object/crash_guard.h"

enum { FIRST_TABLE_BITS = 10, LONGEST_TEXT = 512 };

/* The top bits of a word, which say what kind of instruction it starts. */
enum { KIND_BITS = 9 };

/* An encoding's length is not known until it is decoded, so the known ones form a tree with a word on each
 * edge. Its edges share one open hash table, since millions of look-ups are most of the work of reading. */
struct edge {
    uint32_t word;
    uint32_t parent : 30; /* A node's number; 0 in a free slot. */
    uint32_t is_leaf : 1, has_target : 1;
    union {
        const struct instruction *instruction;
        uint32_t child;
    };
};

/* The same words print differently in each wave size. */
enum { ROOT_WAVE32 = 1, ROOT_WAVE64, FIRST_INNER_NODE };

struct decoder {
    const struct llvm *llvm;
    struct program *program;
    struct parser *parser;
    void *disassemblers[2]; /* By wave64; made on first use. */

    struct edge *edges;
    unsigned bits;
    uint32_t edge_count, next_node;
    uint8_t usual_sizes[1 << KIND_BITS];
};

struct disassembly {
    struct decoder *decoder;
    bool wave64;
    const uint8_t *bytes;
    size_t size; /* What is there, and then what the instruction takes. */
    char text[LONGEST_TEXT];
};

static void create_disassembler(void *argument)
{
    const struct disassembly *job = argument;
    struct decoder *decoder = job->decoder;
    const struct target *target = decoder->program->target;
    /* Without real-true16, LLVM cannot decode the high halves of registers in VOP1 and VOP2. */
    g_autofree char *features = g_strconcat(job->wave64 ? "+wavefrontsize64" : "+wavefrontsize32",
                                            target->family >= FAMILY_GFX11 ? ",+real-true16" : "", NULL);
    decoder->disassemblers[job->wave64] =
        decoder->llvm->create_disassembler(LLVM_TRIPLE, target->name, features, NULL, 0, NULL, NULL);
}

static void disassemble(void *argument)
{
    struct disassembly *job = argument;
    struct decoder *decoder = job->decoder;
    if (!decoder->disassemblers[job->wave64])
        create_disassembler(job);
    job->size = decoder->llvm->disassemble(decoder->disassemblers[job->wave64], job->bytes, job->size, 0,
                                           job->text, sizeof job->text);
}

struct decoder *decoder_new(const struct reading *reading, struct program *program)
{
    const struct llvm *llvm = reading_llvm(reading);
    if (!llvm)
        return NULL;
    struct decoder *decoder = g_new(struct decoder, 1);
    *decoder = (struct decoder){.llvm = llvm,
                                .program = program,
                                .parser = parser_new(program),
                                .edges = g_new0(struct edge, 1 << FIRST_TABLE_BITS),
                                .bits = FIRST_TABLE_BITS,
                                .next_node = FIRST_INNER_NODE};
    struct disassembly job = {.decoder = decoder, .wave64 = reading_assumes_wave64(reading, program->target)};
    if (!crash_guard_run(create_disassembler, &job) || !decoder->disassemblers[job.wave64]) {
        reading_fail(reading, "LLVM %u does not know %s; name a newer one with --llvm", llvm->version,
                     program->target->name);
        g_clear_pointer(&decoder, decoder_free);
    }
    return decoder;
}

struct parser *decoder_parser(const struct decoder *decoder)
{
    return decoder->parser;
}

void decoder_free(struct decoder *decoder)
{
    if (!decoder)
        return;
    for (unsigned i = 0; i < G_N_ELEMENTS(decoder->disassemblers); i++)
        if (decoder->disassemblers[i])
            decoder->llvm->dispose_disassembler(decoder->disassemblers[i]);
    parser_free(decoder->parser);
    g_free(decoder->edges);
    g_free(decoder);
}

/* The edge, or the free slot where it belongs. */
static inline struct edge *find_edge(const struct decoder *decoder, uint32_t parent, uint32_t word)
{
    const uint64_t golden_ratio = UINT64_C(0x9e3779b97f4a7c15);
    size_t slot = (((uint64_t)parent << 32 | word) * golden_ratio) >> (64 - decoder->bits);
    for (;; slot = (slot + 1) & (((size_t)1 << decoder->bits) - 1)) {
        struct edge *edge = &decoder->edges[slot];
        if ((edge->word == word && edge->parent == parent) || edge->parent == 0)
            return edge;
    }
}

static void grow_table(struct decoder *decoder)
{
    g_autofree struct edge *old = decoder->edges;
    size_t old_count = (size_t)1 << decoder->bits++;
    decoder->edges = g_new0(struct edge, old_count * 2);
    for (size_t i = 0; i < old_count; i++)
        if (old[i].parent)
            *find_edge(decoder, old[i].parent, old[i].word) = old[i];
}

static void remember(struct decoder *decoder, uint32_t node, const uint8_t *bytes, struct decoded decoded)
{
    for (size_t at = 0; at < decoded.size; at += WORD_SIZE) {
        if (decoder->edge_count >= (size_t)1 << (decoder->bits - 1))
            grow_table(decoder);
        uint32_t word = little_endian(bytes + at, WORD_SIZE);
        struct edge *edge = find_edge(decoder, node, word);
        if (edge->parent == 0) {
            decoder->edge_count++;
            *edge = (struct edge){word, node, at + WORD_SIZE == decoded.size, decoded.has_target};
            if (edge->is_leaf)
                edge->instruction = decoded.instruction;
            else
                edge->child = decoder->next_node++;
        }
        node = edge->child;
    }
}

G_GNUC_PRINTF(2, 3) static struct decoded unknown(struct decoder *decoder, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *description = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return (struct decoded){parser_unknown(decoder->parser, description)};
}

/* LLVM searches its tables from the longest encodings down, and leaves out those for which it is given too
 * few bytes. So an ALU instruction is first offered just the size that the last of its kind took, unless one
 * of its sources stands for a further word: a literal, or that of DPP or SDWA. Returns where that size is
 * kept, or NULL. */
static uint8_t *usual_size_of(struct decoder *decoder, const uint8_t *bytes, size_t size)
{
    enum {
        SCALAR_PREFIX = 0x2,
        LONG_PREFIX = 0x3,
        VOP3_PREFIX = 0x35,
        FIRST_ESCAPE = 0xe9,
        LAST_ESCAPE = 0xff
    };
    if (size < 2 * WORD_SIZE)
        return NULL;
    uint32_t word = little_endian(bytes, WORD_SIZE);
    bool is_vop3 = word >> 26 == VOP3_PREFIX, is_scalar = word >> 30 == SCALAR_PREFIX;
    if (word >> 30 == LONG_PREFIX && !is_vop3)
        return NULL;
    uint32_t sources = is_vop3 ? little_endian(bytes + WORD_SIZE, WORD_SIZE) : word;
    unsigned bits = is_scalar ? 8 : 9;
    for (unsigned count = is_vop3 ? 3 : is_scalar ? 2 : 1; count--; sources >>= bits)
        if (sources % (1U << bits) >= FIRST_ESCAPE && sources % (1U << bits) <= LAST_ESCAPE)
            return NULL;
    return &decoder->usual_sizes[word >> (32 - KIND_BITS)];
}

/* False if LLVM crashed. */
static bool run_disassembler(struct disassembly *job, size_t size)
{
    job->size = size;
    if (crash_guard_run(disassemble, job))
        return true;
    g_clear_pointer(&job->decoder->disassemblers[job->wave64], job->decoder->llvm->dispose_disassembler);
    return false;
}

G_GNUC_NO_INLINE static struct decoded decode_anew(struct decoder *decoder, const uint8_t *bytes, size_t size,
                                                   bool wave64)
{
    if (size < WORD_SIZE)
        return unknown(decoder, "the code ends in the middle of a word");
    uint32_t word = little_endian(bytes, WORD_SIZE);
    struct disassembly job;
    job.decoder = decoder, job.wave64 = wave64, job.bytes = bytes;
    /* LLVM has a comment for each operand that it could not read. */
    uint8_t *usual = usual_size_of(decoder, bytes, size);
    bool is_usual = usual && *usual && *usual <= size && run_disassembler(&job, *usual) &&
                    job.size == *usual && !strpbrk(job.text, "/;");
    if (!is_usual && !run_disassembler(&job, MIN(size, LONGEST_ENCODING)))
        return unknown(decoder, "LLVM %u crashes on the word 0x%08x", decoder->llvm->version, word);
    if (job.size == 0 || job.size > size)
        return unknown(decoder, "LLVM %u cannot decode the word 0x%08x", decoder->llvm->version, word);

    struct span text = span_trim(span_of(job.text));
    text.start = arena_string(&decoder->program->arena, text.start, text.length);
    struct parse_error error;
    const struct instruction *instruction = parser_instruction(decoder->parser, text, &error);
    if (!instruction) {
        g_autofree char *message = error.message;
        return unknown(decoder, "the word 0x%08x decodes as `%s`: %s", word, text.start, message);
    }
    struct decoded decoded = {instruction, job.size, action_has_target(instruction->opcode->action)};
    if (usual)
        *usual = job.size;
    remember(decoder, wave64 ? ROOT_WAVE64 : ROOT_WAVE32, bytes, decoded);
    return decoded;
}

struct decoded decoder_decode(struct decoder *decoder, const uint8_t *bytes, size_t size, bool wave64)
{
    uint32_t node = wave64 ? ROOT_WAVE64 : ROOT_WAVE32;
    for (size_t at = 0; at + WORD_SIZE <= size; at += WORD_SIZE) {
        const struct edge *edge = find_edge(decoder, node, little_endian(bytes + at, WORD_SIZE));
        if (edge->is_leaf)
            return (struct decoded){edge->instruction, at + WORD_SIZE, edge->has_target};
        if (edge->parent == 0)
            break;
        node = edge->child;
    }
    return decode_anew(decoder, bytes, size, wave64);
}
