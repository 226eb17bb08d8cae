#pragma once

#include "cli/output.h"
#include "present/tables.h"

/* The table of that KIND; or with NULL, what suits the format. COMMAND makes an HTML report again. */
gboolean audit_print(const Sink *sink, const Query *query, const TableKind *kind, const char *command, GError **error);
