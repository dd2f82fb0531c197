/* A machine file is refused with a reason, or prints as a file that reads back. */
#include "sim/run/figures.h"
#include "tests/support/fuzz.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    struct machine machine = machine_for_target(target_default());
    struct problems problems = {0};
    if (machine_parse("fuzz.json", bytes, &machine, &problems)) {
        char *text = machine_to_json(&machine);
        g_autoptr(GBytes) printed = g_bytes_new_take(text, strlen(text));
        if (!machine_parse("printed.json", printed, &machine, &problems))
            abort();
    } else if (problems.count == 0) {
        abort();
    }
    problems_clear(&problems);
    return 0;
}
