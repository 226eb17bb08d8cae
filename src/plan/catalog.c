#include "plan/catalog.h"

#include <errno.h>
#include <string.h>

#include "base/each.h"
#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"
#include "plan/method.h"
#include "plan/parameters.h"

static char *name_of_file(const char *path)
{
    g_autofree char *file = g_path_get_basename(path);
    const char *dot = strrchr(file, '.');
    gboolean yaml = dot && dot > file && (text_same_name(dot, ".yaml") || text_same_name(dot, ".yml"));
    return yaml ? g_strndup(file, dot - file) : NULL;
}

static int compare_names(const void *a, const void *b, void *unused)
{
    (void)unused;
    return strverscmp(a, b);
}

/* Name to path. */
static GTree *files_of(const char *folder)
{
    GTree *files = g_tree_new_full(compare_names, NULL, g_free, g_free);
    char *roots[] = {path_of_conf(folder), path_of_user_conf(folder)};
    for (size_t i = 0; i < G_N_ELEMENTS(roots); i++) {
        g_autofree char *root = roots[i];
        g_autoptr(GDir) dir = g_dir_open(root, 0, NULL);
        for (const char *file; dir && (file = g_dir_read_name(dir));) {
            char *name = *file == '.' ? NULL : name_of_file(file);
            if (name)
                g_tree_replace(files, name, g_build_filename(root, file, NULL));
        }
    }
    return files;
}

GStrv catalog_names(const char *folder)
{
    g_autoptr(GTree) files = files_of(folder);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (GTreeNode *file = g_tree_node_first(files); file; file = g_tree_node_next(file))
        g_strv_builder_add(names, g_tree_node_key(file));
    return g_strv_builder_end(names);
}

gboolean catalog_has(const char *folder, const char *name)
{
    g_autoptr(GTree) files = files_of(folder);
    return g_tree_lookup(files, name) != NULL;
}

Node *catalog_read(const char *folder, const char *noun, const char *name, char **short_name, GError **error)
{
    g_autoptr(GTree) files = files_of(folder);
    g_auto(GStrv) names = catalog_names(folder);
    g_autofree char *file_name = name_of_file(name);
    int similar = text_index(name, (const char *const *)names);
    if (!g_tree_lookup(files, name) && similar >= 0)
        name = names[similar];
    const char *path = g_tree_lookup(files, name);
    if (!path && !file_name && !strchr(name, '/')) {
        fail_unknown(error, noun, name, (const char *const *)names);
        return NULL;
    }
    *short_name = file_name && !path ? g_steal_pointer(&file_name) : g_path_get_basename(name);
    return node_load(path ? path : name, error);
}

gboolean catalog_check_new_name(const char *folder, const char *noun, const char *name, GError **error)
{
    if (!*name || *name == '.' || strpbrk(name, "/,"))
        return fail_input(error, "a %s's name cannot be empty, start with a dot, or hold / or ,", noun);
    return !catalog_has(folder, name) || fail_input(error, "there is already a %s called '%s'", noun, name);
}

char *catalog_save(const char *folder, const char *noun, const char *name, const Node *definition, GError **error)
{
    g_autofree char *parent = path_of_user_conf(folder);
    g_autofree char *path = g_strdup_printf("%s/%s.yaml", parent, name);
    g_autofree char *text = node_emit(definition);
    if (!catalog_check_new_name(folder, noun, name, error))
        return NULL;
    if (g_mkdir_with_parents(parent, 0777) != 0) {
        fail_at(error, parent, 0, "%s", g_strerror(errno));
        return NULL;
    }
    return g_file_set_contents(path, text, -1, error) ? g_steal_pointer(&path) : NULL;
}

/* An item with the method's defaults. */
static void *item_new(const ItemKind *kind, const char *name, GError **error)
{
    Item *item = g_malloc0(kind->size);
    item->name = g_strdup(name);
    const Node *defaults[2];
    method_defaults(kind->noun, defaults);
    if (schema_read(kind->fields, item, defaults[0], error) && schema_read(kind->fields, item, defaults[1], error))
        return item;
    kind->free(item);
    return NULL;
}

static gboolean finish_scenario(Scenario *scenario, const Node *definition, GError **error)
{
    if (!scenario->origin && definition->file && (scenario->dir || scenario->workload.kind == WORKLOAD_PYTHON)) {
        g_autofree char *folder = g_path_get_dirname(definition->file);
        scenario->origin = g_canonicalize_filename(folder, NULL);
    }
    return scenario_check(scenario, error) || fail_located(error, definition->file, definition->line);
}

static gboolean define_one(const ItemKind *kind, const Node *definition, const char *name, GPtrArray *items,
                           GError **error)
{
    Item *item = item_new(kind, name, error);
    if (!item)
        return FALSE;
    g_ptr_array_add(items, item);
    if (!schema_read(kind->fields, item, definition, error))
        return FALSE;
    if (!item->name || !*item->name)
        return fail_at(error, definition->file, definition->line, "a %s defined in place needs a 'name'", kind->noun);
    text_take(&item->name, text_clean(item->name));
    return kind != &scenario_kind || finish_scenario((Scenario *)item, definition, error);
}

gboolean catalog_define(const ItemKind *kind, const Node *definition, const char *name, GPtrArray *items,
                        GError **error)
{
    if (kind != &scenario_kind)
        return define_one(kind, definition, name, items, error);
    name = text_or(name, text_or(node_text(definition, "command"), node_text(definition, "python")));
    g_autoptr(GPtrArray) definitions = parameters_expand(definition, name, error);
    if (!definitions)
        return FALSE;
    if (items->len + definitions->len > SCENARIO_MOST_COMBINATIONS)
        return fail_at(error, definition->file, definition->line, "over the limit of %d scenarios",
                       SCENARIO_MOST_COMBINATIONS);
    FOR_EACH (Node, expanded, definitions)
        if (!define_one(kind, expanded, name, items, error))
            return FALSE;
    return TRUE;
}

gboolean catalog_add(const ItemKind *kind, const char *name, GPtrArray *items, GError **error)
{
    g_autofree char *short_name = NULL;
    g_autoptr(Node) definition = catalog_read(kind->plural, kind->noun, name, &short_name, error);
    return definition && catalog_define(kind, definition, short_name, items, error);
}
