#include "isa/binary/inflater.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

enum { SKIP_BLOCK_SIZE = 64 << 10 };

struct inflater {
    struct span input;
    size_t consumed;
    uint64_t position;
    bool ended;
    ZSTD_DStream *zstd; /* NULL for zlib. */
    z_stream zlib;
};

struct inflater *inflater_new(enum compression compression, struct span input)
{
    struct inflater *inflater = g_new0(struct inflater, 1);
    inflater->input = input;
    bool is_zstd = compression == COMPRESSION_ZSTD;
    inflater->zstd = is_zstd ? ZSTD_createDStream() : NULL;
    if (is_zstd ? !inflater->zstd : inflateInit(&inflater->zlib) != Z_OK)
        g_error("out of memory");
    return inflater;
}

void inflater_free(struct inflater *inflater)
{
    if (inflater->zstd)
        ZSTD_freeDStream(inflater->zstd);
    else
        inflateEnd(&inflater->zlib);
    g_free(inflater);
}

static bool step_zstd(struct inflater *inflater, void *out, size_t size)
{
    ZSTD_inBuffer input = {inflater->input.start, inflater->input.length, inflater->consumed};
    ZSTD_outBuffer output = {out, size, 0};
    size_t remaining = ZSTD_decompressStream(inflater->zstd, &output, &input);
    inflater->consumed = input.pos;
    inflater->position += output.pos;
    inflater->ended = remaining == 0;
    return !ZSTD_isError(remaining);
}

static bool step_zlib(struct inflater *inflater, void *out, size_t size)
{
    z_stream *stream = &inflater->zlib;
    stream->next_in = (const Bytef *)inflater->input.start + inflater->consumed;
    stream->avail_in = MIN(inflater->input.length - inflater->consumed, UINT_MAX);
    stream->next_out = out;
    stream->avail_out = MIN(size, UINT_MAX);
    int status = inflate(stream, Z_NO_FLUSH);
    inflater->consumed = stream->total_in;
    inflater->position = stream->total_out;
    inflater->ended = status == Z_STREAM_END;
    return status == Z_OK || status == Z_STREAM_END;
}

/* False if it got nowhere. */
static bool step(struct inflater *inflater, void *out, size_t size)
{
    uint64_t before = inflater->consumed + inflater->position;
    return !inflater->ended && (inflater->zstd ? step_zstd : step_zlib)(inflater, out, size) &&
           (inflater->ended || inflater->consumed + inflater->position > before);
}

bool inflater_read(struct inflater *inflater, void *out, size_t size)
{
    uint64_t start = inflater->position;
    for (size_t done = 0; done < size; done = inflater->position - start)
        if (!step(inflater, (char *)out + done, size - done))
            return false;
    return true;
}

bool inflater_skip_to(struct inflater *inflater, uint64_t position)
{
    char block[SKIP_BLOCK_SIZE];
    while (inflater->position < position)
        if (!step(inflater, block, MIN(sizeof block, position - inflater->position)))
            return false;
    return inflater->position == position;
}

bool inflater_finish(struct inflater *inflater, uint64_t size, size_t *consumed)
{
    if (!inflater_skip_to(inflater, size))
        return false;
    char surplus;
    while (!inflater->ended && inflater->position == size)
        if (!step(inflater, &surplus, sizeof surplus))
            return false;
    *consumed = inflater->consumed;
    return inflater->position == size;
}
