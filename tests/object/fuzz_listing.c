#include "base/input_bytes.h"
#include "isa/input/content.h"
#include "isa/listing/aco_listing.h"
#include "isa/listing/objdump_listing.h"
#include "tests/object/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size), text = text_decode(bytes);
    content_has_gpu_code("fuzz", bytes);
    if (!text)
        return -1;
    struct problems problems = {0};
    struct reading reading = {"fuzz", NULL, &(struct input_options){0}, &problems};
    struct program *program =
        (aco_listing_recognises(text_of(text)) ? aco_listing_read : objdump_listing_read)(&reading, text);
    if (program)
        fuzz_examine(program, NULL);
    problems_clear(&problems);
    return 0;
}
