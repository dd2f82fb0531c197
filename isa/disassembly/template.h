/* The text of every instruction of one pattern, with holes for the numbers. Filling one in is ten times as
 * quick as LLVM, and in compiled code most instructions differ from all before them in their numbers alone.
 *
 * Nothing is assumed of how a field is spelt. LLVM is asked what changes when the field does, and then has to
 * agree at both ends of the field's range. A field for which it does not stays as the sample had it. */
#pragma once

#include "isa/disassembly/pattern.h"

struct text_template;

/* The text of the instruction that the bytes start with, and `size` cut down to that instruction's; or NULL.
 */
typedef const char *(*disassembly_source)(void *context, struct machine_code *code);

/* `sample` is one instruction, and `text` is what `source` makes of it. The caller frees the result, which is
 * NULL for a text that is very long or has named values. */
struct text_template *text_template_learn(const struct machine_code *sample, const char *text,
                                          disassembly_source source, void *context);

/* The pattern is that of the sample. False if one of its fields has a value that the template does not cover.
 */
bool text_template_fill(const struct text_template *template, const struct encoding_pattern *pattern,
                        char text[LONGEST_DISASSEMBLY]);
