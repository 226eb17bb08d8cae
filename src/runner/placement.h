/* Where and how this process runs, and so all that it starts: its CPUs, its niceness and its addresses. */
#pragma once

#include <sched.h>

#include "model/items.h"

typedef struct {
    cpu_set_t cpus;
    int nice;
    gboolean fixed_addresses;
} Placement;

Placement placement_now(void);
gboolean placement_enter(const Placement *placement, GError **error);
Placement placement_with(Placement placement, Remedy remedy);

/* Whether this process could enter it. Nothing changes. */
gboolean placement_is_allowed(Placement placement);
