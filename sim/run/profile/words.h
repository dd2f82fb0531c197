/* The wording that a profile's text, its JSON and its bound share. The caller frees what is not const. */
#pragma once

#include "sim/run/profile/profile.h"

/* "LOADcnt", "barrier"; NULL for a counter that the target lacks. */
const char *stall_name(const struct program *program, unsigned reason);
/* For JSON: "uncoalesced", "vgprs" */
const char *waste_key(enum waste_kind kind);
const char *occupancy_limit_key(enum occupancy_limit limit);

/* 0 in a code object. */
uint32_t statement_line(const struct program *program, uint32_t statement);
char *statement_text(const struct program *program, uint32_t statement);
/* A source file's path as the user would type it. */
char *source_name(const struct program *program, const char *file);
/* "line 14" or "+0x3c", and then " (saxpy.cl:7)" if that is known. */
void append_place(const struct program *program, uint32_t statement, GString *out);
/* "limited by its 200 VGPRs (192 would give more)" */
void append_occupancy_limit(const struct profile *profile, GString *out);
