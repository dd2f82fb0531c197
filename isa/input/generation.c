#include "isa/input/generation.h"

#include "isa/classify.h"
#include "isa/macros/source_lines.h"
#include "isa/parser/forms.h"

/* Sets have a bit for each entry of targets[]. */
struct census {
    uint64_t accepting; /* Targets that take every line so far. */
    uint64_t native;    /* Those of them whose own spellings these are. */
    uint32_t odd_line;  /* The first that the default target refuses, or takes only for old code's sake. */
    struct span odd_word;
};

static uint64_t gfx12_targets(void)
{
    uint64_t set = 0;
    for (unsigned i = 0; i < target_count; i++)
        set |= target_is_gfx12(&targets[i]) ? target_bit(&targets[i]) : 0;
    return set;
}

static uint64_t targets_with_feature(unsigned feature)
{
    uint64_t set = 0;
    for (unsigned i = 0; i < target_count; i++)
        set |= targets[i].features & feature ? target_bit(&targets[i]) : 0;
    return set;
}

/* The cache bits tell generations apart where mnemonics do not. */
static uint64_t targets_taking_modifier(struct span word, char next)
{
    if (next == ':' && (span_is(word, "scope") || span_is(word, "th")))
        return gfx12_targets();
    if (span_is(word, "sc0") || span_is(word, "sc1") || span_is(word, "nt"))
        return targets_with_feature(TARGET_GFX942);
    return span_is(word, "glc") || span_is(word, "slc") || span_is(word, "dlc") ? ~gfx12_targets()
                                                                                : UINT64_MAX;
}

static void count_line(struct census *census, const struct macro_line *line)
{
    struct cursor cursor = {line->text.start, span_end(line->text), NULL};
    struct span word = cursor_word(&cursor);
    g_autofree char *name = mnemonic_plain_name(word);
    uint64_t native, accepting = mnemonic_targets(name, &native);
    if (!accepting) /* A macro, or a mistake that the reader reports. */
        return;
    struct opcode opcode = opcode_classify(name);
    while (opcode.unit >= UNIT_SMEM && cursor_peek(&cursor)) {
        struct span modifier = cursor_word(&cursor);
        accepting &= targets_taking_modifier(modifier, cursor_peek(&cursor));
        cursor.at += modifier.length == 0;
    }
    if (opcode.stem == STEM_WAITCNT)
        native &= ~gfx12_targets();
    census->accepting &= accepting;
    census->native &= native & accepting;
    uint64_t usual = opcode_marks_generation(&opcode) ? native & accepting : accepting;
    if (!census->odd_line && !(usual & target_bit(target_default())))
        *census = (struct census){census->accepting, census->native, line->number, word};
}

/* "gfx900 to gfx950, gfx1030" */
static char *list_targets(uint64_t set)
{
    GString *text = g_string_new(NULL);
    const char *last = NULL;
    unsigned run = 0;
    for (unsigned i = 0; i <= target_count; i++) {
        if (i < target_count && target_is_generic(&targets[i]))
            continue;
        if (i < target_count && (set & target_bit(&targets[i]))) {
            last = targets[i].name;
            if (run++ == 0)
                g_string_append_printf(text, "%s%s", text->len ? ", " : "", last);
            continue;
        }
        if (run > 1)
            g_string_append_printf(text, "%s%s", run == 2 ? ", " : " to ", last);
        run = 0;
    }
    return g_string_free(text, FALSE);
}

static bool refuse(const struct reading *reading, const struct program *program, const struct census *census,
                   unsigned problems_before)
{
    /* Code for gfx12 may well use some older names. */
    bool is_taken = census->accepting & target_bit(target_default());
    uint64_t fitting =
        census->native ? census->native : census->accepting & (is_taken ? ~gfx12_targets() : UINT64_MAX);
    if (!census->odd_line || !fitting)
        return false;
    g_autofree char *names = list_targets(fitting);
    struct source_line line = program_source_line(program, census->odd_line);
    problems_truncate(reading->problems, problems_before);
    problems_add_at(
        reading->problems, line.source->path, line.number, line.text, census->odd_word,
        "no target is named, and this is not how %s spells it; choose one with --target: the code fits %s",
        target_default()->name, names);
    return true;
}

bool generation_refuse_other(const struct reading *reading, const struct assembly *assembly,
                             unsigned problems_before)
{
    struct source_survey survey = source_survey_take(reading->options, assembly);
    const GArray *lines = survey.source.lines;
    uint64_t candidates = survey.source.targets->len ? 0 : UINT64_MAX;
    struct census census = {candidates, candidates};
    for (unsigned i = 0; i < lines->len && census.accepting; i++)
        if (g_array_index(lines, struct macro_line, i).kind == LINE_CODE)
            count_line(&census, &g_array_index(lines, struct macro_line, i));
    bool is_refused = refuse(reading, survey.program, &census, problems_before);
    source_survey_clear(&survey);
    return is_refused;
}
