/* Installed programs and libraries that would run in place of those that a revision has built. */
#pragma once

#include "runner/runner.h"

/* Passes any scenario that has no checkout. */
gboolean namesakes_check(const Runner *runner, Configuration configuration, GError **error);
