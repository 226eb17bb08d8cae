#include "plan/suites.h"

#include <string.h>

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "compare/labels.h"
#include "model/schedule.h"

/* A suite's processes are short, so that there can be many of them. */
enum { WARMUP = 1, TIMED_IN_PYTHON = 7, TIMED_IN_C = 3 };
static const double BLOCK_SECONDS = 0.005;

void suites_read_names(Plan *plan)
{
    FOR_EACH (Scenario, scenario, plan->scenarios) {
        Workload *workload = &scenario->workload;
        gboolean may_name =
            workload->text && !workload->benchmark && (workload->harness || workload->kind == WORKLOAD_PYTHON);
        char *mark = may_name ? strstr(workload->text, "::") : NULL;
        if (mark) {
            workload->benchmark = g_strdup(mark + strlen("::"));
            *mark = '\0';
        }
        if (workload->harness == HARNESS_C && workload->kind == WORKLOAD_COMMAND)
            workload->kind = WORKLOAD_WORKER;
    }
}

static gboolean has_name(GPtrArray *names, const char *name)
{
    return g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL);
}

static gboolean is_wanted(const Plan *plan, const char *benchmark)
{
    return !plan->filter || g_regex_match_simple(plan->filter, benchmark, G_REGEX_RAW, 0);
}

/* Takes NAME. */
static Scenario *add_benchmark(Plan *plan, const Scenario *suite, guint number, const char *benchmark, char *name)
{
    Scenario *scenario = item_copy(&scenario_kind, suite);
    scenario->workload.benchmark = g_strdup(benchmark);
    scenario->workload.suite = (int)number;
    text_take(&scenario->name, name);
    g_ptr_array_add(plan->scenarios, scenario);
    return scenario;
}

static void expand_scenarios(Plan *plan, const GPtrArray *originals, GHashTable *listed)
{
    for (guint i = 0; i < originals->len; i++) {
        const Scenario *original = originals->pdata[i];
        GPtrArray *names = g_hash_table_lookup(listed, original->name);
        if (!names) {
            g_ptr_array_add(plan->scenarios, item_copy(&scenario_kind, original));
            continue;
        }
        FOR_EACH (char, name, names)
            if (is_wanted(plan, name))
                add_benchmark(plan, original, i + 1, name,
                              originals->len == 1 ? g_strdup(name) : g_strconcat(original->name, "::", name, NULL));
    }
}

/* Notes each benchmark that some of the variants lack. */
static void note_unpaired(Plan *plan, const Group *group, GPtrArray *const *lists)
{
    g_auto(GStrv) labels = labels_of(group);
    for (guint i = 0; i < group->variants->len; i++) {
        g_autoptr(GString) lone = g_string_new(NULL);
        FOR_EACH (char, name, lists[i]) {
            gboolean everywhere = TRUE;
            for (guint other = 0; other < group->variants->len; other++)
                everywhere = everywhere && has_name(lists[other], name);
            if (!everywhere && is_wanted(plan, name))
                text_list_add(lone, ", ", "%s", name);
        }
        g_autofree char *sentence = g_strdup_printf("Only %s%s, so not compared: %s.",
                                                    g_str_equal(labels[i], "here") ? "" : "in ", labels[i], lone->str);
        if (lone->len)
            plan_set(plan, "remarks", sentence, NULL);
    }
}

static void add_comparison(Plan *plan, const Group *original, const GPtrArray *originals, const char *benchmark)
{
    g_autofree char *name = g_strconcat(text_or(original->name, ""), original->name ? ", " : "", benchmark, NULL);
    Group *group = plan_add_group(plan, name);
    FOR_EACH (Scenario, variant, original->variants) {
        guint number = 0;
        g_ptr_array_find((GPtrArray *)originals, variant, &number);
        const char *after_letter = strstr(variant->name, ": ");
        int letter = after_letter ? (int)(after_letter - variant->name) : (int)strlen(variant->name);
        g_ptr_array_add(group->variants, add_benchmark(plan, variant, number + 1, benchmark,
                                                       g_strdup_printf("%.*s: %s", letter, variant->name, name)));
    }
}

