/* Runs each file in cases/ as one wave with all lanes active, and 64 of them if its name ends in "wave64.s".
 * One whose name ends in "gfx1250.s" is for that target.
 *
 * A comment of the form `; => v1=7 v1[31]=0.5 s0=unknown` says what registers hold after the instruction:
 * lane 0 unless another is named, and an f32 if the value has a point. `stop=NAME` expects the instruction
 * not to complete, and goes on with the next. Each byte of global memory and LDS starts as its own address.
 */
#include "isa/vgpr_banks.h"
#include "sim/exec/execute.h"
#include "sim/exec/number.h"
#include "tests/support/unit.h"

#include <inttypes.h>

#define CASES "tests/exec/cases"

enum { MEMORY_SIZE = 4096 };

struct bench {
    char *path;
    GString *failures;
    struct program *program;
    struct wave wave;
    uint8_t shared[SPACE_SCRATCH][MEMORY_SIZE], scratch[MAX_LANES][MEMORY_SIZE];
};

static void access_lane(struct bench *bench, const struct operation *operation, struct access *access,
                        unsigned part, enum space space, unsigned lane)
{
    uint64_t address = access->parts[part].address[lane];
    ck_assert_msg(address <= MEMORY_SIZE - access->size, "%s: address %#" PRIx64, bench->path, address);
    uint8_t *memory = (space == SPACE_SCRATCH ? bench->scratch[lane] : bench->shared[space]) + address;
    unsigned first = access_first_word(access, part), count = (access->size + 3) / 4;
    uint32_t old[MAX_ACCESS_WORDS] = {0}, given[MAX_ACCESS_WORDS];
    memcpy(old, memory, access->size);
    if (operation->access.kind == ACCESS_ATOMIC) {
        uint64_t value = atomic_apply(operation, old[0] | (uint64_t)old[1] << 32,
                                      atomic_operands(operation, access, part, lane));
        memcpy(memory, &value, access->size);
    }
    for (unsigned i = 0; i < count; i++) {
        given[i] = access->data.word[first + i][lane];
        access->data.word[first + i][lane] = old[i];
    }
    if (operation->access.kind == ACCESS_STORE)
        memcpy(memory, given, access->size);
}

static struct step perform(struct bench *bench, const struct operation *operation, uint32_t statement)
{
    struct access access;
    memset(&access, 0xaa, sizeof access);
    struct unknown address = access_describe(operation, &bench->wave, &access);
    if (address.lanes)
        return (struct step){OUTCOME_UNKNOWN, address.origin};
    for (unsigned part = 0; part < access.part_count; part++)
        for (enum space space = SPACE_GLOBAL; space < SPACE_COUNT; space++)
            FOR_EACH_LANE(lane, access.parts[part].lanes[space])
                access_lane(bench, operation, &access, part, space, lane);
    if (operation->access.returns)
        ck_assert(access_complete(operation, &bench->wave, access.lanes, &access.data));
    return (struct step){OUTCOME_NEXT, statement + 1};
}

static void check_register(struct bench *bench, unsigned line, char *name, const char *expected)
{
    char *bracket = strchr(name, '[');
    unsigned lane = bracket ? g_ascii_strtoull(bracket + 1, NULL, 10) : 0, reg = 0;
    if (bracket)
        *bracket = '\0';
    while (g_ascii_strcasecmp(register_name(reg, 1).text, name))
        ck_assert_msg(++reg < REG_AGPR, "%s:%u: no register %s", bench->path, line, name);

    struct wave *wave = &bench->wave;
    uint32_t value = register_is_vector(reg) ? wave_vgpr(wave, reg - REG_VGPR)[lane] : wave->scalar[reg];
    bool unknown = wave_unknown(wave, reg).lanes >> lane & 1;
    uint32_t wanted = strchr(expected, '.') ? float_bits((float)g_ascii_strtod(expected, NULL))
                                            : (uint32_t)g_ascii_strtoll(expected, NULL, 0);
    if (strcmp(expected, "unknown") ? unknown || value != wanted : !unknown)
        g_string_append_printf(bench->failures, "\n%s:%u: %s[%u] is %s%#x (%.9g), not %s", bench->path, line,
                               name, lane, unknown ? "unknown " : "", value, float_from_bits(value),
                               expected);
}

static void check_line(struct bench *bench, uint32_t statement, enum outcome outcome)
{
    static const char *const stops[] = {[OUTCOME_TRAP] = "trap",
                                        [OUTCOME_LOST] = "lost",
                                        [OUTCOME_UNKNOWN] = "unknown",
                                        [OUTCOME_UNSUPPORTED] = "unsupported"};
    struct source_line line = program_source_line(bench->program, bench->program->statements[statement].line);
    g_autofree char *text = g_strndup(line.text.start, line.text.length);
    const char *arrow = strstr(text, "; => "), *stop = NULL;
    g_auto(GStrv) words = g_strsplit_set(arrow ? arrow + strlen("; => ") : "", " =", -1);
    for (char **word = words; word[0] && word[1]; word += 2) {
        if (!strcmp(word[0], "stop"))
            stop = word[1];
        else
            check_register(bench, line.number, word[0], word[1]);
    }
    if (g_strcmp0(stop, stops[outcome]))
        g_string_append_printf(bench->failures, "\n%s:%u: outcome %d", bench->path, line.number, outcome);
}

static void run_case(const char *name, GString *failures)
{
    g_autofree struct bench *bench = g_new0(struct bench, 1);
    g_autofree char *text = NULL;
    bench->failures = failures;
    bench->path = g_build_filename(CASES, name, NULL);
    ck_assert(g_file_get_contents(bench->path, &text, NULL, NULL));
    bench->program = unit_program(g_str_has_suffix(name, "gfx1250.s") ? "gfx1250" : NULL, text);
    program_resolve_banks(bench->program);
    for (unsigned i = 0; i < MEMORY_SIZE; i++)
        bench->shared[SPACE_GLOBAL][i] = bench->shared[SPACE_LDS][i] = i;

    bool wave64 = g_str_has_suffix(name, "wave64.s");
    struct descriptor descriptor = descriptor_default();
    struct decoder decoder;
    decoder_init(&decoder, bench->program, wave64);
    wave_init(&bench->wave, wave64, &descriptor);
    wave_set_mask(&bench->wave, REG_EXEC, UINT64_MAX);
    uint32_t at = 0;
    while (at < bench->program->statement_count) {
        const struct operation *operation = decoder_operation(&decoder, at);
        struct step step =
            operation->accesses_memory ? perform(bench, operation, at) : execute(operation, &bench->wave, at);
        check_line(bench, at, step.outcome);
        at = step.outcome == OUTCOME_TAKEN ? step.statement : at + 1;
    }
    wave_clear(&bench->wave);
    decoder_clear(&decoder);
    program_free(bench->program);
    g_free(bench->path);
}

TEST(cases_give_the_values_in_their_comments)
{
    g_autoptr(GDir) folder = g_dir_open(CASES, 0, NULL);
    ck_assert_ptr_nonnull(folder);
    g_autoptr(GString) failures = g_string_new(NULL);
    unsigned count = 0;
    for (const char *name; (name = g_dir_read_name(folder)); count++)
        run_case(name, failures);
    ck_assert_msg(!failures->len, "%.3000s", failures->str);
    ck_assert_uint_gt(count, 0);
}
