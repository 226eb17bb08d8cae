#include "compare/tally.h"

#include "base/text.h"
#include "stats/rule.h"

Run run_of(const CompareSettings *settings, const Block *block, int warmup)
{
    const double *values = block_column(block, metric_table[compared_metric(settings)].column);
    int count = (int)block_length(block) - warmup;
    if (!values || !block_is_whole(block) || block->attempts[STATUS_FAILED] || count <= 0)
        return (Run){block, NAN};
    g_autofree double *eligible = g_new(double, count);
    for (int i = 0; i < count; i++)
        eligible[i] = values[(warmup + i) * block_stride(block)];
    Rule rule = {0};
    rule_parse(settings->rule, &rule, NULL);
    return (Run){block, rule_reduce(rule, FALSE, eligible, count)};
}

static gboolean is_usable(const Design *design, Run run)
{
    return design->in_units ? !isnan(run.value) : run.value > 0;
}

char *run_void_reason(const CompareSettings *settings, const char *variant, Run run)
{
    const Design *design = design_of(settings);
    if (is_usable(design, run) || (design->drops && run.block->outcome != OUTCOME_TIMEOUT))
        return NULL;
    if (run.value == 0)
        return g_strdup_printf("the %s of '%s' read 0, which gives no ratio; compare with --metric wall",
                               metric_table[compared_metric(settings)].name, variant);
    if (run.block->outcome == OUTCOME_TIMEOUT && !run.block->reason)
        return g_strdup_printf("block %d timed out", run.block->round);
    return g_strdup_printf("'%s' failed: %s", variant, text_or(run.block->reason, "it gave no value"));
}

Tally *tally_new(const CompareSettings *settings, StoppingRule rule, guint variants)
{
    Tally *tally = g_new(Tally, 1);
    *tally = (Tally){design_of(settings), settings, rule, variants, .sequences = g_new(Sequence, variants)};
    for (guint i = 0; i < variants; i++)
        sequence_init(&tally->sequences[i]);
    return tally;
}

void tally_free(Tally *tally)
{
    for (guint i = 0; i < tally->variants; i++)
        sequence_clear(&tally->sequences[i]);
    g_free(tally->sequences);
    g_free(tally);
}

const Run *tally_add(Tally *tally, const Run *runs)
{
    tally->rounds++;
    for (guint i = 0; i < tally->variants; i++) {
        if (!is_usable(tally->design, runs[i])) {
            tally->dropped++;
            return &runs[i];
        }
    }
    for (guint i = 1; i < tally->variants; i++)
        sequence_add(&tally->sequences[i], runs[0].value, runs[i].value);
    return NULL;
}

char *tally_void_reason(const Tally *tally)
{
    gboolean too_many = (int)tally->dropped > tally->settings->most_dropped;
    return too_many ? g_strdup_printf("%u blocks were dropped", tally->dropped) : NULL;
}
