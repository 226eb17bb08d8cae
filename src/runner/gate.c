#include "runner/gate.h"

#include <math.h>

/* A worker also queues behind its own runner, so waiting counts only if others used this much of a CPU. */
static const double LEAST_RIVAL = 0.25;

static double share(double part, double whole)
{
    return whole > 1e-9 && !isnan(part) ? CLAMP(part / whole, 0, 1) : NAN;
}

Load gate_load(const LoadSample *from, const LoadSample *to)
{
    double total = to->ours.total - from->ours.total;
    double others = to->ours.busy - from->ours.busy - MAX(to->own - from->own, 0);
    double seconds = to->time - from->time;
    return (Load){
        share(to->system.busy - from->system.busy, to->system.total - from->system.total),
        share(others, total),
        total > 1e-9 && seconds > 0 ? others / seconds : NAN,
        share(to->queued - from->queued, seconds),
        share(to->ours.steal - from->ours.steal, total),
    };
}

Load gate_trailing_load(GArray *history, double window)
{
    const LoadSample *samples = (const LoadSample *)history->data;
    const LoadSample *last = &samples[history->len - 1];
    guint first = 0;
    while (first + 1 < history->len && samples[first + 1].time <= last->time - window)
        first++;
    Load load = gate_load(&samples[first], last);
    g_array_remove_range(history, 0, first);
    return load;
}

gboolean gate_defers(const GateRule *rule, const Load *load, gboolean oversubscribed)
{
    if (rule->threshold == 0)
        return FALSE;
    /* Whole ticks can land exactly on the threshold, which is not above it. */
    if ((rule->scope == SCOPE_SYSTEM ? load->system : load->others) > rule->threshold + 1e-9)
        return TRUE;
    return rule->run_queue > 0 && !oversubscribed && load->run_queue > rule->run_queue &&
           load->others_cpus > LEAST_RIVAL;
}

double gate_backoff(const GateRule *rule, int earlier)
{
    return MIN(rule->longest_backoff, rule->backoff * (1 + earlier));
}
