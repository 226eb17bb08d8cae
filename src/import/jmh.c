/* JMH's JSON. Each fork is a block, and each iteration an observation. */
#include "import/formats.h"

#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"

static const double MOST_IN_HISTOGRAM = 1e9;

typedef struct {
    const char *name;
    gboolean rate;
    double unit_ns;
} Score;

static gboolean recognises(const Json *root)
{
    return json_member(json_item(root, 0), "primaryMetric") != NULL;
}

char *jmh_name(const char *benchmark, Software *parameters, const char *mode)
{
    GString *name = g_string_new(text_or(benchmark, "unnamed"));
    for (GTreeNode *node = g_tree_node_first(parameters); node; node = g_tree_node_next(node))
        g_string_append_printf(name, " %s=%s", (char *)g_tree_node_key(node), (char *)g_tree_node_value(node));
    g_string_append_printf(name, " %s", text_or(mode, "?"));
    return g_string_free(name, FALSE);
}

static char *name_of(const Json *entry)
{
    g_autoptr(Software) settings = software_new();
    const Json *parameters = json_member(entry, "params");
    for (size_t i = 0; i < json_member_count(parameters); i++) {
        const Json *parameter = &parameters->items[i];
        g_tree_insert(settings, g_strdup(parameter->key), g_strdup(text_or(json_text(parameter), "")));
    }
    return jmh_name(json_string(entry, "benchmark"), settings, json_string(entry, "mode"));
}

static gboolean read_unit(Score *score, const char *unit, GError **error)
{
    score->rate = g_str_has_prefix(unit, "ops/");
    g_autofree char *time_unit = score->rate ? g_strdup(unit + strlen("ops/")) : g_strndup(unit, strcspn(unit, "/"));
    score->unit_ns = time_unit_ns(time_unit);
    return score->unit_ns > 0 || fail_input(error, "'%.80s' has the unknown scoreUnit '%.20s'", score->name, unit);
}

/* BYTES were allocated for each operation, or are NaN. */
static void add_iteration(Import *import, Block *block, const Score *score, double value, double bytes)
{
    double values[COLUMN_COUNT] = {[COLUMN_WALL] = score->rate ? score->unit_ns / value : score->unit_ns * value,
                                   [COLUMN_ALLOCATED_BYTES] = round(bytes)};
    if (score->rate && value < 1e-100)
        import_no_time(import, block, STATUS_INVALID, score->name, "no operation finished");
    else
        block_add(block, values);
}

gboolean jmh_add_score(Import *import, Identity id, const char *unit, double value, GError **error)
{
    Score score = {.name = id.scenario};
    Series *series = read_unit(&score, unit, error) ? import_series(import, id, error) : NULL;
    if (!series)
        return FALSE;
    series->reported_as_rate = score.rate;
    add_iteration(import, import_next_block(series, COLUMN_BIT(COLUMN_WALL)), &score, value, NAN);
    return TRUE;
}

/* Sample mode keeps no order within an iteration, so its histogram's mean stands for it. */
static gboolean histogram_mean(const Json *histogram, const char *name, double *mean, GError **error)
{
    double sum = 0;
    double total = 0;
    for (size_t i = 0; i < json_length(histogram); i++) {
        double value = 0;
        double count = 0;
        if (!json_sample(json_item(json_item(histogram, i), 0), name, i, &value, error) ||
            !json_sample(json_item(json_item(histogram, i), 1), name, i, &count, error))
            return FALSE;
        sum += value * count;
        total += count;
    }
    if (total == 0 || total > MOST_IN_HISTOGRAM)
        return fail_input(error, "a histogram of '%.80s' counts %.3g samples; the limit is 1 to %s", name, total,
                          format_count(MOST_IN_HISTOGRAM).s);
    *mean = sum / total;
    return TRUE;
}

static gboolean read_fork(Import *import, Block *block, const Json *iterations, const Json *bytes, const Score *score,
                          GError **error)
{
    for (size_t i = 0; i < json_length(iterations); i++) {
        const Json *iteration = json_item(iterations, i);
        double value = 0;
        if (json_is(iteration, JSON_ARRAY) ? !histogram_mean(iteration, score->name, &value, error)
                                           : !json_sample(iteration, score->name, i, &value, error))
            return FALSE;
        add_iteration(import, block, score, value, json_item(bytes, i) ? json_number(json_item(bytes, i)) : NAN);
    }
    return TRUE;
}

static const char *software_of(const Json *entry)
{
    static const char *const keys[] = {"jdkVersion", "vmName", "vmVersion", "jvm", "jvmArgs", "jmhVersion", NULL};
    g_autoptr(Software) software = software_new();
    json_add_software(software, entry, keys);
    return software_text(software);
}

/* From -prof gc, whose names began with a dot until JMH 1.37. */
static const Json *allocated_bytes_of(const Json *entry)
{
    const Json *others = json_member(entry, "secondaryMetrics");
    const Json *bytes = json_member(others, "gc.alloc.rate.norm");
    return json_member(bytes ? bytes : json_member(others, "·gc.alloc.rate.norm"), "rawData");
}

static gboolean read_entry(Import *import, const Json *entry, GError **error)
{
    g_autofree char *name = name_of(entry);
    const Json *metric = json_member(entry, "primaryMetric");
    const char *unit = text_or(json_string(metric, "scoreUnit"), "?");
    Score score = {.name = name};
    if (!read_unit(&score, unit, error))
        return FALSE;
    const Json *forks = json_member(metric, json_member(metric, "rawDataHistogram") ? "rawDataHistogram" : "rawData");
    if (json_length(forks) == 0 && !import->options->aggregates)
        return fail_input(error,
                          "'%.80s' has only aggregates, and an audit needs the raw samples; run JMH with -rf json, "
                          "and without -Djmh.json.rawData=false",
                          name);
    int threads = CLAMP(json_int(json_member(entry, "threads")), 0, 1 << 20);
    /* A score is that of a whole batch of calls. */
    ShortText batch = format_exact(MAX(json_int(json_member(entry, "measurementBatchSize")), 1));
    import->software = software_of(entry);
    Identity id = {.scenario = name, .threads = threads, .definition = batch.s};
    double only = 0;
    if (json_length(forks) == 0)
        return json_sample(json_member(metric, "score"), name, 0, &only, error) &&
               jmh_add_score(import, id, unit, only, error);
    const Json *bytes = allocated_bytes_of(entry);
    ColumnSet columns = COLUMN_BIT(COLUMN_WALL) | (bytes ? COLUMN_BIT(COLUMN_ALLOCATED_BYTES) : 0);
    Series *series = import_series(import, id, error);
    for (size_t i = 0; series && i < json_length(forks); i++) {
        series->reported_as_rate = score.rate;
        if (!read_fork(import, import_next_block(series, columns), json_item(forks, i), json_item(bytes, i), &score,
                       error))
            return FALSE;
    }
    return series != NULL;
}

static gboolean read_entries(Import *import, const Json *root, GError **error)
{
    for (size_t i = 0; i < json_length(root); i++)
        if (!read_entry(import, json_item(root, i), error))
            return FALSE;
    return TRUE;
}

const JsonFormat jmh_format = {"jmh", "java -jar benchmarks.jar -f 20 -rf json", recognises, read_entries};
