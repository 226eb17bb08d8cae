#include "runner/trial.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/units.h"
#include "runner/known_speed.h"
#include "runner/observe.h"

enum { MOST_OPERATIONS = 6 };               /* one more than the usual warm-up */
static const double ENOUGH_SECONDS = 1;     /* of operations after the first */
static const double SLOW_START_SECONDS = 1; /* beyond which starts may cost a grid some of its blocks */

/* Asks as an observation does, without the untimed run's look at imports and output. FALSE if it failed. */
static gboolean time_request(Worker *worker, double limit, Cost *cost)
{
    double started = clock_now();
    g_autoptr(Reply) reply = observe_prepare(worker, limit, NULL) ? worker_ask(worker, "", limit, NULL) : NULL;
    if (!reply)
        return FALSE;
    cost->operation = clock_now() - started;
    cost->timed = reply_operation_ns(reply) / 1e9;
    return TRUE;
}

/* Lowers COST, which holds the first operation's, to that of the fastest. Returns how many ran in all. */
static int warm_up(Worker *worker, double limit, Cost *cost)
{
    /* A framework may compile on its second call too. */
    int least = scenario_is_command(worker->configuration.scenario) ? 2 : 3;
    int count = 1;
    double began = clock_now();
    for (Cost next = {0}; count < MOST_OPERATIONS && time_request(worker, limit, &next);) {
        count++;
        gboolean still_warming = next.operation < cost->operation / 2;
        cost->operation = MIN(cost->operation, next.operation);
        cost->timed = count == 2 ? next.timed : MIN(cost->timed, next.timed);
        if (count >= least && !still_warming && clock_now() - began >= ENOUGH_SECONDS)
            break;
    }
    return count;
}

static gboolean try_process(Runner *runner, Configuration configuration, Cost *cost, GError **error)
{
    const Scenario *scenario = configuration.scenario;
    const Condition *condition = runner->plan->conditions->pdata[0];
    double limit = observe_time_limit(scenario, condition);
    double began = clock_now();
    g_autoptr(Worker) worker = worker_new(runner, configuration);
    if (!worker_start(worker, observe_start_limit(scenario, condition), error))
        return FALSE;
    double ready = clock_now();
    g_autoptr(Reply) first = observe_untimed(worker, limit, error);
    if (!first)
        return FALSE;
    cost->operation = clock_now() - ready;
    int count = warm_up(worker, limit, cost);
    double operating = clock_now() - ready;
    worker_finish(worker, NULL);
    /* Each block starts a worker cold, but a command stays warm unless its set-up step undoes that. */
    gboolean stays_warm = scenario_is_command(scenario) && !scenario->setup;
    double warming = stays_warm ? 0 : operating - count * cost->operation;
    double untimed_run = scenario_is_command(scenario) ? cost->operation : 0;
    cost->start = MAX(clock_now() - began - operating + warming + untimed_run, 0);
    return TRUE;
}

static gboolean try_scenario(Runner *runner, const Scenario *scenario, Cost *cost, GError **error)
{
    const Plan *plan = runner->plan;
    Configuration configuration = plan_configuration(plan, scenario);
    if (!try_process(runner, configuration, cost, error))
        return FALSE;
    /* The first process may have filled a cache that the others will find. */
    Cost second = {0};
    gboolean starts_slowly = !scenario_is_command(scenario) && !plan_compares(plan) && cost->start > SLOW_START_SECONDS;
    if (starts_slowly && try_process(runner, configuration, &second, NULL))
        *cost = (Cost){MIN(cost->operation, second.operation), MIN(cost->start, second.start),
                       MIN(cost->timed, second.timed)};
    if (runner->connection->stop)
        return fail_run(error, "stopped");
    if (plan->shrink && scenario->smaller && !scenario_is_users(scenario))
        known_speed_settle(runner->hardware, configuration, cost);
    return TRUE;
}

gboolean trial_measure(Runner *runner, GError **error)
{
    for (guint i = 0; i < runner->plan->scenarios->len; i++) {
        const Scenario *scenario = runner->plan->scenarios->pdata[i];
        Cost cost = {0};
        if (!try_scenario(runner, scenario, &cost, error)) {
            g_prefix_error(error, "'%s' failed: ", scenario->name);
            return FALSE;
        }
        g_string_append_printf(connection_line(runner->connection, "cost"), "%u %s %s %s\n", i,
                               format_exact(cost.operation).s, format_exact(cost.start).s, format_exact(cost.timed).s);
    }
    return TRUE;
}
