/* Printing why a series is noisy, for `why` and for a survey that is resumed. */
#pragma once

#include "cli/options.h"
#include "record/record.h"

/* RECORD may be NULL, and DIFFERENCE NaN. */
gboolean explanation_print(const Arguments *arguments, const Series *series, const Record *record, double difference,
                           GError **error);
