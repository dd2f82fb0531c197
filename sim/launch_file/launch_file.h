/* A launch file: memory, launches on it in turn, and what is to come of them. docs/launch-files.md has the
 * format. */
#pragma once

#include "sim/run/launch/arguments.h"
#include "sim/run/launch/expectation.h"

#define LAUNCH_FILE_KEY "wavesim_launch"

enum { LAUNCH_FILE_VERSION = 1 };

struct launch_file;

/* Whether the bytes are meant as one. */
bool launch_file_recognises(GBytes *bytes);

/* NULL after a problem. */
struct launch_file *launch_file_parse(const char *path, GBytes *bytes, struct problems *problems);
void launch_file_free(struct launch_file *file);

/* The file that has the kernels, and the first kernel's name, which may be NULL. */
const char *launch_file_program(const struct launch_file *file);
const char *launch_file_first_kernel(const struct launch_file *file);

/* NULL, after its own complaint, unless the program has one kernel of that name, which may be NULL. */
typedef const struct function *(*kernel_chooser)(const struct program *program, const char *name);

/* Fills memory, and works out the launches. The program must outlive the file. */
bool launch_file_bind(struct launch_file *file, struct program *program, kernel_chooser choose,
                      struct problems *problems);

/* There is at least one. They share their memory, so each is to be run once, in order. */
unsigned launch_file_count(const struct launch_file *file);
struct launch launch_file_launch(const struct launch_file *file, unsigned index);

/* After the last launch: saves, prints and compares what the file asks for. */
void launch_file_deliver(const struct launch_file *file, GString *printed, GPtrArray *findings,
                         struct problems *problems);
/* Only the comparison, which lasts as long as the file. */
struct expected_memory launch_file_expectation(const struct launch_file *file);
