#include "present/risks.h"

#include "base/each.h"
#include "base/text.h"

static void add_risk(GString *risks, const char *owner, const char *key, const char *value)
{
    if (!value)
        return;
    g_autofree char *line = !owner || g_str_equal(owner, value)
                                ? g_strdup_printf("%s: %s", key, value)
                                : g_strdup_printf("%s: %s  (for %s)", key, value, owner);
    g_autofree char *clean = text_clean(line);
    text_list_add(risks, "\n", "%s", clean);
}

static void add_environment_risks(GString *risks, const char *owner, char **env)
{
    for (; env && *env; env++)
        add_risk(risks, owner, "env", *env);
}

char *plan_risks(const Plan *plan)
{
    GString *risks = g_string_new(NULL);
    gboolean uses_folder = FALSE;
    FOR_EACH (Context, context, plan->contexts) {
        add_risk(risks, context->name, "launcher", context->launcher);
        add_risk(risks, context->name, "program", context->launcher ? context->program : NULL);
        add_risk(risks, context->name, "python", context->python);
        add_environment_risks(risks, context->name, context->env);
    }
    FOR_EACH (Scenario, scenario, plan->scenarios) {
        const char *const pairs[][2] = {
            {workload_kind_names[scenario->workload.kind], scenario->workload.text},
            {"origin", scenario->origin},
            {"dir", scenario->dir},
            {"interpreter", scenario->interpreter},
            {"shell", scenario->shell_program},
            {"build", scenario->build},
            {"setup", scenario->setup},
            {"prepare", scenario->prepare},
            {"cleanup", scenario->cleanup},
            {"input", scenario->input},
        };
        for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
            add_risk(risks, scenario->name, pairs[i][0], pairs[i][1]);
        add_environment_risks(risks, scenario->name, scenario->env);
        uses_folder = uses_folder || scenario_is_users(scenario);
    }
    add_risk(risks, NULL, "folder", uses_folder ? plan->folder : NULL);
    return g_string_free(risks, FALSE);
}
