#include "base/each.h"
#include "import/import.h"
#include "suites.h"

static Study *import(const char *text, GError **error)
{
    return import_text("input", text, strlen(text), &(ImportOptions){0}, error);
}

START_TEST(every_dialect_of_a_table_reads_alike)
{
    enum { BLOCKS = 3, LENGTH = 4 };
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    char separator = ",;\t|"[g_rand_int_range(random, 0, 4)];
    const char *ending = (const char *[]){"\n", "\r\n", "\r"}[g_rand_int_range(random, 0, 3)];
    const char *quote = g_rand_boolean(random) ? "\"" : "";
    char mark = g_rand_boolean(random) && (separator != ',' || *quote) ? ',' : '.';
    g_autoptr(GString) text = g_string_new(g_rand_boolean(random) ? "\xef\xbb\xbf" : "");
    if (g_rand_boolean(random))
        g_string_append_printf(text, "Time of the nightly run%s%s", ending, ending);
    g_string_append_printf(text, "Name%cBLOCK%cOrder%c%sWall time (ms)%s%s", separator, separator, separator, quote,
                           quote, ending);
    for (int order = LENGTH; order > 0; order--)
        for (int block = 1; block <= BLOCKS; block++)
            g_string_append_printf(text, "%sa%s%c%d%c%d%c%s%d%c%s%s%s%s", quote, quote, separator, block, separator,
                                   order, separator, quote, 10 * block + order, mark, order == 1 ? "5" : "500", quote,
                                   ending, g_rand_boolean(random) ? ending : "");
    g_autoptr(GError) error = NULL;
    g_autoptr(Study) study = import(text->str, &error);
    ck_assert_msg(study, "%s", error->message);
    const Series *series = study->series->pdata[0];
    ck_assert(study->series->len == 1 && series->blocks->len == BLOCKS);
    FOR_EACH (Block, block, series->blocks)
        for (int i = 0; i < LENGTH; i++)
            ck_assert_double_eq(block->rows[i], (10 * block->execution + i + 1.5) * 1e6);
}
END_TEST

START_TEST(damaged_text_gives_a_study_or_a_located_error)
{
    static const char *const samples[] = {
        "scenario,execution,order,wall_ns,status\na,1,1,10,accepted\na,1,2,\"1,200.5\",ok\nb,2,1,3 ms,failed\n",
        "{\"results\":[{\"command\":\"a\",\"times\":[1,2.5],\"exit_codes\":[0,null],\"parameters\":{\"n\":\"1\"}}]}",
        "[{\"benchmark\":\"b\",\"primaryMetric\":{\"scoreUnit\":\"us/op\",\"rawDataHistogram\":[[[[1,2]]]]}}]",
        "goos: linux\npkg: p\nBenchmarkA-8 10 1.5 ns/op 3 B/op\n",
        "1:00 a: b\n1:01 goos: linux\n1:02 BenchmarkA-8 \tx\n1:03 10 1.5 ns/op\n1:04 --- FAIL: BenchmarkB\n",
        "{\"Action\":\"output\",\"Package\":\"p\",\"Output\":\"BenchmarkA 10 1.5 ns/op\\n\"}\n",
        "Running b\nname,iterations,real_time,time_unit,error_occurred\na,1,2,ns,\nb_mean,2,2,ns,\nb_stddev,2,2,ns,\n",
        "group,function,value,sample_measured_value,unit,iteration_count\na,b,1,500,ns,10\n",
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    for (int trial = 0; trial < 300; trial++) {
        g_autofree char *text = g_strdup(samples[_i]);
        for (int i = g_rand_int_range(random, 1, 4); i > 0; i--)
            text[g_rand_int_range(random, 0, (int)strlen(samples[_i]))] =
                "\",;\n-0e{[] x\xff"[g_rand_int_range(random, 0, 14)];
        g_autoptr(GError) error = NULL;
        g_autoptr(Study) study = import(text, &error);
        ck_assert_msg(study ? !error : error && g_str_has_prefix(error->message, "input"), "%s", text);
    }
}
END_TEST

void add_import_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_dialect_of_a_table_reads_alike, 0, 40);
    tcase_add_loop_test(tests, damaged_text_gives_a_study_or_a_located_error, 0, 8);
}
