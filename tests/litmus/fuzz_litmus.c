/* Reads any bytes as a litmus file, and searches a little of whatever is one. */
#include "sim/litmus/explain/words.h"
#include "sim/litmus/log.h"
#include "sim/litmus/read/reader.h"
#include "tests/support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    struct problems problems = {0};
    litmus_recognise(bytes);
    struct litmus_test *test = litmus_read("fuzz", bytes, &problems);
    g_assert(!test == (problems.count > 0));
    problems_clear(&problems);
    if (!test)
        return 0;

    struct litmus_options options = {.max_states = 200};
    struct exploration *exploration = litmus_explore(test, &options);
    g_autoptr(GString) text = g_string_new(NULL);
    log_write(exploration, text);
    bool has_witness = exploration->sought_count && !exploration->is_faulty;
    struct witness *witness = has_witness ? witness_find(exploration, &options, NULL) : NULL;
    if (witness)
        witness_write(witness, text);
    witness_free(witness);
    exploration_free(exploration);
    litmus_test_free(test);
    return 0;
}
