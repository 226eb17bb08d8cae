#include "probe/energy.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#include "base/each.h"
#include "base/error.h"
#include "probe/probe.h"

static const char POWERCAP[] = "/sys/class/powercap";
static const double MOST_WATTS = 2000;

typedef struct {
    char *name, *zone;
    double range, last; /* microjoules */
} Package;

struct Meter {
    GPtrArray *packages;
    double microjoules;
};

static void package_free(Package *package)
{
    g_free(package->name);
    g_free(package->zone);
    g_free(package);
}

void meter_free(Meter *meter)
{
    if (!meter)
        return;
    g_ptr_array_unref(meter->packages);
    g_free(meter);
}

/* Intel's dies each count their own share. AMD's and Hygon's all show the one counter of their package. */
static gboolean dies_mirror_their_package(void)
{
    g_autofree char *cpuinfo = probe_text("/proc/cpuinfo");
    g_autofree char *vendor = probe_field_line(cpuinfo, "vendor_id");
    return g_strcmp0(vendor, "AuthenticAMD") == 0 || g_strcmp0(vendor, "HygonGenuine") == 0;
}

/* Of "package-0-die-1", the length of "package-0". */
static size_t length_without_die(const char *name)
{
    const char *die = strstr(name, "-die-");
    return die ? (size_t)(die - name) : strlen(name);
}

static gboolean counts_already(const Meter *meter, const char *name, gboolean dies_mirror)
{
    size_t length = length_without_die(name);
    FOR_EACH (Package, known, meter->packages) {
        if (length_without_die(known->name) != length || strncmp(known->name, name, length) != 0)
            continue;
        gboolean two_dies = name[length] && known->name[length] && !g_str_equal(known->name, name);
        if (dies_mirror || !two_dies)
            return TRUE;
    }
    return FALSE;
}

/* Zones are numbered in the order in which they were found, so only the name tells which package one is.
 * Cores lie inside a package and psys around it. */
static void add_zones(Meter *meter, gboolean mmio)
{
    gboolean dies_mirror = dies_mirror_their_package();
    g_autofree char *root = probe_path("%s", POWERCAP);
    g_autoptr(GDir) zones = g_dir_open(root, 0, NULL);
    for (const char *zone; zones && (zone = g_dir_read_name(zones));) {
        if ((strstr(zone, "mmio") != NULL) != mmio)
            continue;
        g_autofree char *name = probe_text("%s/%s/name", POWERCAP, zone);
        if (!name || !g_str_has_prefix(name, "package-") || counts_already(meter, name, dies_mirror))
            continue;
        Package *package = g_new0(Package, 1);
        package->name = g_steal_pointer(&name);
        package->zone = g_strdup(zone);
        g_ptr_array_add(meter->packages, package);
    }
}

static double read_counter(const Package *package)
{
    double counter = NAN;
    for (int tries = 0; tries < 20 && isnan(counter); tries++) {
        if (tries)
            g_usleep(200);
        errno = 0;
        counter = probe_number("%s/%s/energy_uj", POWERCAP, package->zone);
    }
    return counter;
}

static gboolean start_package(Package *package, GError **error)
{
    package->range = probe_number("%s/%s/max_energy_range_uj", POWERCAP, package->zone);
    package->last = read_counter(package);
    if (isnan(package->last) && (errno == EACCES || errno == EPERM))
        return fail_input(error,
                          "cannot meter energy: only root may read the RAPL counter %s/%s/energy_uj. Run as root, or "
                          "allow it until the next boot with: sudo chmod a+r %s/*/energy_uj",
                          POWERCAP, package->zone, POWERCAP);
    if (isnan(package->last) || !(package->range > 0))
        return fail_input(error, "cannot meter energy: the RAPL zone %s/%s gives no energy_uj or max_energy_range_uj",
                          POWERCAP, package->zone);
    return TRUE;
}

Meter *meter_open(GError **error)
{
    g_autoptr(Meter) meter = g_new0(Meter, 1);
    meter->packages = g_ptr_array_new_with_free_func((GDestroyNotify)package_free);
    add_zones(meter, FALSE);
    add_zones(meter, TRUE); /* an MMIO zone is a second view, taken only if it is the only one */
    if (meter->packages->len == 0) {
        fail_input(error,
                   "cannot meter energy: there is no RAPL package under %s. Virtual machines and ARM boards have "
                   "none; on an Intel or AMD machine, try: sudo modprobe intel_rapl_msr",
                   POWERCAP);
        return NULL;
    }
    FOR_EACH (Package, package, meter->packages)
        if (!start_package(package, error))
            return NULL;
    return g_steal_pointer(&meter);
}

double meter_read(Meter *meter)
{
    FOR_EACH (Package, package, meter->packages) {
        double counter = read_counter(package);
        meter->microjoules += counter - package->last + (counter < package->last ? package->range : 0);
        package->last = counter;
    }
    return meter->microjoules / 1e6;
}

double meter_interval(const Meter *meter)
{
    double seconds = 1;
    FOR_EACH (Package, package, meter->packages)
        seconds = MIN(seconds, package->range / 1e6 / MOST_WATTS);
    return MAX(seconds, 0.005);
}

double energy_adjusted(double joules, double idle_watts, double seconds)
{
    return MAX(joules - idle_watts * seconds, 0);
}
