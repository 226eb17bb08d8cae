#include "compare/tally.h"

#include "base/doubles.h"
#include "base/text.h"
#include "stats/rule.h"

/* A turn is so short that one interruption would outweigh hundreds. If the function never slept in it, its time off
 * the CPU went to others. It still counts as a TYPICAL turn at least, as a CPU clock may be coarse. */
static double own_mean(const Block *block, Column column, int warmup, double typical)
{
    const double *values = block_column(block, column);
    const double *cpu = block_column(block, COLUMN_CPU);
    const double *sleeps = column == COLUMN_WALL && cpu ? block_column(block, COLUMN_SLEEPS) : NULL;
    double sum = 0;
    for (guint turn = warmup; turn < block_length(block); turn++) {
        size_t at = (size_t)turn * block_stride(block);
        sum += sleeps && sleeps[at] == 0 ? fmin(values[at], fmax(cpu[at], typical)) : values[at];
    }
    return sum / (block_length(block) - warmup);
}

Run run_of(const CompareSettings *settings, const Block *block, int warmup, Work work)
{
    Metric metric = compared_metric(settings);
    const double *values = block_column(block, metric_table[metric].column);
    int count = (int)block_length(block) - warmup;
    if (!values || !block_is_whole(block) || block->attempts[STATUS_FAILED] || count <= 0)
        return (Run){block, NAN, .mean = NAN};
    g_autofree double *eligible = g_new(double, count);
    for (int i = 0; i < count; i++)
        eligible[i] = values[(warmup + i) * block_stride(block)];
    Rule rule = {0};
    rule_parse(settings->rule, &rule, NULL);
    double value = rule_reduce(rule, FALSE, eligible, count);
    double mean = rule.kind == RULE_MEDIAN ? own_mean(block, metric_table[metric].column, warmup, value) : value;
    double units = metric_table[metric].is_rate ? metric_numerator(metric, work) : 1;
    return (Run){block, value / units, .mean = mean / units};
}

static gboolean is_usable(const Design *design, Run run)
{
    if (run.rested)
        return TRUE;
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
        return g_strdup_printf("round %d timed out", run.block->round);
    return g_strdup_printf("'%s' failed: %s", variant, text_or(run.block->reason, "it gave no value"));
}

/* One pair's sequence, and how many of the kept rounds it has seen. */
typedef struct {
    Sequence sequence;
    guint rounds;
} Followed;

static void followed_free(Followed *followed)
{
    sequence_clear(&followed->sequence);
    g_free(followed);
}

Tally *tally_new(const CompareSettings *settings, StoppingRule rule, guint variants)
{
    Tally *tally = g_new(Tally, 1);
    *tally = (Tally){design_of(settings),
                     settings,
                     rule,
                     variants,
                     .values = doubles_new(),
                     .means = doubles_new(),
                     .sequences = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)followed_free),
                     .resting = g_new0(gboolean, variants)};
    return tally;
}

void tally_free(Tally *tally)
{
    g_array_unref(tally->values);
    g_array_unref(tally->means);
    g_hash_table_unref(tally->sequences);
    g_free(tally->resting);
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
    for (guint i = 0; i < tally->variants; i++) {
        g_array_append_vals(tally->values, &(double){runs[i].rested ? NAN : runs[i].value}, 1);
        g_array_append_val(tally->means, runs[i].mean);
    }
    return NULL;
}

Evidence tally_evidence(Tally *tally, guint baseline, guint variant)
{
    enum { PAIRS_FOR_EACH_VARIANT = 8 };
    void *key = GUINT_TO_POINTER(baseline * tally->variants + variant);
    Followed *followed = g_hash_table_lookup(tally->sequences, key);
    if (!followed) {
        if (g_hash_table_size(tally->sequences) > PAIRS_FOR_EACH_VARIANT * tally->variants)
            g_hash_table_remove_all(tally->sequences);
        followed = g_new0(Followed, 1);
        sequence_init(&followed->sequence);
        g_hash_table_insert(tally->sequences, key, followed);
    }
    for (; followed->rounds < tally->rounds - tally->dropped; followed->rounds++) {
        const double *round = doubles_of(tally->values) + (size_t)followed->rounds * tally->variants;
        const double *means = doubles_of(tally->means) + (size_t)followed->rounds * tally->variants;
        if (!isnan(round[baseline]) && !isnan(round[variant]))
            sequence_add_with_means(&followed->sequence, (double[]){round[baseline], round[variant]},
                                    (double[]){means[baseline], means[variant]});
    }
    return sequence_evidence(&followed->sequence, &tally->rule);
}

char *tally_void_reason(const Tally *tally)
{
    gboolean too_many = (int)tally->dropped > tally->settings->most_dropped;
    return too_many ? g_strdup_printf("%u rounds were dropped", tally->dropped) : NULL;
}
