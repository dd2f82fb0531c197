/* What lets a later check know a file, a kernel or an instruction again. The caller frees each result. */
#pragma once

#include <glib.h>

/* Sixteen hexadecimal digits. It takes ownership of the text. */
char *digest_of(char *text);
/* The name itself or, for a long one, its short form and a digest. Given either, it gives the same. */
char *kernel_identity(const char *name);
/* In lower case, with one space for any run of spaces and commas. */
char *instruction_plainly(const char *text);

/* "libm.so" for "libm.so.6.1". */
char *path_without_version(const char *path);
/* The path from an absolute `folder`, by way of links or not, whichever climbs less. It has no version. */
char *path_from(const char *folder, const char *path);
/* Absolute names for a file, from the one given to the one with every link followed, each without versions.
 * Two paths are taken for one file if they share any. The file need not exist. */
GStrv path_aliases(const char *path);
