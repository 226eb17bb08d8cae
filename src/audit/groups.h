/* Medians over groups of series, as role summaries take them. Observations are never pooled. */
#pragma once

#include "audit/query.h"

/* The lists of SERIES that KEY, which returns a new string, takes for the same; in order of first appearance. */
GPtrArray *groups_by(const GPtrArray *series, char *(*key)(const Series *series));

char *group_by_role(const Series *series); /* and condition */
char *group_by_context(const Series *series);

/* One number of a series; NaN if it has none. */
typedef double (*Statistic)(const Series *series, Lens lens, double threshold);

double statistic_cv(const Series *series, Lens lens, double threshold);
double statistic_n_req(const Series *series, Lens lens, double threshold);
double statistic_rate(const Series *series, Lens lens, double threshold);
double statistic_median(const Series *series, Lens lens, double threshold);

typedef struct {
    double median;
    double context_min, context_max; /* of each context's own median */
    guint members, contexts;         /* that have the number */
} GroupSummary;

GroupSummary group_summary(const GPtrArray *group, Statistic statistic, Lens lens, double threshold);
