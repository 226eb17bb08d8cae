#include "stats/steps.h"

#include <math.h>
#include <string.h>

#include "base/random.h"
#include "stats/sort.h"
#include "stats/summary.h"

enum { LEAST_VALUES = 6, LEAST_ON_A_SIDE = 2, LEAST_IN_A_SPELL = 3 };
enum { PERMUTATIONS = 2000, EXACT_UP_TO = 40, MOST_PERMUTED = 1000 };
static const double STEP_ALPHA = 0.01, SPELL_ALPHA = 0.003;
static const double LINE_ADVANTAGE = 0.8; /* a line must leave no more than this share of what a step does */

/* A stretch of values, and how far its ranks stand out, in standard deviations. */
typedef struct {
    size_t start, end;
    double score;
} Stretch;

/* SUMS[i] is that of the first i ranks, less their mean. */
static void consider(Stretch *best, const double *sums, size_t count, size_t start, size_t end)
{
    double length = (double)(end - start);
    double sum = sums[end] - sums[start];
    double variance = length * ((double)count - length) * ((double)count + 1) / 12;
    if (sum * sum > best->score * best->score * variance)
        *best = (Stretch){start, end, fabs(sum) / sqrt(variance)};
}

/* A step sets the first values apart. A spell, such as a reverted regression, sets some in the middle apart. */
typedef struct {
    Stretch step, spell;
} Standouts;

static Standouts find_standouts(const double *ranks, size_t count)
{
    g_autofree double *sums = g_new0(double, count + 1);
    for (size_t i = 0; i < count; i++)
        sums[i + 1] = sums[i] + ranks[i] - (double)(count - 1) / 2;
    Standouts best = {0};
    for (size_t end = LEAST_ON_A_SIDE; end + LEAST_ON_A_SIDE <= count; end++)
        consider(&best.step, sums, count, 0, end);
    for (size_t length = LEAST_IN_A_SPELL; length < count; length += 1 + length / 8)
        for (size_t start = LEAST_ON_A_SIDE; start + length + LEAST_ON_A_SIDE <= count; start += 1 + length / 16)
            consider(&best.spell, sums, count, start, start + length);
    return best;
}

typedef struct {
    double step, spell;
} Critical;

static Critical permute(size_t count)
{
    g_autoptr(GRand) random = random_stream(0, "steps %zu", count);
    g_autofree int *order = g_new(int, count);
    g_autofree double *ranks = g_new(double, count);
    double steps[PERMUTATIONS];
    double spells[PERMUTATIONS];
    for (int i = 0; i < PERMUTATIONS; i++) {
        random_order(random, order, (int)count);
        for (size_t place = 0; place < count; place++)
            ranks[place] = order[place];
        Standouts found = find_standouts(ranks, count);
        steps[i] = found.step.score;
        spells[i] = found.spell.score;
    }
    return (Critical){summary_quantile(steps, PERMUTATIONS, 1 - STEP_ALPHA),
                      summary_quantile(spells, PERMUTATIONS, 1 - SPELL_ALPHA)};
}

/* Shuffled ranks depend on nothing but their count, and for many values hardly on that. */
static Critical critical_scores(size_t count)
{
    static GMutex lock;
    static Critical known[MOST_PERMUTED + 1];
    size_t size = MIN(count, EXACT_UP_TO);
    while (size < MIN(count, MOST_PERMUTED))
        size = MIN(2 * size, MOST_PERMUTED);
    g_mutex_lock(&lock);
    if (known[size].step == 0)
        known[size] = permute(size);
    g_mutex_unlock(&lock);
    return known[size];
}

/* From 0; equal values share their mean rank. */
static double *ranks_of(const double *values, size_t count)
{
    g_autofree Tagged *sorted = sort_with_positions(values, count);
    double *ranks = g_new0(double, count);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && sorted[end].value == sorted[start].value)
            end++;
        for (size_t i = start; i < end; i++)
            ranks[sorted[i].tag] = (double)(start + end - 1) / 2;
    }
    return ranks;
}

/* Element i is the sum of the distances from their median of the first i values, taken STRIDE apart. */
static double *running_deviations(const double *first, ptrdiff_t stride, size_t count)
{
    double *deviations = g_new0(double, count + 1);
    g_autofree double *sorted = g_new(double, count);
    for (size_t taken = 0; taken < count; taken++) {
        double value = first[stride * (ptrdiff_t)taken];
        size_t place = 0;
        for (size_t end = taken; place < end;) {
            size_t middle = (place + end) / 2;
            if (sorted[middle] < value)
                place = middle + 1;
            else
                end = middle;
        }
        if (taken > 0)
            deviations[taken + 1] =
                deviations[taken] + fmax(sorted[(taken - 1) / 2] - value, 0) + fmax(value - sorted[taken / 2], 0);
        memmove(sorted + place + 1, sorted + place, (taken - place) * sizeof *sorted);
        sorted[place] = value;
    }
    return deviations;
}

typedef struct {
    size_t at;
    double deviation;
} Cut;

