#include "audit/pairs.h"

#include "audit/windows.h"
#include "base/doubles.h"
#include "stats/interval.h"
#include "stats/summary.h"

enum { LEAST_PAIRS = 8, MOST_PAIRS = 2000, LEAST_ROUNDS = 24, LONGEST_SECONDS = 86400 };
static const double ALPHA = 0.05;
static const double NINE_IN_TEN = 1.2816;      /* standard errors */
static const double LEAST_DIFFERENCE = 0.001;  /* below which where a program lies in memory may decide */
static const double COMMAND_OVERHEAD = 0.0002; /* seconds of the harness's, between two runs */

/* Seconds that a comparison would spend on one such run. */
static double run_seconds(Window window)
{
    double wall = window_mean(window, COLUMN_WALL) / 1e9;
    if (window.series->is_command)
        return wall + COMMAND_OVERHEAD;
    const Block *block = window.block;
    double all = window_mean((Window){window.series, block, 0, block_length(block)}, COLUMN_WALL) / 1e9;
    double unused = (block_length(block) - window.first - window.length) * all;
    return block->ended - block->started - unused;
}

/* Each of a command's observations is a run. Anything else makes one run of each process. */
static GArray *runs_in_order(const GArray *windows)
{
    GArray *runs = doubles_new();
    for (guint i = 0; i < windows->len && runs->len < 2 * MOST_PAIRS; i++) {
        Window window = g_array_index(windows, Window, i);
        if (!window.series->is_command || window_room(window) < 2) {
            g_array_append_vals(runs, &(double){window_mean(window, COLUMN_WALL)}, 1);
            continue;
        }
        window.length = MIN(window_room(window), 2 * MOST_PAIRS) / 2 * 2;
        g_autofree double *values = window_values(window, COLUMN_WALL);
        g_array_append_vals(runs, values, window.length);
    }
    return runs;
}

/* RUNS are taken two by two. */
static PairNoise noise_of_runs(const GArray *runs, double round_seconds)
{
    const double *values = doubles_of(runs);
    guint count = runs->len / 2;
    if (count < LEAST_PAIRS || !(round_seconds > 0))
        return (PairNoise){NAN, NAN, NAN, NAN};
    g_autofree double *ratios = g_new(double, count);
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        double a = values[2 * i];
        double b = values[2 * i + 1];
        ratios[i] = a > 0 && b > 0 ? fabs(log(b / a)) : 1;
        squares += (b - a) * (b - a);
    }
    return (PairNoise){summary_median(ratios, count), summary_quantile(ratios, count, 0.75),
                       sqrt(squares / count) / summary_mean(values, runs->len), round_seconds};
}

PairNoise pair_noise_of(const GPtrArray *series)
{
    g_autoptr(GArray) windows = windows_of(series);
    g_autoptr(GArray) runs = runs_in_order(windows);
    g_autofree double *seconds = g_new(double, windows->len + 1);
    for (guint i = 0; i < windows->len; i++)
        seconds[i] = run_seconds(g_array_index(windows, Window, i));
    gboolean are_known = summary_mean(seconds, windows->len) > 0;
    /* A mean would count the waits at a gate, which a comparison does not have. */
    return noise_of_runs(runs, are_known ? 2 * summary_median(seconds, windows->len) : NAN);
}

PairNoise pair_noise_of_duet(const Series *const sides[2])
{
    g_autoptr(GArray) runs = doubles_new();
    g_autoptr(GArray) seconds = doubles_new();
    for (guint i = 0; i < MIN(sides[0]->blocks->len, sides[1]->blocks->len); i++) {
        Window windows[] = {window_of(sides[0], sides[0]->blocks->pdata[i]),
                            window_of(sides[1], sides[1]->blocks->pdata[i])};
        if (!block_is_whole(windows[0].block) || !block_is_whole(windows[1].block))
            return (PairNoise){NAN, NAN, NAN, NAN};
        guint parts = sides[0]->is_command ? windows[0].length : 1;
        for (guint part = 0; part < 2 * parts; part++) {
            Window window = windows[part % 2];
            window.length /= parts;
            window.first += part / 2;
            g_array_append_vals(runs, &(double){window_mean(window, COLUMN_CPU)}, 1);
        }
        g_array_append_vals(seconds, &(double){run_seconds(windows[0])}, 1);
    }
    return noise_of_runs(runs, summary_median(doubles_of(seconds), seconds->len));
}

/* A difference shows once fewer than the interval's k rounds go the other way, and the total goes its way too. */
static double resolved_by(PairNoise noise, double rounds)
{
    double k = (double)interval_sequential_rank((size_t)rounds, ALPHA);
    double outweighed = 1 - 2 * (k - NINE_IN_TEN * sqrt(rounds) / 2) / rounds; /* the share of |ln(B/A)| */
    double typical = outweighed <= 0.5 ? 2 * outweighed * noise.usual
                                       : noise.usual + 4 * (outweighed - 0.5) * (noise.wide - noise.usual);
    return fmax(fmax(expm1(typical), NINE_IN_TEN * noise.scatter / sqrt(rounds)), LEAST_DIFFERENCE);
}

double pair_noise_resolves(PairNoise noise, double seconds)
{
    return isnan(noise.seconds) ? NAN : resolved_by(noise, CLAMP(floor(seconds / noise.seconds), LEAST_ROUNDS, 1e8));
}

double pair_noise_seconds(PairNoise noise, double difference)
{
    static const double GROWTH = 1.05;
    double rounds = LEAST_ROUNDS;
    while (rounds * noise.seconds <= LONGEST_SECONDS && rounds < 1e8) {
        if (resolved_by(noise, rounds) <= difference)
            return rounds * noise.seconds;
        rounds = ceil(rounds * GROWTH);
    }
    return NAN;
}
