/* Whether a command that is compared between revisions runs any code of its own revision. */
#pragma once

#include "runner/runner.h"

/* The files that are opened in a checkout. */
typedef struct OpenedFiles OpenedFiles;

/* NULL unless the scenario has a checkout, and its command does not plainly name a program that was built there. */
OpenedFiles *own_code_watch(const Runner *runner, Configuration configuration);
void opened_files_free(OpenedFiles *opened);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OpenedFiles, opened_files_free)

/* A worker has started before it could be watched, so its command must name a program of the checkout. */
gboolean own_code_check_worker(const Runner *runner, Configuration configuration, GError **error);

/* Call it after a run. OTHER is a variant that it is compared with. */
gboolean own_code_check(OpenedFiles *opened, const Scenario *other, GError **error);
