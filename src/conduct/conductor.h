/* The conductor starts a runner for each context, takes turns where they share a machine, and alone writes the
 * record. Its process must ignore SIGPIPE. */
#pragma once

#include <signal.h>

#include "model/schedule.h"
#include "record/reader.h"

/* Its flags may be set from a signal handler or another thread. */
typedef struct {
    volatile sig_atomic_t stop, pause;
    void (*tell)(const char *sentence); /* of what takes time before there is a record; may be NULL */
} Control;

void control_tell(const Control *control, const char *format, ...) G_GNUC_PRINTF(2, 3);

typedef struct {
    Control *control;
    void (*tick)(void *data); /* a few times a second; may be NULL */
    void (*event)(const char *context, Event event, const char *detail, void *data); /* may be NULL */
    void *data;
} Listener;

/* Measures what RECORD lacks, and brings RECORD up to date. How each context ended is in its Progress;
 * it is an error only if the record could not be written, is of a void comparison, or is of programs that have
 * changed. With EXTEND, a comparison that has finished goes on if it is not settled. */
gboolean conduct_run(Record *record, gboolean extend, const Listener *listener, GError **error);

/* A Cost for each scenario: the greatest among the contexts that answered. It runs the scenarios, and notes in
 * PLAN that their builds are done. */
Cost *conduct_trial(Plan *plan, Control *control, GError **error);

/* Has the first context list its suites into LISTED, for suites_expand. It notes the builds as a trial does. */
gboolean conduct_list(Plan *plan, Control *control, GHashTable *listed, GError **error);

/* Has it run the builds of the PLAN's scenarios, which need not be resolved, and nothing else. */
gboolean conduct_build(Plan *plan, Control *control, GError **error);
