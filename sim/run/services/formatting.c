#include "sim/run/services/formatting.h"

#include "base/bytes.h"
#include "sim/exec/number.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { WIDEST_FIELD = 1 << 16, WORD_BYTES = 8, LONGEST_VECTOR = 16 };

struct printf_field {
    GString *flags;
    int width, precision; /* A negative precision is none. */
    unsigned bits;        /* Of an integer. */
    unsigned elements;    /* More than 1 in one of OpenCL's vectors. */
};

/* Empty if there is none left. */
static struct span take(struct printf_arguments *arguments, bool is_string)
{
    struct span *rest = &arguments->bytes;
    size_t size = is_string ? (strnlen(rest->start, rest->length) / WORD_BYTES + 1) * WORD_BYTES : WORD_BYTES;
    if (arguments->sizes)
        size = arguments->size_count ? (arguments->size_count--, *arguments->sizes++) : 0;
    struct span taken = {rest->start, size <= rest->length ? size : 0};
    *rest = span_between(span_end(taken), span_end(*rest));
    return taken;
}

/* NULL if it does not end. */
static const char *take_string(struct printf_arguments *arguments)
{
    struct span string = take(arguments, true);
    return memchr(string.start, '\0', string.length) ? string.start : NULL;
}

static int take_count(const char **format, struct printf_arguments *arguments)
{
    long count = 0;
    if (**format == '*') {
        ++*format;
        struct span value = take(arguments, false);
        count = (int32_t)little_endian(value.start, MIN(value.length, sizeof(int32_t)));
    } else if (g_ascii_isdigit(**format)) {
        count = strtol(*format, (char **)format, 10);
    }
    return CLAMP(count, -WIDEST_FIELD, WIDEST_FIELD);
}

/* Reads from after the percent sign up to the conversion's letter. */
static void take_field(const char **format, struct printf_arguments *arguments, struct printf_field *field)
{
    for (; **format && strchr("-+ #0", **format); ++*format)
        g_string_append_c(field->flags, **format);
    field->width = take_count(format, arguments);
    if (**format == '.') {
        ++*format;
        field->precision = take_count(format, arguments);
    }
    if (**format == 'v') {
        long elements = strtol(*format + 1, (char **)format, 10);
        field->elements = CLAMP(elements, 1, LONGEST_VECTOR);
    }
    for (; **format && strchr("hljztL", **format); ++*format)
        field->bits = **format == 'h' ? MAX(field->bits / 2, 8) : 64;
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral" /* It is put together here, to suit the value. */
static void append_field(GString *out, const struct printf_field *field, const char *length, int letter, ...)
{
    g_autoptr(GString) format = g_string_new(NULL);
    g_string_printf(format, "%%%s%s%.0d", field->flags->str, field->width < 0 ? "-" : "", abs(field->width));
    if (field->precision >= 0)
        g_string_append_printf(format, ".%d", field->precision);
    g_string_append_printf(format, "%s%c", length, letter);
    va_list value;
    va_start(value, letter);
    g_string_append_vprintf(out, format->str, value);
    va_end(value);
}
#pragma GCC diagnostic pop

static bool append_number(GString *out, const struct printf_field *field, char letter, struct span bytes)
{
    uint64_t bits = little_endian(bytes.start, bytes.length);
    unsigned unused = 64 - MIN(field->bits, 8 * bytes.length);
    if (strchr("di", letter))
        append_field(out, field, "ll", letter, (long long)(bits << unused) >> unused);
    else if (strchr("ouxX", letter))
        append_field(out, field, "ll", letter, (unsigned long long)(bits << unused) >> unused);
    else if (strchr("aAeEfFgG", letter))
        append_field(out, field, "", letter,
                     number_decode(bytes.length == 2   ? F16
                                   : bytes.length == 4 ? F32
                                                       : F64,
                                   bits));
    else if (letter == 'c')
        append_field(out, field, "", letter, (int)bits);
    else if (letter == 'p')
        append_field(out, field, "", letter, GSIZE_TO_POINTER(bits));
    else
        return letter == 'n';
    return true;
}

static bool convert(GString *out, const struct printf_field *field, char letter,
                    struct printf_arguments *arguments)
{
    if (letter == 's') {
        const char *string = take_string(arguments);
        if (string)
            append_field(out, field, "", letter, string);
        return string;
    }
    struct span value = take(arguments, false);
    /* A vector of three has the size of one of four. */
    size_t size = value.length / (field->elements == 3 ? 4 : field->elements);
    bool is_good = letter && size > 0 && size <= WORD_BYTES;
    for (unsigned i = 0; is_good && i < field->elements; i++)
        is_good = append_number(g_string_append(out, i ? "," : ""), field, letter,
                                (struct span){value.start + i * size, size});
    return is_good;
}

void printf_append(GString *out, const char *format, struct printf_arguments arguments)
{
    g_autoptr(GString) flags = g_string_new(NULL);
    for (const char *at = format ? format : take_string(&arguments); at && *at; at++) {
        bool is_field = *at == '%';
        at += is_field;
        if (!is_field || *at == '%') {
            g_string_append_c(out, *at);
            continue;
        }
        struct printf_field field = {g_string_truncate(flags, 0), .precision = -1, .bits = 32, .elements = 1};
        take_field(&at, &arguments, &field);
        if (!convert(out, &field, *at, &arguments))
            return;
    }
}
