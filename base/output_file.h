/* Writing a file so that it is either complete or untouched. */
#pragma once

#include <glib.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>

struct output_file {
    FILE *stream; /* Write here. Write errors surface in output_file_commit. */
    char *path;
    char *temporary;   /* NULL for a device or pipe, which is written directly. */
    char *destination; /* What the temporary replaces: `path`, with links followed. */
    bool holds_signals;
    sigset_t earlier_mask;
};

/* Until the file is closed, this thread puts off Ctrl-C and its like, so that they leave no temporary
 * behind. So write at once, one file at a time, while no other thread runs. */
bool output_file_open(struct output_file *file, const char *path, GError **error);
/* Closes the stream. Only if it returns true has the destination been replaced. */
bool output_file_commit(struct output_file *file, GError **error);

/* Open, write and commit in one. */
bool output_file_write(const char *path, const void *bytes, size_t size, GError **error);
