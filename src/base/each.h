#pragma once

#include <glib.h>

/* Runs its body with TYPE *ITEM set to each element of a GPtrArray that holds no NULL. */
#define FOR_EACH(Type, item, array)                                                                                    \
    for (Type * item, **item##_at = (Type **)(array)->pdata;                                                           \
         item##_at && item##_at < (Type **)(array)->pdata + (array)->len && ((item) = *item##_at); item##_at++)
