/* What the Compare tab's form holds: the variants, and every option of `noisefloor compare`. It draws nothing. */
#pragma once

#include "plan/request.h"
#include "record/record.h"

typedef struct {
    const char *label, *help;
    const Option *option; /* NULL in the rows above the options */
    char *values[2];      /* for all variants, and for B alone; NULL if not set */
} FormRow;

enum { ROW_A, ROW_B, ROW_START, ROW_OTHERS, ROW_BISECT };

/* Of FormRow. */
GPtrArray *compare_fields_new(void);

static inline gboolean form_row_has_two(const FormRow *row)
{
    return row->option && row->option->destination == TO_SCENARIOS;
}

/* What the arrows choose among; empty if it is only typed. */
GStrv form_row_choices(const FormRow *row);

/* Makes the record's SERIES variant A, with the folder, variables and steps that it had. */
void compare_fields_fill(GPtrArray *rows, const Record *record, const Series *series);

/* The two revisions between which A is to be bisected, as they were typed; or NULL. */
static inline const char *compare_fields_bisect(const GPtrArray *rows)
{
    return ((const FormRow *)rows->pdata[ROW_BISECT])->values[0];
}

/* LINE gets the same as a command line. */
Request *compare_fields_request(const GPtrArray *rows, GString *line, GError **error);
