/* Reads any bytes as a file of code sequences, and tries whatever is one on a test that has every operation.
 */
#include "sim/litmus/read/reader.h"
#include "sim/litmus/search/search.h"
#include "sim/lower/replacements.h"
#include "tests/support/fuzz.h"

static const char source[] =
    "C t\n{}\n"
    "P0@wg 0 (volatile int* x, atomic_int* f, local atomic_int* l) {\n"
    "  *x = 1; atomic_thread_fence(memory_order_acq_rel); atomic_fetch_add(l, 1);\n"
    "  atomic_store_explicit(f, 1, memory_order_release, memory_scope_device); }\n"
    "P1 (int* x, atomic_int* f) {\n"
    "  int r = atomic_load_explicit(f, memory_order_acquire, memory_scope_device), s = *x;\n"
    "  atomic_compare_exchange_strong(f, &r, 2); }\n"
    "exists (1:r=1 /\\ 1:s=0)\n";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size), text = g_bytes_new_static(source, sizeof source - 1);
    const struct target *target = target_find(span_of(size % 2 ? "gfx1250" : "gfx1201"));
    struct problems problems = {0};
    g_autoptr(GArray) replacements = replacements_read("fuzz", bytes, target, &problems);
    g_assert(!replacements == (problems.count > 0));
    struct litmus_options options = {target, replacements, .max_states = 200};
    struct litmus_test *test = replacements ? litmus_read("test", text, &options, &problems) : NULL;
    if (test)
        exploration_free(litmus_explore(test, &options));
    litmus_test_free(test);
    problems_clear(&problems);
    return 0;
}
