#include "isa/binary/container.h"
#include "tests/object/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    if (!container_recognises(text_of(bytes)))
        return -1;
    struct problems problems = {0};
    input_read_bytes("fuzz", bytes, &(struct input_options){.lends_programs = true}, fuzz_examine, NULL,
                     &problems, NULL);
    problems_clear(&problems);
    return 0;
}
