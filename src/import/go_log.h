/* What a terminal or a CI log adds to Go's lines: colours, and a time stamp or label before each. */
#pragma once

#include <glib.h>

/* What stands before each line's own text. */
typedef struct {
    int words, spaces;
} LogPrefix;

void log_remove_colours(GString *text);

/* If LINE is a goos: line, learns PREFIX from it and returns where "goos:" is; otherwise NULL. */
char *log_learn_prefix(char *line, LogPrefix *prefix);

char *log_skip_prefix(char *line, LogPrefix prefix);
