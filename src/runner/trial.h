/* What each scenario costs once it is warm, from a few unrecorded operations. */
#pragma once

#include "runner/runner.h"

/* Sends a `cost` line for each. */
gboolean trial_measure(Runner *runner, GError **error);
