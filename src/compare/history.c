#include "compare/history.h"

#include <gsl/gsl_cdf.h>

#include "base/doubles.h"
#include "base/each.h"
#include "stats/significance.h"
#include "stats/steps.h"
#include "stats/summary.h"

enum { LEAST_IN_A_LEVEL = 5, LEAST_TO_CONFIRM = 4, FLOOR_REACH = 5, LEAST_IN_A_SUITE = 3 };

/* How many SDs each of the newest one, two or more values must lie beyond their level. */
static const double NEWEST_BEYOND[HISTORY_NEWEST] = {6, 3, 2.5, 2, 2};
static const double MEDIAN_EFFICIENCY = 2 / G_PI, MAD_EFFICIENCY = 0.37;
static const double CONFIRMING_ERRORS = 3;      /* standard errors that a step must measure */
static const double CONFIRMING_ADVANTAGE = 2.5; /* SDs by which it must fit better than a line */

typedef struct {
    const Track *track;
    double margin, sd;
    double widening; /* for an SD that is itself estimated */
    double likeness; /* the factor by which like neighbours make an error larger */
    GArray *steps;
} Analysis;

static double median_cost(const Track *track, size_t start, size_t end)
{
    return summary_median(doubles_of(track->costs) + start, end - start);
}

static void add_step(const Analysis *analysis, size_t start, size_t at, size_t end, gboolean confirmed)
{
    const Track *track = analysis->track;
    Step step = {track, at, end, median_cost(track, start, at), median_cost(track, at, end), .benchmarks = 1};
    step.change = measure_log(&track->measure, step.after) - measure_log(&track->measure, step.before);
    double error = analysis->likeness * analysis->sd *
                   sqrt((1 / (double)(at - start) + 1 / (double)(end - at)) / MEDIAN_EFFICIENCY);
    step.low = step.change - 1.96 * analysis->widening * error;
    step.high = step.change + 1.96 * analysis->widening * error;
    step.finding = step.change > 0 ? FINDING_SLOWER : FINDING_FASTER;
    if (!confirmed || fabs(step.change) < CONFIRMING_ERRORS * error)
        step.finding = FINDING_SUSPECT;
    if (fabs(step.change) > analysis->margin)
        g_array_append_val(analysis->steps, step);
}

static void add_drift(const Analysis *analysis, const Level *level)
{
    double reach =
        1.96 * analysis->widening * analysis->sd * sqrt(12 / (double)(level->end - level->start) / MEDIAN_EFFICIENCY);
    Step step = {analysis->track,
                 level->start,
                 level->end,
                 exp(level->median - level->drift / 2),
                 exp(level->median + level->drift / 2),
                 level->drift,
                 level->drift - reach,
                 level->drift + reach,
                 FINDING_DRIFT,
                 1};
    g_array_append_val(analysis->steps, step);
}

/* How many of the newest values have all left the level of the others; or 0. */
static size_t count_departed(const Analysis *analysis, const double *residuals, const Level *level)
{
    for (size_t count = HISTORY_NEWEST; count > 0; count--) {
        if (level->start + LEAST_IN_A_LEVEL + count > level->end)
            continue;
        double centre = summary_median(residuals + level->start, level->end - level->start - count);
        double beyond = fmax(NEWEST_BEYOND[count - 1] * analysis->widening * analysis->sd, analysis->margin);
        size_t above = 0;
        size_t below = 0;
        for (size_t at = level->end - count; at < level->end; at++) {
            above += residuals[at] - centre > beyond;
            below += centre - residuals[at] > beyond;
        }
        if (MAX(above, below) == count)
            return count;
    }
    return 0;
}

static double floor_of(const double *residuals, size_t count)
{
    g_autoptr(GArray) gaps = doubles_new();
    for (size_t later = 1; later < count; later++)
        for (size_t earlier = later - MIN(later, FLOOR_REACH); earlier < later; earlier++)
            g_array_append_vals(gaps, &(double){fabs(residuals[later] - residuals[earlier])}, 1);
    return count < LEAST_IN_A_LEVEL ? NAN : expm1(summary_quantile(doubles_of(gaps), gaps->len, 0.95));
}

/* A count that stays the same for runs of results changes exactly where it differs, however short they are. */
static gboolean add_exact_steps(const Analysis *analysis)
{
    const double *costs = doubles_of(analysis->track->costs);
    size_t count = analysis->track->costs->len;
    size_t changes = 0;
    for (size_t at = 1; at < count; at++)
        changes += costs[at] != costs[at - 1];
    if (!analysis->track->measure.is_count || changes > 1 + count / 10)
        return FALSE;
    for (size_t at = 1, end = 1; at < count; at = end) {
        while (end < count && costs[end] == costs[at])
            end++;
        add_step(analysis, at - 1, at, end, TRUE);
    }
    return TRUE;
}

