#include "sim/run/result.h"

#include "traces/timeline/recorder.h"

void run_result_free(struct run_result *result)
{
    profile_free(result->profile);
    g_ptr_array_unref(result->findings);
    g_string_free(result->output.standard, TRUE);
    g_string_free(result->output.error, TRUE);
    g_clear_pointer(&result->trace, trace_free);
    if (result->owns_memory)
        memory_free(result->memory);
    g_free(result);
}

void run_result_write_buffer(const struct run_result *result, unsigned argument, FILE *stream)
{
    const struct region *buffer = memory_of_argument(result->memory, argument);
    memory_save(result->memory, buffer->address, buffer->size, stream);
}
