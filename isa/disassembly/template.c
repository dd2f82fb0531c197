#include "isa/disassembly/template.h"

enum { MOST_HOLES = 16, LONGEST_SAMPLE = 160, LONGEST_NUMBER = 20, WIDEST_STEP = 4, WIDEST_OFFSET = 24 };
G_STATIC_ASSERT(LONGEST_SAMPLE + MOST_HOLES * LONGEST_NUMBER < LONGEST_DISASSEMBLY);

/* A number in the sample's text. */
struct hole {
    uint64_t value;
    int16_t slopes[MOST_FIELDS]; /* What it gains as each field gains 1. */
    uint8_t start, end;          /* Of its digits. */
    uint8_t radix;
};

struct covered_values {
    uint32_t sample, least, most;
    uint32_t step; /* A power of two, since a range of registers may have to be aligned. */
};

struct text_template {
    char text[LONGEST_SAMPLE];
    uint8_t length, field_count, hole_count;
    struct covered_values fields[MOST_FIELDS];
    struct hole holes[MOST_HOLES]; /* In the order of the text. Only those in use are allocated. */
};

static inline char *write_number(char *out, uint64_t number, unsigned radix)
{
    char *end = out + 1;
    for (uint64_t rest = number; rest >= radix; rest /= radix)
        end++;
    for (char *at = end; at > out; number /= radix)
        *--at = "0123456789abcdef"[number % radix];
    return end;
}

bool text_template_fill(const struct text_template *template, const struct encoding_pattern *pattern,
                        char text[LONGEST_DISASSEMBLY])
{
    int64_t gains[MOST_FIELDS];
    for (unsigned i = 0; i < template->field_count; i++) {
        const struct covered_values *covered = &template->fields[i];
        uint32_t value = pattern->fields[i].value;
        gains[i] = (int64_t)value - covered->sample;
        if (value < covered->least || value > covered->most || (gains[i] & (covered->step - 1)))
            return false;
    }
    unsigned copied = 0;
    for (const struct hole *hole = template->holes; hole < template->holes + template->hole_count; hole++) {
        uint64_t number = hole->value;
        for (unsigned i = 0; i < template->field_count; i++)
            number += gains[i] * hole->slopes[i];
        text = mempcpy(text, template->text + copied, hole->start - copied);
        text = hole->radix == 10 ? write_number(text, number, 10) : write_number(text, number, 16);
        copied = hole->end;
    }
    memcpy(text, template->text + copied, template->length + 1 - copied);
    return true;
}

struct lesson {
    const struct machine_code *sample;
    struct encoding_pattern pattern;
    disassembly_source source;
    void *context;
};

/* What the source makes of the sample with other values in its fields. NULL unless that is as long. */
static const char *ask(const struct lesson *lesson, const struct encoding_pattern *changed)
{
    uint8_t bytes[LONGEST_ENCODING];
    struct machine_code code = *lesson->sample;
    code.bytes = memcpy(bytes, code.bytes, code.size);
    for (unsigned i = 0; i < changed->field_count; i++)
        pattern_field_set(&lesson->pattern.fields[i], changed->fields[i].value, bytes);
    const char *text = lesson->source(lesson->context, &code);
    return code.size == lesson->sample->size ? text : NULL;
}

static bool agrees(const struct lesson *lesson, const struct text_template *template,
                   const struct encoding_pattern *changed)
{
    char filled[LONGEST_DISASSEMBLY];
    return text_template_fill(template, changed, filled) && g_strcmp0(filled, ask(lesson, changed)) == 0;
}

/* With the fields from `first` up to `end` all at their least values, and all at their greatest. */
static bool agrees_at_ends(const struct lesson *lesson, const struct text_template *template, unsigned first,
                           unsigned end)
{
    struct encoding_pattern least = lesson->pattern, most = least;
    for (unsigned i = first; i < end; i++) {
        least.fields[i].value = template->fields[i].least;
        most.fields[i].value = template->fields[i].most;
    }
    return agrees(lesson, template, &least) && agrees(lesson, template, &most);
}

/* The template's hole at that place, which is added if need be. NULL if there is no room. */
static struct hole *hole_at(struct text_template *template, struct hole wanted)
{
    struct hole *hole = template->holes, *end = hole + template->hole_count;
    while (hole < end && hole->start < wanted.start)
        hole++;
    if (hole < end && hole->start == wanted.start)
        return hole;
    if (template->hole_count == MOST_HOLES)
        return NULL;
    memmove(hole + 1, hole, (end - hole) * sizeof *hole);
    template->hole_count++;
    *hole = wanted;
    return hole;
}

