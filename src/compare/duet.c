#include "compare/duet.h"

#include "base/doubles.h"
#include "base/each.h"
#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"
#include "stats/summary.h"

static const double MOST_WAITING = 0.1;
static const double MOST_CPUS = 1.1;
static const double LEAST_TELLING_WAIT = 0.02; /* that one does more than the other */

CompareSettings duet_settings(const CompareSettings *settings)
{
    CompareSettings in_cpu_time = *settings;
    in_cpu_time.metric = (char *)metric_table[METRIC_CPU].name;
    return in_cpu_time;
}

/* Its declared output, and what its command writes with > or -o. */
static GPtrArray *outputs_of(const Plan *plan, const Scenario *scenario)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *folder = plan_folder_of(plan, scenario);
    if (scenario->output)
        g_ptr_array_add(paths, path_resolve(scenario->output, folder));
    g_autoptr(GRegex) target = g_regex_new("(?:>\\s*|\\s-o\\s+)([^\\s;|&>]+)", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(target, scenario_is_command(scenario) ? scenario->workload.text : "", 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        if (!g_str_has_prefix(name, "/dev/") && *name != '-')
            g_ptr_array_add(paths, path_resolve(name, folder));
    }
    return paths;
}

static const char *first_step(const Scenario *scenario)
{
    if (scenario->setup)
        return "setup";
    if (scenario->prepare)
        return "prepare";
    return scenario->cleanup ? "cleanup" : NULL;
}

char *duet_obstacle(const Plan *plan, const Scenario *a, const Scenario *b)
{
    if (workload_reports(&a->workload) || workload_reports(&b->workload))
        return g_strdup("a command that tells its own time would count the other's turns too");
    if (scenario_is_command(a) != scenario_is_command(b))
        return g_strdup("one is a command and the other is not");
    g_autofree char *a_folder = plan_folder_of(plan, a);
    g_autofree char *b_folder = plan_folder_of(plan, b);
    const char *step = text_or(first_step(a), first_step(b));
    if (step && g_str_equal(a_folder, b_folder))
        return g_strdup_printf("the two would share a --%s step in one folder; give each a --dir", step);
    g_autoptr(GPtrArray) ours = outputs_of(plan, a);
    g_autoptr(GPtrArray) theirs = outputs_of(plan, b);
    FOR_EACH (char, path, ours)
        if (g_ptr_array_find_with_equal_func(theirs, path, g_str_equal, NULL))
            return g_strdup_printf("both would write %s; give each an output of its own", path);
    return NULL;
}

gboolean duet_check_plan(const Plan *plan, GError **error)
{
    Metric metric = compared_metric(&plan->compare);
    if (plan->compare.design == DESIGN_FIXED || plan->energy.on || (metric != METRIC_WALL && metric != METRIC_CPU))
        return fail_input(error, "--duet compares CPU time under the sequential design, so it takes no --fixed, "
                                 "--energy or other --metric");
    FOR_EACH (Group, group, plan->groups) {
        if (group->variants->len != 2)
            return fail_input(error, "--duet takes two variants, not %u", group->variants->len);
        g_autofree char *obstacle = duet_obstacle(plan, group->variants->pdata[0], group->variants->pdata[1]);
        if (obstacle)
            return fail_input(error, "--duet runs both at once, but %s", obstacle);
    }
    return TRUE;
}

void duet_check_init(DuetCheck *check, gboolean of_commands)
{
    *check = (DuetCheck){of_commands, {INFINITY, INFINITY}, {0, 0}, {1, 1}, doubles_new()};
}

void duet_check_clear(DuetCheck *check)
{
    g_clear_pointer(&check->cpu_changes, g_array_unref);
}

static double sum_of(const Block *block, Column column, int warmup)
{
    const double *values = block_column(block, column);
    double sum = 0;
    for (guint row = warmup; values && row < block_length(block); row++)
        sum += fmax(values[row * block_stride(block)], 0);
    return sum;
}

void duet_check_add(DuetCheck *check, const Block *a, const Block *b, int warmup)
{
    double cpu[2];
    for (int side = 0; side < 2; side++) {
        const Block *block = side ? b : a;
        double wall = sum_of(block, COLUMN_WALL, warmup);
        cpu[side] = sum_of(block, COLUMN_CPU, warmup);
        /* A worker's wait for a CPU is counted outside its operation too, and would hide a sleep. */
        double queued = check->of_commands ? sum_of(block, COLUMN_QUEUED, warmup) : 0;
        double waiting = 1 - (cpu[side] + queued) / wall;
        check->least_waiting[side] = fmin(check->least_waiting[side], fmax(waiting, 0));
        if (wall < check->best_wall[side]) {
            check->best_wall[side] = wall;
            check->cpus_when_best[side] = cpu[side] / wall;
        }
    }
    g_array_append_vals(check->cpu_changes, &(double){cpu[0] > 0 ? cpu[1] / cpu[0] - 1 : 1}, 1);
}

char *duet_objection(const DuetCheck *check, double margin, const char *const labels[2])
{
    for (int side = 0; side < 2; side++) {
        double waiting = check->least_waiting[side];
        if (check->cpus_when_best[side] > MOST_CPUS)
            return g_strdup_printf("%s uses %.1f CPUs", labels[side], check->cpus_when_best[side]);
        if (waiting > MOST_WAITING || waiting - check->least_waiting[!side] > fmax(LEAST_TELLING_WAIT, margin))
            return g_strdup_printf("%s sleeps or waits for %s of its time", labels[side],
                                   format_value(UNIT_WHOLE_SHARE, waiting).s);
    }
    double change = summary_median(doubles_of(check->cpu_changes), check->cpu_changes->len);
    if (!(fabs(change) <= DUET_WIDEST_DIFFERENCE))
        return g_strdup_printf("their CPU times differ by over %s", format_percent(DUET_WIDEST_DIFFERENCE).s);
    return NULL;
}

char *duet_uneven_shares(const GArray *wall_logs, const char *const labels[2])
{
    static const double LEAST_LEAD = 0.15, MOST_ROUNDS = 0.8;
    guint leads[2] = {0, 0};
    for (guint i = 0; i < wall_logs->len; i++) {
        double lead = doubles_of(wall_logs)[i];
        leads[lead < 0] += fabs(lead) > LEAST_LEAD;
    }
    int leader = leads[1] > leads[0];
    if (wall_logs->len < DUET_MOST_CHECKS || leads[leader] < MOST_ROUNDS * wall_logs->len)
        return NULL;
    return g_strdup_printf("%s takes more than its half of the CPU, as a program with threads does", labels[leader]);
}
