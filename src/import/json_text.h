/* JSON through json-c, within the limits. json-c takes about a kilobyte for each object, so the lists in which
 * tools write an object for every sample are parsed a batch at a time, as their items are asked for. */
#pragma once

#include <glib.h>
#include <json.h>

typedef struct JsonText JsonText;

/* TEXT, which ends in a NUL that LENGTH does not count, must outlive the result. */
JsonText *json_text_open(const char *path, const char *text, size_t length, GError **error);
void json_text_free(JsonText *json);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JsonText, json_text_free)

json_object *json_text_root(const JsonText *json);

/* FALSE if a batch has failed to parse, and so read as nulls. */
gboolean json_text_check(const JsonText *json, GError **error);

/* These take NULL and values of the wrong type, and give NULL or 0 for them. */
json_object *json_member(json_object *object, const char *key);
const char *json_string(json_object *object, const char *key);
size_t json_length(json_object *array);

/* An item of "benchmarks", "Benchmarks" or "measurements" lasts only until another of that list is asked for. */
json_object *json_item(json_object *array, size_t index);
