#pragma once

#include "report/figure.h"

/* An <svg> element for each of FIGURES; NULL, with what to install, if gnuplot cannot draw them. */
GPtrArray *gnuplot_draw(const GPtrArray *figures, GError **error);