static void keep_group(Plan *plan, const Group *original)
{
    Group *group = plan_add_group(plan, original->name);
    FOR_EACH (Scenario, variant, original->variants) {
        g_ptr_array_add(plan->scenarios, item_copy(&scenario_kind, variant));
        g_ptr_array_add(group->variants, plan->scenarios->pdata[plan->scenarios->len - 1]);
    }
}

static gboolean expand_group(Plan *plan, const Group *group, const GPtrArray *originals, GHashTable *listed,
                             GError **error)
{
    g_autofree GPtrArray **lists = g_new(GPtrArray *, group->variants->len);
    for (guint i = 0; i < group->variants->len; i++) {
        lists[i] = g_hash_table_lookup(listed, ((const Scenario *)group->variants->pdata[i])->name);
        if ((lists[i] == NULL) != (lists[0] == NULL))
            return fail_input(error, "'%s' is a suite, and '%s' is not; choose one of its benchmarks with ::NAME",
                              ((const Scenario *)group->variants->pdata[lists[0] ? 0 : i])->name,
                              ((const Scenario *)group->variants->pdata[lists[0] ? i : 0])->name);
    }
    if (!lists[0]) {
        keep_group(plan, group);
        return TRUE;
    }
    note_unpaired(plan, group, lists);
    FOR_EACH (char, name, lists[0]) {
        gboolean everywhere = is_wanted(plan, name);
        for (guint i = 1; i < group->variants->len; i++)
            everywhere = everywhere && has_name(lists[i], name);
        if (everywhere && plan->scenarios->len <= PLAN_MOST_VARIANTS)
            add_comparison(plan, group, originals, name);
    }
    return TRUE;
}

static void size_processes(Plan *plan)
{
    if (plan->observations || plan->compare.rule || plan_has_only_commands(plan))
        return;
    gboolean is_c = ((const Scenario *)plan->scenarios->pdata[0])->workload.harness == HARNESS_C;
    int warmup = is_c ? 0 : WARMUP; /* a C loop warms itself */
    if (plan->warmup < 0)
        ((Condition *)plan->conditions->pdata[0])->warmup = warmup;
    plan->observations = (plan->warmup < 0 ? warmup : plan->warmup) + (is_c ? TIMED_IN_C : TIMED_IN_PYTHON);
    plan->compare.block_time = BLOCK_SECONDS;
}

gboolean suites_expand(Plan *plan, GHashTable *listed, GError **error)
{
    if (g_hash_table_size(listed) == 0)
        return !plan->filter || plan->recorded ||
               fail_input(error, "--filter chooses among the benchmarks of a suite, and there is none");
    g_autoptr(GPtrArray) originals = g_steal_pointer(&plan->scenarios);
    g_autoptr(GPtrArray) groups = plan_take_groups(plan);
    plan->scenarios = item_list_new(&scenario_kind);
    if (!plan_compares(plan))
        expand_scenarios(plan, originals, listed);
    FOR_EACH (Group, group, groups)
        if (!expand_group(plan, group, originals, listed, error))
            return FALSE;
    if (plan_compares(plan) && plan->scenarios->len > 0)
        size_processes(plan);
    if (plan->scenarios->len > PLAN_MOST_VARIANTS)
        return fail_input(error,
                          "the suite is over the limit of %s benchmarks, counting each side; choose some with --filter",
                          format_count(PLAN_MOST_VARIANTS).s);
    if (plan_surveys(plan) && plan->scenarios->len > 1)
        return fail_input(error, "`why` looks at one benchmark; add its name, as in ::%s",
                          ((const Scenario *)plan->scenarios->pdata[0])->workload.benchmark);
    if (plan->scenarios->len > 0)
        return TRUE;
    return plan->filter
               ? fail_input(error, "no benchmark%s matches '%s'", plan_compares(plan) ? " that all sides have" : "",
                            plan->filter)
               : fail_input(
                     error,
                     "the suites have no benchmark in common; to compare two of them, write each as SUITE::NAME");
}
