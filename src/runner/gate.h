/* The gate's arithmetic. It reads no clock and no file: samples are given to it. */
#pragma once

#include "model/items.h"
#include "probe/probe.h"

/* Running totals, in seconds. */
typedef struct {
    double time;
    CpuTimes ours, system;
    double own;    /* CPU time of the runner and all that it started, but for synthetic load */
    double queued; /* that its workers have waited for a CPU */
} LoadSample;

/* Shares from 0 to 1, or NaN if the window holds no tick. */
typedef struct {
    double system;      /* all load, on all CPUs */
    double others;      /* other programs' load, on the run's CPUs */
    double others_cpus; /* the same as a number of CPUs, which may pass 1 */
    double run_queue, steal;
} Load;

Load gate_load(const LoadSample *from, const LoadSample *to);

/* The load between the last of HISTORY and the latest sample at least WINDOW before it, or else the first.
 * Older samples are dropped. */
Load gate_trailing_load(GArray *history, double window);

gboolean gate_defers(const GateRule *rule, const Load *load, gboolean oversubscribed);

/* Seconds to wait after an observation's deferral that had EARLIER ones before it. */
double gate_backoff(const GateRule *rule, int earlier);
