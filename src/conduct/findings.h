/* What a bisection has found is kept in its folder, so that it can be shown without git and while it goes on. */
#pragma once

#include "compare/bisection.h"

gboolean findings_save(const char *folder, const Bisection *bisection, GError **error);

/* A bisection that has not begun has found nothing. */
Bisection *findings_load(const char *folder, GError **error);
