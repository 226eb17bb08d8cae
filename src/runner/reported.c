#include "runner/reported.h"

#include "base/clock.h"
#include "base/each.h"
#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"
#include "import/inputs.h"
#include "model/merge.h"
#include "model/metric.h"
#include "runner/harness.h"
#include "runner/watched.h"
#include "stats/summary.h"

/* One run of a suite. */
typedef struct {
    Study *study, *earlier;
    GHashTable *taken; /* the interned names of the benchmarks that have had their time from it */
} Report;

static void report_free(Report *report)
{
    study_free(report->study);
    study_free(report->earlier);
    g_hash_table_unref(report->taken);
    g_free(report);
}

GHashTable *reports_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)report_free);
}

static const Workload *workload_of(const Worker *worker)
{
    return &worker->configuration.scenario->workload;
}

static Report *report_of(const Worker *worker)
{
    int suite = workload_of(worker)->suite;
    g_autofree char *key = g_strdup_printf("%d %d %s", suite, worker->configuration.threads,
                                           suite ? "" : worker->configuration.scenario->name);
    Report *report = g_hash_table_lookup(worker->runner->reports, key);
    if (!report) {
        report = g_memdup2(&(Report){.taken = g_hash_table_new(NULL, NULL)}, sizeof(Report));
        g_hash_table_insert(worker->runner->reports, g_steal_pointer(&key), report);
    }
    return report;
}

gboolean reported_is_waiting(const Worker *worker)
{
    const Workload *workload = workload_of(worker);
    const Report *report = workload->results && workload->benchmark ? report_of(worker) : NULL;
    return report && report->study && !g_hash_table_contains(report->taken, g_intern_string(workload->benchmark));
}

/* NULL if they come on standard output. */
static char *results_path(const Worker *worker)
{
    const char *results = workload_of(worker)->results;
    if (workload_of(worker)->harness == HARNESS_GBENCH)
        return path_of_descriptor(worker->scratch);
    return results && !g_str_equal(results, "-") ? path_resolve(results, worker->folder) : NULL;
}

void reported_expect(Worker *worker)
{
    g_autofree char *path = workload_of(worker)->results ? results_path(worker) : NULL;
    worker->results_changed = file_change_time(path);
    if (fabs(clock_wall() - worker->results_changed) < FILE_TICK_SECONDS)
        runner_sleep(worker->runner, FILE_TICK_SECONDS);
}

static Study *read_results(const Worker *worker, GError **error)
{
    g_autofree char *path = results_path(worker);
    ImportOptions options = {.unit = workload_of(worker)->unit};
    if (!path)
        return import_text("its output", worker->printed->str, worker->printed->len, &options, error);
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        g_autoptr(GPtrArray) samples = criterion_find_samples(path);
        return criterion_import_folder(path, samples, error);
    }
    if (file_change_time(path) != worker->results_changed)
        return import_file(path, &options, error);
    fail_run(error, "it did not write %s", path);
    return NULL;
}

const Study *reported_read(Worker *worker, GError **error)
{
    Report *report = report_of(worker);
    study_free(report->earlier);
    report->earlier = report->study;
    g_autoptr(GError) unreadable = NULL;
    report->study = read_results(worker, &unreadable);
    g_hash_table_remove_all(report->taken);
    if (!report->study)
        fail_run(error, "%s", unreadable->message);
    return report->study;
}

/* A harness was asked for just one benchmark, whatever it calls it. */
static const Series *series_in(const Study *study, const Workload *workload)
{
    if (!study)
        return NULL;
    if (workload->harness)
        return study->series->len == 1 ? study->series->pdata[0] : NULL;
    FOR_EACH (Series, series, study->series)
        if (g_strcmp0(series->id.scenario, workload->benchmark) == 0)
            return series;
    return NULL;
}

static double median_in(const Series *series, Metric metric)
{
    g_autoptr(Ragged) values = metric_values(series, metric, PHASE_CONFIGURED);
    return summary_median(values->values, ragged_total(values));
}

static void add_field(GString *line, const char *key, double value)
{
    if (!isnan(value))
        g_string_append_printf(line, "\t%s=%s", key, format_exact(value).s);
}

