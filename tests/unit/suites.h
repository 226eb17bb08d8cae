#pragma once

#include <check.h>
#include <glib.h>

/* Each file of tests adds them to the one case that it is given. */
void add_text_tests(TCase *tests);
void add_exceedance_tests(TCase *tests);
void add_summary_tests(TCase *tests);
void add_paired_tests(TCase *tests);
void add_plan_tests(TCase *tests);
void add_import_tests(TCase *tests);
void add_gate_tests(TCase *tests);
void add_energy_tests(TCase *tests);
void add_reply_tests(TCase *tests);
void add_kernel_tests(TCase *tests);
void add_layout_tests(TCase *tests);
void add_spread_tests(TCase *tests);
void add_apart_tests(TCase *tests);

/* A new folder that NOISEFLOOR_SYSROOT names, until sysroot_remove. */
void sysroot_make(void);
void sysroot_write(const char *path, const char *text);
void sysroot_remove(void);

double random_normal(GRand *random);

#define ck_assert_contains(text, part) ck_assert_msg(strstr(text, part), "'%s' lacks '%s'", text, part)
