/* What someone asks to have measured, by flags or in a form; and the plan that comes of it. */
#pragma once

#include "model/plan.h"
#include "plan/option.h"

/* An option's value or an operand, as it was typed. */
typedef struct {
    Destination destination;
    const char *key;
    char *value;
} Given;

GPtrArray *given_list_new(void);
void given_add(GPtrArray *list, Destination destination, const char *key, const char *value);

typedef struct {
    gboolean compares;
    char *preset;
    Plan *base;                            /* stands for a preset that has been edited; may be NULL */
    char *contexts, *conditions, *threads; /* lists, with commas */
    char *record;                          /* its folder; NULL for a new one among the user's */
    GPtrArray *workloads;                  /* of Given, like the next two: what is to be measured, in the order given */
    GPtrArray *plan_settings, *scenario_settings;
    GPtrArray *sweep; /* as sweep_combinations takes it */
    Plan *asked;      /* blank, but for those plan settings */
    gboolean changes_plan;
} Request;

/* The list ends with a NULL name. */
extern const Option request_options[];

/* The first with that NAME, which must be there. */
const Option *request_option(const char *name);

Request *request_new(gboolean compares);
Request *request_copy(const Request *request);
void request_free(Request *request);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Request, request_free)

/* Takes one of request_options; or with NULL, a command, Python file or scenario as it is typed.
 * A flag needs no VALUE. */
gboolean request_add(Request *request, const Option *option, const char *value, GError **error);

/* Gives PLAN the settings that were asked for. */
gboolean request_apply(const Request *request, Plan *plan, GError **error);

/* Not yet resolved. Without a preset it starts from BASE, or if that is NULL from the defaults. */
Plan *request_plan(const Request *request, const Plan *base, GError **error);