static gboolean add_results(GString *line, const Worker *worker, GError **error)
{
    const Workload *workload = workload_of(worker);
    Report *report = report_of(worker);
    g_hash_table_add(report->taken, (void *)g_intern_string(workload->benchmark));
    const Series *series = series_in(report->study, workload);
    const Series *earlier = workload->results ? series_in(report->earlier, workload) : NULL;
    double wall = series ? median_in(series, METRIC_WALL) : NAN;
    const Block *failed = series && series->blocks->len ? series->blocks->pdata[0] : NULL;
    if (!series || isnan(wall))
        return fail_run(error, "it gave no time%s%s", failed && failed->reason ? ": " : "",
                        failed ? text_or(failed->reason, "") : "");
    if (series->unitless)
        return fail_run(error, "its times have no unit; give it with --unit");
    if (earlier && series_shared_samples(series, earlier) > 2)
        return fail_run(error, "its samples are those of the run before, so it was not measured anew");
    add_field(line, "wall_ns", wall);
    add_field(line, "cpu_ns", fmax(median_in(series, METRIC_CPU), 0));
    add_field(line, column_names[COLUMN_ALLOCATIONS], median_in(series, METRIC_ALLOCATIONS));
    add_field(line, column_names[COLUMN_ALLOCATED_BYTES], median_in(series, METRIC_ALLOCATED_BYTES));
    add_field(line, "batch", harness_batch(workload->harness, wall));
    return TRUE;
}

/* FOUND starts at the number, and the unit is the word that follows it. */
static gboolean add_printed_time(GString *line, const char *found, const char *unit, GError **error)
{
    g_autoptr(GRegex) quantity = g_regex_new(
        "^\\s*(\\d+(?:\\.(\\d*))?(?:[eE][-+]?\\d+)?)([,.:m]\\d)?[ \\t]*([a-zA-Z\\x80-\\xff]*)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_auto(GStrv) parts = g_regex_match(quantity, found, 0, &match) ? g_match_info_fetch_all(match) : NULL;
    g_autofree char *shown = text_fit(found, 40);
    if (!parts || *parts[3])
        return fail_run(error, "--time-from found '%s', which is not a plain number such as 1234.5", shown);
    double scale = time_unit_ns(parts[4]) > 0 ? time_unit_ns(parts[4]) : time_unit_ns(text_or(unit, ""));
    if (scale == 0)
        return fail_run(error, "--time-from found '%s', which has no unit; give it with --unit", shown);
    add_field(line, "wall_ns", g_ascii_strtod(parts[1], NULL) * scale);
    add_field(line, "cpu_ns", 0);
    add_field(line, "clock_step_ns", strpbrk(parts[1], "eE") ? NAN : scale / pow(10, (double)strlen(parts[2])));
    return TRUE;
}

/* The number is the pattern's first group, or with none, what follows the first digit that it matches. */
static gboolean add_time_from(GString *line, const Worker *worker, GError **error)
{
    g_autofree char *said = g_strconcat(worker->printed->str, "\n", worker->error_tail->str, NULL);
    g_autoptr(GRegex) pattern = g_regex_new(workload_of(worker)->time_from, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0;
    if (!g_regex_match(pattern, said, G_REGEX_MATCH_NOTEMPTY, &match))
        return fail_run(error, "--time-from matches nothing that it printed");
    if (!g_match_info_fetch_pos(match, 1, &start, NULL) || start < 0) {
        g_match_info_fetch_pos(match, 0, &start, NULL);
        start += (int)strcspn(said + start, G_CSET_DIGITS "\n");
    }
    if (g_match_info_next(match, NULL))
        return fail_run(error, "--time-from matches more than once in what it printed; make the pattern stricter");
    said[start + strcspn(said + start, "\n")] = '\0';
    return add_printed_time(line, said + start, workload_of(worker)->unit, error);
}

Reply *reported_reply(Worker *worker, const Reply *ran, GError **error)
{
    g_autoptr(GString) line = g_string_new("done");
    gboolean read = workload_of(worker)->time_from
                        ? add_time_from(line, worker, error)
                        : (!ran || reported_read(worker, error)) && add_results(line, worker, error);
    for (const char *const *key = NAMES("peak_rss_kb", "suspended", "exit_status"); ran && *key; key++)
        add_field(line, *key, reply_number(ran, *key));
    return read ? reply_parse(line->str, error) : NULL;
}
