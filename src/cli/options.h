/* Every option is declared once, in options.c, for parsing, --help and completion alike. */
#pragma once

#include <glib.h>

typedef enum {
    FOR_RUN = 1 << 0,
    FOR_COMPARE = 1 << 1,
    FOR_AUDIT = 1 << 2,
    FOR_CLAIM = 1 << 3,
    FOR_VIEW = 1 << 4,
    FOR_LIST = 1 << 5,
} Audiences;

typedef enum {
    TO_COMMAND,   /* it does not change what is measured or asked */
    TO_CHOICE,    /* it changes the plan, in a way of its own */
    TO_PLAN,      /* it sets `key` of the plan */
    TO_SCENARIOS, /* it sets `key` of every scenario, or of each in turn */
    TO_QUERY,
} Destination;

typedef struct {
    const char *name;
    const char *argument; /* NULL for a flag */
    unsigned commands;
    Destination destination;
    const char *help;
    const char *key; /* if not its name */
    char letter;
} Option;

typedef struct {
    const Option *option; /* NULL for an operand */
    char *value;          /* "true" for a flag */
} Given;

typedef struct {
    GPtrArray *given;    /* in the order typed */
    GPtrArray *operands; /* NULL-terminated; not owned */
    char **typed;        /* the whole command line; not owned */
} Arguments;

/* ARGV starts at the command's name. */
Arguments *arguments_parse(unsigned command, char **argv, GError **error);
void arguments_free(Arguments *arguments);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arguments, arguments_free)

/* The option's last value, or NULL. */
const char *arguments_get(const Arguments *arguments, const char *name);

/* Its values joined by commas, or NULL. */
char *arguments_join(const Arguments *arguments, const char *name);

/* The command line as a shell would need it. */
char *arguments_command_line(const Arguments *arguments);

static inline const char *const *arguments_operands(const Arguments *arguments)
{
    return (const char *const *)arguments->operands->pdata;
}

static inline const char *option_key(const Option *option)
{
    return option->key ? option->key : option->name;
}

void options_describe(GString *out, unsigned command);
