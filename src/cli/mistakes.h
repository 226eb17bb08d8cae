/* Command lines that would measure something other than what was meant. */
#pragma once

#include "cli/options.h"

gboolean mistakes_check(const Arguments *arguments, GError **error);
