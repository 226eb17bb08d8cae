/* Figures of one series. */
#include "audit/dependence.h"
#include "audit/groups.h"
#include "base/each.h"
#include "model/facts.h"
#include "present/figures.h"

enum { CURVE_STEPS = 48, HISTOGRAM_BINS = 40, MOST_POINTS = 20000 };

static Figure *titled(FigureStyle style, const Subject *subject, const char *title)
{
    Figure *figure = figure_new(style, "%s", title);
    figure->subject = series_label(subject->series, subject->study);
    figure->y_unit = metric_unit(subject->lens.metric, subject->series);
    return figure;
}

static void frame_curve(Figure *figure, double threshold)
{
    figure->x_unit = figure->y_unit = UNIT_SHARE;
    figure->x_label = "threshold";
    figure->x_mark = threshold;
    figure->y_least = 0;
    figure->y_most = 1;
}

static void add_curve(Figure *figure, const char *name, const Pool *pool, double end)
{
    for (int step = 0; step <= CURVE_STEPS && !isnan(pool_rate(pool, 2)); step++)
        trace_add(figure_trace(figure, name), end * step / CURVE_STEPS, pool_rate(pool, end * step / CURVE_STEPS));
}

static double curve_end(double threshold, double noise_floor)
{
    return MIN(ceil(fmax(1.25 * threshold, 1.2 * noise_floor) * 20 + 1e-9) / 20, 2);
}

Figure *figure_exceedance(const Analysis *analysis, double threshold)
{
    Figure *figure = figure_new(FIGURE_LINES, "The exact rate against the threshold");
    frame_curve(figure, threshold);
    add_curve(figure, "rate", analysis->pool, curve_end(threshold, analysis->noise_floor));
    return figure;
}

static Figure *exceedance_by_rule(const Subject *subject)
{
    enum { RULES_SHOWN = 5 };
    Figure *figure = titled(FIGURE_LINES, subject, "Exceedance for each rule");
    frame_curve(figure, subject->threshold);
    figure_caption(figure,
                   "How often identical runs differ by more than each threshold. Curves that stay together mean "
                   "that averaging within a block does not help.");
    double end = NAN;
    for (const Rule *rule = query_usual_rules; rule < query_usual_rules + RULES_SHOWN; rule++) {
        g_autoptr(Estimates) estimates =
            estimates_new(subject->series, (Lens){subject->lens.metric, subject->lens.phase, *rule});
        g_autoptr(Pool) pool = pool_new(estimates->windows, NULL, estimates->windows->count);
        end = isnan(end) ? curve_end(subject->threshold, pool_noise_floor(pool, 0.05)) : end;
        add_curve(figure, rule_name(*rule).s, pool, end);
    }
    return figure;
}

Figure *figure_pairings(const Subject *subject)
{
    Figure *figure =
        titled(FIGURE_BARS, subject, format_short("Pairings at %s", format_percent(subject->threshold).s).s);
    figure->y_unit = UNIT_SHARE;
    g_autoptr(Estimates) estimates = estimates_new(subject->series, subject->lens);
    figure_caption(figure,
                   "The rate under each way of pairing, for the %s. The random split ignores blocks, and so "
                   "tends to flatter.",
                   rule_phrase(estimates->lens.rule).s);
    for (int pairing = 0; pairing < PAIRING_COUNT; pairing++)
        figure_bar(figure, pairing_names[pairing], "rate", estimates_rate(estimates, pairing, subject->threshold));
    return figure;
}

static Figure *by_threads(const Subject *subject, Statistic statistic, const char *title)
{
    Figure *figure = titled(FIGURE_BARS, subject, title);
    const Identity *id = &subject->series->id;
    FOR_EACH (Series, other, subject->all)
        if (other->id.scenario == id->scenario && other->id.context == id->context &&
            other->id.condition == id->condition)
            figure_bar(figure,
                       other->id.threads ? format_short("%s%s", format_counted(other->id.threads, "thread").s,
                                                        series_oversubscribed(other) ? ", oversubscribed" : "")
                                               .s
                                         : "threads not set",
                       "", statistic(other, subject->lens, NAN));
    figure_caption(figure, "%s",
                   figure->categories->len > 1
                       ? "More threads often buy speed with noise."
                       : "One thread count was measured; add others in Setup, or with --threads 1,2.");
    return figure;
}

static Figure *median_by_threads(const Subject *subject)
{
    return by_threads(subject, statistic_median, "Median by thread count");
}

static Figure *cv_by_threads(const Subject *subject)
{
    Figure *figure = by_threads(subject, statistic_cv, "CV by thread count");
    figure->y_unit = UNIT_SHARE;
    return figure;
}

