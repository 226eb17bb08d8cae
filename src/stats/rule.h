/* Reporting rules: how a window of consecutive observations becomes one estimate. */
#pragma once

#include "base/units.h"
#include "stats/ragged.h"

/* RULE_AUTO asks the audit to choose. RULE_BEST is `min-K`: the least time, or the greatest rate. */
typedef enum { RULE_AUTO, RULE_MEAN, RULE_MEDIAN, RULE_BEST } RuleKind;

enum { RULE_WHOLE_BLOCK = 0, RULE_LARGEST_WINDOW = 1000 };

typedef struct {
    RuleKind kind;
    size_t size;
} Rule;

gboolean rule_parse(const char *text, Rule *rule, GError **error);

/* "mean-10". */
ShortText rule_name(Rule rule);

/* "mean of 10". */
ShortText rule_phrase(Rule rule);

/* One estimate from all COUNT values, whatever the rule's size. */
double rule_reduce(Rule rule, gboolean higher_is_better, const double *values, size_t count);

/* The estimate of every window of every block that holds one. Origins index BLOCKS. */
Ragged *rule_windows(Rule rule, gboolean higher_is_better, const Ragged *blocks);