/* Makes holes of the numbers that are different in `other`, the text with a field raised by `gain`. Returns
 * by how much the field is from the first of them to the last, which is not 0 for a range of registers; or -1
 * if no number differs, or something else does. */
static int64_t find_holes(struct text_template *template, unsigned field, int64_t gain, const char *other)
{
    int64_t span = -1;
    uint64_t first = 0;
    for (const char *own = template->text; *own || *other;) {
        if (!g_ascii_isdigit(*own) || !g_ascii_isdigit(*other)) {
            if (*own++ != *other++)
                return -1;
            continue;
        }
        unsigned radix = g_str_has_prefix(own, "0x") ? 16 : 10;
        struct hole found = {.start = own - template->text + (radix == 16 ? strlen("0x") : 0),
                             .radix = radix};
        found.value = g_ascii_strtoull(own, (char **)&own, radix);
        found.end = own - template->text;
        int64_t change = (int64_t)(g_ascii_strtoull(other, (char **)&other, radix) - found.value);
        if (change == 0)
            continue;
        struct hole *hole = hole_at(template, found);
        if (!hole || change < INT16_MIN || change > INT16_MAX || change % gain)
            return -1;
        hole->slopes[field] = (int16_t)(change / gain);
        first = span < 0 ? found.value : first;
        span = (uint8_t)(found.value - first) / ABS(hole->slopes[field]);
    }
    return span;
}

static bool try_step(const struct lesson *lesson, struct text_template *template, unsigned index,
                     uint32_t step, bool is_checked)
{
    const struct pattern_field *field = &lesson->pattern.fields[index];
    int64_t gain = field->value - field->least >= step ? -(int64_t)step : step;
    struct encoding_pattern changed = lesson->pattern;
    changed.fields[index].value += gain;
    const char *other = ask(lesson, &changed);
    struct text_template trial = *template;
    int64_t span = other ? find_holes(&trial, index, gain, other) : -1;
    if (span < 0)
        return false;
    struct covered_values *covered = &trial.fields[index];
    covered->step = step;
    covered->least = field->least + (field->value - field->least) % step;
    covered->most = MAX(field->most - span, field->value);
    covered->most -= (covered->most - field->value) % step;
    if (is_checked && !agrees_at_ends(lesson, &trial, index, index + 1))
        return false;
    *template = trial;
    return true;
}

static void learn_fields(const struct lesson *lesson, struct text_template *template, unsigned count,
                         bool checks_each)
{
    for (unsigned i = 0; i < count; i++)
        for (uint32_t step = 1; step <= WIDEST_STEP && !try_step(lesson, template, i, step, checks_each);)
            step *= 2;
}

struct text_template *text_template_learn(const struct machine_code *sample, const char *text,
                                          disassembly_source source, void *context)
{
    /* In sendmsg(...) and its like, a value between two that are numbers may have a name. */
    if (strlen(text) >= LONGEST_SAMPLE || strchr(text, '('))
        return NULL;
    struct lesson lesson = {sample, .source = source, .context = context};
    encoding_pattern_find(sample, &lesson.pattern);
    struct text_template template = {.field_count = lesson.pattern.field_count};
    template.length = g_strlcpy(template.text, text, sizeof template.text);
    for (unsigned i = 0; i < template.field_count; i++) {
        uint32_t value = lesson.pattern.fields[i].value;
        template.fields[i] = (struct covered_values){value, value, value, 1};
    }
    /* How a wide literal is spelt in a 16-bit operand depends on its low half. */
    bool has_halves = span_find((struct span){text, strcspn(text, " ")}, "16");
    unsigned count = template.field_count;
    count -= has_halves && lesson.pattern.fields[count - 1].most >> WIDEST_OFFSET;
    /* One check of all fields together takes half of the questions, and seldom fails. */
    struct text_template hopeful = template;
    learn_fields(&lesson, &hopeful, count, false);
    if (agrees_at_ends(&lesson, &hopeful, 0, count))
        template = hopeful;
    else
        learn_fields(&lesson, &template, count, true);
    return g_memdup2(&template, (char *)&template.holes[template.hole_count] - (char *)&template);
}
