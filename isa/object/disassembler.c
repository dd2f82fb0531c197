#include "isa/object/disassembler.h"

#include "isa/object/crash_guard.h"
#include "isa/object/encoding_map.h"

enum { LONGEST_TEXT = 512 };

/* The top bits of a word, which say what kind of instruction it starts. */
enum { KIND_BITS = 9 };

struct disassembler {
    const struct llvm *llvm;
    void *contexts[2]; /* By wave64; made on first use. */
    uint8_t usual_sizes[1 << KIND_BITS];

    struct encoding job; /* Its size is what LLVM is offered, and then what it took. */
    char text[LONGEST_TEXT];
};

static void create_context(void *argument)
{
    struct disassembler *disassembler = argument;
    const struct encoding *job = &disassembler->job;
    /* Without real-true16, LLVM cannot decode the high halves of registers in VOP1 and VOP2. */
    char features[64];
    g_snprintf(features, sizeof features, "+wavefrontsize%d%s", job->wave64 ? 64 : 32,
               job->target->family >= FAMILY_GFX11 ? ",+real-true16" : "");
    disassembler->contexts[job->wave64] = disassembler->llvm->create_disassembler(
        LLVM_TRIPLE, job->target->name, features, NULL, 0, NULL, NULL);
}

struct disassembler *disassembler_new(const struct llvm *llvm, const struct target *target, bool wave64)
{
    struct disassembler *disassembler = g_new(struct disassembler, 1);
    *disassembler = (struct disassembler){llvm, .job = {target, wave64}};
    if (!crash_guard_run(create_context, disassembler) || !disassembler->contexts[wave64])
        g_clear_pointer(&disassembler, g_free);
    return disassembler;
}

void disassembler_free(struct disassembler *disassembler)
{
    for (unsigned i = 0; i < G_N_ELEMENTS(disassembler->contexts); i++)
        if (disassembler->contexts[i])
            disassembler->llvm->dispose_disassembler(disassembler->contexts[i]);
    g_free(disassembler);
}

static void call_llvm(void *argument)
{
    struct disassembler *disassembler = argument;
    struct encoding *job = &disassembler->job;
    if (!disassembler->contexts[job->wave64])
        create_context(disassembler);
    job->size = disassembler->llvm->disassemble(disassembler->contexts[job->wave64], job->bytes, job->size, 0,
                                                disassembler->text, sizeof disassembler->text);
}

/* False if LLVM crashed. */
static bool offer(struct disassembler *disassembler, const struct encoding *encoding, size_t size)
{
    disassembler->job = *encoding;
    disassembler->job.size = MIN(size, encoding->size);
    if (crash_guard_run(call_llvm, disassembler))
        return true;
    g_clear_pointer(&disassembler->contexts[encoding->wave64], disassembler->llvm->dispose_disassembler);
    return false;
}

/* LLVM searches its tables from the longest encodings down, and leaves out those for which it is given too
 * few bytes. So an ALU instruction is first offered just the size that the last of its kind took, unless one
 * of its sources stands for a further word: a literal, or that of DPP or SDWA. Returns where that size is
 * kept, or NULL. */
static uint8_t *usual_size_of(struct disassembler *disassembler, const struct encoding *encoding)
{
    enum {
        SCALAR_PREFIX = 0x2,
        LONG_PREFIX = 0x3,
        VOP3_PREFIX = 0x35,
        FIRST_ESCAPE = 0xe9,
        LAST_ESCAPE = 0xff
    };
    if (encoding->size < (size_t)2 * WORD_SIZE)
        return NULL;
    uint32_t word = little_endian(encoding->bytes, WORD_SIZE);
    bool is_vop3 = word >> 26 == VOP3_PREFIX, is_scalar = word >> 30 == SCALAR_PREFIX;
    if (word >> 30 == LONG_PREFIX && !is_vop3)
        return NULL;
    uint32_t sources = is_vop3 ? little_endian(encoding->bytes + WORD_SIZE, WORD_SIZE) : word;
    unsigned bits = is_scalar ? 8 : 9;
    for (unsigned count = is_vop3 ? 3 : is_scalar ? 2 : 1; count--; sources >>= bits)
        if (sources % (1U << bits) >= FIRST_ESCAPE && sources % (1U << bits) <= LAST_ESCAPE)
            return NULL;
    return &disassembler->usual_sizes[word >> (32 - KIND_BITS)];
}

const char *disassembler_run(struct disassembler *disassembler, struct encoding *encoding, bool *crashed)
{
    uint8_t *usual = usual_size_of(disassembler, encoding);
    /* LLVM has a comment for each operand that it could not read. */
    bool is_usual = usual && *usual && offer(disassembler, encoding, *usual) &&
                    disassembler->job.size == *usual && !strpbrk(disassembler->text, "/;");
    *crashed = !is_usual && !offer(disassembler, encoding, LONGEST_ENCODING);
    if (*crashed || disassembler->job.size == 0 || disassembler->job.size > encoding->size)
        return NULL;
    encoding->size = disassembler->job.size;
    if (usual)
        *usual = encoding->size;
    return disassembler->text + strspn(disassembler->text, " \t");
}
