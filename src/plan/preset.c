#include "plan/preset.h"

#include <string.h>

#include "base/each.h"
#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"
#include "plan/catalog.h"
#include "plan/method.h"
#include "record/manifest.h"

static gboolean add_named(const ItemKind *kind, const Node *name, GPtrArray *items, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(text_or(name->file, "."));
    g_autofree char *beside = path_resolve(name->text, folder);
    gboolean is_file = strchr(name->text, '.') && g_file_test(beside, G_FILE_TEST_IS_REGULAR);
    return catalog_add(kind, is_file ? beside : name->text, items, error) ||
           fail_located(error, name->file, name->line);
}

/* A name, a definition, or a map of names to definitions. */
static gboolean add_entry(const ItemKind *kind, const Node *entry, GPtrArray *items, GError **error)
{
    if (entry->kind == NODE_SCALAR)
        return add_named(kind, entry, items, error);
    if (entry->kind != NODE_MAP)
        return fail_at(error, entry->file, entry->line, "'%s' takes names or definitions", kind->plural);
    gboolean by_name = entry->children->len > 0 && !node_get(entry, "name");
    FOR_EACH (Node, child, entry->children)
        by_name = by_name && child->kind == NODE_MAP;
    if (!by_name)
        return catalog_define(kind, entry, NULL, items, error);
    FOR_EACH (Node, child, entry->children)
        if (!catalog_define(kind, child, child->key, items, error))
            return FALSE;
    return TRUE;
}

static gboolean read_items(const ItemKind *kind, const Node *node, GPtrArray *items, GError **error)
{
    if (!node || node->kind == NODE_NULL)
        return TRUE;
    g_ptr_array_set_size(items, 0);
    if (node->children->len > PLAN_MOST_ITEMS)
        return fail_at(error, node->file, node->line, "over the limit of %d %s", PLAN_MOST_ITEMS, kind->plural);
    if (node->kind != NODE_LIST)
        return add_entry(kind, node, items, error);
    FOR_EACH (Node, entry, node->children)
        if (!add_entry(kind, entry, items, error))
            return FALSE;
    return TRUE;
}

static gboolean read_preset(Plan *plan, const Node *preset, GError **error)
{
    const Node *groups = node_get(preset, "groups");
    if (groups)
        return fail_at(error, groups->file, groups->line, "only a record's manifest has 'groups'");
    if (!schema_read(plan_fields, plan, preset, error))
        return FALSE;
    for (size_t i = 0; item_kinds[i]; i++)
        if (!read_items(item_kinds[i], node_get(preset, item_kinds[i]->plural), plan_items(plan, item_kinds[i]), error))
            return FALSE;
    return TRUE;
}

Plan *plan_new(GError **error)
{
    if (!method_load(error))
        return NULL;
    g_autoptr(Plan) plan = plan_blank();
    plan->folder = g_get_current_dir();
    const Node *defaults[2];
    method_defaults("preset", defaults);
    if (!read_preset(plan, defaults[0], error) || !read_preset(plan, defaults[1], error))
        return NULL;
    return g_steal_pointer(&plan);
}

Plan *plan_load(const char *preset, GError **error)
{
    g_autoptr(Plan) plan = plan_new(error);
    g_autoptr(Node) file = plan ? catalog_read("presets", "preset", preset, &plan->name, error) : NULL;
    if (!file)
        return NULL;
    if (node_get(file, "format") && node_get(file, "plan")) {
        plan_free(plan);
        plan = manifest_plan(file, NULL, error);
    } else if (!read_preset(plan, file, error)) {
        return NULL;
    }
    if (!plan)
        return NULL;
    plan->built = FALSE;
    return g_steal_pointer(&plan);
}

gboolean plan_take_defaults(Plan *plan, const char *group, GError **error)
{
    const Field *fields = g_str_equal(group, "energy") ? energy_fields : compare_fields;
    g_autoptr(Node) given = schema_write(fields, plan);
    const Node *defaults[2];
    method_defaults(group, defaults);
    if (plan->recorded)
        defaults[1] = NULL;
    return schema_read(fields, plan, defaults[0], error) && schema_read(fields, plan, defaults[1], error) &&
           schema_read(fields, plan, given, error);
}

gboolean plan_find_items(const Plan *plan, const ItemKind *kind, const char *names, GPtrArray *chosen, GError **error)
{
    const GPtrArray *items = plan_items(plan, kind);
    g_auto(GStrv) list = g_strsplit(*names ? names : " ", ",", item_find(items, names) ? 1 : -1);
    for (char **name = list; *name; name++) {
        const Item *own = item_find(items, g_strstrip(*name));
        if (own)
            g_ptr_array_add(chosen, item_copy(kind, own));
        else if (!catalog_add(kind, *name, chosen, error))
            return FALSE;
    }
    return TRUE;
}

gboolean plan_choose(Plan *plan, const ItemKind *kind, const char *names, GError **error)
{
    g_autoptr(GPtrArray) chosen = item_list_new(kind);
    if (!plan_find_items(plan, kind, names, chosen, error))
        return FALSE;
    plan_replace_items(plan, kind, g_steal_pointer(&chosen));
    return TRUE;
}

void plan_keep_choice(Plan *plan)
{
    g_autoptr(Plan) defaults = plan->shrink ? plan_new(NULL) : NULL;
    if (defaults)
        plan->budget = defaults->budget;
    plan->shrink = FALSE;
}

/* An item that the catalog holds unchanged is saved as its name, so that it follows later edits. */
static Node *saved_item(const ItemKind *kind, const Item *item)
{
    g_autoptr(Node) definition = schema_write(kind->fields, item);
    g_autoptr(GPtrArray) listed = item_list_new(kind);
    if (catalog_has(kind->plural, item->name) && catalog_add(kind, item->name, listed, NULL) && listed->len == 1) {
        g_autoptr(Node) original = schema_write(kind->fields, listed->pdata[0]);
        g_autofree char *ours = node_emit(definition);
        g_autofree char *theirs = node_emit(original);
        if (g_str_equal(ours, theirs))
            return node_scalar(item->name);
    }
    return g_steal_pointer(&definition);
}

char *plan_save_preset(const Plan *plan, const char *name, GError **error)
{
    g_autoptr(Node) preset = schema_write(plan_fields, plan);
    node_remove(preset, NAMES("name", "folder"));
    for (size_t i = 0; item_kinds[i]; i++) {
        Node *list = node_add(preset, item_kinds[i]->plural, node_new(NODE_LIST));
        FOR_EACH (Item, item, plan_items(plan, item_kinds[i]))
            node_add(list, NULL, saved_item(item_kinds[i], item));
    }
    return catalog_save("presets", "preset", name, preset, error);
}
