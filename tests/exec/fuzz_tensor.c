/* Any tensor descriptor is refused, or moves no more than the limit. */
#include "sim/exec/tensor.h"
#include "tests/support/fuzz.h"

enum { MOST_BYTES = 4096 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint32_t groups[TENSOR_GROUPS][TENSOR_GROUP_WORDS] = {0};
    memcpy(groups, data, MIN(size, sizeof groups));
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(struct copy_run));
    if (!tensor_describe(groups, size % 2, MOST_BYTES, &(struct tensor_copy){runs}))
        return 0;
    uint64_t moved = 0;
    for (unsigned i = 0; i < runs->len; i++)
        moved += g_array_index(runs, struct copy_run, i).size;
    g_assert(moved <= MOST_BYTES);
    return 0;
}
