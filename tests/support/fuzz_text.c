/* Mutates text by lines and numbers. Changing bytes alone seldom gets past a parser to what lies behind it.
 */
#include "tests/support/fuzz.h"

#include "base/text.h"

enum mutation { COPY_LINE, MOVE_LINE, DROP_LINE, SMALL_NUMBER, EDGE_NUMBER, BYTES, MUTATION_COUNT };

struct stretch {
    gssize start, length;
};

/* g_rand_new_with_seed takes longer than most targets do. */
static size_t below(uint64_t *state, size_t limit)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (*state >> 33) % limit;
}

static struct stretch pick_line(const GString *text, uint64_t *state)
{
    const char *at = text->str + below(state, text->len), *end = text->str + text->len;
    const char *before = memrchr(text->str, '\n', at - text->str), *after = memchr(at, '\n', end - at);
    const char *start = before ? before + 1 : text->str;
    return (struct stretch){start - text->str, (after ? after + 1 : end) - start};
}

static void change_lines(GString *text, enum mutation mutation, uint64_t *state)
{
    struct stretch line = pick_line(text, state);
    g_autoptr(GString) copy = g_string_new_len(text->str + line.start, line.length);
    if (mutation != COPY_LINE)
        g_string_erase(text, line.start, line.length);
    if (mutation != DROP_LINE)
        g_string_insert_len(text, text->len ? pick_line(text, state).start : 0, copy->str, line.length);
}

static void change_number(GString *text, enum mutation mutation, uint64_t *state)
{
    static const char *const edges[] = {"-1",         "63",
                                        "64",         "255",
                                        "256",        "1023",
                                        "65535",      "65536",
                                        "2147483647", "2147483648",
                                        "4294967295", "9223372036854775807",
                                        "1e300",      "-9223372036854775808"};
    static const char digits[] = "0123456789";
    size_t start = below(state, text->len);
    start += strcspn(text->str + start, digits);
    const char small[] = {digits[below(state, strlen(digits))], 0};
    g_string_erase(text, (gssize)start, (gssize)strspn(text->str + start, digits));
    g_string_insert(text, (gssize)start,
                    mutation == SMALL_NUMBER ? small : edges[below(state, G_N_ELEMENTS(edges))]);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    uint64_t state = seed;
    enum mutation mutation = below(&state, MUTATION_COUNT + 2);
    if (mutation >= BYTES || size == 0)
        return LLVMFuzzerMutate(data, size, max_size);
    g_autoptr(GString) text = g_string_new_len((const char *)data, (gssize)size);
    (mutation >= SMALL_NUMBER ? change_number : change_lines)(text, mutation, &state);
    size = MIN(text->len, max_size);
    memcpy(data, text->str, size);
    return size;
}
