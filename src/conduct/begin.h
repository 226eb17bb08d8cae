/* All that comes before the first observation, so that whatever can be refused is refused in time. */
#pragma once

#include "conduct/conductor.h"
#include "plan/request.h"

/* Plans what is asked for, checks that this machine can run its share, fits its sizes from a trial if they need one,
 * and makes its record, which has no rows yet. */
Record *conduct_begin(const Request *request, Control *control, GError **error);

/* Opens the record to resume. A REQUEST may repeat what began it, but may change nothing except a comparison's cap. */
Record *conduct_reopen(const Request *request, const char *folder, GError **error);
