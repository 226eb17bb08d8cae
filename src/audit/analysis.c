#include "audit/analysis.h"

#include <string.h>

#include "audit/span.h"
#include "base/random.h"
#include "model/facts.h"
#include "plan/method.h"
#include "stats/sort.h"

/* Rates are sums of rounded weights, and one that equals a cut-off must not fall on either side by chance. */
static const double ROUNDING = 1e-12;

const char *const support_names[] = {"cautious", "insufficient", "conditional", "strong", NULL};

static gboolean rule_fits(Rule rule, const Ragged *eligible)
{
    if (eligible->count == 1)
        return ragged_length(eligible, 0) >= 2 * rule.size;
    size_t holding = 0;
    for (size_t i = 0; i < eligible->count; i++)
        holding += ragged_length(eligible, i) >= rule.size;
    return holding >= 2 && (holding >= (size_t)method()->least_blocks || 2 * holding >= eligible->count);
}

static Rule choose_rule(const Ragged *eligible)
{
    Rule rule = {0};
    for (char **name = method()->rules; *name; name++)
        if (rule_parse(*name, &rule, NULL) && (eligible->count == 0 || rule_fits(rule, eligible)))
            break;
    return rule;
}

static Ragged *cut_into_pieces(const Ragged *eligible, size_t size)
{
    size_t count = size ? ragged_total(eligible) / size : 0;
    Ragged *pieces = ragged_new(count, count * size);
    memcpy(pieces->values, eligible->values, count * size * sizeof(double));
    for (size_t i = 0; i < count; i++)
        ragged_close_block(pieces, size, eligible->origin[0]);
    return pieces;
}

Estimates *estimates_new(const Series *series, Lens lens)
{
    Estimates *estimates = g_new0(Estimates, 1);
    lens.metric = metric_resolve(lens.metric, series);
    estimates->series = series;
    estimates->eligible = metric_values(series, lens.metric, lens.phase);
    if (lens.rule.kind == RULE_AUTO)
        lens.rule = choose_rule(estimates->eligible);
    estimates->lens = lens;
    if (estimates->eligible->count == 1)
        estimates->pieces = cut_into_pieces(estimates->eligible, lens.rule.size);
    const Ragged *blocks = estimates->pieces ? estimates->pieces : estimates->eligible;
    estimates->windows = rule_windows(lens.rule, metric_table[lens.metric].is_rate, blocks);
    estimates->executions = g_new(double, estimates->windows->count + 1);
    for (size_t i = 0; i < estimates->windows->count; i++)
        estimates->executions[i] =
            block_execution_key(series->blocks->pdata[blocks->origin[estimates->windows->origin[i]]]);
    return estimates;
}

void estimates_free(Estimates *estimates)
{
    if (!estimates)
        return;
    ragged_free(estimates->eligible);
    ragged_free(estimates->pieces);
    ragged_free(estimates->windows);
    g_free(estimates->executions);
    g_free(estimates);
}

gboolean estimates_exact(const Estimates *estimates, Pairing pairing, const double *thresholds, size_t count,
                         double *rates)
{
    if (pairing == PAIRING_RANDOM_SPLIT)
        return FALSE;
    g_autoptr(Pairs) pairs = pairs_new(estimates->windows, pairing, estimates->executions);
    pairs_rates(pairs, thresholds, count, rates);
    return pairs_exist(pairs);
}

static double median_block_length(const Ragged *blocks)
{
    g_autofree double *lengths = g_new(double, blocks->count + 1);
    for (size_t i = 0; i < blocks->count; i++)
        lengths[i] = (double)ragged_length(blocks, i);
    return blocks->count ? summary_median(lengths, blocks->count) : 0;
}

double *estimates_draw(const Estimates *estimates, Pairing pairing, size_t draws, int seed, Draw *first)
{
    const Identity *id = &estimates->series->id;
    const Lens *lens = &estimates->lens;
    g_autoptr(GRand) random =
        random_stream(seed, "%s\n%s\n%s\n%d %s %d %s %s", id->context, id->condition, id->scenario, id->threads,
                      metric_table[lens->metric].name, phase_skip(lens->phase, estimates->series),
                      rule_name(lens->rule).s, pairing_names[pairing]);
    g_autofree double *differences = g_new(double, draws + 1);
    const Ragged *eligible = estimates->eligible;
    if (pairing == PAIRING_RANDOM_SPLIT) {
        size_t size = lens->rule.size ? lens->rule.size : (size_t)median_block_length(eligible);
        return pairing_split_draws(eligible->values, ragged_total(eligible), lens->rule,
                                   metric_table[lens->metric].is_rate, size, random, differences, draws)
                   ? g_steal_pointer(&differences)
                   : NULL;
    }
    g_autoptr(Pairs) pairs = pairs_new(estimates->windows, pairing, estimates->executions);
    if (!pairs_exist(pairs))
        return NULL;
    for (size_t i = 0; i < draws; i++) {
        Draw draw = pairs_draw(pairs, random);
        differences[i] = draw.difference;
        if (first && i == 0)
            *first = draw;
    }
    return g_steal_pointer(&differences);
}

