/* The one way in for the files that users name. What a file holds is told from its content.
 * Different files may be read on different threads. */
#pragma once

#include "isa/disassembly/cache.h"
#include "isa/reading.h"
#include "isa/text/reader.h"

/* Takes ownership of the program. Returns false to stop the reading. */
typedef bool (*program_visitor)(struct program *program, void *context);

/* Visits each program in `bytes`, in order. What cannot be read, or has no instructions, adds a problem. GPU
 * code that is not read is noted in `omissions`. With NULL for that, code for an unknown target is a problem.
 */
void input_read_bytes(const char *path, GBytes *bytes, const struct input_options *options,
                      program_visitor visit, void *context, struct problems *problems, GArray *omissions);

/* The one program of a file, chosen among a container's by target and by `kernel`, a symbol or title that
 * may be NULL. A file's only program is returned whatever its kernels are called. NULL after a problem. */
struct program *input_read_one(const char *path, const char *kernel, const struct input_options *options,
                               struct problems *problems);

/* The bytes of a file, or if it is source, the assembly that it compiles to. NULL after adding a problem. */
GBytes *input_load_for_editing(const char *path, const struct input_options *options,
                               struct problems *problems);

/* Sets `demangled` where a function of a text has a C++ name, if LLVM is installed. */
void input_demangle(struct program *program, const struct input_options *options);

struct input_file {
    char *path;
    bool in_folder;     /* Found, as opposed to named: it is no problem if it has no instructions. */
    size_t root_length; /* Of the part of `path` that is the named folder, or the named file's folder. */
};

/* An empty list of struct input_file, which owns their paths. */
GArray *input_files_new(void);
/* Appends `path`, or if it is a folder, the files at any depth in it that hold GPU code, sorted by name.
 * A folder with none adds a problem. */
void input_files_add(GArray *files, const char *path, struct problems *problems);
/* The same for another kind of file, which `what` names. */
typedef bool (*file_filter)(const char *path, GBytes *bytes);
void input_files_find(GArray *files, const char *path, file_filter is_wanted, const char *what,
                      struct problems *problems);
/* The same for a file, which may be source, or standard input for "-". */
void input_read_file(const struct input_file *file, const struct input_options *options,
                     program_visitor visit, void *context, struct problems *problems, GArray *omissions);