/* From the lag-1 autocorrelation of the residuals, with outliers drawn in. */
static double likeness_of(const double *residuals, size_t count, double sd)
{
    double products = 0;
    double squares = 0;
    double previous = 0;
    for (size_t i = 0; i < count; i++) {
        double residual = CLAMP(residuals[i], -2 * sd, 2 * sd);
        products += residual * previous;
        squares += residual * residual;
        previous = residual;
    }
    return products > 0 ? sqrt((squares + products) / (squares - products)) : 1;
}

/* Returns the track's floor. */
static double analyse(const Track *track, double margin, GArray *steps)
{
    size_t count = track->costs->len;
    g_autofree double *logs = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        logs[i] = measure_log(&track->measure, doubles_of(track->costs)[i]);
    Analysis analysis = {track, log1p(margin), 0, 1, 1, steps};
    if (add_exact_steps(&analysis))
        return 0;
    g_autoptr(GArray) levels = steps_find_levels(logs, count, analysis.margin);
    g_autofree double *residuals = steps_residuals(logs, levels);
    analysis.sd = robust_sd(residuals, count, 0);
    analysis.widening = gsl_cdf_tdist_Qinv(0.025, fmax(MAD_EFFICIENCY * (double)count, 2)) / 1.96;
    analysis.likeness = likeness_of(residuals, count, analysis.sd);
    const Level *last = &g_array_index(levels, Level, levels->len - 1);
    size_t departed = count_departed(&analysis, residuals, last);
    for (const Level *level = &g_array_index(levels, Level, 0); level <= last; level++) {
        if (level->drift != 0)
            add_drift(&analysis, level);
        if (level->start == 0)
            continue;
        /* Beside a drift, only the nearest values tell of the level. */
        size_t start = level[-1].drift == 0 ? level[-1].start : level->start - 3;
        size_t end = level->drift == 0 ? level->end - (level == last ? departed : 0) : level->start + 3;
        guint before = steps->len;
        double advantage = steps_advantage(logs + start, end - start, level->start - start);
        gboolean is_sharp = advantage >= CONFIRMING_ADVANTAGE * analysis.sd;
        add_step(&analysis, start, level->start, end, is_sharp && count - level->start >= LEAST_TO_CONFIRM);
        const Step *added = steps->len > before ? &g_array_index(steps, Step, before) : NULL;
        if (added && (level[-1].drift != 0 || level->drift != 0) && fabs(added->change) < 3 * analysis.sd)
            g_array_set_size(steps, before);
    }
    if (departed)
        add_step(&analysis, last->drift == 0 ? last->start : count - departed - 3, count - departed, count,
                 departed >= LEAST_TO_CONFIRM);
    return floor_of(residuals, count - departed);
}

static guint result_of(const Step *step)
{
    return g_array_index(step->track->results, guint, step->at);
}

static int newest_first(const void *first, const void *second)
{
    const Step *a = first;
    const Step *b = second;
    if (result_of(a) != result_of(b))
        return result_of(a) > result_of(b) ? -1 : 1;
    if (a->benchmarks != b->benchmarks)
        return a->benchmarks > b->benchmarks ? -1 : 1;
    return (a->change < b->change) - (a->change > b->change);
}

static gboolean goes_with(const Step *step, const Step *other)
{
    return other->benchmarks == 1 && other->track->is_main && abs((int)result_of(other) - (int)result_of(step)) <= 1 &&
           (other->change > 0) == (step->change > 0) &&
           (other->finding == FINDING_DRIFT) == (step->finding == FINDING_DRIFT);
}

static int by_change(const void *first, const void *second)
{
    double gap = (*(Step *const *)first)->change - (*(Step *const *)second)->change;
    return (gap > 0) - (gap < 0);
}

/* The middle one of the MEMBERS comes to stand for those of about its size, which are left with no benchmarks. */
static void join(GPtrArray *members, guint result, guint least)
{
    g_ptr_array_sort(members, by_change);
    double common = ((const Step *)members->pdata[members->len / 2])->change;
    g_autoptr(GPtrArray) alike = g_ptr_array_new();
    Step *standing = NULL;
    FOR_EACH (Step, step, members) {
        if (fabs(step->change - common) > fmax(fabs(common) / 2, step->high - step->change))
            continue;
        g_ptr_array_add(alike, step);
        if (result_of(step) == result && (!standing || fabs(step->change - common) < fabs(standing->change - common)))
            standing = step;
    }
    if (!standing || alike->len < least)
        return;
    FOR_EACH (Step, step, alike)
        step->benchmarks = step == standing ? alike->len : 0;
}

