#include <ftw.h>
#include <gsl/gsl_errno.h>
#include <math.h>
#include <stdio.h>

#include "plan/method.h"
#include "suites.h"

void sysroot_make(void)
{
    g_autofree char *root = g_dir_make_tmp("noisefloor-XXXXXX", NULL);
    g_setenv("NOISEFLOOR_SYSROOT", root, TRUE);
}

void sysroot_write(const char *path, const char *text)
{
    g_autofree char *file = g_strconcat(g_getenv("NOISEFLOOR_SYSROOT"), path, NULL);
    g_autofree char *folder = g_path_get_dirname(file);
    g_mkdir_with_parents(folder, 0700);
    ck_assert(g_file_set_contents_full(file, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status;
    (void)type;
    (void)walk;
    return remove(path);
}

void sysroot_remove(void)
{
    nftw(g_getenv("NOISEFLOOR_SYSROOT"), remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    g_unsetenv("NOISEFLOOR_SYSROOT");
}

double random_normal(GRand *random)
{
    return sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * G_PI * g_rand_double(random));
}

int main(void)
{
    static const struct {
        const char *name;
        void (*add)(TCase *tests);
    } cases[] = {
        {"text", add_text_tests},       {"exceedance", add_exceedance_tests},
        {"summary", add_summary_tests}, {"paired", add_paired_tests},
        {"plan", add_plan_tests},       {"import", add_import_tests},
        {"gate", add_gate_tests},       {"energy", add_energy_tests},
        {"reply", add_reply_tests},     {"kernel", add_kernel_tests},
        {"layout", add_layout_tests},   {"spread", add_spread_tests},
        {"apart", add_apart_tests},
    };
    gsl_set_error_handler_off();
    g_setenv("XDG_CONFIG_HOME", "/nonexistent", TRUE);
    if (!method_load(NULL))
        return 2;
    Suite *suite = suite_create("noisefloor");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        TCase *tests = tcase_create(cases[i].name);
        tcase_set_timeout(tests, 300);
        cases[i].add(tests);
        suite_add_tcase(suite, tests);
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed > 0;
}
