/* What cJSON lacks: reading a small file that a person may have edited, and writing a list item by item. */
#pragma once

#include "base/problem.h"

#include <cJSON.h>

/* NULL, with a located problem, if the bytes are not one JSON value. The caller deletes the result. */
cJSON *json_parse_file(const char *path, GBytes *bytes, struct problems *problems);
/* False, with a problem, if a file of this size would be refused. */
bool json_fits(size_t size, const char *path, struct problems *problems);

/* NULL if there is no such member, or no object. */
static inline const cJSON *json_member(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

/* NULL too if it is not a string. */
static inline const char *json_text(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(json_member(object, key));
}

static inline cJSON *json_add_row(cJSON *list)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(list, object);
    return object;
}

/* Appends an item to the text of a JSON list, and deletes it. */
void json_append_item(GString *list, bool is_first, cJSON *item);
