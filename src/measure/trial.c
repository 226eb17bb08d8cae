/* What each scenario costs, from a few unrecorded operations. */
#include "base/clock.h"
#include "base/units.h"
#include "measure/block.h"

enum { TRIAL_OPERATIONS = 4 };
static const double ENOUGH_SECONDS = 0.2;

static gboolean try_scenario(Runner *runner, const Scenario *scenario, Cost *cost, GError **error)
{
    const Plan *plan = runner->plan;
    const Condition *condition = plan->conditions->pdata[0];
    Configuration configuration = {scenario, scenario->threads};
    if (!configuration.threads)
        configuration.threads = plan->threads ? g_array_index(plan->threads, int, 0) : !scenario->command;
    double began = clock_now();
    g_autoptr(Worker) worker = worker_new(runner, configuration);
    if (!worker_start(worker, observe_start_limit(scenario, condition), error))
        return FALSE;
    /* A framework's first call can be a hundred times its second. */
    int least = scenario->command ? 1 : 2;
    int count = 0;
    cost->operation = INFINITY;
    for (double first = clock_now();
         count < least || (count < TRIAL_OPERATIONS && clock_now() - first < ENOUGH_SECONDS); count++) {
        double started = clock_now();
        g_autoptr(Reply) reply = observe_untimed(worker, observe_time_limit(scenario, condition), count ? NULL : error);
        if (!reply && count == 0)
            return FALSE;
        if (!reply)
            break;
        cost->operation = MIN(cost->operation, clock_now() - started);
    }
    worker_finish(worker, NULL);
    cost->start = MAX(clock_now() - began - (count - (scenario->command != NULL)) * cost->operation, 0);
    return TRUE;
}

Event runner_measure_costs(Runner *runner, GString *detail)
{
    g_autoptr(GError) error = NULL;
    gboolean fine = block_build_all(runner, &error);
    for (guint i = 0; fine && i < runner->plan->scenarios->len; i++) {
        const Scenario *scenario = runner->plan->scenarios->pdata[i];
        Cost cost = {0};
        fine = try_scenario(runner, scenario, &cost, &error);
        if (fine)
            g_string_append_printf(link_line(runner->link, "cost"), "%u %s %s\n", i, format_exact(cost.operation).s,
                                   format_exact(cost.start).s);
        else
            g_prefix_error(&error, "'%s' failed: ", scenario->name);
    }
    if (fine)
        return EVENT_FINISHED;
    g_string_assign(detail, runner->link->stop ? "it was interrupted" : error->message);
    return runner->link->stop ? EVENT_STOPPED : EVENT_FAILED;
}
