/* OpenCL's printf, and HIP's under -mprintf-kind=buffered, leave records in a buffer for the host to print
 * after the launch. Their formats are in the program's metadata. */
#pragma once

#include "isa/program.h"
#include "sim/run/memory/memory.h"
#include "sim/run/services/host_calls.h"

/* Empties the buffer, if there is one. */
void printf_buffer_drain(const struct program *program, struct memory *memory,
                         const struct device_output *output);
/* `formats` ends with NULL. The text ends at a record that makes no sense. */
void printf_records_append(const struct device_output *output, char *const *formats, struct span records);
