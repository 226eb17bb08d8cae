/* Each run's wall time is split into parts that add up to it, and a source's share is its part's share of the spread.
 * Counters give the parts that are spent off the CPU. The rest go by what they rise and fall with. */
#include "audit/sources.h"

#include <gsl/gsl_statistics_double.h>

#include "audit/windows.h"
#include "base/each.h"
#include "stats/spread.h"
#include "stats/summary.h"

enum { LEAST_RUNS = 6 };
static const double LEAST_SCORE = 3; /* standard errors, for a correlation to count */

typedef struct {
    const Window *windows;
    size_t count;
    double *walls;
    double *parts[SOURCE_COUNT];
    unsigned unseen;
} Split;

static double *column_of(const Split *split, Column column)
{
    double *values = g_new(double, split->count);
    for (size_t i = 0; i < split->count; i++)
        values[i] = window_mean(split->windows[i], column);
    return values;
}

/* How many CPUs it keeps busy when nothing holds it up. */
static double parallelism(const Split *split, const double *cpu)
{
    static const double SURELY_SEVERAL = 1.1;
    g_autofree double *ratios = g_new(double, split->count);
    for (size_t i = 0; i < split->count; i++)
        ratios[i] = fmax(cpu[i] / split->walls[i], 0);
    double most = summary_quantile(ratios, split->count, 0.9);
    return most > SURELY_SEVERAL ? most : 1;
}

/* Moves up to AMOUNT of one run's time between parts, and returns what is left to move. */
static double move(const Split *split, size_t run, Source from, Source to, double amount)
{
    double moved = CLAMP(amount, 0, split->parts[from][run]);
    split->parts[from][run] -= moved;
    split->parts[to][run] += moved;
    return amount - moved;
}

/* Nanoseconds in a run's mean observation: from its own COUNTER, or else from its SHARE of a window before it. */
static double counted(Window window, Column counter, double share)
{
    double own = window_mean(window, counter);
    return isnan(own) ? share * window_mean(window, COLUMN_WALL) : own;
}

static void note_if_unseen(Split *split, Source source, double reading)
{
    if (isnan(reading))
        split->unseen |= 1U << source;
}

static void split_by_counters(Split *split)
{
    g_autofree double *cpu = column_of(split, COLUMN_CPU);
    double cpus = parallelism(split, cpu);
    for (size_t i = 0; i < split->count; i++) {
        Window window = split->windows[i];
        const Block *block = window.block;
        split->parts[SOURCE_CPU][i] = fmin(cpu[i] / cpus, split->walls[i]);
        split->parts[SOURCE_SLEEPING][i] = split->walls[i] - split->parts[SOURCE_CPU][i];
        double queued = counted(window, COLUMN_QUEUED, window_mean(window, COLUMN_RUN_QUEUE));
        double stolen = counted(window, COLUMN_STOLEN, window_mean(window, COLUMN_STEAL));
        double throttled = counted(window, COLUMN_THROTTLED, block->throttled / (block->ended - block->started));
        note_if_unseen(split, SOURCE_SLEEPING, cpu[i]);
        note_if_unseen(split, SOURCE_WAITING, queued);
        note_if_unseen(split, SOURCE_STEAL, stolen);
        move(split, i, SOURCE_SLEEPING, SOURCE_WAITING, fmax(queued, 0));
        /* Some kernels count throttling as waiting for a CPU. */
        throttled = move(split, i, SOURCE_SLEEPING, SOURCE_THROTTLING, fmax(throttled, 0));
        move(split, i, SOURCE_WAITING, SOURCE_THROTTLING, throttled);
        move(split, i, SOURCE_SLEEPING, SOURCE_STEAL, fmax(stolen, 0));
    }
}

/* Moves what a line through READINGS explains, if the part clearly goes with them: up if SIGN is 1, down if -1, or
 * either way if 0. FALSE if there are no readings. */
static gboolean move_explained(const Split *split, const double *readings, int sign, Source from, Source to)
{
    size_t count = split->count;
    double mean = summary_mean(readings, count);
    if (isnan(mean))
        return FALSE;
    double *part = split->parts[from];
    double correlation = gsl_stats_correlation(readings, 1, part, 1, count);
    double score = atanh(fmin(sign ? sign * correlation : fabs(correlation), 0.999999)) * sqrt((double)count - 3);
    if (!isfinite(correlation) || !(score > LEAST_SCORE))
        return TRUE;
    double slope = correlation * gsl_stats_sd(part, 1, count) / gsl_stats_sd(readings, 1, count);
    for (size_t i = 0; i < count; i++) {
        part[i] -= slope * (readings[i] - mean);
        split->parts[to][i] += slope * (readings[i] - mean);
    }
    return TRUE;
}

static gboolean move_by_column(const Split *split, Column column, int sign, Source from, Source to)
{
    g_autofree double *readings = column_of(split, column);
    return move_explained(split, readings, sign, from, to);
}

