/* Gathering each variant's blocks into whole rounds. */
#pragma once

#include "compare/pair.h"
#include "record/record.h"

/* The GROUP's rounds under one of the plan's conditions. A round that two passes share is not whole. */
Rounds *rounds_of_record(const Record *record, const Group *group, const Condition *condition);

/* The same from a paired CSV file. NAMES, which may be empty, are the variants that come first.
 * A round that lacks a variant, or has one twice, is an error. */
Rounds *rounds_of_study(const Study *study, const char *const *names, const CompareSettings *settings, GError **error);

void rounds_free(Rounds *rounds);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rounds, rounds_free)
