/* manifest.yaml: when and where a record was made, and its whole plan. */
#pragma once

#include "model/plan.h"

#define MANIFEST_NAME "manifest.yaml"

/* MACHINE is a map of facts. */
char *manifest_text(const Plan *plan, const Node *machine, GDateTime *created);

/* Its checked plan, which owes nothing to any configuration. FORMAT may be NULL. */
Plan *manifest_plan(Node *manifest, int *format, GError **error);
