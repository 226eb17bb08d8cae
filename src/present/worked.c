#include "present/worked.h"

#include "base/paths.h"
#include "compare/comparison.h"
#include "model/facts.h"
#include "plan/method.h"
#include "present/comparison_figures.h"
#include "present/wording.h"
#include "record/reader.h"

typedef struct {
    const Subject *subject;
    const Series *series;
    const Analysis *analysis;
    const Estimates *estimates;
    Verdict verdict;
    Facts facts;
    Unit unit;
    ShortText threshold;
    double *differences; /* NULL if there are no pairs to draw */
    size_t draws;
    Draw pair; /* the first of them */
    GString *text;
} Working;

static void say(const Working *working, const char *format, ...) G_GNUC_PRINTF(2, 3);

static void say(const Working *working, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(working->text, format, arguments);
    va_end(arguments);
}

static Figure *bars(const char *title, Unit unit)
{
    Figure *figure = figure_new(FIGURE_BARS, "%s", title);
    figure->y_unit = unit;
    return figure;
}

static Figure *the_claim(const Working *working)
{
    double median = working->analysis->summary.median;
    double half = working->verdict.threshold / 2;
    say(working,
        "Someone says that a change made a difference of %s to the %s of %s. Could this machine show that much with no "
        "change at all?\nEach point above is the very same work, run again in a new process. The two lines are %s "
        "apart.",
        working->threshold.s, metric_table[working->estimates->lens.metric].phrase, working->series->id.scenario,
        working->threshold.s);
    Figure *figure = figure_block_medians(working->subject);
    figure->y_marks[0] = median * (1 - half);
    figure->y_marks[1] = median * (1 + half);
    return figure;
}

static Figure *the_record(const Working *working)
{
    const Facts *facts = &working->facts;
    double accepted = facts->attempts[STATUS_ACCEPTED];
    Figure *figure = bars("Attempts", UNIT_COUNT);
    figure_bar(figure, "planned", "", working->series->target);
    for (int status = 0; status < STATUS_COUNT; status++)
        figure_bar(figure, status_names[status], "", facts->attempts[status]);
    say(working, "The record has %s, in %s", format_counted(accepted, "observation").s,
        format_counted(working->series->blocks->len, "block").s);
    if (!isnan(working->series->target))
        say(working, accepted >= working->series->target ? ": all %s that were planned" : ", of %s planned",
            format_count(working->series->target).s);
    say(working,
        ". A block is one process, and an execution is a few blocks in a row, as one run of a benchmark "
        "script would make. The gate, which waits out other programs, deferred %s.\n",
        format_counted(facts->attempts[STATUS_DEFERRED], "attempt").s);
    if (facts->hashed == 1)
        say(working, "Only one output was hashed, which cannot show that the work was the same each time.");
    else if (facts->hashes == 1)
        say(working, "Every output had the same hash, so the work was the same each time: only the timing varied.");
    else if (facts->hashes)
        say(working, "The outputs had %u different hashes, so the work itself may have varied.", facts->hashes);
    else
        say(working, "No output hash was recorded, so that the work was the same each time is taken on trust.");
    return figure;
}

static Figure *the_phase(const Working *working)
{
    size_t skip = phase_skip(working->estimates->lens.phase, working->series);
    g_autoptr(Ragged) all = metric_values(working->series, working->estimates->lens.metric, 0);
    Figure *figure = figure_new(FIGURE_POINTS, "The first block");
    figure->y_unit = working->unit;
    figure->x_label = "observation";
    for (size_t i = 0; all->count && i < MIN(ragged_length(all, 0), 2000); i++) {
        Trace *trace = figure_trace(figure, i < skip ? "left out" : "kept");
        trace->faint = i < skip;
        trace_add(trace, (double)i + 1, all->values[i]);
    }
    say(working, "A process's first observations are often slow, as caches fill and libraries wake. The phase says "
                 "which count. ");
    if (skip)
        say(working, "This one leaves out the first %zu of each block, and keeps %s of %s.", skip,
            format_count((double)working->analysis->summary.n).s, format_count((double)ragged_total(all)).s);
    else
        say(working, "This one keeps all %s.", format_count((double)ragged_total(all)).s);
    say(working,
        "\nTheir CV, which is their standard deviation as a share of their mean, is %s; with every observation it is "
        "%s.",
        format_share(working->analysis->summary.cv).s, format_share(summary_cv(all->values, ragged_total(all))).s);
    return figure;
}

