#include "compare/variant.h"

#include "base/doubles.h"
#include "compare/design.h"
#include "model/facts.h"

static gboolean is_dropped(const Comparison *comparison, const Rounds *rounds, guint round)
{
    for (guint variant = 0; comparison->design->drops && variant < rounds->variants; variant++)
        if (isnan(rounds_run(rounds, round, variant)->value))
            return TRUE;
    return FALSE;
}

Summary variant_runs(const Comparison *comparison, const Rounds *rounds, guint variant, int position)
{
    g_autoptr(GArray) values = doubles_new();
    for (guint round = 0; round < rounds->count; round++) {
        const Run *run = rounds_run(rounds, round, variant);
        double value = metric_table[comparison->metric].is_rate ? 1 / run->value : run->value;
        if (!isnan(value) && !is_dropped(comparison, rounds, round) && (!position || run->block->position == position))
            g_array_append_val(values, value);
    }
    return summary_of(doubles_of(values), values->len);
}

static double median_of(const Series *series, Metric metric)
{
    g_autoptr(Ragged) values = metric_values(series, metric, PHASE_CONFIGURED);
    return summary_median(values->values, ragged_total(values));
}

static Stalls stalls_of(const Comparison *comparison, const Rounds *rounds, guint variant)
{
    g_auto(Sequence) own;
    sequence_init(&own);
    for (guint round = 0; round < rounds->count; round++) {
        double value = rounds_run(rounds, round, variant)->mean;
        if (!isnan(value))
            sequence_add(&own, value, value);
    }
    Stalls stalls = sequence_evidence(&own, &comparison->rule).stalls[SIDE_A];
    if (metric_table[comparison->metric].is_rate)
        stalls.median = 1 / stalls.median;
    return stalls;
}

VariantFacts variant_facts(const Comparison *comparison, const Rounds *rounds, guint variant)
{
    const Series *series = rounds->series[variant];
    const Scenario *scenario = rounds->group ? rounds->group->variants->pdata[variant] : NULL;
    VariantFacts facts = {
        .scenario = scenario,
        .runs = variant_runs(comparison, rounds, variant, 0),
        .wall = median_of(series, METRIC_WALL),
        .peak_rss_kb = median_of(series, METRIC_MEMORY),
        .output_bytes = facts_of(series).output_bytes,
        .stalls = stalls_of(comparison, rounds, variant),
    };
    const char *written = scenario ? notes_value(comparison->noted, NOTE_STDOUT, scenario->name) : NULL;
    if (!written || !parse_number(written, &facts.stdout_bytes))
        facts.stdout_bytes = NAN;
    return facts;
}

const char *variant_parameter(const Scenario *scenario, const char *name)
{
    return scenario && scenario->workload.parameters ? g_environ_getenv(scenario->workload.parameters, name) : NULL;
}
