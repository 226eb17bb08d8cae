#include "runner/known_speed.h"

#include "base/paths.h"

static const char GROUP[] = "seconds";
static const double CLEARLY_FASTER = 2;

static char *key_of(const char *hardware, Configuration configuration)
{
    const Workload *workload = &configuration.scenario->workload;
    g_autofree char *work = g_strdup_printf("%s %d %d %d %d %d", hardware, workload->kernel, workload->framework,
                                            workload->size, workload->batch, configuration.threads);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, work, -1);
}

void known_speed_settle(const char *hardware, Configuration configuration, Cost *cost)
{
    g_autofree char *records = path_of_records();
    g_autofree char *folder = g_path_get_dirname(records);
    g_autofree char *path = g_build_filename(folder, "speeds", NULL);
    g_autofree char *key = key_of(hardware, configuration);
    g_autoptr(GKeyFile) speeds = g_key_file_new();
    g_key_file_load_from_file(speeds, path, G_KEY_FILE_NONE, NULL);
    double known = g_key_file_get_double(speeds, GROUP, key, NULL);
    if (known > 0 && known < CLEARLY_FASTER * cost->operation) {
        cost->operation = known;
        cost->timed = MIN(cost->timed, known);
        return;
    }
    g_key_file_set_double(speeds, GROUP, key, cost->operation);
    g_mkdir_with_parents(folder, 0700);
    g_key_file_save_to_file(speeds, path, NULL);
}
