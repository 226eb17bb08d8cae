#include "plan/plan.h"

#include <errno.h>
#include <string.h>

#include "base/each.h"
#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"
#include "plan/catalog.h"
#include "plan/method.h"

enum { DAY = 86400, MOST_ITEMS = 1000 };

const char *const design_names[] = {"none", "sequential", "fixed", NULL};
const char *const compare_metric_names[] = {"wall", "cpu", "energy", NULL};

static const ItemKind *const kinds[] = {&context_kind, &condition_kind, &scenario_kind};

#define AT(member) .offset = offsetof(Plan, member)

static const Field energy_fields[] = {
    {"measure", FIELD_BOOL, AT(energy.on)},
    {"idle", FIELD_SECONDS, AT(energy.idle), .min = 0.01, .max = 3600},
    {"least_time", FIELD_SECONDS, AT(energy.least_time), .min = 0.001, .max = 60},
    {"warmup", FIELD_INT, AT(energy.warmup), .max = 1000, .keep_zero = TRUE},
    {"runs", FIELD_INT, AT(energy.runs), .min = 1, .max = 1e6},
    {0},
};

static const Field compare_fields[] = {
    {"design", FIELD_CHOICE, AT(compare.design), .choices = design_names},
    {"metric", FIELD_CHOICE, AT(compare.metric), .choices = compare_metric_names, .keep_zero = TRUE},
    {"alpha", FIELD_SHARE, AT(compare.stop.alpha), .min = 1e-6, .max = 0.5},
    {"margin", FIELD_SHARE, AT(compare.stop.margin), .max = 0.99, .keep_zero = TRUE},
    {"margin_time", FIELD_SECONDS, AT(compare.margin_time), .min = 1e-9, .max = DAY},
    {"precision", FIELD_SHARE, AT(compare.stop.precision), .min = 1e-6, .max = 1},
    {"require", FIELD_CHOICE, AT(compare.stop.requirement), .choices = requirement_names},
    {"least_blocks", FIELD_INT, AT(compare.stop.least_blocks), .min = 1, .max = 1e6},
    {"proof_blocks", FIELD_INT, AT(compare.stop.proof_blocks), .min = 1, .max = 1e6},
    {"least_time", FIELD_SECONDS, AT(compare.stop.least_time), .min = 0.001, .max = DAY},
    {"early_share", FIELD_SHARE, AT(compare.stop.early_share), .min = 1e-3, .max = 1},
    {"total_share", FIELD_SHARE, AT(compare.stop.total_share), .min = 1e-3, .max = 1},
    {"stall", FIELD_NUMBER, AT(compare.stop.stall), .min = 1, .max = 1e6},
    {"hang", FIELD_NUMBER, AT(compare.hang), .min = 1, .max = 1e9},
    {"budget", FIELD_SECONDS, AT(compare.stop.budget), .min = 0.001, .max = 7 * DAY},
    {"max_time", FIELD_SECONDS, AT(compare.stop.max_time), .min = 0.001, .max = 7 * DAY},
    {"rule", FIELD_TEXT, AT(compare.rule)},
    {"inputs", FIELD_TEXTS, AT(compare.inputs)},
    {"same_output", FIELD_BOOL, AT(compare.same_output)},
    {"blocks", FIELD_INT, AT(compare.blocks), .min = 6, .max = 1200},
    {"most_dropped", FIELD_INT, AT(compare.most_dropped), .max = 1000, .keep_zero = TRUE},
    {"orders", FIELD_TEXTS, AT(compare.orders)},
    {0},
};

static const Field plan_fields[] = {
    {"name", FIELD_TEXT, AT(name)},
    {"description", FIELD_TEXT, AT(description)},
    {"folder", FIELD_TEXT, AT(folder)},
    {"threads", FIELD_INTS, AT(threads), .min = 1, .max = 1024},
    {"executions", FIELD_INT, AT(executions), .min = 1, .max = 1e5},
    {"sessions", FIELD_INT, AT(sessions), .min = 1, .max = 1000},
    {"observations", FIELD_INT, AT(observations), .min = 1, .max = 1e6},
    {"seed", FIELD_INT, AT(seed), .max = G_MAXINT, .keep_zero = TRUE},
    {"warmup", FIELD_INT, AT(warmup), .max = 1e6, .keep_zero = TRUE},
    {"spread", FIELD_SECONDS, AT(spread), .max = 30 * DAY},
    {"budget", FIELD_SECONDS, AT(budget), .min = 0.001, .max = DAY},
    {"shrink", FIELD_BOOL, AT(shrink)},
    {"built", FIELD_BOOL, AT(built)},
    {"thresholds", FIELD_INTS, AT(thresholds), .min = 1, .max = 199},
    {"notes", FIELD_TEXTS, AT(notes)},
    {"energy", FIELD_GROUP, .fields = energy_fields},
    {"compare", FIELD_GROUP, .fields = compare_fields},
    {"contexts", .type = FIELD_OTHER},
    {"conditions", .type = FIELD_OTHER},
    {"scenarios", .type = FIELD_OTHER},
    {0},
};

