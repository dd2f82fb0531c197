#include "base/json.h"

#include "base/input_bytes.h"

/* A tree can take forty times the memory of its text. */
enum { MOST_MEBIBYTES = 32 };

bool json_fits(size_t size, const char *path, struct problems *problems)
{
    bool fits = size <= (size_t)MOST_MEBIBYTES << 20;
    if (!fits)
        problems_add(problems, path, "a JSON file of this kind may have at most %d MiB", MOST_MEBIBYTES);
    return fits;
}

cJSON *json_parse_file(const char *path, GBytes *bytes, struct problems *problems)
{
    if (!json_fits(g_bytes_get_size(bytes), path, problems))
        return NULL;
    g_autoptr(GBytes) decoded = text_decode(bytes);
    if (!decoded) {
        problems_add(problems, path, "this is not JSON");
        return NULL;
    }
    struct span text = text_of(decoded);
    const char *stop = text.start;
    cJSON *root = cJSON_ParseWithLengthOpts(text.start, text.length, &stop, false);
    if (root && span_trim(span_between(stop, span_end(text))).length == 0)
        return root;
    cJSON_Delete(root);
    uint32_t number = span_line_number(text, stop);
    problems_add_at(problems, path, number, span_numbered_line(text, number), (struct span){stop, 1},
                    "this is not valid JSON");
    return NULL;
}

void json_append_item(GString *list, bool is_first, cJSON *item)
{
    char *text = cJSON_PrintUnformatted(item);
    g_string_append(g_string_append(list, is_first ? "\n" : ",\n"), text);
    cJSON_free(text);
    cJSON_Delete(item);
}
