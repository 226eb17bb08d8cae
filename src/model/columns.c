#include "model/columns.h"

#include <math.h>

const char *const column_names[] = {
    "wall_ns",
    "cpu_ns",
    "cpu_percent",
    "energy_j",
    "energy_raw_j",
    "watts",
    "repeats",
    "backoff_s",
    "peak_rss_kb",
    "load_before",
    "others_before",
    "run_queue",
    "load_after",
    "memory_before",
    "memory_after",
    "rss_change_kb",
    "page_faults",
    "context_switches",
    "io_bytes",
    "steal",
    "frequency_mhz",
    "temperature_c",
    "allocated_blocks",
    "collections",
    "queued_ns",
    "stolen_ns",
    "throttled_ns",
    "preemptions",
    "sleeps",
    "exit_status",
    "allocations",
    "allocated_bytes",
    NULL,
};
G_STATIC_ASSERT(G_N_ELEMENTS(column_names) == COLUMN_COUNT + 1);

const char *const status_names[] = {"accepted", "deferred", "invalid", "failed", NULL};
const char *const outcome_names[] = {"started", "complete",      "short",       "failed",
                                     "timeout", "input-changed", "interrupted", NULL};
const char *const event_names[] = {"none",      "began",    "note",    "waiting", "paused",
                                   "continued", "finished", "stopped", "failed",  NULL};

const char *const cause_names[] = {"",        "complete", "settled", "out-of-time", "interrupted", "busy",
                                   "changed", "declined", "failure", "timeout",     "lost",        NULL};

void attempt_init(Attempt *attempt, int order)
{
    *attempt = (Attempt){.status = STATUS_ACCEPTED, .order = order, .time = NAN};
    for (int column = 0; column < COLUMN_COUNT; column++)
        attempt->values[column] = NAN;
}
