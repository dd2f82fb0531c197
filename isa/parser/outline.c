#include "isa/parser/outline.h"

#include "base/vectorised.h"
#include "isa/parser/operand.h"

/* The text ends with two NULs. Each `take_` function returns where it stopped, or NULL for text of another
 * kind. */

static inline bool is_digit(char letter)
{
    return (unsigned char)(letter - '0') < 10;
}

static inline const char *take_decimal(const char *at, unsigned *number)
{
    enum { MOST_DIGITS = 9 };
    const char *start = at;
    if (!is_digit(*at))
        return NULL;
    for (*number = *at++ - '0'; is_digit(*at); at++)
        *number = *number * 10 + (*at - '0');
    return at == start + 1 || (*start != '0' && at - start <= MOST_DIGITS) ? at : NULL;
}

/* Whether it has one digit or two cannot be foreseen, so that takes no branch. */
static inline const char *take_index(const char *at, unsigned *index)
{
    unsigned first = (unsigned char)at[0] - '0', second = (unsigned char)at[1] - '0';
    unsigned has_second = second < 10;
    *index = first + (-has_second & (first * 9 + second));
    at += 1 + has_second;
    if (first >= 10)
        return NULL;
    if (is_digit(*at))
        *index = *index * 10 + (*at++ - '0');
    return is_digit(*at) ? NULL : at;
}

static const struct numbered_file {
    uint16_t first, count;
    uint8_t kind;
} files[256] = {
    ['v'] = {REG_VGPR, ENCODABLE_VGPRS, NUMBER_VGPR},
    ['s'] = {REG_SGPR, GFX9_SGPRS, NUMBER_SGPR},
    ['a'] = {REG_AGPR, ENCODABLE_VGPRS, NUMBER_AGPR},
};

static ALWAYS_INLINE const char *take_register(const char *at, struct outlined_number *number)
{
    const struct numbered_file *file = &files[(unsigned char)*at];
    unsigned first = 0, last = 0;
    if (at[1] != '[') {
        at = take_index(at + 1, &first);
        last = first;
    } else {
        at = take_index(at + 2, &first);
        at = at && *at == ':' ? take_index(at + 1, &last) : NULL;
        if (!at || *at != ']' || last <= first || last - first >= WIDEST_REGISTER ||
            (file->kind == NUMBER_SGPR && (first & (scalar_alignment(last - first + 1) - 1))))
            return NULL;
        at++;
    }
    *number = (struct outlined_number){0, file->first + first, last - first + 1, file->kind};
    return last < file->count ? at : NULL;
}

static inline const char *take_hexadecimal(const char *at, unsigned *number)
{
    enum { MOST_DIGITS = 8 };
    const char *start = at;
    for (; g_ascii_isxdigit(*at); at++)
        *number = *number << 4 | digit_value(*at);
    return at > start && at - start <= MOST_DIGITS ? at : NULL;
}

static ALWAYS_INLINE const char *take_integer(const char *at, struct outlined_number *number)
{
    bool is_negative = *at == '-';
    unsigned size = 0;
    at += is_negative;
    at = at[0] == '0' && at[1] == 'x' ? take_hexadecimal(at + 2, &size) : take_decimal(at, &size);
    struct operand operand = {.integer = is_negative ? -(int64_t)size : size, .kind = OPERAND_INTEGER};
    *number = (struct outlined_number){operand.integer,
                                       .kind = operand_is_literal(&operand) ? NUMBER_LITERAL : NUMBER_INLINE};
    /* A space may also come before an operator, which would make this the start of an expression. */
    return at && (*at == ',' || !*at || (*at == ' ' && (at[1] == ':' || g_ascii_isalpha(at[1])))) ? at : NULL;
}

/* The number of a word that is not just a register. It starts at `*start`, after any sign, bar or "offset:".
 */
static inline const char *take_other_number(const char **start, struct outlined_number *number)
{
    const char *at = *start;
    if (*at == '|' || (*at == '-' && !is_digit(at[1]))) {
        at += *at == '-';
        *start = at + (*at == '|');
        return take_register(*start, number);
    }
    if (*at != 'o')
        return take_integer(at, number);
    if (strncmp(at, "offset", strlen("offset")) != 0)
        return NULL;
    at += strlen("offset");
    at += *at == '0' || *at == '1';
    *start = at + 1;
    at = *at == ':' ? take_integer(at + 1, number) : NULL;
    number->kind = NUMBER_OFFSET;
    return at && number->integer >= INT32_MIN ? at : NULL;
}

static inline bool is_kept(char letter)
{
    static const bool kept[256] = {
        ['!'] = true, ['#' ... '.'] = true, ['0' ... ':'] = true, ['<' ... '?'] = true, ['A' ... '~'] = true};
    return kept[(unsigned char)letter];
}

/* Where an outline is being drawn. It is never longer than its text, and so is drawn over a copy of that. */
struct outline_pen {
    const char *text, *at;
    char *out;
    struct outlined_number *next;
};

static inline void draw_number(struct outline_pen *pen, struct outlined_number number, const char *end)
{
    number.start = pen->at - pen->text;
    number.end = end - pen->text;
    *pen->next++ = number;
    *pen->out++ = (char)number.kind;
    if (number.count)
        *pen->out++ = (char)number.count;
    pen->at = end;
}

static inline void draw_word(struct outline_pen *pen, const char *text_end)
{
    struct outlined_number number;
    const char *word = pen->at, *end;
    if (files[(unsigned char)*word].count) {
        end = take_register(word, &number);
        if (end)
            draw_number(pen, number, end);
    } else if (word[0] == '.' && word[1] == 'L') {
        draw_number(pen, (struct outlined_number){.kind = NUMBER_FORMULA}, end = text_end);
    } else {
        const char *start = word;
        end = take_other_number(&start, &number);
        if (end) {
            while (pen->at < start)
                *pen->out++ = *pen->at++;
            draw_number(pen, number, end);
        }
    }
    if (*pen->at == ',' && pen->at[1] == ' ') {
        *pen->out++ = *pen->at++;
        return;
    }
    bool is_name = !end && (g_ascii_isalpha(*word) || *word == '_');
    while (is_name && is_name_letter(*pen->at))
        *pen->out++ = *pen->at++;
    if (is_name && *pen->at == '@') {
        pen->out -= pen->at - word;
        pen->at = word;
        draw_number(pen, (struct outlined_number){.kind = NUMBER_FORMULA}, text_end);
    }
    while (is_kept(*pen->at))
        *pen->out++ = *pen->at++;
}

bool outline_draw(struct span text, struct outline *outline)
{
    const char *space = text.length <= LONGEST_OUTLINED ? memchr(text.start, ' ', text.length) : NULL;
    if (!space)
        return false;
    char *copy = memcpy(outline->text, text.start, text.length), *end = copy + text.length;
    end[0] = end[1] = '\0';
    struct outline_pen pen = {copy, copy + (space - text.start), copy + (space - text.start),
                              outline->numbers};
    while (*pen.at == ' ' && pen.next < outline->numbers + MOST_NUMBERS) {
        *pen.out++ = *pen.at++;
        draw_word(&pen, end);
    }
    outline->length = pen.out - copy;
    outline->number_count = pen.next - outline->numbers;
    return pen.at == end;
}
