/* Whatever a kernel sends as a packet of printf, or leaves in its buffer, is printed or dropped. */
#include "sim/run/services/formatting.h"
#include "sim/run/services/printf_buffer.h"
#include "tests/support/fuzz.h"

/* The formats come first, one a line, and the records after a NUL. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct span all = {(const char *)data, size};
    g_autoptr(GString) out = g_string_new(NULL);
    printf_append(out, NULL, (struct printf_arguments){all});

    g_autofree char *lines = g_strndup(all.start, size);
    g_auto(GStrv) formats = g_strsplit(lines, "\n", -1);
    printf_records_append(&(struct device_output){out, out}, formats,
                          span_between(all.start + MIN(strlen(lines) + 1, size), span_end(all)));
    return 0;
}
