/* The wording that the picture and the text timeline share. The caller frees the strings. */
#pragma once

#include "viz/summary.h"

/* Short enough to return by value: use it within the expression, as in printf("%s", numeral(n).text). */
struct short_text {
    char text[64];
};

/* "12,345" */
struct short_text numeral(uint64_t number);
/* "1 wave", "12,345 cycles" */
struct short_text quantity(uint64_t number, const char *noun);
struct short_text duration(const struct trace *trace, uint64_t length);
/* "CU 3" or "host" */
struct short_text group_name(const struct trace_wave *wave);
/* "GL2 hit" */
struct short_text stage_name(struct trace_stage stage);
/* An instruction's first word. */
struct short_text mnemonic(const char *instruction);

/* Printable, with each run of blanks as one space, and cut off if it is absurdly long. */
char *words_tidy(struct span text);
/* "line 14", or in a code object "+0x3c". If it `is_bare`, the first is only "14". */
struct short_text line_name(const struct trace *trace, uint32_t source, uint32_t number, bool is_bare);
/* "63% busy", "7.5 waves a SIMD" */
struct short_text gauge_reading(const struct trace_row *row, double value);
/* What is said beside the heading of the group that starts with this row, or NULL. The trace owns it. */
const char *group_remark(const struct trace *trace, uint32_t row);
/* "line 14  v_fmac_f32 v3, s6, v2" */
char *words_statement(const struct trace *trace, uint32_t statement);
/* "GL2 hit, SCOPE_DEV": where an operation was served, and its scope. May be empty. */
char *words_service(const struct trace *trace, const struct trace_operation *operation);
/* "2,431 cycles, 32 of 128 waves" */
char *words_extent(const struct trace *trace);
/* "420 cycles shorter (-17.0%)", of the second of two runs. */
char *words_difference(const struct trace *before, const struct trace *after);
/* "2 errors, 1 warning"; NULL if there are no findings. */
char *words_findings(const struct trace *trace);
/* How the finding's two ends fell in this run, or where to look if it was not recorded; or NULL. */
char *words_timing(const struct summary *summary, const struct trace_finding *finding);
