#include "compare/bisection.h"

#include <math.h>

const char *const mark_names[] = {"unknown", "good", "bad", "skipped", "trying", NULL};
const char *const change_kind_names[] = {"commit", "skipped", "gradual", "unconfirmed", NULL};

Bisection *bisection_new(void)
{
    Bisection *bisection = g_new(Bisection, 1);
    *bisection = (Bisection){.whole = {NAN, NAN, NAN},
                             .changes = g_array_new(FALSE, FALSE, sizeof(Change)),
                             .probes = g_array_new(FALSE, FALSE, sizeof(Probe))};
    return bisection;
}

void bisection_free(Bisection *bisection)
{
    g_array_unref(bisection->changes);
    g_array_unref(bisection->probes);
    g_free(bisection->range);
    g_free(bisection);
}