static Cut best_cut(const double *values, size_t count)
{
    g_autofree double *before = running_deviations(values, 1, count);
    g_autofree double *after = running_deviations(values + count - 1, -1, count);
    Cut best = {count / 2, INFINITY};
    for (size_t at = LEAST_ON_A_SIDE; at + LEAST_ON_A_SIDE <= count; at++)
        if (before[at] + after[count - at] < best.deviation)
            best = (Cut){at, before[at] + after[count - at]};
    return best;
}

typedef struct {
    double change; /* from the first value to the last */
    double deviation;
} Line;

static Line fit_line(const double *values, size_t count)
{
    size_t half = (count + 1) / 2;
    g_autofree double *scratch = g_new(double, count);
    for (size_t i = 0; i + half < count; i++)
        scratch[i] = (values[i + half] - values[i]) / (double)half;
    double slope = summary_median(scratch, count - half);
    for (size_t i = 0; i < count; i++)
        scratch[i] = values[i] - slope * (double)i;
    g_autofree double *deviations = running_deviations(scratch, 1, count);
    return (Line){slope * (double)(count - 1), deviations[count]};
}

double steps_advantage(const double *values, size_t count, size_t at)
{
    g_autofree double *before = running_deviations(values, 1, at);
    g_autofree double *after = running_deviations(values + at, 1, count - at);
    return fit_line(values, count).deviation - before[at] - after[count - at];
}

typedef struct {
    const double *values;
    double margin;
    GArray *levels;
    GArray *waiting; /* of Level; the last is the next in time */
} Search;

static Level level_of(const Search *search, size_t start, size_t end)
{
    return (Level){start, end, summary_median(search->values + start, end - start), 0};
}

/* A cut within the margin is undone. */
static void add_level(const Search *search, Level level)
{
    while (search->levels->len > 0) {
        Level last = g_array_index(search->levels, Level, search->levels->len - 1);
        if (last.drift != 0 || level.drift != 0 || fabs(level.median - last.median) > search->margin)
            break;
        level = level_of(search, last.start, level.end);
        g_array_set_size(search->levels, search->levels->len - 1);
    }
    g_array_append_val(search->levels, level);
}

/* Returns how many places to cut at it has put in CUTS, in order; or else it may set the level's drift. */
static int find_cuts(const Search *search, Level *level, size_t cuts[2])
{
    const double *values = search->values + level->start;
    size_t count = level->end - level->start;
    if (count < LEAST_VALUES)
        return 0;
    g_autofree double *ranks = ranks_of(values, count);
    Standouts found = find_standouts(ranks, count);
    Critical critical = critical_scores(count);
    if (found.step.score > critical.step) {
        Cut cut = best_cut(values, count);
        Line line = fit_line(values, count);
        double drift = line.deviation < LINE_ADVANTAGE * cut.deviation ? line.change : 0;
        level->drift = fabs(drift) > search->margin ? drift : 0;
        cuts[0] = cut.at;
        return drift == 0;
    }
    if (found.spell.score <= critical.spell)
        return 0;
    size_t middle = (found.spell.start + found.spell.end) / 2;
    cuts[0] = best_cut(values, found.spell.end).at;
    size_t from = MIN(cuts[0], middle);
    cuts[1] = from + best_cut(values + from, count - from).at;
    return cuts[1] > cuts[0] ? 2 : 0;
}

/* A cut that was made while the values held a second step may be a few places off. */
static void settle_cuts(const Search *search)
{
    for (guint i = 1; i < search->levels->len; i++) {
        Level *earlier = &g_array_index(search->levels, Level, i - 1);
        Level *later = earlier + 1;
        if (earlier->drift != 0 || later->drift != 0)
            continue;
        size_t at = earlier->start + best_cut(search->values + earlier->start, later->end - earlier->start).at;
        *earlier = level_of(search, earlier->start, at);
        *later = level_of(search, at, later->end);
    }
}

GArray *steps_find_levels(const double *values, size_t count, double margin)
{
    g_autoptr(GArray) waiting = g_array_new(FALSE, FALSE, sizeof(Level));
    Search search = {values, margin, g_array_new(FALSE, FALSE, sizeof(Level)), waiting};
    Level all = level_of(&search, 0, count);
    g_array_append_val(waiting, all);
    while (waiting->len > 0) {
        Level level = g_array_index(waiting, Level, waiting->len - 1);
        g_array_set_size(waiting, waiting->len - 1);
        size_t cuts[2];
        int found = find_cuts(&search, &level, cuts);
        if (found == 0)
            add_level(&search, level);
        for (int part = found; found > 0 && part >= 0; part--) {
            Level piece = level_of(&search, level.start + (part ? cuts[part - 1] : 0),
                                   part < found ? level.start + cuts[part] : level.end);
            g_array_append_val(waiting, piece);
        }
    }
    settle_cuts(&search);
    return search.levels;
}

double *steps_residuals(const double *values, const GArray *levels)
{
    double *residuals = g_new0(double, g_array_index(levels, Level, levels->len - 1).end + 1);
    for (guint i = 0; i < levels->len; i++) {
        const Level *level = &g_array_index(levels, Level, i);
        double last = (double)(level->end - level->start - 1);
        for (size_t at = level->start; at < level->end; at++)
            residuals[at] =
                values[at] - level->median - level->drift * ((double)(at - level->start) / fmax(last, 1) - 0.5);
    }
    return residuals;
}