static Figure *two_windows(const Working *working)
{
    const Estimates *estimates = working->estimates;
    const Ragged *blocks = estimates->pieces ? estimates->pieces : estimates->eligible;
    Figure *figure = figure_new(FIGURE_POINTS, "Two blocks, side by side");
    figure->y_unit = working->unit;
    figure->x_label = "eligible observation";
    size_t numbers[2];
    for (size_t side = 0, x = 0; side < 2; side++) {
        size_t block = estimates->windows->origin[working->pair.block[side]];
        size_t first = working->pair.window[side];
        size_t end = estimates->lens.rule.size ? first + estimates->lens.rule.size : ragged_length(blocks, block);
        numbers[side] = (estimates->pieces ? block : blocks->origin[block]) + 1;
        figure->x_mark = (double)x + 0.5;
        for (size_t i = 0; i < ragged_length(blocks, block); i++) {
            gboolean inside = i >= first && i < end;
            Trace *trace = figure_trace(figure, inside ? format_short("window %c", "ab"[side]).s : "the rest");
            trace->faint = !inside;
            trace_add(trace, (double)++x, ragged_block(blocks, block)[i]);
        }
    }
    say(working,
        "Now pretend to compare two programs, when both are this one. Pick two %s at random, here %zu and %zu, and in "
        "each a window of observations in a row.\nThe rule turns a window into the number that you would report: the "
        "%s. Window a gives %s, and window b %s.",
        estimates->pieces ? "stretches of the one block" : "blocks", numbers[0], numbers[1],
        rule_phrase(estimates->lens.rule).s, format_value(working->unit, working->pair.estimate[0]).s,
        format_value(working->unit, working->pair.estimate[1]).s);
    return figure;
}

static Figure *their_difference(const Working *working)
{
    double a = working->pair.estimate[0];
    double b = working->pair.estimate[1];
    Figure *figure = bars("Two estimates of the same thing", working->unit);
    figure_bar(figure, "a", "", a);
    figure_bar(figure, "b", "", b);
    figure_bar(figure, "their gap", "", fabs(a - b));
    say(working, "D is their gap as a share of their average:\nD = |a - b| / ((a + b) / 2) = %s / %s = %s\n",
        format_value(working->unit, fabs(a - b)).s, format_value(working->unit, (a + b) / 2).s,
        format_share(working->pair.difference).s);
    say(working,
        exceedance_exceeds(working->pair.difference, working->verdict.threshold)
            ? "That is more than the %s claimed, though nothing changed. But one pair may be bad luck."
            : "That is within the %s claimed. But one pair may be good luck.",
        working->threshold.s);
    return figure;
}

static Figure *many_pairs(const Working *working)
{
    enum { BINS = 36 };
    double threshold = working->verdict.threshold;
    double bins_below =
        CLAMP(floor(BINS * threshold / fmax(1.3 * working->analysis->noise_floor, 1.5 * threshold)), 1, BINS);
    Figure *figure = figure_new(FIGURE_COLUMNS, "D of %s", format_counted((double)working->draws, "pair").s);
    figure->x_unit = UNIT_SHARE;
    figure->y_unit = UNIT_COUNT;
    figure->x_label = "D";
    figure->x_mark = threshold;
    figure_histogram(figure, working->differences, working->draws, 0, threshold / bins_below * BINS, BINS,
                     (const char *[]){"within the claim", "beyond it"}, threshold);
    double rate = pairing_drawn_rate(working->differences, working->draws, threshold);
    say(working, "So draw again, and again. Of %s so far, %s differed by more than %s: that is %s.",
        format_counted((double)working->draws, "pair").s, format_count(rate * (double)working->draws).s,
        working->threshold.s, format_share(rate).s);
    return figure;
}

