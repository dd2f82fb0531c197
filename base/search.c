#include "base/search.h"

char *span_search(struct span text, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match_full(regex, text.start, (gssize)text.length, 0, 0, &match, NULL)
               ? g_match_info_fetch(match, g_regex_get_capture_count(regex) > 0)
               : NULL;
}
