#include "base/each.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "plan/catalog.h"
#include "plan/preset.h"
#include "plan/resolve.h"
#include "runner/available.h"

static void add_row(Table *table, const char *kind, const char *name, const char *description, const GError *trouble)
{
    table_text(table, kind);
    table_text(table, name);
    table_text(table, trouble ? "unavailable" : "ok");
    g_autofree char *about = g_strconcat(text_or(description, ""), trouble && description ? " " : "",
                                         trouble ? "Unavailable: " : NULL, trouble ? trouble->message : NULL, NULL);
    table_text(table, about);
}

static gboolean check_scenarios(const Plan *plan, const Context *context, const char *interpreter,
                                const GPtrArray *scenarios, GError **error)
{
    FOR_EACH (Scenario, scenario, scenarios) {
        if (interpreter)
            text_take(&scenario->interpreter, g_strdup(interpreter));
        if (!context->launcher && !available_scenario(plan, context, scenario, error))
            return FALSE;
    }
    return TRUE;
}

static void list_presets(Table *table, const Arguments *arguments, const Context *chosen)
{
    g_auto(GStrv) names = catalog_names("presets");
    for (char **name = names; *name; name++) {
        g_autoptr(GError) trouble = NULL;
        g_autoptr(Plan) plan = plan_load(*name, &trouble);
        if (plan && plan_resolve(plan, &trouble))
            check_scenarios(plan, chosen ? chosen : plan->contexts->pdata[0], arguments->interpreter, plan->scenarios,
                            &trouble);
        add_row(table, "preset", *name, plan ? plan->description : NULL, trouble);
    }
}

static void list_items(Table *table, const Arguments *arguments, const Plan *plan, const ItemKind *kind)
{
    g_auto(GStrv) names = catalog_names(kind->plural);
    for (char **name = names; *name; name++) {
        g_autoptr(GError) trouble = NULL;
        g_autoptr(GPtrArray) items = item_list_new(kind);
        const Item *item = catalog_add(kind, *name, items, &trouble) ? items->pdata[0] : NULL;
        cpu_set_t cpus;
        if (item && kind == &scenario_kind)
            check_scenarios(plan, plan->contexts->pdata[0], arguments->interpreter, items, &trouble);
        else if (item && kind == &context_kind && !((const Context *)item)->launcher)
            available_cpus((const Context *)item, &cpus, &trouble);
        add_row(table, kind->noun, *name, item ? item->description : NULL, trouble);
    }
}

int command_list(const Arguments *arguments, GError **error)
{
    const char *context = arguments->context;
    g_autoptr(Plan) plan = plan_new(error);
    if (!plan || (context && *context && !plan_choose(plan, &context_kind, context, error)))
        return 1;
    Table *table = table_new(NULL);
    table_add_columns(table, (const TableColumn[]){{"kind", .traits = TRAIT_KEY | TRAIT_TEXT},
                                                   {"name", .traits = TRAIT_KEY | TRAIT_TEXT},
                                                   {"status", .traits = TRAIT_TEXT | TRAIT_DATA},
                                                   {"description", .traits = TRAIT_TEXT},
                                                   {0}});
    list_presets(table, arguments, context ? plan->contexts->pdata[0] : NULL);
    list_items(table, arguments, plan, &context_kind);
    list_items(table, arguments, plan, &condition_kind);
    list_items(table, arguments, plan, &scenario_kind);
    g_autoptr(Document) document = document_new("");
    document_add_table(document, table);
    return !output_everywhere(arguments->sinks, document, table, error);
}
