/* The operands that make up most of compiler output, read without the general parser. */
#include "isa/text/operand.h"

/* Each of these returns where it stopped, or NULL for text that is not of its kind. `at` is before `end`. */

static inline bool is_digit_at(const char *at, const char *end)
{
    return at < end && (unsigned)(*at - '0') < 10;
}

static inline const char *take_small_number(const char *at, const char *end, unsigned *number)
{
    if (!is_digit_at(at, end))
        return NULL;
    *number = *at++ - '0';
    if (*number == 0 || !is_digit_at(at, end))
        return at;
    *number = *number * 10 + (*at++ - '0');
    if (is_digit_at(at, end))
        *number = *number * 10 + (*at++ - '0');
    return at;
}

static inline const char *take_register(const char *at, const char *end, struct operand *operand)
{
    bool is_vector = *at++ == 'v';
    unsigned first = 0, last = 0;
    if (at < end && *at == '[') {
        at = take_small_number(at + 1, end, &first);
        at = at && at < end && *at == ':' ? take_small_number(at + 1, end, &last) : NULL;
        if (!at || at == end || *at != ']' || last - first >= WIDEST_REGISTER ||
            (!is_vector && first % scalar_alignment(last - first + 1)))
            return NULL;
        at++;
    } else {
        at = take_small_number(at, end, &first);
        last = first;
    }
    *operand = (struct operand){.reg = first + (is_vector ? REG_VGPR : REG_SGPR), .count = last - first + 1};
    return last < (is_vector ? ENCODABLE_VGPRS : GFX9_SGPRS) ? at : NULL;
}

static inline const char *take_integer(const char *at, const char *end, struct operand *operand)
{
    enum { MOST_HEX_DIGITS = 8 };
    bool is_negative = *at == '-';
    unsigned number = 0;
    if (end - at > 2 && at[0] == '0' && at[1] == 'x' && g_ascii_isxdigit(at[2])) {
        const char *last = at + MIN(end - at, 2 + MOST_HEX_DIGITS);
        for (at += 2; at < last && g_ascii_isxdigit(*at); at++)
            number = number << 4 | (*at <= '9' ? *at - '0' : (*at | ' ') - 'a' + 10);
    } else {
        at = take_small_number(at + is_negative, end, &number);
    }
    *operand = (struct operand){.integer = is_negative ? -(int64_t)number : number, .kind = OPERAND_INTEGER};
    return at;
}

static inline const char *take_word(const char *at, const char *end, const char *word, struct operand meaning,
                                    struct operand *operand)
{
    *operand = meaning;
    return (size_t)(end - at) >= strlen(word) && memcmp(at, word, strlen(word)) == 0 ? at + strlen(word)
                                                                                     : NULL;
}

static inline const char *take_operand(const char *at, const char *end, struct operand *operand)
{
    switch (*at) {
    case 'v':
        if (at + 1 < end && at[1] == 'c')
            return take_word(at, end, "vcc_lo", (struct operand){.reg = REG_VCC, .count = 1}, operand);
        return take_register(at, end, operand);
    case 's':
        return take_register(at, end, operand);
    case 'e':
        return take_word(at, end, "exec_lo", (struct operand){.reg = REG_EXEC, .count = 1}, operand);
    case 'o':
        return take_word(at, end, "off", (struct operand){.kind = OPERAND_OFF}, operand);
    case 'n':
        return take_word(at, end, "null", (struct operand){.kind = OPERAND_NULL}, operand);
    default:
        return take_integer(at, end, operand);
    }
}

unsigned operands_take_plain(struct cursor *cursor, const char *text, struct parsed_operand *parsed,
                             unsigned room)
{
    const char *at = cursor->at, *end = cursor->end;
    unsigned count = 0;
    while (at < end && count < room) {
        const char *stop = take_operand(at, end, &parsed[count].operand);
        /* A space may also come before an operator, which would make this the start of an expression. */
        if (!stop || !(stop == end || *stop == ',' ||
                       (*stop == ' ' && stop + 1 < end && (stop[1] == ':' || g_ascii_isalpha(stop[1])))))
            break;
        parsed[count].operand.column = at - text;
        parsed[count].spelling = span_between(at, stop);
        parsed[count++].formula = NULL;
        at = stop + (stop < end);
        at += at < end && *at == ' ';
    }
    cursor->at = at;
    return count;
}
