/* A GArray of doubles. */
#pragma once

#include <glib.h>

static inline GArray *doubles_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(double));
}

static inline const double *doubles_of(const GArray *array)
{
    return (const double *)array->data;
}
