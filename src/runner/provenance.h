/* What a run declares that it measures, and holds itself to while it goes on and when it is resumed. */
#pragma once

#include "runner/reply.h"
#include "runner/runner.h"

typedef struct Provenance Provenance;

Provenance *provenance_new(Runner *runner);
void provenance_free(Provenance *provenance);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Provenance, provenance_free)

/* Each that declares something fails with ERROR_DECLINED if an earlier pass declared otherwise. */

/* Declares a comparison's hardware, and the commit of each folder in which a user's program runs. */
gboolean provenance_declare_setting(Provenance *provenance, GError **error);

/* Declares the hashes of the scenario's standard input and of the files that the plan watches. */
gboolean provenance_declare_inputs(Provenance *provenance, const Scenario *scenario, GError **error);

/* Declares the versions that the scenario's worker gave when it was READY. */
gboolean provenance_declare_software(Provenance *provenance, const Scenario *scenario, const Reply *ready,
                                     GError **error);

/* Looks for the scenario's programs, once, before it first runs. */
void provenance_find_programs(Provenance *provenance, Configuration configuration);

/* Adds the project's modules that a Python worker says that it has imported. */
void provenance_add_imports(Provenance *provenance, const Scenario *scenario, const Reply *look);

/* Declares their hashes after it has run. Those that it wrote meanwhile are its outputs, and are let go. */
gboolean provenance_declare_programs(Provenance *provenance, const Scenario *scenario, GError **error);

/* A short name for the content of its programs, or NULL. */
const char *provenance_version(const Provenance *provenance, const Scenario *scenario);

/* FALSE if a declared input, or one of the scenario's programs, no longer has its hash. */
gboolean provenance_check(Provenance *provenance, const Scenario *scenario, GError **error);

/* Records it, unless this pass has had one of its kind and subject. */
void provenance_note(Provenance *provenance, Note note);

/* Records a sentence for the user, unless the scenario has had one under this KEY. */
void provenance_tell(Provenance *provenance, const Scenario *scenario, const char *key, const char *sentence);

/* Records what a reply says of the output, of processes that were left, or to the user; each once for a scenario. */
void provenance_take_notes(Provenance *provenance, const Scenario *scenario, const Reply *reply);

/* FALSE if two variants in different folders loaded the same project code, going by their workers' replies. */
gboolean provenance_check_imports(const Reply *first, const Reply *second, GError **error);
