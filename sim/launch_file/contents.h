/* What a launch file puts into arguments, buffers and variables. */
#pragma once

#include "sim/launch_file/reader.h"

/* Appends a value at its natural alignment: "f32:0.5", a pointer such as "&x+16", "hex:00ff", or a list of
 * values, which is laid out as a C structure is. */
bool value_append(struct launch_reader *reader, const cJSON *value, GByteArray *bytes);

/* `array` comes with the type and shape to assume, if any. The caller frees its bytes. */
bool contents_read(struct launch_reader *reader, const cJSON *object, struct number_array *array);

#define CONTENTS_KEYS "type", "count", "shape", "fill", "ramp", "noise", "range", "values", "fields", "file"
