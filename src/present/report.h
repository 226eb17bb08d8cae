#pragma once

#include "present/tables.h"
#include "report/document.h"

/* The answer, the matrix, and what pairs would resolve. */
Document *audit_summary(const Query *query);

/* The whole audit as one document: that summary, figures, claims, tables, context, and the COMMAND that makes it again.
 * EXTRA, if not NULL, is a table to add to the usual ones. */
Document *audit_report(const Query *query, const TableKind *extra, const char *command);
