/* All that differs in a record of format 1. A resume appends to one in its own columns, so it stays format 1. */
#pragma once

#include "base/node.h"
#include "record/layout.h"

/* Rewrites a manifest's plan as the present format has it. */
void format_1_upgrade_plan(Node *plan);

/* A comparison's rounds and positions were its executions and sessions. */
void format_1_upgrade_layout(Layout *layout);

/* Adds what the detail of a note says. */
void format_1_add_note(Notes *notes, const char *detail);

Cause format_1_cause(Event ending, const char *detail);
