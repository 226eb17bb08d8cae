#include <gsl/gsl_statistics_double.h>

#include "audit/analysis.h"
#include "report/figure.h"
#include "stats/ordering.h"
#include "suites.h"

START_TEST(planning_figures_are_the_papers)
{
    ck_assert_double_eq(analysis_required(0.226, 0.1), 81);
    ck_assert_double_eq(analysis_required(0.264, 0.1), 110);
    ck_assert_str_eq(format_share(analysis_detectable(0.226, 105)).s, "8.7%");
    ck_assert_str_eq(format_share(analysis_detectable(0.264, 105)).s, "10.2%");
    ck_assert_double_eq(analysis_required(0, 0.1), 1);
}
END_TEST

START_TEST(confidence_is_low_where_cv_is_undefined)
{
    Summary one = summary_of((double[]){5}, 1);
    Summary zeros = summary_of((double[]){0, 0, 0}, 3);
    Summary tight = summary_of((double[]){99, 100, 101}, 3);
    Summary loose = summary_of((double[]){90, 100, 110}, 3);
    ck_assert(isnan(one.cv) && isnan(zeros.cv) && isnan(analysis_required(zeros.cv, 0.1)));
    ck_assert_str_eq(analysis_confidence(METRIC_WALL, &one), "LOW");
    ck_assert_str_eq(analysis_confidence(METRIC_WALL, &zeros), "LOW");
    ck_assert_str_eq(analysis_confidence(METRIC_WALL, &tight), "HIGH");
    ck_assert_str_eq(analysis_confidence(METRIC_WALL, &loose), "MEDIUM");
}
END_TEST

START_TEST(rank_statistics_match_their_definitions)
{
    enum { COUNT = 60 };
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    double values[COUNT];
    double others[COUNT];
    double work[2 * COUNT];
    double score = 0;
    double untied = 0;
    for (int i = 0; i < COUNT; i++) {
        values[i] = round(3 * random_normal(random) + 0.05 * i);
        others[i] = round(values[i] + 3 * random_normal(random));
        for (int j = 0; j < i; j++) {
            score += (values[i] > values[j]) - (values[i] < values[j]);
            untied += values[i] != values[j];
        }
    }
    ck_assert_double_eq_tol(ordering_of(values, COUNT, 10, 0.05).kendall,
                            score / sqrt(untied * COUNT * (COUNT - 1) / 2), 1e-12);
    ck_assert_double_eq_tol(ordering_spearman(values, others, COUNT),
                            gsl_stats_spearman(values, 1, others, 1, COUNT, work), 1e-12);
    ck_assert(!ordering_of(values, 9, 10, 0.05).screened);
    ck_assert(!ordering_of((double[12]){0}, 12, 10, 0.05).screened);
}
END_TEST

START_TEST(one_huge_value_does_not_flatten_a_chart)
{
    g_autoptr(Figure) figure = figure_new(FIGURE_POINTS, "%s", "");
    for (int i = 0; i < 40; i++)
        trace_add(figure_trace(figure, ""), i, i ? 100 + i % 7 : 50000);
    Axes axes = figure_axes(figure);
    ck_assert_double_eq(axes.y_high, 106);
    ck_assert_uint_eq(axes.beyond, 1);
    figure->style = FIGURE_LINES;
    ck_assert(figure_axes(figure).logarithmic);
}
END_TEST

void add_summary_tests(TCase *tests)
{
    tcase_add_test(tests, planning_figures_are_the_papers);
    tcase_add_test(tests, confidence_is_low_where_cv_is_undefined);
    tcase_add_loop_test(tests, rank_statistics_match_their_definitions, 0, 5);
    tcase_add_test(tests, one_huge_value_does_not_flatten_a_chart);
}
