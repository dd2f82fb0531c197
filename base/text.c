#include "base/text.h"

#include "base/bits.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

bool span_is_any(struct span span, const char *const *words)
{
    while (*words && !span_is(span, *words))
        words++;
    return *words;
}

bool span_ends_with_any(struct span span, const char *const *suffixes)
{
    while (*suffixes &&
           !span_is(span_between(span_end(span) - MIN(span.length, strlen(*suffixes)), span_end(span)),
                    *suffixes))
        suffixes++;
    return *suffixes;
}

bool span_starts_with_any(struct span span, const char *const *prefixes)
{
    while (*prefixes && !span_starts_with(span, *prefixes))
        prefixes++;
    return *prefixes;
}

bool span_number(struct span span, uint64_t most, uint64_t *number)
{
    bool is_hex = span_starts_with(span, "0x");
    size_t first = is_hex ? 2 : 0;
    *number = 0;
    for (size_t i = first; i < span.length; i++) {
        int digit = is_hex ? g_ascii_xdigit_value(span.start[i]) : g_ascii_digit_value(span.start[i]);
        if (digit < 0 || __builtin_mul_overflow(*number, is_hex ? 16 : 10, number) ||
            __builtin_add_overflow(*number, digit, number))
            return false;
    }
    return span.length > first && *number <= most;
}

bool span_take_last_number(struct span *text, uint32_t *number)
{
    const char *colon = memrchr(text->start, ':', text->length);
    uint64_t value;
    if (!colon || !span_number(span_between(colon + 1, span_end(*text)), UINT32_MAX, &value))
        return false;
    *number = value;
    *text = span_between(text->start, colon);
    return true;
}

enum { LINE_WINDOW = 256 };

bool span_next_line(struct span *rest, struct span *line)
{
    if (rest->length == 0)
        return false;
    const char *at = rest->start, *end = span_end(*rest);
    /* Window by window, since a text may have no line feed at all. */
    for (const char *stop = at; at == stop && at < end;) {
        stop = at + MIN(end - at, LINE_WINDOW);
        const char *feed = memchr(at, '\n', stop - at), *found = feed ? feed : stop;
        const char *carriage_return = memchr(at, '\r', found - at);
        at = carriage_return ? carriage_return : found;
    }
    *line = span_between(rest->start, at);
    if (at < end)
        at += at[0] == '\r' && at + 1 < end && at[1] == '\n' ? 2 : 1;
    *rest = span_between(at, end);
    return true;
}

enum { BLOCK_SIZE = 64 };

/* A bit for each byte of a block that is `letter`. */
static inline uint64_t letters_in_block(const char *block, char letter)
{
    uint64_t found = 0;
#ifdef __SSE2__
#pragma GCC unroll 4
    for (unsigned i = 0; i < BLOCK_SIZE; i += sizeof(__m128i))
        found |= (uint64_t)_mm_movemask_epi8(
                     _mm_cmpeq_epi8(_mm_loadu_si128((const __m128i *)(block + i)), _mm_set1_epi8(letter)))
                 << i;
#else
    for (unsigned i = 0; i < BLOCK_SIZE; i++)
        found |= (uint64_t)(block[i] == letter) << i;
#endif
    return found;
}

/* Lines are short, so a call of memchr for each would take three times as long. */
GArray *text_line_starts(struct span text)
{
    enum { STRETCH_SIZE = 64 * BLOCK_SIZE, USUAL_LINE_LENGTH = 24 };
    GArray *starts = g_array_sized_new(FALSE, FALSE, sizeof(uint32_t), text.length / USUAL_LINE_LENGTH);
    size_t done = 0;
    g_array_append_vals(starts, &(uint32_t){0}, text.length > 0);
    while (done + BLOCK_SIZE < text.length) {
        uint32_t found[STRETCH_SIZE], *next = found;
        size_t size = MIN(STRETCH_SIZE, (text.length - 1 - done) / BLOCK_SIZE * BLOCK_SIZE);
        bool has_returns = memchr(text.start + done, '\r', size);
        for (size_t stop = done + size; done < stop; done += BLOCK_SIZE) {
            const char *block = text.start + done;
            uint64_t ends = letters_in_block(block, '\n');
            if (has_returns)
                ends |= letters_in_block(block, '\r') & ~letters_in_block(block + 1, '\n');
            FOR_EACH_BIT(end, ends)
                *next++ = done + end + 1;
        }
        g_array_append_vals(starts, found, next - found);
    }
    struct span rest = span_between(text.start + done, span_end(text)), line;
    while (span_next_line(&rest, &line) && rest.length)
        g_array_append_val(starts, (uint32_t){rest.start - text.start});
    return starts;
}

struct digits digits_of(uint32_t number)
{
    struct digits digits = {0};
    unsigned count = 1;
    for (uint32_t rest = number; rest >= 10; rest /= 10)
        count++;
    for (; count > 0; number /= 10)
        digits.text[--count] = (char)('0' + number % 10);
    return digits;
}

struct span span_line_around(struct span text, const char *at)
{
    while (at > text.start && at[-1] != '\n' && at[-1] != '\r')
        at--;
    struct span rest = span_between(at, span_end(text)), line = {at, 0};
    span_next_line(&rest, &line);
    return line;
}

uint32_t span_line_number(struct span text, const char *at)
{
    uint32_t number = 1;
    for (struct span line; span_next_line(&text, &line) && text.length && text.start <= at;)
        number++;
    return number;
}

struct span span_numbered_line(struct span text, uint32_t number)
{
    for (struct span line; number && span_next_line(&text, &line);)
        if (--number == 0)
            return line;
    return (struct span){0};
}

struct span text_of(GBytes *bytes)
{
    gsize size;
    const char *data = g_bytes_get_data(bytes, &size);
    return (struct span){size ? data : "", size};
}

char *text_printable(struct span span)
{
    char *text = g_utf8_make_valid(span.length ? span.start : "", (gssize)span.length);
    for (char *at = text; *at; at++)
        if (g_ascii_iscntrl(*at) && *at != '\t')
            *at = '?';
    return text;
}
