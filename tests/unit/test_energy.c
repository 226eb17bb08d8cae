#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/units.h"
#include "probe/energy.h"
#include "probe/probe.h"
#include "suites.h"

static void write_zone_file(const char *zone, const char *file, const char *text)
{
    g_autofree char *path = g_strdup_printf("/sys/class/powercap/%s/%s", zone, file);
    sysroot_write(path, text);
}

static void make_zone(const char *zone, const char *name)
{
    write_zone_file(zone, "name", name);
    write_zone_file(zone, "max_energy_range_uj", "10000000\n");
    write_zone_file(zone, "energy_uj", "0\n");
}

START_TEST(each_package_counts_once_by_its_name)
{
    static const char *const zones[][3] = {
        {"intel-rapl:0", "psys", "9000000"},           {"intel-rapl:1", "package-1", "2000000"},
        {"intel-rapl:2", "package-0", "1000000"},      {"intel-rapl:2:0", "core", "500000"},
        {"intel-rapl-mmio:0", "package-0", "1100000"},
    };
    sysroot_make();
    for (size_t i = 0; i < G_N_ELEMENTS(zones); i++)
        make_zone(zones[i][0], zones[i][1]);
    g_autoptr(Meter) meter = meter_open(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(zones); i++)
        write_zone_file(zones[i][0], "energy_uj", zones[i][2]);
    ck_assert_double_eq(meter_read(meter), 3);
    sysroot_remove();
}
END_TEST

START_TEST(many_wraps_give_the_true_total)
{
    sysroot_make();
    make_zone("intel-rapl:0", "package-0");
    g_autoptr(Meter) meter = meter_open(NULL);
    for (int joules = 7; joules <= 70; joules += 7) {
        write_zone_file("intel-rapl:0", "energy_uj", format_exact(joules % 10 * 1e6).s);
        ck_assert_double_eq(meter_read(meter), joules);
    }
    ck_assert_double_le(meter_interval(meter), 10.0 / 1000);
    ck_assert(energy_adjusted(9, 10, 1) == 0 && energy_adjusted(25, 10, 2) == 5);
    sysroot_remove();
}
END_TEST

START_TEST(missing_or_private_counters_name_the_cure)
{
    enum { NOBODY = 65534 };
    gboolean root = geteuid() == 0;
    ck_assert(!root || seteuid(NOBODY) == 0);
    sysroot_make();
    g_autoptr(GError) missing = NULL;
    ck_assert_ptr_null(meter_open(&missing));
    ck_assert_contains(missing->message, "modprobe");
    make_zone("intel-rapl:0", "package-0");
    g_autofree char *counter = probe_path("/sys/class/powercap/intel-rapl:0/energy_uj");
    chmod(counter, 0);
    g_autoptr(GError) denied = NULL;
    ck_assert_ptr_null(meter_open(&denied));
    ck_assert_contains(denied->message, "chmod");
    sysroot_remove();
    ck_assert(!root || seteuid(0) == 0);
}
END_TEST

void add_energy_tests(TCase *tests)
{
    tcase_add_test(tests, each_package_counts_once_by_its_name);
    tcase_add_test(tests, many_wraps_give_the_true_total);
    tcase_add_test(tests, missing_or_private_counters_name_the_cure);
}
