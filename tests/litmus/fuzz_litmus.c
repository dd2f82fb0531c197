/* Reads any bytes as a litmus file, and searches a little of whatever is one. */
#include "sim/litmus/edit/minimize.h"
#include "sim/litmus/edit/repair.h"
#include "sim/litmus/explain/timeline.h"
#include "sim/litmus/explain/words.h"
#include "sim/litmus/language/data_races.h"
#include "sim/litmus/log.h"
#include "sim/litmus/read/reader.h"
#include "tests/support/fuzz.h"

static void explain(const struct exploration *exploration, const struct litmus_options *options,
                    GString *text)
{
    struct witness *witness = exploration->sought_count ? witness_find(exploration, NULL) : NULL;
    if (witness) {
        witness_write(witness, text);
        trace_free(witness_trace(witness));
    }
    witness_free(witness);
    g_autoptr(GBytes) repaired = NULL, minimized = NULL;
    litmus_repair(exploration, options, text, &repaired);
    litmus_minimize(exploration, options, text, &minimized);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    struct problems problems = {0};
    struct litmus_options options = {.max_states = 200};
    litmus_recognise(bytes);
    struct litmus_test *test = litmus_read("fuzz", bytes, &options, &problems);
    g_assert(!test == (problems.count > 0));
    problems_clear(&problems);
    if (!test)
        return 0;

    struct exploration *exploration = litmus_explore(test, &options);
    g_autoptr(GString) text = g_string_new(NULL);
    log_write(exploration, language_find_race(test, &options).verdict == RACE_FOUND, text);
    if (!exploration->is_faulty)
        explain(exploration, &options, text);
    exploration_free(exploration);
    litmus_test_free(test);
    return 0;
}
