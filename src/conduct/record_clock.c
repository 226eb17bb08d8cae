#include "conduct/record_clock.h"

#include <math.h>

#include "base/clock.h"
#include "probe/machine.h"

static const char CLOCK_FILE[] = ".clock";

gboolean record_clock_follow(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, CLOCK_FILE, NULL);
    g_autofree char *text = NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &text, NULL, NULL))
        return FALSE;
    g_autofree char *this_boot = machine_identity();
    char *its_boot = NULL;
    double boot_time = g_ascii_strtod(text, &its_boot);
    if (!isfinite(boot_time) || !g_str_equal(g_strstrip(its_boot), this_boot))
        return FALSE;
    clock_set_boot_time(boot_time);
    return TRUE;
}

void record_clock_keep(const char *folder)
{
    if (record_clock_follow(folder))
        return;
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    g_autofree char *this_boot = machine_identity();
    g_autofree char *text =
        g_strdup_printf("%s %s\n", g_ascii_dtostr(number, sizeof number, clock_boot_time()), this_boot);
    g_autofree char *path = g_build_filename(folder, CLOCK_FILE, NULL);
    g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0666,
                             NULL);
}