static Plan *plan_blank(void)
{
    Plan *plan = g_new0(Plan, 1);
    plan->contexts = item_list_new(&context_kind);
    plan->conditions = item_list_new(&condition_kind);
    plan->scenarios = item_list_new(&scenario_kind);
    plan->warmup = plan->energy.warmup = plan->compare.most_dropped = plan->compare.metric = -1;
    plan->compare.stop.margin = -1;
    return plan;
}

void plan_free(Plan *plan)
{
    if (!plan)
        return;
    schema_clear(plan_fields, plan);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        g_ptr_array_unref(plan_items(plan, kinds[i]));
    g_free(plan);
}

GPtrArray *plan_items(const Plan *plan, const ItemKind *kind)
{
    if (kind == &context_kind)
        return plan->contexts;
    return kind == &condition_kind ? plan->conditions : plan->scenarios;
}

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
    if (node->children->len > MOST_ITEMS)
        return fail_at(error, node->file, node->line, "over the limit of %d %s", MOST_ITEMS, kind->plural);
    if (node->kind != NODE_LIST)
        return add_entry(kind, node, items, error);
    FOR_EACH (Node, entry, node->children)
        if (!add_entry(kind, entry, items, error))
            return FALSE;
    return TRUE;
}

static gboolean read_preset(Plan *plan, const Node *preset, GError **error)
{
    if (!schema_read(plan_fields, plan, preset, error))
        return FALSE;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (!read_items(kinds[i], node_get(preset, kinds[i]->plural), plan_items(plan, kinds[i]), error))
            return FALSE;
    return TRUE;
}

Plan *plan_new(GError **error)
{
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
    const Node *recorded = node_get(file, "format") ? node_get(file, "plan") : NULL;
    if (recorded) {
        plan_free(plan);
        plan = plan_from_node(recorded, error);
    }
    if (!plan || (!recorded && !read_preset(plan, file, error)))
        return NULL;
    plan->built = FALSE;
    return g_steal_pointer(&plan);
}

static gboolean read_recorded(const ItemKind *kind, const Node *list, GPtrArray *items, GError **error)
{
    if (list->children->len > 4 * MOST_ITEMS)
        return fail_at(error, list->file, list->line, "too many %s", kind->plural);
    FOR_EACH (Node, definition, list->children) {
        Item *item = g_malloc0(kind->size);
        g_ptr_array_add(items, item);
        if (!schema_read(kind->fields, item, definition, error))
            return FALSE;
        if (!item->name)
            return fail_at(error, definition->file, definition->line, "a %s has no name", kind->noun);
    }
    return TRUE;
}

Plan *plan_from_node(const Node *node, GError **error)
{
    g_autoptr(Plan) plan = plan_blank();
    plan->recorded = TRUE;
    if (!schema_read(plan_fields, plan, node, error))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        const Node *list = node_get(node, kinds[i]->plural);
        if (list && !read_recorded(kinds[i], list, plan_items(plan, kinds[i]), error))
            return NULL;
    }
    return g_steal_pointer(&plan);
}

Node *plan_to_node(const Plan *plan)
{
    Node *node = schema_write(plan_fields, plan);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        Node *list = node_add(node, kinds[i]->plural, node_new(NODE_LIST));
        FOR_EACH (Item, item, plan_items(plan, kinds[i]))
            node_add(list, NULL, schema_write(kinds[i]->fields, item));
    }
    return node;
}

Plan *plan_copy(const Plan *plan)
{
    g_autoptr(Node) node = plan_to_node(plan);
    Plan *copy = plan_from_node(node, NULL);
    if (copy)
        copy->recorded = plan->recorded;
    return copy;
}

gboolean plan_set(Plan *plan, const char *key, const char *text, GError **error)
{
    return schema_set(plan_fields, plan, key, text, error);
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
    g_ptr_array_set_size(plan_items(plan, kind), 0);
    g_ptr_array_extend_and_steal(plan_items(plan, kind), g_steal_pointer(&chosen));
    return TRUE;
}

void plan_keep_choice(Plan *plan)
{
    g_autoptr(Plan) defaults = plan->shrink ? plan_new(NULL) : NULL;
    if (defaults)
        plan->budget = defaults->budget;
    plan->shrink = FALSE;
}

void plan_note(Plan *plan, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    plan_set(plan, "notes", note, NULL);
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
    g_autofree char *folder = path_of_user_conf("presets");
    g_autofree char *path = g_strdup_printf("%s/%s.yaml", folder, name);
    g_autoptr(Node) preset = schema_write(plan_fields, plan);
    g_ptr_array_remove(preset->children, node_get(preset, "name"));
    g_ptr_array_remove(preset->children, node_get(preset, "folder"));
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        Node *list = node_add(preset, kinds[i]->plural, node_new(NODE_LIST));
        FOR_EACH (Item, item, plan_items(plan, kinds[i]))
            node_add(list, NULL, saved_item(kinds[i], item));
    }
    g_autofree char *text = node_emit(preset);
    if (!*name || *name == '.' || strpbrk(name, "/,"))
        fail_input(error, "a preset's name cannot be empty, start with a dot, or hold / or ,");
    else if (catalog_has("presets", name))
        fail_input(error, "there is already a preset called '%s'", name);
    else if (g_mkdir_with_parents(folder, 0777) != 0)
        fail_at(error, folder, 0, "%s", g_strerror(errno));
    else if (g_file_set_contents(path, text, -1, error))
        return g_steal_pointer(&path);
    return NULL;
}
