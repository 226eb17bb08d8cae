#include "stats/rule.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "stats/summary.h"

static const char *const kind_names[] = {"auto", "mean", "median", "min", NULL};

gboolean rule_parse(const char *text, Rule *rule, GError **error)
{
    if (text_same_name(text, "single")) {
        *rule = (Rule){RULE_MEAN, 1};
        return TRUE;
    }
    g_auto(GStrv) parts = g_strsplit(text, "-", 2);
    int kind = g_strv_length(parts) == 2 ? text_index(parts[0], kind_names) : -1;
    guint64 size = RULE_WHOLE_BLOCK;
    if (kind <= RULE_AUTO || !(text_same_name(parts[1], "all") ||
                               g_ascii_string_to_unsigned(parts[1], 10, 1, RULE_LARGEST_WINDOW, &size, NULL)))
        return fail_input(error, "unknown rule '%s'; use single, mean-K, median-K or min-K, where K is 1 to %d or all",
                          text, RULE_LARGEST_WINDOW);
    *rule = (Rule){(RuleKind)kind, size};
    return TRUE;
}

ShortText rule_name(Rule rule)
{
    if (rule.kind == RULE_MEAN && rule.size == 1)
        return (ShortText){"single"};
    if (rule.size == RULE_WHOLE_BLOCK)
        return format_short("%s-all", kind_names[rule.kind]);
    return format_short("%s-%zu", kind_names[rule.kind], rule.size);
}

ShortText rule_phrase(Rule rule)
{
    const char *kind = rule.kind == RULE_BEST ? "best" : kind_names[rule.kind];
    if (rule.size == 1)
        return (ShortText){"single observation"};
    if (rule.size == RULE_WHOLE_BLOCK)
        return format_short("%s of the block", kind);
    return format_short("%s of %zu", kind, rule.size);
}

double rule_reduce(Rule rule, gboolean higher_is_better, const double *values, size_t count)
{
    if (count == 0)
        return NAN;
    if (rule.kind == RULE_BEST)
        return higher_is_better ? gsl_stats_max(values, 1, count) : gsl_stats_min(values, 1, count);
    return rule.kind == RULE_MEDIAN ? summary_median(values, count) : summary_mean(values, count);
}

/* Each window is summed afresh: a running sum would leave residue where a window is all zeros. */
static void slide_mean(const double *restrict values, size_t windows, size_t size, double *restrict means)
{
    memcpy(means, values, windows * sizeof *means);
    for (size_t offset = 1; offset < size; offset++)
        for (size_t i = 0; i < windows; i++)
            means[i] += values[i + offset];
    for (size_t i = 0; i < windows; i++)
        means[i] /= (double)size;
}

/* Swaps LEAVING for ENTERING in SORTED[1..SIZE], which infinities flank. It has no branch to mispredict. */
static inline void replace_sorted(double *sorted, size_t size, double leaving, double entering)
{
    double below = -INFINITY;
    for (size_t i = 1; i <= size; i++) {
        double kept = sorted[i + (sorted[i] >= leaving)];
        double capped = MIN(kept, entering);
        sorted[i] = MAX(below, capped);
        below = kept;
    }
}

/* Gives the mean of the order statistics LOW and HIGH, counted from 1, of each window. */
static void slide_ranks(const double *values, size_t count, size_t size, size_t low, size_t high, double *estimates)
{
    double sorted[RULE_LARGEST_WINDOW + 2];
    size = CLAMP(size, 1, RULE_LARGEST_WINDOW);
    for (size_t i = 0; i < size + 2; i++)
        sorted[i] = INFINITY;
    for (size_t i = 0; i < count; i++) {
        replace_sorted(sorted, MIN(i + 1, size), i < size ? INFINITY : values[i - size], values[i]);
        if (i + 1 >= size)
            estimates[i + 1 - size] = (sorted[low] + sorted[high]) / 2;
    }
}

Ragged *rule_windows(Rule rule, gboolean higher_is_better, const Ragged *blocks)
{
    Ragged *windows = ragged_new(blocks->count, ragged_total(blocks));
    size_t best = higher_is_better ? rule.size : 1;
    for (size_t block = 0; block < blocks->count; block++) {
        const double *values = ragged_block(blocks, block);
        size_t length = ragged_length(blocks, block);
        if (length < rule.size)
            continue;
        size_t count = rule.size == RULE_WHOLE_BLOCK ? 1 : length - rule.size + 1;
        double *estimates = ragged_end(windows);
        if (rule.size == RULE_WHOLE_BLOCK)
            *estimates = rule_reduce(rule, higher_is_better, values, length);
        else if (rule.kind == RULE_MEDIAN)
            slide_ranks(values, length, rule.size, (rule.size + 1) / 2, rule.size / 2 + 1, estimates);
        else if (rule.kind == RULE_BEST)
            slide_ranks(values, length, rule.size, best, best, estimates);
        else
            slide_mean(values, count, rule.size, estimates);
        ragged_close_block(windows, count, block);
    }
    return windows;
}