double estimates_rate(const Estimates *estimates, Pairing pairing, double threshold)
{
    double rate = NAN;
    if (pairing != PAIRING_RANDOM_SPLIT)
        return estimates_exact(estimates, pairing, &threshold, 1, &rate) ? rate : NAN;
    g_autofree double *differences = estimates_draw(estimates, pairing, method()->draws, method()->seed, NULL);
    return differences ? pairing_drawn_rate(differences, method()->draws, threshold) : NAN;
}

static double observations_in_an_execution(const Series *series, const Ragged *eligible)
{
    g_autofree double *values = g_new(double, eligible->count + 1);
    for (size_t i = 0; i < eligible->count; i++)
        values[i] = block_execution_key(series->blocks->pdata[eligible->origin[i]]);
    g_autofree Tagged *sorted = sort_with_positions(values, eligible->count);
    size_t executions = 0;
    for (size_t i = 0; i < eligible->count; i++) {
        if (i == 0 || sorted[i].value != sorted[i - 1].value)
            values[executions++] = 0;
        values[executions - 1] += (double)ragged_length(eligible, sorted[i].tag);
    }
    return executions ? floor(summary_median(values, executions)) : 0;
}

static double cv_of_block_means(const Ragged *eligible, double mean)
{
    g_autofree double *means = g_new(double, eligible->count + 1);
    for (size_t i = 0; i < eligible->count; i++)
        means[i] = summary_mean(ragged_block(eligible, i), ragged_length(eligible, i));
    return mean != 0 ? summary_of(means, eligible->count).sd / fabs(mean) : NAN;
}

double analysis_required(double cv, double threshold)
{
    return planning_required(planning_z(method()->alpha, method()->power), cv, threshold);
}

double analysis_detectable(double cv, double observations)
{
    return planning_detectable(planning_z(method()->alpha, method()->power), cv, observations);
}

Analysis *analysis_new(const Series *series, Lens lens)
{
    Analysis *analysis = g_new0(Analysis, 1);
    Estimates *estimates = analysis->estimates = estimates_new(series, lens);
    const Ragged *eligible = estimates->eligible;
    analysis->pool = pool_new(estimates->windows, NULL, estimates->windows->count);
    analysis->summary = summary_of(eligible->values, ragged_total(eligible));
    analysis->blocks = estimates->pieces ? 1 : estimates->windows->count;
    analysis->block_cv = cv_of_block_means(eligible, analysis->summary.mean);
    analysis->n_obs = observations_in_an_execution(series, eligible);
    analysis->mdd = analysis_detectable(analysis->summary.cv, analysis->n_obs);
    analysis->noise_floor = estimates->pieces ? NAN : pool_noise_floor(analysis->pool, method()->floor_rate);
    analysis->span = span_sampled(series);
    return analysis;
}

void analysis_free(Analysis *analysis)
{
    if (!analysis)
        return;
    estimates_free(analysis->estimates);
    pool_free(analysis->pool);
    g_free(analysis);
}

static double stricter_threshold(const Analysis *analysis, double threshold)
{
    if (isnan(analysis->span))
        return NAN;
    return threshold * (analysis->span < method()->lasting_span ? method()->short_share : method()->long_share);
}

Verdict analysis_verdict(const Analysis *analysis, double threshold)
{
    const Method *cuts = method();
    const Summary *summary = &analysis->summary;
    double stricter = stricter_threshold(analysis, threshold);
    Verdict verdict = {
        threshold,
        pool_rate(analysis->pool, threshold),
        analysis->estimates->pieces ? NAN : pool_standard_error(analysis->pool, threshold),
        analysis_required(summary->cv, threshold),
        analysis_required(analysis->block_cv, threshold),
        stricter,
        isnan(stricter) ? NAN : pool_rate(analysis->pool, stricter),
        SUPPORT_STRONG,
        0,
    };
    if (verdict.rate + 2 * fmax(verdict.se, 0) > cuts->strong_rate + ROUNDING)
        verdict.missed |= MISS_RATE;
    if (analysis->blocks < (size_t)cuts->strong_blocks)
        verdict.missed |= MISS_BLOCKS;
    if (analysis->n_obs < verdict.n_req)
        verdict.missed |= MISS_OBSERVATIONS;
    if (summary->n > 1 && summary->least_gap > threshold * summary->median / 2)
        verdict.missed |= MISS_CLOCK;
    if (verdict.stricter_rate > cuts->strong_rate + ROUNDING)
        verdict.missed |= MISS_LASTING;

    if (verdict.rate > cuts->cautious_rate + ROUNDING)
        verdict.support = SUPPORT_CAUTIOUS;
    else if (analysis->blocks < (size_t)cuts->least_blocks || (verdict.missed & MISS_CLOCK))
        verdict.support = SUPPORT_INSUFFICIENT;
    else if (verdict.missed)
        verdict.support = SUPPORT_CONDITIONAL;
    return verdict;
}

gboolean analysis_at_idle(Metric metric, const Summary *summary)
{
    return metric == METRIC_ENERGY && summary->median == 0;
}

const char *analysis_confidence(Metric metric, const Summary *summary)
{
    if (analysis_at_idle(metric, summary) || !(summary->cv < method()->medium_cv))
        return "LOW";
    return summary->cv < method()->high_cv ? "HIGH" : "MEDIUM";
}
