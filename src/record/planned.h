/* The series that a record's plan calls for. */
#pragma once

#include "model/schedule.h"
#include "record/record.h"

/* A run configuration in one context and condition. */
typedef struct {
    Series *series;    /* with the hardware and software that it first ran on */
    GPtrArray *placed; /* of Series: one for each hardware and software so far */
    const Condition *condition;
    const Scenario *scenario;
    guint context;
    const struct Started *latest; /* in blocks.csv */
} Planned;

void planned_add_all(Record *record);

/* NULL if it is not in the plan. */
Planned *planned_find(const Record *record, const char *context, const char *condition, const char *scenario,
                      int threads);

/* The series of a comparison's VARIANT, or of a survey's. */
const Series *planned_variant(const Record *record, const Scenario *variant);

/* The same under the plan's duet condition, or any other. */
const Series *planned_under(const Record *record, const Scenario *variant, const Condition *condition);

/* The series for a block, by its interned hardware and software. One that does not tell its software, as when it is
 * still running, joins the latest on its hardware. */
Series *planned_series(Record *record, Planned *planned, const char *machine, const char *software);
