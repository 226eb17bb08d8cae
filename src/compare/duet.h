/* When a duet can judge two variants: they must be alike, compute on one CPU, and leave each other alone. */
#pragma once

#include "model/plan.h"

/* Beyond this difference, sharing the caches distorts the ratio. */
#define DUET_WIDEST_DIFFERENCE 0.1

enum { DUET_LEAST_CHECKS = 3, DUET_MOST_CHECKS = 8 };

/* SETTINGS as a duet's rounds are read. It shares their strings. */
CompareSettings duet_settings(const CompareSettings *settings);

/* Why the plan's two scenarios must not run at once, going by the plan alone; or NULL. */
char *duet_obstacle(const Plan *plan, const Scenario *a, const Scenario *b);

/* Refuses a comparison that asks for a duet and cannot have one. */
gboolean duet_check_plan(const Plan *plan, GError **error);

/* What ordinary rounds show of two variants. */
typedef struct {
    gboolean of_commands;
    double best_wall[2], cpus_when_best[2];
    double least_waiting[2]; /* the share of a run that it neither computed nor waited for a CPU */
    GArray *cpu_changes;
} DuetCheck;

void duet_check_init(DuetCheck *check, gboolean of_commands);
void duet_check_clear(DuetCheck *check);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DuetCheck, duet_check_clear)

/* The first WARMUP observations of each block do not count. */
void duet_check_add(DuetCheck *check, const Block *a, const Block *b, int warmup);

/* Why a duet would misjudge them at this MARGIN, or NULL. LABELS name the two. */
char *duet_objection(const DuetCheck *check, double margin, const char *const labels[2]);

/* While other programs hold the CPUs, threads do not show in a run alone. In a duet they win more of the one CPU, and
 * so end sooner. WALL_LOGS holds ln(B/A) of its wall times. Returns an objection, or NULL. */
char *duet_uneven_shares(const GArray *wall_logs, const char *const labels[2]);
