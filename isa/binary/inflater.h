/* Reads forward through compressed bytes, so that only the part in use is ever in memory. */
#pragma once

#include "base/text.h"

#include <stdint.h>

/* Numbered as in a compressed bundle's header. */
enum compression { COMPRESSION_ZLIB, COMPRESSION_ZSTD, COMPRESSION_COUNT };

struct inflater;

/* `input` must outlive the inflater, and may go on past the end of the compressed stream. */
struct inflater *inflater_new(enum compression compression, struct span input);
void inflater_free(struct inflater *inflater);

/* Each is false if the stream is damaged or ends early. */
bool inflater_read(struct inflater *inflater, void *out, size_t size);
/* Also false for a `position` that has been passed. */
bool inflater_skip_to(struct inflater *inflater, uint64_t position);
/* Requires the stream to end after `size` bytes, and gives how much of the input it took. */
bool inflater_finish(struct inflater *inflater, uint64_t size, size_t *consumed);