static Figure *the_exact_rate(const Working *working)
{
    say(working, "There is no need to draw: counting every possible pair gives the exact rate, q. At %s, q = %s",
        working->threshold.s, format_share(working->verdict.rate).s);
    if (isnan(working->verdict.se))
        say(working, ".");
    else
        say(working,
            ", give or take %s with other blocks.\nThe curve is q for every threshold. It falls to %s at %s: the noise "
            "floor, below which a difference is hard to tell from none.",
            format_share(working->verdict.se).s, format_percent(method()->floor_rate).s,
            format_share(working->analysis->noise_floor).s);
    return figure_exceedance(working->analysis, working->verdict.threshold);
}

static Figure *ignoring_blocks(const Working *working)
{
    double split = estimates_rate(working->estimates, PAIRING_RANDOM_SPLIT, working->verdict.threshold);
    say(working,
        "Many tools pool all observations as if they were independent. Shuffling them so, and splitting at "
        "random, would have said %s instead of %s.\n%s",
        format_share(split).s, format_share(working->verdict.rate).s,
        split < 0.8 * working->verdict.rate
            ? "It flatters the machine: observations in one process are alike, so averaging them removes less noise "
              "than it seems to."
            : "Here that hides little: these blocks differ no more than their observations do.");
    return figure_pairings(working->subject);
}

static Figure *enough_observations(const Working *working)
{
    const Analysis *analysis = working->analysis;
    Figure *figure = bars("Observations a side", UNIT_COUNT);
    figure_bar(figure, "in one execution (n_obs)", "", analysis->n_obs);
    figure_bar(figure, "needed (n_req)", "", working->verdict.n_req);
    say(working,
        "At a CV of %s, a textbook test needs n_req = %s a side to detect %s. One execution has n_obs = %s, so the "
        "minimum difference that the test detects is mdd = %s.\n",
        format_share(analysis->summary.cv).s, format_counted(working->verdict.n_req, "observation").s,
        working->threshold.s, format_count(analysis->n_obs).s, format_share(analysis->mdd).s);
    say(working, "That test takes observations to be independent, and they seldom are.");
    if (!isnan(analysis->noise_floor))
        say(working, " So the answer is the noise floor of %s, not mdd.", format_share(analysis->noise_floor).s);
    say(working, " To detect %s from separate runs, average %s a side.", working->threshold.s,
        format_counted(working->verdict.blocks_req, "block").s);
    return figure;
}

static Figure *the_label(const Working *working)
{
    Figure *figure = bars("Where q stands", UNIT_SHARE);
    figure->y_most = fmax(working->verdict.rate, 2 * method()->cautious_rate);
    figure_bar(figure, "strong, up to", "", method()->strong_rate);
    figure_bar(figure, "cautious, beyond", "", method()->cautious_rate);
    figure_bar(figure, "this record", "", working->verdict.rate);
    if (verdict_may_not_last(&working->verdict)) {
        figure_bar(figure, format_short("and at %s", format_share(working->verdict.stricter).s).s, "",
                   working->verdict.stricter_rate);
        figure->y_most = fmax(figure->y_most, working->verdict.stricter_rate);
    }
    g_autofree char *subject =
        g_strdup_printf("A difference of %s in %s", working->threshold.s, working->series->id.scenario);
    g_autofree char *claim = wording_claim(working->analysis, &working->verdict, subject);
    g_autofree char *caveat = wording_caveat(working->analysis, &working->verdict);
    g_autofree char *advice = wording_advice(working->analysis, &working->verdict, working->subject->study);
    advice[strcspn(advice, "\n")] = '\0';
    say(working, "%s\n%s%s%s\n`noisefloor claim` words it in full.", claim, advice, *advice ? "\n" : "", caveat);
    return figure;
}

