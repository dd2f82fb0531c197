#include "sim/run/services/formatting.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { WIDEST_FIELD = 1 << 16 };

struct packed_arguments {
    const uint64_t *next, *end;
};

struct printf_field {
    GString *flags;
    int width, precision; /* A negative precision is none. */
    unsigned bits;        /* Of an integer. */
};

/* NULL if it does not end. */
static const char *take_string(struct packed_arguments *arguments)
{
    const char *string = (const char *)arguments->next;
    size_t room = (arguments->end - arguments->next) * sizeof(uint64_t), length = strnlen(string, room);
    if (length == room)
        return NULL;
    arguments->next += length / sizeof(uint64_t) + 1;
    return string;
}

static int take_count(const char **format, struct packed_arguments *arguments)
{
    long count = 0;
    if (**format == '*') {
        ++*format;
        count = arguments->next < arguments->end ? (int32_t)*arguments->next++ : 0;
    } else if (g_ascii_isdigit(**format)) {
        count = strtol(*format, (char **)format, 10);
    }
    return CLAMP(count, -WIDEST_FIELD, WIDEST_FIELD);
}

/* Reads from after the percent sign up to the conversion's letter. */
static void take_field(const char **format, struct packed_arguments *arguments, struct printf_field *field)
{
    for (; **format && strchr("-+ #0", **format); ++*format)
        g_string_append_c(field->flags, **format);
    field->width = take_count(format, arguments);
    if (**format == '.') {
        ++*format;
        field->precision = take_count(format, arguments);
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

static bool convert(GString *out, const struct printf_field *field, char letter,
                    struct packed_arguments *arguments)
{
    if (letter == 's') {
        const char *string = take_string(arguments);
        if (string)
            append_field(out, field, "", letter, string);
        return string;
    }
    if (!letter || arguments->next == arguments->end)
        return false;
    union {
        uint64_t bits;
        double real;
    } value = {*arguments->next++};
    unsigned unused = 64 - field->bits;
    if (strchr("di", letter))
        append_field(out, field, "ll", letter, (long long)(value.bits << unused) >> unused);
    else if (strchr("ouxX", letter))
        append_field(out, field, "ll", letter, (unsigned long long)(value.bits << unused) >> unused);
    else if (strchr("aAeEfFgG", letter))
        append_field(out, field, "", letter, value.real);
    else if (letter == 'c')
        append_field(out, field, "", letter, (int)value.bits);
    else if (letter == 'p')
        append_field(out, field, "", letter, GSIZE_TO_POINTER(value.bits));
    else
        return letter == 'n';
    return true;
}

void format_packed(GString *out, const uint64_t *words, size_t count)
{
    struct packed_arguments arguments = {words, words + count};
    g_autoptr(GString) flags = g_string_new(NULL);
    for (const char *at = count ? take_string(&arguments) : NULL; at && *at; at++) {
        bool is_field = *at == '%';
        at += is_field;
        if (!is_field || *at == '%') {
            g_string_append_c(out, *at);
            continue;
        }
        struct printf_field field = {g_string_truncate(flags, 0), .precision = -1, .bits = 32};
        take_field(&at, &arguments, &field);
        if (!convert(out, &field, *at, &arguments))
            return;
    }
}
