#include "isa/input/text_bundle.h"

#include "isa/binary/bundle.h"

#define PART_START "# " BUNDLE_MAGIC "__START__ "
#define PART_END "# " BUNDLE_MAGIC "__END__ "

bool text_bundle_recognises(struct span text)
{
    return span_starts_with(span_trim(text), PART_START);
}

char *text_bundle_next(struct span *rest, struct span *part)
{
    for (struct span line; span_next_line(rest, &line);) {
        if (!span_starts_with(line, PART_START))
            continue;
        g_autofree char *name = g_strndup(line.start, line.length);
        const char *target_id = bundle_target_id(g_strchomp(name));
        if (!target_id)
            continue;
        const char *end = span_find(*rest, PART_END);
        *part = span_between(rest->start, end ? end : span_end(*rest));
        *rest = span_between(span_end(*part), span_end(*rest));
        return g_strdup(target_id);
    }
    return NULL;
}
