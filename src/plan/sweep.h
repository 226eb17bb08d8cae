/* The parameters that -L, -P and -D give. */
#pragma once

#include <glib.h>

/* OPTIONS are those options in order, each as its letter and then its words: "Ltool gzip,xz".
 * Returns a GStrv of NAME=VALUE for each combination; with no options, one that is empty. */
GPtrArray *sweep_combinations(const GPtrArray *options, GError **error);
