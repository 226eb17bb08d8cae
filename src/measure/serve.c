/* Taking a job, entering its context, and leaving nothing behind. */
#include "measure/serve.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "base/clock.h"
#include "base/error.h"
#include "measure/available.h"
#include "measure/burst.h"
#include "measure/cgroup.h"
#include "measure/children.h"
#include "measure/machine.h"
#include "measure/presence.h"
#include "measure/runner.h"

char *serve_block_key(const PlannedBlock *block)
{
    return g_strdup_printf("%s/%s/%d/%d/%d", block->condition->name, block->configuration.scenario->name,
                           block->configuration.threads, block->execution, block->session);
}

/* Reads lines up to `start`, and returns the verb's argument: the pass, or 0 for a trial. -1 if the link ends. */
static int read_job(Runner *runner, GString *plan)
{
    for (char *line; (line = link_read_line(runner->link));) {
        g_auto(GStrv) words = g_strsplit(line, "\t", 3);
        guint count = g_strv_length(words);
        g_free(line);
        if (count == 2 && g_str_equal(words[0], "start"))
            return (int)strtol(words[1], NULL, 10);
        if (count == 2 && g_str_equal(words[0], "heartbeat"))
            link_keep_alive(runner->link, g_ascii_strtod(words[1], NULL));
        else if (count == 2 && g_str_equal(words[0], "clock"))
            clock_set_unix(g_ascii_strtod(words[1], NULL) / 1e6);
        else if (count == 2 && g_str_equal(words[0], "plan"))
            g_string_append_printf(plan, "%s\n", words[1]);
        else if (count == 3)
            g_hash_table_insert(g_str_equal(words[0], "done") ? runner->done : runner->known, g_strdup(words[1]),
                                g_strdup(words[2]));
    }
    return -1;
}

static gboolean enter_context(Runner *runner, GError **error)
{
    const Context *context = runner->context;
    if (!available_plan(runner->plan, context, error) || !available_cpus(context, &runner->cpus, error))
        return FALSE;
    if (sched_setaffinity(0, sizeof runner->cpus, &runner->cpus) != 0)
        return fail_run(error, "cannot confine the run to its CPUs: %s", g_strerror(errno));
    if (context->nice && setpriority(PRIO_PROCESS, 0, context->nice) != 0)
        return fail_run(error, "cannot set the niceness %d: %s; only root may lower it", context->nice,
                        g_strerror(errno));
    runner->hardware = machine_hardware();
    runner->thermometer = probe_find_thermometer();
    runner->throttle_files = cgroup_throttle_files();
    runner->usable_cpus = machine_usable_cpus();
    runner->descendants = descendants_new();
    runner->meter = runner->plan->energy.on ? meter_open(error) : NULL;
    return runner->meter || !runner->plan->energy.on;
}

static void announce(Runner *runner)
{
    g_autoptr(Node) facts = machine_facts(FALSE);
    g_autofree char *line = machine_facts_line(facts);
    runner_event(runner, EVENT_BEGAN, "%s%s", line, runner->context->load_busy > 0 ? "; under synthetic load" : "");
}

static void measure(Runner *runner)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) detail = g_string_new(NULL);
    /* A trial is announced by whoever wants it, as it may be a console's own background work. */
    g_autoptr(Presence) presence = runner->pass ? presence_of_run() : NULL;
    /* A resume that cannot begin leaves the earlier blocks as good as they were. */
    Event ending = runner->pass > 1 ? EVENT_STOPPED : EVENT_FAILED;
    if (!enter_context(runner, &error)) {
        g_string_assign(detail, error->message);
    } else if (runner->pass == 0) {
        ending = runner_measure_costs(runner, detail);
    } else {
        announce(runner);
        runner->bursts = burst_start(runner->context, runner->plan->seed, CPU_COUNT(&runner->cpus));
        runner_sample(runner, TRUE);
        ending =
            plan_compares(runner->plan) ? runner_measure_pairs(runner, detail) : runner_measure_grid(runner, detail);
    }
    children_sweep(NULL);
    runner_event(runner, ending, "%s", detail->str);
}

gboolean serve(void)
{
    children_adopt_orphans();
    g_autoptr(Link) link = link_open();
    g_autoptr(GHashTable) done = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GPtrArray) workers = g_ptr_array_new();
    g_autoptr(GArray) history = g_array_new(FALSE, FALSE, sizeof(LoadSample));
    Runner runner = {link, .done = done, .known = known, .deadline = INFINITY, .workers = workers, .history = history};

    g_autoptr(GString) text = g_string_new(NULL);
    runner.pass = read_job(&runner, text);
    g_autoptr(GError) error = NULL;
    g_autoptr(Node) node = runner.pass < 0 ? NULL : node_parse(text->str, text->len, NULL, &error);
    g_autoptr(Plan) plan = node ? plan_from_node(node, &error) : NULL;
    if (error)
        g_string_append_printf(link_line(link, "refused"), "%s\n", error->message);
    if (!plan || plan->contexts->len != 1)
        return FALSE;
    runner.plan = plan;
    runner.context = plan->contexts->pdata[0];
    link_follow(link);
    measure(&runner);

    g_clear_pointer(&runner.bursts, g_array_unref);
    meter_free(runner.meter);
    g_free(runner.hardware);
    g_free(runner.thermometer);
    g_strfreev(runner.throttle_files);
    descendants_free(runner.descendants);
    return TRUE;
}
