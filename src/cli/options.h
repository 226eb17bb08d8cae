/* The command line, read once into what each command needs. */
#pragma once

#include "audit/query.h"
#include "cli/output.h"
#include "import/import.h"
#include "plan/request.h"

/* An option that names files. */
typedef struct {
    const char *value; /* its last, or NULL */
    GPtrArray *words;  /* its values, and the operands that follow them, as when a shell has expanded a pattern */
    guint times;
} FileOption;

/* A string is NULL unless it was given. */
typedef struct {
    Request *request;
    ImportOptions import;
    QueryText query;
    GPtrArray *sinks; /* of Sink: standard output, and then each --export */
    FileOption from, sides[2];
    char *resume, *table, *difference, *context, *interpreter, *save_context, *margin, *require;
    gboolean yes, dry_run, quiet, verbose, as_given, help, help_all;
    GPtrArray *operands;  /* NULL-terminated */
    guint loose_operands; /* that follow no FileOption */
    GStrv words;          /* as they were given */
    char *line;           /* all of it, as a shell would need it */
} Arguments;

/* ARGV starts at the command's name. */
Arguments *arguments_parse(unsigned command, char **argv, GError **error);
void arguments_free(Arguments *arguments);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arguments, arguments_free)

/* From options alone that say what to measure, typed as for a shell. */
Request *arguments_parse_request(unsigned command, const char *text, GError **error);

static inline const char *const *arguments_operands(const Arguments *arguments)
{
    return (const char *const *)arguments->operands->pdata;
}

/* Of Option. */
GPtrArray *options_of(unsigned command);
