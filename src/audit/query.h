/* What an audit is asked: of which series, and by which metrics, rules, thresholds and pairings. */
#pragma once

#include "audit/analysis.h"

enum { QUERY_MOST_CHOICES = 64 };

typedef struct {
    const Study *study;
    GPtrArray *series; /* not owned */
    Metric metrics[METRIC_COUNT];
    guint metric_count;
    Rule rules[QUERY_MOST_CHOICES];
    guint rule_count;
    double thresholds[QUERY_MOST_CHOICES];
    guint threshold_count;
    Pairing pairings[PAIRING_COUNT];
    guint pairing_count;
    int phase;
    int draws; /* 0: exact rates only */
    int seed;
} Query;

/* All of STUDY, by the method's defaults; DECLARED, if not NULL, are a plan's own thresholds. */
Query *query_new(const Study *study, const GArray *declared);
void query_free(Query *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Query, query_free)

/* What was typed for a query; each may be NULL. The first four keep only the series that they list. */
typedef struct {
    char *context, *condition, *scenario, *threads;
    char *metric, *phase, *skip, *rule, *threshold, *pairing, *draws, *seed;
} QueryText;

gboolean query_read(Query *query, const QueryText *text, GError **error);

/* Fails if no series has a metric that was asked for. */
gboolean query_check(const Query *query, GError **error);

/* The first metric and rule, and the middle threshold: for what can show only one. */
Lens query_lens(const Query *query);
double query_threshold(const Query *query);

/* Writes the asked metrics that SERIES has, each once, and returns their count. */
guint query_metrics_of(const Query *query, const Series *series, Metric *metrics);

/* The rules that "all" stands for, ending with RULE_AUTO. */
extern const Rule query_usual_rules[];
