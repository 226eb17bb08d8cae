/* An option is declared once, for parsing, --help, completion and the console's form alike. */
#pragma once

#include "base/text.h"

enum {
    FOR_RUN = 1 << 0,
    FOR_COMPARE = 1 << 1,
    FOR_AUDIT = 1 << 2,
    FOR_CLAIM = 1 << 3,
    FOR_VIEW = 1 << 4,
    FOR_LIST = 1 << 5,
    FOR_WHY = 1 << 6,
    FOR_DIFF = 1 << 7,
    FOR_HISTORY = 1 << 8,
    FOR_BISECT = 1 << 9,
    MEASURES = FOR_RUN | FOR_COMPARE,
};

typedef enum {
    TO_TEXT,      /* the string at `offset` becomes its last value */
    TO_LIST,      /* that string gathers its values, with commas between */
    TO_PLAN,      /* it sets `key` of the plan */
    TO_MARGIN,    /* the same, as a share or as a time */
    TO_SCENARIOS, /* it sets `key` of every scenario, or of each in turn */
    TO_NAMED,     /* it adds scenarios by name */
    TO_PYTHON,    /* it adds a Python file */
    TO_SWEEP,     /* it gives a parameter its values */
    /* The command line's own. */
    TO_FLAG,
    TO_FORMAT,
    TO_SIDE,
    TO_EXPORT,
} Destination;

typedef struct {
    const char *name;
    const char *argument; /* NULL for a flag */
    unsigned commands;
    Destination destination;
    size_t offset;
    const char *help;
    const char *key;   /* if not its name */
    const char *value; /* that a flag gives, if not "true" */
    char letter;
    gboolean optional; /* its argument follows an equals sign, and without one is `value` */
    int more_words;    /* that it takes after the first; they are joined by spaces */
} Option;

/* For TO_TEXT and TO_LIST. */
static inline void option_store(const Option *option, void *object, const char *value)
{
    char **text = (char **)((char *)object + option->offset);
    text_take(text, option->destination == TO_LIST && *text ? g_strjoin(",", *text, value, NULL) : g_strdup(value));
}

/* A bisection takes those of `compare` that suit one command. */
static inline gboolean option_suits(const Option *option, unsigned command)
{
    const char *const *unfit =
        NAMES("rev", "name", "fixed", "duet", "runs", "require", "from", "dry-run", "parameter-list", "parameter-scan",
              "parameter-step-size", "value", "block", "by", "decimal");
    if (option->commands & command)
        return TRUE;
    return command == FOR_BISECT && (option->commands & FOR_COMPARE) && !g_strv_contains(unfit, option->name);
}