static Record *open_bundled(const char *name)
{
    g_autofree char *folder = path_of_conf(name);
    g_autoptr(Record) record = record_open(folder, NULL);
    return record && record_update(record, NULL) ? g_steal_pointer(&record) : NULL;
}

static Figure *the_cure(const Working *working)
{
    g_autoptr(Record) apart = open_bundled("example");
    g_autoptr(Record) paired = open_bundled("example-pairs");
    say(working, "Run both versions in turn, many times, so that slow spells fall on both.");
    Figure *figure = NULL;
    if (apart && paired) {
        g_autoptr(Analysis) analysis = analysis_new(apart->study->series->pdata[0], LENS_DEFAULT);
        g_autoptr(Comparison) comparison = comparison_of_record(paired);
        const Pair *pair = comparison->pairs->pdata[0];
        figure = comparison_narrowing(comparison, pair);
        say(working,
            " Above, PyTorch inference was compared with itself that way, under the same bursts of load that gave "
            "separate runs a floor of %s. After %s, in %s, the difference lay between %s and %s.",
            format_share(analysis->noise_floor).s, format_counted(pair->differences->len, "round").s,
            format_seconds(pair->rounds->seconds).s, format_value(UNIT_CHANGE, pair->primary.low).s,
            format_value(UNIT_CHANGE, pair->primary.high).s);
    }
    g_autofree char *command =
        wording_comparison(working->series->variant, working->series->rival, working->verdict.threshold);
    say(working, "\nFor this claim: %s", command);
    return figure ? figure : bars("", UNIT_PLAIN);
}

static const struct {
    const char *title;
    Figure *(*work)(const Working *working);
    gboolean needs_pairs;
} steps[WORKED_STEPS] = {
    {"The claim", the_claim, FALSE},
    {"Is the record complete, and the output repeatable?", the_record, FALSE},
    {"Which observations count", the_phase, FALSE},
    {"Two blocks, and a window in each", two_windows, TRUE},
    {"How far apart are they?", their_difference, TRUE},
    [WORKED_DRAWING_STEP] = {"Draw more pairs", many_pairs, TRUE},
    {"The exact rate", the_exact_rate, TRUE},
    {"What ignoring blocks would have said", ignoring_blocks, TRUE},
    {"Are there enough observations?", enough_observations, TRUE},
    [WORKED_LABEL_STEP] = {"The label and the sentence", the_label, FALSE},
    {"The cure: run in pairs", the_cure, FALSE},
};

const char *worked_title(int index)
{
    return steps[index].title;
}

Step *worked_step(const Subject *subject, int index, size_t draws)
{
    g_autoptr(Analysis) analysis = analysis_new(subject->series, subject->lens);
    Working working = {subject,
                       subject->series,
                       analysis,
                       analysis->estimates,
                       analysis_verdict(analysis, subject->threshold),
                       facts_of(subject->series),
                       metric_unit(subject->lens.metric, subject->series),
                       format_percent(subject->threshold),
                       .draws = draws,
                       .text = g_string_new(NULL)};
    g_autofree double *differences =
        estimates_draw(analysis->estimates, PAIRING_CROSS_BLOCK, draws, method()->seed, &working.pair);
    working.differences = differences;
    Step *step = g_new(Step, 1);
    *step = (Step){analysis->estimates->lens, .support = working.verdict.support};
    if (analysis->summary.n == 0 && steps[index].work == the_claim) {
        step->figure = bars("", UNIT_PLAIN);
        say(&working, "There is no eligible observation to judge a claim by. The next step shows what was attempted.");
    } else if (differences || !steps[index].needs_pairs) {
        step->figure = steps[index].work(&working);
    } else {
        step->figure = bars("", UNIT_PLAIN);
        say(&working, "This step needs two blocks that each hold a window for the %s, and there are not two yet.",
            rule_phrase(analysis->estimates->lens.rule).s);
    }
    step->text = g_string_free(working.text, FALSE);
    return step;
}

void step_free(Step *step)
{
    figure_free(step->figure);
    g_free(step->text);
    g_free(step);
}
