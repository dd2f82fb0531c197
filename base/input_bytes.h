/* Reading a file, and text as people save it. */
#pragma once

#include "base/problem.h"

/* The bytes of a file, or of standard input for "-". NULL with `error` set if it cannot be read. */
GBytes *file_read(const char *path, GError **error);
/* The name to show for a path: "<stdin>" for "-". */
const char *file_title(const char *path);
/* file_read, with its failure as a problem. */
GBytes *file_read_or_complain(const char *path, struct problems *problems);

/* `bytes` as UTF-8 with no byte-order mark. NULL if they are not text. */
GBytes *text_decode(GBytes *bytes);
/* The reverse: `text` with the encoding and byte-order mark that `model` has. */
GBytes *text_encode_like(GBytes *text, GBytes *model);
