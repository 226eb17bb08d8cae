/* Worded claims, ready to paste. */
#pragma once

#include "audit/query.h"
#include "compare/comparison.h"
#include "report/document.h"

typedef struct {
    Document *document;
    Table *table; /* the same for programs: a row for each claim */
} Claims;

Claims *claims_new(void);
void claims_free(Claims *claims);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Claims, claims_free)

/* A DIFFERENCE that someone states for SERIES. */
void claims_add_stated(Claims *claims, const Study *study, const Series *series, Lens lens, double difference);

/* The difference between two series that were recorded apart, each of its own study. */
gboolean claims_add_observed(Claims *claims, const Study *const studies[2], const Series *const sides[2], Lens lens,
                             GError **error);

/* A claim for each declared pair. STATED is the size of difference that someone claims, or NaN. */
void claims_add_compared(Claims *claims, const Comparison *comparison, double stated);

/* The one series that SELECTOR names: a context, condition, scenario or thread count, or several joined by '/'. */
const Series *claims_select(const Query *query, const char *selector, GError **error);
