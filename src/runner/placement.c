#include "runner/placement.h"

#include <errno.h>
#include <sys/personality.h>
#include <sys/resource.h>

#include "base/error.h"
#include "probe/cores.h"

static const unsigned long ONLY_ASKING = 0xffffffff;

Placement placement_now(void)
{
    return (Placement){cores_allowed(), getpriority(PRIO_PROCESS, 0),
                       (personality(ONLY_ASKING) & ADDR_NO_RANDOMIZE) != 0};
}

gboolean placement_enter(const Placement *placement, GError **error)
{
    Placement now = placement_now();
    if (sched_setaffinity(0, sizeof placement->cpus, &placement->cpus) != 0)
        return fail_run(error, "cannot confine the run to its CPUs: %s", g_strerror(errno));
    if (placement->nice != now.nice && setpriority(PRIO_PROCESS, 0, placement->nice) != 0)
        return fail_run(error, "cannot set the niceness %d: %s; only root may lower it", placement->nice,
                        g_strerror(errno));
    if (placement->fixed_addresses != now.fixed_addresses &&
        personality(personality(ONLY_ASKING) ^ ADDR_NO_RANDOMIZE) < 0)
        return fail_run(error, "cannot turn address randomisation off: %s; a container may forbid it",
                        g_strerror(errno));
    return TRUE;
}

Placement placement_with(Placement placement, Remedy remedy)
{
    if (remedy.kind == REMEDY_PIN) {
        CPU_ZERO(&placement.cpus);
        CPU_SET(remedy.cpu, &placement.cpus);
    } else if (remedy.kind == REMEDY_PRIORITY) {
        placement.nice = REMEDY_NICENESS;
    } else if (remedy.kind == REMEDY_FIXED_ADDRESSES) {
        placement.fixed_addresses = TRUE;
    }
    return placement;
}

static void *try_entering(void *placement)
{
    return GINT_TO_POINTER(placement_enter(placement, NULL));
}

/* On Linux all three belong to a thread, so one that ends at once can try them. */
gboolean placement_is_allowed(Placement placement)
{
    return g_thread_join(g_thread_new("placement", try_entering, &placement)) != NULL;
}
