/* The "key: value" lines of Go's results, which hold for the results after them. A benchmark may print such lines
 * too, and those say nothing of the software. */
#pragma once

#include <glib.h>

typedef struct GoConfig GoConfig;

GoConfig *go_config_new(void);
void go_config_free(GoConfig *config);

/* The value, if LINE has that form; LINE then ends after its key. */
const char *go_config_split(char *line);

/* IN_BENCHMARK: a benchmark has been named, and its result has not come. */
gboolean go_config_set(GoConfig *config, const char *key, const char *value, gboolean in_benchmark, GError **error);

/* If a benchmark FINISHED, it was what printed the lines since it was named. */
void go_config_end_benchmark(GoConfig *config, gboolean finished);

void go_config_start_process(GoConfig *config);

/* The software of a result that comes now; interned. */
const char *go_config_software(GoConfig *config);
