/* A baseline is refused with a reason, or is written as a file that reads back the same. */
#include "tests/support/fuzz.h"
#include "traces/report/baseline.h"

/* NULL if it is refused. */
static GBytes *rewritten(GBytes *bytes)
{
    struct problems problems = {0};
    struct baseline *baseline = baseline_parse("/fuzz.json", bytes, &problems);
    g_assert(!baseline == (problems.count > 0));
    GBytes *written = baseline ? g_string_free_to_bytes(baseline_format(baseline)) : NULL;
    baseline_free(baseline);
    problems_clear(&problems);
    return written;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size), once = rewritten(bytes);
    g_autoptr(GBytes) twice = once ? rewritten(once) : NULL;
    g_assert(!once || (twice && g_bytes_equal(once, twice)));
    return 0;
}
