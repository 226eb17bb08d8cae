#pragma once

#include "audit/why.h"
#include "report/document.h"

/* DIFFERENCE is the one that is asked about, or NaN. INPUT names the record for advice, in shell words. */
Document *why_report(const Why *why, double difference, const char *input);

/* The largest sources and the rest, for people: a phrase and a share in each row. */
Table *why_sources_table(const Why *why);

/* For programs. */
Table *why_causes_table(const Why *why);
void why_write_json(GString *out, const Why *why, double difference);