static Figure *observations_in_order(const Subject *subject)
{
    static const char *const names[] = {"odd blocks", "even blocks", "excluded"};
    Figure *figure = titled(FIGURE_POINTS, subject, "Observations in order");
    figure->x_label = "observation";
    figure_caption(figure,
                   "Each block in turn. Steps between blocks are noise that averaging within a block cannot remove.");
    g_autoptr(Ragged) all = metric_values(subject->series, subject->lens.metric, 0);
    size_t skip = phase_skip(subject->lens.phase, subject->series);
    size_t stride = ragged_total(all) / MOST_POINTS + 1;
    for (size_t block = 0; block < all->count; block++) {
        for (size_t i = 0; i < ragged_length(all, block); i += stride) {
            Trace *trace = figure_trace(figure, names[i < skip ? 2 : block % 2]);
            trace->faint = i < skip;
            trace_add(trace, (double)(all->start[block] + i + 1), ragged_block(all, block)[i]);
        }
    }
    return figure;
}

static Figure *histogram(const Subject *subject)
{
    Figure *figure = titled(FIGURE_COLUMNS, subject, "Histogram");
    figure->x_unit = figure->y_unit;
    figure->y_unit = UNIT_COUNT;
    figure->x_label = metric_table[metric_resolve(subject->lens.metric, subject->series)].phrase;
    figure_caption(figure, "The eligible observations. Any far from the rest are counted in the end bins.");
    g_autoptr(Ragged) eligible = metric_values(subject->series, subject->lens.metric, subject->lens.phase);
    double low = 0;
    double high = 0;
    figure_usual_range(eligible->values, ragged_total(eligible), &low, &high);
    if (ragged_total(eligible))
        figure_histogram(figure, eligible->values, ragged_total(eligible), low, high, HISTOGRAM_BINS,
                         (const char *[]){"observations", NULL}, NAN);
    return figure;
}

Figure *figure_block_medians(const Subject *subject)
{
    Figure *figure = titled(FIGURE_POINTS, subject, "Block medians over time");
    figure_caption(figure, "Each point is the same work in a new process.");
    g_autoptr(Ragged) eligible = metric_values(subject->series, subject->lens.metric, subject->lens.phase);
    Block *const *blocks = (Block *const *)subject->series->blocks->pdata;
    gboolean timed = TRUE;
    FOR_EACH (Block, block, subject->series->blocks)
        timed = timed && !isnan(block->started);
    figure->x_unit = timed ? UNIT_SECONDS : UNIT_COUNT;
    figure->x_label = timed ? "since the first block" : "block";
    for (size_t i = 0; i < eligible->count; i++)
        trace_add(figure_trace(figure, "median"),
                  timed ? blocks[eligible->origin[i]]->started - blocks[0]->started : (double)eligible->origin[i] + 1,
                  summary_median(ragged_block(eligible, i), ragged_length(eligible, i)));
    return figure;
}

static Figure *ordering_screen(const Subject *subject)
{
    Figure *figure = titled(FIGURE_POINTS, subject, "Ordering screen");
    figure->y_unit = UNIT_CORRELATION;
    figure->x_label = "block";
    figure->y_least = -1;
    figure->y_most = 1;
    g_autoptr(Ragged) eligible = metric_values(subject->series, subject->lens.metric, subject->lens.phase);
    for (size_t i = 0; i < eligible->count; i++) {
        Ordering ordering = screen_values(ragged_block(eligible, i), ragged_length(eligible, i));
        trace_add(figure_trace(figure, "lag-1"), (double)eligible->origin[i] + 1, ordering.lag1);
        trace_add(figure_trace(figure, "trend (Kendall)"), (double)eligible->origin[i] + 1, ordering.kendall);
        figure->y_marks[0] = fmin(figure->y_marks[0], ordering.lag1_band);
    }
    figure->y_marks[1] = -figure->y_marks[0];
    Screens screens = screen_blocks(eligible);
    figure_caption(figure,
                   "Of %s screened, %s are flagged for lag-1 (outside the lines) and %s for a trend; chance "
                   "alone flags one in twenty.",
                   format_counted((double)screens.screened, "block").s, format_share(screens.lag1_share).s,
                   format_share(screens.trend_share).s);
    return figure;
}

static Figure *covariate_screen(const Subject *subject)
{
    Figure *figure = titled(FIGURE_BARS, subject, "Covariate screen");
    figure->y_unit = UNIT_CORRELATION;
    figure->y_least = -1;
    figure->y_most = 1;
    figure_caption(figure, "Spearman's rho with what was recorded beside each observation: association, not cause.");
    size_t count = 0;
    for (int covariate = COLUMN_PEAK_RSS; covariate < COLUMN_COUNT; covariate++)
        figure_bar(figure, column_names[covariate], "",
                   screen_covariate(subject->series, subject->lens.metric, subject->lens.phase, covariate, &count));
    return figure;
}

const FigureKind series_figures[] = {
    {"Rules", exceedance_by_rule, TRUE},
    {"Pairings", figure_pairings, TRUE},
    {"Median by threads", median_by_threads, TRUE},
    {"CV by threads", cv_by_threads, TRUE},
    {"Observations", observations_in_order, TRUE},
    {"Histogram", histogram, TRUE},
    {"Block medians", figure_block_medians, TRUE},
    {"Ordering", ordering_screen, TRUE},
    {"Covariates", covariate_screen, TRUE},
    {0},
};
