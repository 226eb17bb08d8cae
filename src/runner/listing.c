#include "runner/listing.h"

#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "runner/harness.h"
#include "runner/launch.h"
#include "runner/observe.h"
#include "runner/reported.h"

gboolean listing_is_needed(const Plan *plan, const Context *context, const Scenario *scenario)
{
    const Workload *workload = &scenario->workload;
    if (workload->benchmark || scenario->is_control)
        return FALSE;
    if (workload->kind != WORKLOAD_PYTHON)
        return workload->harness || workload->results;
    g_autofree char *file = launch_python_file(plan, context, scenario);
    g_autofree char *text = NULL;
    return !g_file_get_contents(file, &text, NULL, NULL) ||
           !g_regex_match_simple("^(async +)?def +run\\b", text, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

static void add_name(GPtrArray *names, const char *name)
{
    if (*name && !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
        g_ptr_array_add(names, g_strdup(name));
}

static double time_limit(const Worker *worker)
{
    return observe_start_limit(worker->configuration.scenario, worker->runner->plan->conditions->pdata[0]);
}

/* Runs the command with WORDS after it, which it takes, and returns the lines that it printed. */
static GStrv lines_from(Worker *worker, char *words, GError **error)
{
    worker_park(worker);
    text_take(&worker->listing_words, words);
    gboolean ready =
        worker_start(worker, time_limit(worker), error) && observe_prepare(worker, time_limit(worker), error);
    g_autoptr(Reply) reply = ready ? worker_ask(worker, "", time_limit(worker), error) : NULL;
    return reply ? g_strsplit(worker->printed->str, "\n", -1) : NULL;
}

/* Go knows a benchmark's children only by running it. One that fails is listed as it is, to fail again by itself. */
static void add_go_benchmark(Worker *worker, const char *name, GPtrArray *names)
{
    g_auto(GStrv) lines = lines_from(worker, harness_run_words(HARNESS_GO, name, 1, NULL), NULL);
    g_autoptr(GPtrArray) children = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *stem = g_strconcat(name, "/", NULL);
    for (char **line = lines; line && *line; line++)
        if (g_str_has_prefix(*line, stem) && strchr(*line, '\t'))
            g_ptr_array_add(children, g_strndup(*line, strcspn(*line, " \t")));
    /* With more than one CPU, each name gains their number. */
    const char *chosen = g_environ_getenv(worker->environment, "GOMAXPROCS");
    ShortText ending =
        format_short("-%d", chosen ? (int)g_ascii_strtoll(chosen, NULL, 10) : CPU_COUNT(&worker->runner->cpus));
    FOR_EACH (char, child, children) {
        if (!g_str_equal(ending.s, "-1") && g_str_has_suffix(child, ending.s))
            child[strlen(child) - strlen(ending.s)] = '\0';
        add_name(names, child);
    }
    if (children->len == 0 && (!lines || strstr(worker->printed->str, "ns/op")))
        add_name(names, name);
}

static gboolean list_command(Worker *worker, GPtrArray *names, GError **error)
{
    Harness harness = worker->configuration.scenario->workload.harness;
    reported_expect(worker);
    g_auto(GStrv) lines = lines_from(worker, harness ? harness_list_words(harness) : g_strdup(""), error);
    const Study *study = lines && !harness ? reported_read(worker, error) : NULL;
    if (!lines || (!harness && !study))
        return FALSE;
    for (guint i = 0; study && i < study->series->len; i++)
        add_name(names, ((const Series *)study->series->pdata[i])->id.scenario);
    for (char **line = lines; harness && *line; line++) {
        if (harness == HARNESS_GBENCH)
            add_name(names, *line);
        else if (g_regex_match_simple("^Benchmark\\S*$", *line, G_REGEX_RAW, 0))
            add_go_benchmark(worker, *line, names);
    }
    return TRUE;
}

static gboolean list_scenario(Runner *runner, const Scenario *scenario, GPtrArray *names, GError **error)
{
    g_autoptr(Worker) worker = worker_new(runner, plan_configuration(runner->plan, scenario));
    if (scenario_is_command(scenario) ? !list_command(worker, names, error)
                                      : !worker_start(worker, time_limit(worker), error))
        return FALSE;
    g_auto(GStrv) ready = g_strsplit(text_or(reply_text(worker->ready, "benchmarks"), ""), "\x1f", -1);
    for (char **name = ready; *name; name++)
        add_name(names, *name);
    return names->len > 0 || scenario->workload.kind == WORKLOAD_PYTHON || fail_run(error, "it lists no benchmarks");
}

gboolean listing_send(Runner *runner, GError **error)
{
    for (guint i = 0; i < runner->plan->scenarios->len; i++) {
        const Scenario *scenario = runner->plan->scenarios->pdata[i];
        g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
        if (listing_is_needed(runner->plan, runner->context, scenario) &&
            !list_scenario(runner, scenario, names, error)) {
            g_prefix_error(error, "'%s' failed: ", scenario->name);
            return FALSE;
        }
        FOR_EACH (char, name, names) {
            g_autofree char *clean = text_clean(name);
            g_string_append_printf(connection_line(runner->connection, "listed"), "%u %s\n", i, clean);
        }
    }
    return TRUE;
}