static void split_by_readings(Split *split)
{
    /* A command's counter covers only its first process; those that it starts show by being preempted. */
    move_by_column(split, COLUMN_PREEMPTIONS, 1, SOURCE_SLEEPING, SOURCE_WAITING);
    /* Steal is counted in whole ticks, which miss some of it; and some kernels count it as CPU time. */
    move_by_column(split, COLUMN_STOLEN, 1, SOURCE_SLEEPING, SOURCE_STEAL);
    move_by_column(split, COLUMN_STOLEN, 1, SOURCE_CPU, SOURCE_STEAL);
    move_by_column(split, COLUMN_PAGE_FAULTS, 1, SOURCE_SLEEPING, SOURCE_FAULTS);
    if (!move_by_column(split, COLUMN_PAGE_FAULTS, 1, SOURCE_CPU, SOURCE_FAULTS))
        split->unseen |= 1U << SOURCE_FAULTS;
    gboolean has_frequency = move_by_column(split, COLUMN_FREQUENCY, -1, SOURCE_CPU, SOURCE_FREQUENCY);
    gboolean has_heat = move_by_column(split, COLUMN_TEMPERATURE, 1, SOURCE_CPU, SOURCE_FREQUENCY);
    if (!has_frequency && !has_heat)
        split->unseen |= 1U << SOURCE_FREQUENCY;
    g_autofree double *order = g_new(double, split->count);
    for (size_t i = 0; i < split->count; i++)
        order[i] = (double)i;
    move_explained(split, order, 0, SOURCE_CPU, SOURCE_DRIFT);
}

/* The logarithm of the mean time on the CPU, of LENGTH observations from FIRST on. */
static double stretch_of(Window window, guint first, guint length)
{
    Window stretch = {window.series, window.block, window.first + first, length};
    return log(fmin(window_mean(stretch, COLUMN_CPU), window_mean(stretch, COLUMN_WALL)));
}

typedef struct {
    double sum, count;
} Gaps;

static void add_gap(Gaps *gaps, double a, double b)
{
    if (isfinite(a - b)) {
        gaps->sum += fabs(a - b);
        gaps->count++;
    }
}

static double squared_mean(Gaps gaps)
{
    return gaps.count > 0 ? pow(gaps.sum / gaps.count, 2) : 0;
}

/* The squared spread that a new process brings. Stretches of one process differ too, over the same time, so it is
 * what a change of process adds to that. A command is a new process each time: there it is all that does not last. */
static double process_spread(const GArray *windows)
{
    Gaps within = {0};
    Gaps across = {0};
    double previous = NAN;
    for (guint i = 0; i < windows->len; i++) {
        Window window = g_array_index(windows, Window, i);
        guint room = window_room(window);
        guint length = window.series->is_command ? 1 : MAX(room / 3, 1);
        add_gap(&across, previous, stretch_of(window, 0, length));
        previous = stretch_of(window, room - length, length);
        for (guint j = 1; window.series->is_command && j < room; j++)
            add_gap(&within, stretch_of(window, j - 1, 1), stretch_of(window, j, 1));
        if (!window.series->is_command && room > 1)
            add_gap(&within, stretch_of(window, 0, length), previous);
    }
    Window first = g_array_index(windows, Window, 0);
    if (first.series->is_command)
        return squared_mean(within.count > 0 ? within : across) / first.length;
    return within.count > 0 ? squared_mean(across) - squared_mean(within) : 0;
}

static Sources shares_of(const Split *split, const GArray *neighbours)
{
    Sources sources = {.unseen = split->unseen};
    double sum = 0;
    for (Source source = 0; source < SOURCE_COUNT; source++) {
        double share = spread_share(split->parts[source], split->walls, split->count);
        sources.shares[source] = share < 0 ? 0 : share;
        sum += sources.shares[source];
    }
    const double *on_cpu = split->parts[SOURCE_CPU];
    double spread = spread_of(on_cpu, split->count) / summary_mean(on_cpu, split->count);
    double of_processes = spread > 0 ? CLAMP(process_spread(neighbours) / (spread * spread), 0, 1) : 0;
    sources.shares[SOURCE_PROCESSES] = of_processes * sources.shares[SOURCE_CPU];
    sources.shares[SOURCE_CPU] *= 1 - of_processes;
    for (Source source = 0; source < SOURCE_COUNT; source++)
        sources.shares[source] /= sum;
    return sources;
}

Sources sources_of(const GPtrArray *plain, const GPtrArray *neighbours)
{
    g_autoptr(GArray) windows = windows_of(plain);
    g_autoptr(GArray) all = windows_of(neighbours);
    Sources sources = {.unseen = 0};
    if (windows->len < LEAST_RUNS) {
        for (Source source = 0; source < SOURCE_COUNT; source++)
            sources.shares[source] = NAN;
        return sources;
    }
    Split split = {(const Window *)windows->data, .count = windows->len};
    g_autofree double *walls = split.walls = column_of(&split, COLUMN_WALL);
    g_autofree double *parts = g_new0(double, SOURCE_COUNT *split.count);
    for (Source source = 0; source < SOURCE_COUNT; source++)
        split.parts[source] = parts + source * split.count;
    split_by_counters(&split);
    split_by_readings(&split);
    return shares_of(&split, all);
}
