#include "api/wavesim.h"
#include "tests/support/unit.h"

#include <signal.h>

static const char MISSING_WAIT[] = "k:\n"
                                   "  s_load_b32 s4, s[0:1], 0\n"
                                   "  v_mov_b32 v0, s4\n"
                                   "  s_endpgm\n";

static struct wavesim_result *check(const char *code, const struct wavesim_options *options)
{
    return wavesim_check(code, strlen(code), "k.s", options);
}

TEST(a_finding_outlives_the_code)
{
    /* With no terminator, so that ASan sees a read past the end. */
    void *code = g_memdup2(MISSING_WAIT, strlen(MISSING_WAIT));
    struct wavesim_result *result = wavesim_check(code, strlen(MISSING_WAIT), NULL, NULL);
    g_free(code);
    ck_assert_int_eq(result->status, WAVESIM_ERRORS);
    ck_assert_uint_eq(result->kernel_count, 1);
    ck_assert_uint_eq(result->instruction_count, 3);
    ck_assert_uint_eq(result->finding_count, 1);
    const struct wavesim_finding *finding = result->findings;
    ck_assert_str_eq(finding->rule, "missing-wait");
    ck_assert_int_eq(finding->severity, WAVESIM_ERROR);
    ck_assert_str_eq(finding->kernel, "k");
    ck_assert_str_eq(finding->target, "gfx1201");
    ck_assert_str_eq(finding->file, "<buffer>");
    ck_assert_uint_eq(finding->line, 3);
    ck_assert_uint_eq(finding->column, 3);
    ck_assert_str_eq(finding->instruction, "v_mov_b32 v0, s4");
    ck_assert_str_eq(finding->mend, "s_wait_kmcnt 0");
    ck_assert_ptr_nonnull(strstr(result->text, finding->message));
    wavesim_result_free(result);
}

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

static const struct {
    const char *code;
    struct wavesim_options options;
    enum wavesim_status status;
    const char *says;
} cases[] = {
    {"s_endpgm", {0}, WAVESIM_CLEAN, "gfx1201 is assumed"},
    {"", {0}, WAVESIM_BAD_INPUT, "k.s: error: "},
    {"v_mov_b32 v0, (", {0}, WAVESIM_BAD_INPUT, "k.s:1:"},
    {"s_load_b64 s[4:5], s[0:1], 0\ns_wait_kmcnt 0\ns_setpc_b64 s[4:5]",
     {0},
     WAVESIM_UNDECIDED,
     "[undecided]"},
    {MISSING_WAIT, {.target = "gfx1100"}, WAVESIM_ERRORS, "lgkmcnt(0)"},
    {MISSING_WAIT, {.target = "gfx1209"}, WAVESIM_BAD_INPUT, "unknown target"},
    {MISSING_WAIT, {.allowed = LIST("missing-wait")}, WAVESIM_CLEAN, "1 finding allowed"},
    {MISSING_WAIT, {.allowed = LIST("missing-wat")}, WAVESIM_BAD_INPUT, "did you mean"},
    {MISSING_WAIT, {.severities = LIST("missing-wait=warning")}, WAVESIM_CLEAN, "1 warning"},
    {MISSING_WAIT, {.severities = LIST("missing-wait=warning"), .strict = true}, WAVESIM_ERRORS, "1 warning"},
    {MISSING_WAIT, {.kernels = LIST("k*"), .threads = 4}, WAVESIM_ERRORS, "1 error"},
    {MISSING_WAIT, {.kernels = LIST("other")}, WAVESIM_BAD_INPUT, "nothing was checked"},
    {"global_store_b32 v0, v1, s[0:1]\ns_nop 0",
     {.precise_memory = true},
     WAVESIM_ERRORS,
     "[precise-memory]"},
    {"s_load_b32 s[N], s[0:1], 0\nv_mov_b32 v0, s7",
     {.symbols = (const struct wavesim_symbol[]){{"N", 7}, {NULL}}},
     WAVESIM_ERRORS,
     "reads s7"},
};

LOOP_TEST(the_status_follows_the_code_and_the_options, G_N_ELEMENTS(cases))
{
    struct wavesim_result *result = check(cases[_i].code, &cases[_i].options);
    ck_assert_msg(result->status == cases[_i].status && strstr(result->text, cases[_i].says), "status %d: %s",
                  result->status, result->text);
    wavesim_result_free(result);
}

TEST(no_code_is_bad_input)
{
    struct wavesim_result *result = wavesim_check(NULL, 0, NULL, NULL);
    ck_assert_int_eq(result->status, WAVESIM_BAD_INPUT);
    wavesim_result_free(result);
    wavesim_result_free(NULL);
}

TEST(the_hosts_signals_neither_matter_nor_change)
{
    /* It takes LLVM's assembler, and then its disassembler. */
    const char code[] = ".macro load to\ns_load_b32 \\to, s[0:1], 0\n.endm\nload s4\nv_mov_b32 v0, s4\n";
    struct wavesim_result *usual = check(code, NULL);
    sigset_t all, mask;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &mask);
    void (*on_child)(int) = signal(SIGCHLD, SIG_IGN), (*on_crash)(int) = signal(SIGILL, SIG_IGN);
    struct wavesim_result *result = check(code, NULL);
    ck_assert(signal(SIGCHLD, on_child) == SIG_IGN && signal(SIGILL, on_crash) == SIG_IGN);
    ck_assert(on_crash == SIG_DFL);
    pthread_sigmask(SIG_SETMASK, &mask, &all);
    ck_assert(sigismember(&all, SIGSEGV));
    ck_assert_str_eq(result->text, usual->text);
    wavesim_result_free(usual);
    wavesim_result_free(result);
}

static void *check_on_a_thread(G_GNUC_UNUSED void *unused)
{
    return check(MISSING_WAIT, NULL);
}

TEST(threads_may_check_at_once)
{
    GThread *threads[8];
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        threads[i] = g_thread_new("check", check_on_a_thread, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++) {
        struct wavesim_result *result = g_thread_join(threads[i]);
        ck_assert_uint_eq(result->finding_count, 1);
        wavesim_result_free(result);
    }
}
