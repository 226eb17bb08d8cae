#include "plan/variants.h"

#include <string.h>

#include "base/each.h"
#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"
#include "base/units.h"
#include "model/schedule.h"
#include "plan/catalog.h"
#include "plan/request.h"

static void setting_free(Setting *setting)
{
    g_free(setting->key);
    g_ptr_array_unref(setting->values);
    g_free(setting);
}

GPtrArray *settings_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)setting_free);
}

static gboolean same_variable(const char *a, const char *b)
{
    return strncmp(a, b, strcspn(a, "=") + 1) == 0;
}

void settings_add(GPtrArray *settings, const char *key, const char *value)
{
    FOR_EACH (Setting, setting, settings) {
        if (g_str_equal(setting->key, key) &&
            (!g_str_equal(key, "env") || same_variable(value, setting->values->pdata[0]))) {
            g_ptr_array_add(setting->values, g_strdup(value));
            return;
        }
    }
    Setting *setting = g_new(Setting, 1);
    *setting = (Setting){g_strdup(key), g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(setting->values, g_strdup(value));
    g_ptr_array_add(settings, setting);
}

static gboolean add_with(GPtrArray *scenarios, const char *key, const char *text, GError **error)
{
    if (!text[strspn(text, " \t\n")])
        return fail_input(error, "the %s is empty", key);
    g_autoptr(Node) definition = node_new(NODE_MAP);
    node_add(definition, key, node_scalar(text));
    g_autofree char *name = text_fit(text, 120);
    return catalog_define(&scenario_kind, definition, g_strstrip(name), scenarios, error);
}

gboolean scenarios_add_python(GPtrArray *scenarios, const char *file, GError **error)
{
    return add_with(scenarios, "python", file, error);
}

gboolean scenarios_add_typed(GPtrArray *scenarios, const char *text, GError **error)
{
    if (catalog_has(scenario_kind.plural, text))
        return catalog_add(&scenario_kind, text, scenarios, error);
    g_autofree char *program = g_find_program_in_path(text);
    gboolean is_file = g_str_has_suffix(text, ".py") && !g_str_has_prefix(text, "./") && !program;
    gboolean python = !strchr(text, ' ') && (is_file || strstr(text, ".py::"));
    return add_with(scenarios, python ? "python" : "command", text, error);
}

/* The one variant that a value such as "B:NAME=1" is for, or -1. */
static int addressee(const Setting *setting)
{
    const char *value = setting->values->pdata[0];
    return g_str_equal(setting->key, "env") && g_ascii_isupper(value[0]) && value[1] == ':' ? value[0] - 'A' : -1;
}

/* A scenario's own folder lies within the one that is asked for, which starts where the run was asked for. */
static gboolean set_folder(const Plan *plan, Scenario *scenario, const char *folder, GError **error)
{
    if (scenario->dir && (g_path_is_absolute(scenario->dir) || *scenario->dir == '~'))
        return fail_input(error, "'%s' has the fixed folder %s, so --dir cannot move it", scenario->name,
                          scenario->dir);
    g_autofree char *root = scenario->origin ? path_resolve(folder, plan->folder) : g_strdup(folder);
    text_take(&scenario->dir, g_build_filename(root, scenario->dir, NULL));
    return TRUE;
}

static gboolean apply(const Plan *plan, Scenario *scenario, guint index, guint count, const Setting *setting,
                      GError **error)
{
    const GPtrArray *values = setting->values;
    if ((values->len != 1 || g_str_equal(setting->key, "name")) && values->len != count)
        return fail_input(error, "--%s is given %s for %s; give it once for %s", setting->key,
                          format_counted(values->len, "time").s,
                          format_counted(count, plan_compares(plan) ? "variant" : "scenario").s,
                          g_str_equal(setting->key, "name") ? "each" : "all, or once for each");
    if (addressee(setting) >= (int)count)
        return fail_input(error, "--env names the variant %c, but there are %u", 'A' + addressee(setting), count);
    const char *value = values->pdata[values->len == 1 ? 0 : index];
    if (addressee(setting) >= 0)
        return addressee(setting) != (int)index || schema_set(scenario_kind.fields, scenario, "env", value + 2, error);
    if (g_str_equal(setting->key, "dir"))
        return set_folder(plan, scenario, value, error);
    gboolean labels = g_str_equal(setting->key, "name") && plan_compares(plan);
    g_autofree char *name = g_str_equal(setting->key, "name") ? text_clean(value) : NULL;
    if (name && !*g_strstrip(name))
        return fail_input(error, "--name is empty");
    const char *key = labels ? "label" : text_or(request_option(setting->key)->key, setting->key);
    if (schema_set(scenario_kind.fields, scenario, key, name ? name : value, error))
        return TRUE;
    g_prefix_error(error, "--%s: ", setting->key);
    return FALSE;
}

gboolean plan_apply_settings(Plan *plan, const GPtrArray *settings, GError **error)
{
    for (guint i = 0; i < plan->scenarios->len; i++) {
        Scenario *scenario = plan->scenarios->pdata[i];
        FOR_EACH (Setting, setting, settings)
            if (!apply(plan, scenario, i, plan->scenarios->len, setting, error))
                return FALSE;
    }
    return TRUE;
}

guint settings_variants(const GPtrArray *settings)
{
    guint most = 1;
    FOR_EACH (Setting, setting, settings)
        most = MAX(most, MAX(setting->values->len, addressee(setting) < 0 ? 0 : (guint)MAX(addressee(setting) + 1, 2)));
    return most;
}

static gboolean add_variant(Plan *plan, Configuration base, Group *group, guint count, const GPtrArray *settings,
                            GError **error)
{
    Scenario *variant = item_copy(&scenario_kind, base.scenario);
    guint index = group->variants->len;
    g_ptr_array_add(plan->scenarios, variant);
    g_ptr_array_add(group->variants, variant);
    variant->threads = base.threads;
    FOR_EACH (Setting, setting, settings)
        if (!apply(plan, variant, index, count, setting, error))
            return FALSE;
    return TRUE;
}

static gboolean add_suite(Plan *plan, const GArray *bases, gboolean threads_differ, guint count,
                          const GPtrArray *settings, GError **error)
{
    for (guint i = 0; i < bases->len; i++) {
        Configuration base = g_array_index(bases, Configuration, i);
        g_autofree char *with_threads = g_strdup_printf("%s x%d", base.scenario->name, base.threads);
        Group *group = plan_add_group(plan, threads_differ ? with_threads : base.scenario->name);
        while (group->variants->len < count)
            if (!add_variant(plan, base, group, count, settings, error))
                return FALSE;
    }
    return TRUE;
}

gboolean plan_make_variants(Plan *plan, const GPtrArray *settings, gboolean suite, GError **error)
{
    g_autoptr(GArray) bases = plan_configurations(plan);
    g_autoptr(GPtrArray) originals = g_steal_pointer(&plan->scenarios);
    g_autoptr(GArray) threads = g_steal_pointer(&plan->threads);
    plan->scenarios = item_list_new(&scenario_kind);
    g_ptr_array_set_size(plan->groups, 0);
    guint count = suite || bases->len == 1 ? settings_variants(settings) : bases->len;
    if (bases->len == 0)
        return TRUE;
    if (suite)
        return add_suite(plan, bases, threads && threads->len > 1, count, settings, error);
    Group *group = plan_add_group(plan, NULL);
    for (guint i = 0; i < count; i++)
        if (!add_variant(plan, g_array_index(bases, Configuration, bases->len == 1 ? 0 : i), group, count, settings,
                         error))
            return FALSE;
    return TRUE;
}

static void name_variants(const Group *group)
{
    enum { LETTERS = 26 };
    for (guint i = 0; i < group->variants->len; i++) {
        Scenario *variant = group->variants->pdata[i];
        ShortText letter = group->variants->len <= LETTERS ? format_short("%c", 'A' + i) : format_short("%u", i + 1);
        text_take(&variant->name,
                  g_strdup_printf("%s: %s", text_or(variant->label, letter.s), text_or(group->name, variant->name)));
    }
}

gboolean plan_name_scenarios(Plan *plan, GError **error)
{
    const Group *first = plan->groups->len ? plan->groups->pdata[0] : NULL;
    if (plan_compares(plan) && (!first || first->variants->len < 2))
        return fail_input(error,
                          "a comparison needs 2 variants or more: commands or scenarios, or one of them with -L, "
                          "-P, --rev, or two of --dir, --threads, --interpreter, --batch or --env. To time just one, "
                          "use `noisefloor run`");
    FOR_EACH (Group, group, plan->groups)
        name_variants(group);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < plan->scenarios->len; i++) {
        Scenario *scenario = plan->scenarios->pdata[i];
        gboolean may_repeat = scenario_is_command(scenario) || scenario->workload.parameters;
        if (!g_hash_table_add(names, g_strdup(scenario->name)) && may_repeat)
            text_take(&scenario->name, g_strdup_printf("%s #%u", scenario->name, i + 1));
    }
    return TRUE;
}
