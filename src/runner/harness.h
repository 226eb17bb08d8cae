/* What to add to a Go test binary's or a Google Benchmark program's command, as shell words. The caller frees them. */
#pragma once

#include "model/workload.h"

/* To run one BENCHMARK briefly, BATCH times if the harness can be told so and that is not 0.
 * Google Benchmark writes its results to the file RESULTS. */
char *harness_run_words(Harness harness, const char *benchmark, int batch, const char *results);

/* To print a line for each benchmark; for Go, of the top level. */
char *harness_list_words(Harness harness);

/* Calls that fill a run, if each takes so long. 0 if the harness chooses for itself. */
int harness_batch(Harness harness, double operation_ns);
