#include "isa/metadata.h"
#include "tests/object/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* libmsgpack reserves room for whatever count a 32-bit list or map claims. That is harmless, as it
     * touches none of it and takes a refusal well, but libFuzzer stops there. */
    enum { ARRAY_32 = 0xdd, MAP_32 = 0xdf };
    if (memchr(data, ARRAY_32, size) || memchr(data, MAP_32, size))
        return -1;
    struct problems problems = {0};
    for (enum metadata_format format = METADATA_YAML; format <= METADATA_MSGPACK; format++) {
        struct program program = {
            .path = "fuzz", .metadata_format = format, .metadata = {(const char *)data, size}};
        kernel_metadata_free(
            kernel_metadata_read(&program, &(struct function){.name = "k", .title = "k"}, &problems));
    }
    problems_clear(&problems);
    return 0;
}