/* Noise may place a step one result early or late, so those join the result that has the most. */
static void join_suite_steps(const History *history)
{
    guint results = history->timeline->results->len;
    g_autofree guint *present = g_new0(guint, results);
    g_autofree guint *stepping = g_new0(guint, results + 2); /* from 1 */
    FOR_EACH (Track, track, history->timeline->tracks)
        for (guint i = 0; track->is_main && i < track->results->len; i++)
            present[g_array_index(track->results, guint, i)]++;
    Step *steps = (Step *)(void *)history->steps->data;
    for (guint i = 0; i < history->steps->len; i++)
        stepping[result_of(&steps[i]) + 1] += steps[i].track->is_main;
    for (guint i = 0; i < history->steps->len; i++) {
        guint result = result_of(&steps[i]);
        const guint *around = stepping + result;
        guint least = MAX(present[result] / 2 + 1, LEAST_IN_A_SUITE);
        gboolean is_tried =
            i > 0 && result_of(&steps[i - 1]) == result && (steps[i - 1].change > 0) == (steps[i].change > 0);
        if (is_tried || around[0] + around[1] + around[2] < least || around[1] < MAX(around[0], around[2]))
            continue;
        g_autoptr(GPtrArray) members = g_ptr_array_new();
        for (guint other = 0; other < history->steps->len; other++)
            if (goes_with(&steps[i], &steps[other]))
                g_ptr_array_add(members, &steps[other]);
        if (members->len >= least)
            join(members, result, least);
    }
    guint kept = 0;
    for (guint i = 0; i < history->steps->len; i++)
        if (steps[i].benchmarks > 0)
            steps[kept++] = steps[i];
    g_array_set_size(history->steps, kept);
}

static gboolean is_in_newest(const History *history, const Track *track)
{
    return g_array_index(track->results, guint, track->results->len - 1) + 1 == history->timeline->results->len;
}

History *history_new(Timeline *timeline, SavedRule rule)
{
    History *history = g_new(History, 1);
    *history = (History){timeline, rule, g_array_new(FALSE, FALSE, sizeof(Step)),
                         .floors = g_new(double, timeline->tracks->len + 1)};
    for (guint i = 0; i < timeline->tracks->len; i++) {
        const Track *track = timeline->tracks->pdata[i];
        history->floors[i] = analyse(track, rule.margin, history->steps);
        history->benchmarks += track->is_main;
        history->too_short +=
            track->is_main && is_in_newest(history, track) && track->costs->len < HISTORY_LEAST_RESULTS;
    }
    g_array_sort(history->steps, newest_first);
    join_suite_steps(history);
    g_array_sort(history->steps, newest_first);
    return history;
}

void history_free(History *history)
{
    if (!history)
        return;
    timeline_free(history->timeline);
    g_array_unref(history->steps);
    g_free(history->floors);
    g_free(history);
}

Proof history_proof(const History *history)
{
    Proof proof = PROOF_PROVED;
    for (guint i = 0; i < history->steps->len; i++) {
        const Step *step = &g_array_index(history->steps, Step, i);
        size_t count = step->track->costs->len;
        gboolean lasts = is_in_newest(history, step->track) && step->end == count;
        gboolean is_new = step->finding == FINDING_DRIFT || step->at + HISTORY_NEWEST >= count;
        if (!lasts || !is_new || step->change < 0)
            continue;
        if (step->finding == FINDING_SLOWER)
            return PROOF_REFUTED;
        proof = PROOF_UNDECIDED;
    }
    return proof;
}

char *history_obstacle(const History *history)
{
    const GPtrArray *results = history->timeline->results;
    const Result *newest = results->pdata[results->len - 1];
    if (newest->failed->len > 0)
        return g_strdup_printf("'%s' failed in %s", (const char *)newest->failed->pdata[0], newest->name);
    FOR_EACH (Track, track, history->timeline->tracks)
        if (is_in_newest(history, track) && track->costs->len >= HISTORY_LEAST_RESULTS)
            return NULL;
    return g_strdup_printf("no benchmark of %s has %d earlier results%s to be judged against", newest->name,
                           HISTORY_LEAST_RESULTS - 1, history->timeline->machines > 1 ? " from its machine" : "");
}
