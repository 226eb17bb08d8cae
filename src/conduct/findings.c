#include "conduct/findings.h"

#include <math.h>

#include "base/each.h"
#include "base/error.h"
#include "base/schema.h"
#include "base/text.h"

static const char NAME[] = "findings.yaml";

#define AT(Type, member) .offset = offsetof(Type, member)
#define RATIO .min = -1, .max = 1e300, .keep_zero = TRUE

// clang-format off
#define COMMIT(key, Type, member) {key, FIELD_GROUP, .fields = (const Field[]){ \
    {"id", FIELD_NAME, AT(Type, member.id)}, {"subject", FIELD_NAME, AT(Type, member.subject)}, {0}}}
#define SIZE(key, Type, member) {key, FIELD_GROUP, .fields = (const Field[]){ \
    {"change", FIELD_NUMBER, AT(Type, member.change), RATIO}, {"low", FIELD_NUMBER, AT(Type, member.low), RATIO}, \
    {"high", FIELD_NUMBER, AT(Type, member.high), RATIO}, {0}}}
// clang-format on

static const Field bisection_fields[] = {
    COMMIT("good", Bisection, good),
    COMMIT("bad", Bisection, bad),
    {"benchmark", FIELD_NAME, AT(Bisection, benchmark)},
    {"also", FIELD_NAME, AT(Bisection, also)},
    {"metric", .type = FIELD_OTHER},
    {"margin", FIELD_NUMBER, AT(Bisection, margin), .max = 1e300},
    {"verdict", FIELD_CHOICE, AT(Bisection, call), .choices = call_names},
    {"only_in_total", FIELD_BOOL, AT(Bisection, only_in_total)},
    SIZE("whole", Bisection, whole),
    {"range", FIELD_TEXT, AT(Bisection, range)},
    COMMIT("trying", Bisection, trying),
    COMMIT("against", Bisection, against),
    {"over", FIELD_BOOL, AT(Bisection, is_over)},
    {"failure", FIELD_NAME, AT(Bisection, failure)},
    {"changes", .type = FIELD_OTHER},
    {"steps", .type = FIELD_OTHER},
    {0},
};

static const Field change_fields[] = {
    {"kind", FIELD_CHOICE, AT(Change, kind), .choices = change_kind_names, .keep_zero = TRUE},
    COMMIT("first", Change, first),
    COMMIT("last", Change, last),
    {"commits", FIELD_INT, AT(Change, commits), .max = G_MAXINT},
    COMMIT("merge", Change, merge),
    SIZE("size", Change, size),
    {0},
};

static const Field probe_fields[] = {
    COMMIT("commit", Probe, commit),
    {"verdict", FIELD_CHOICE, AT(Probe, mark), .choices = mark_names},
    {"rounds", FIELD_INT, AT(Probe, rounds), .max = G_MAXINT},
    {"reason", FIELD_NAME, AT(Probe, reason)},
    {"record", FIELD_NAME, AT(Probe, record)},
    {0},
};

static void add_list(Node *map, const char *key, const Field *fields, GArray *items)
{
    Node *list = node_add(map, key, node_new(NODE_LIST));
    for (size_t i = 0; i < items->len; i++)
        node_add(list, NULL, schema_write(fields, items->data + i * g_array_get_element_size(items)));
}

gboolean findings_save(const char *folder, const Bisection *bisection, GError **error)
{
    g_autoptr(Node) map = schema_write(bisection_fields, bisection);
    if (bisection->metric != METRIC_AUTO)
        node_add(map, "metric", node_scalar(metric_table[bisection->metric].name));
    add_list(map, "changes", change_fields, bisection->changes);
    add_list(map, "steps", probe_fields, bisection->probes);
    g_autofree char *text = node_emit(map);
    g_autofree char *path = g_build_filename(folder, NAME, NULL);
    return g_file_set_contents(path, text, -1, error);
}

/* Each item starts as BLANK. */
static gboolean read_list(const Node *list, const Field *fields, const void *blank, GArray *items, GError **error)
{
    for (size_t i = 0; list && i < list->children->len; i++) {
        g_array_append_vals(items, blank, 1);
        if (!schema_read(fields, items->data + i * g_array_get_element_size(items), list->children->pdata[i], error))
            return FALSE;
    }
    return TRUE;
}

Bisection *findings_load(const char *folder, GError **error)
{
    static const Commit unnamed = {"", ""};
    g_autoptr(Bisection) bisection = bisection_new();
    g_autofree char *path = g_build_filename(folder, NAME, NULL);
    bisection->good = bisection->bad = bisection->trying = unnamed;
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&bisection);
    g_autoptr(Node) map = node_load(path, error);
    Change change = {.first = unnamed, .last = unnamed, .size = {NAN, NAN, NAN}};
    if (!map || !schema_read(bisection_fields, bisection, map, error) ||
        !read_list(node_get(map, "changes"), change_fields, &change, bisection->changes, error) ||
        !read_list(node_get(map, "steps"), probe_fields, &(Probe){.commit = unnamed}, bisection->probes, error))
        return NULL;
    bisection->metric = metric_find(text_or(node_text(map, "metric"), "wall"), TRUE, error);
    if (bisection->metric != METRIC_AUTO)
        return g_steal_pointer(&bisection);
    fail_located(error, path, 0);
    return NULL;
}
