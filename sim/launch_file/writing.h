/* Makes launch files: one to start from, and one of a launch that a program has made. */
#pragma once

#include "sim/run/launch/arguments.h"

/* With a buffer for each of the kernel's pointers and a zero for each other value. The caller frees it. NULL
 * after a problem. */
char *launch_file_template(const struct launch *launch, const char *program_path, struct problems *problems);

/* Saves a launch that has yet to run on a process's memory, with the code object and every region that its
 * arguments or the program's data lead to. Those go into a folder beside the file. */
void launch_file_save(const char *path, const struct launch *launch, GBytes *code_object,
                      struct problems *problems);
