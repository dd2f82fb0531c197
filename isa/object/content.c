#include "isa/object/content.h"

bool content_has_gpu_code(const char *path, GBytes *bytes)
{
    (void)path;
    g_autoptr(GBytes) text = text_decode(bytes);
    if (!text)
        return false;
    struct span rest = text_of(text);
    for (struct span line; span_next_line(&rest, &line);)
        if (span_starts_with(span_trim(line), "s_") || span_starts_with(span_trim(line), "v_"))
            return true;
    return false;
}
