/* What a conductor tells a runner: the plan, and what earlier passes have done of it. */
#pragma once

#include "conduct/client.h"
#include "record/record.h"

/* RECORD is NULL, and PASS 0, for a trial. The runner learns nothing of the other contexts. */
void job_send(RunnerClient *client, const Plan *plan, const Record *record, int pass);

/* Whether the record's context at INDEX has nothing left to measure. */
gboolean job_is_complete(const Record *record, guint index);
