#include "base/cell.h"
#include "base/text.h"
#include "base/units.h"
#include "suites.h"

START_TEST(any_bytes_become_safe_text_that_fits)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    static const char *const pieces[] = {"a", " ",  "\033[31m", "\x9b",         "\xc2\x9b",
                                         "é", "漢", "\n",       "\xe2\x80\x8f", "\xff"};
    for (int trial = 0; trial < 2000; trial++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int i = g_rand_int_range(random, 0, 30); i > 0; i--)
            g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        int width = g_rand_int_range(random, 2, 40);
        g_autofree char *fitted = text_fit(text->str, width);
        g_auto(GStrv) lines = text_wrap(text->str, width);
        gboolean safe = g_utf8_validate(fitted, -1, NULL) && text_width(fitted) <= width;
        for (const char *at = fitted; safe && *at; at = g_utf8_next_char(at))
            safe = g_unichar_isprint(g_utf8_get_char(at));
        for (char **line = lines; *line; line++)
            safe = safe && text_width(*line) <= width;
        ck_assert(safe);
    }
}
END_TEST

START_TEST(exact_numbers_read_back)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int trial = 0; trial < 2000; trial++) {
        double value = g_rand_double(random) * pow(10, g_rand_int_range(random, -20, 20));
        ck_assert(g_ascii_strtod(format_exact(value).s, NULL) == value);
    }
    ck_assert_str_eq(format_exact(0.1).s, "0.1");
    ck_assert_str_eq(format_exact(NAN).s, "");
}
END_TEST

START_TEST(quantities_are_written_for_people)
{
    ck_assert_str_eq(format_value(UNIT_NS, 3843210).s, "3.84 ms");
    ck_assert_str_eq(format_value(UNIT_NS, 999999).s, "1.00 ms");
    ck_assert_str_eq(format_count(43200).s, "43,200");
    ck_assert_str_eq(format_share(1e-6).s, "<0.01%");
    ck_assert_str_eq(format_clock(3727).s, "1:02:07");
}
END_TEST

START_TEST(durations_parse)
{
    double seconds = 0;
    ck_assert(parse_seconds("1h30m", &seconds) && seconds == 5400);
    ck_assert(parse_seconds("50 ms", &seconds) && seconds == 0.05);
    ck_assert(parse_seconds("2", &seconds) && seconds == 2);
    static const char *const bad[] = {"", "s", "5x", "nan", "inf", "0x10", "1s2"};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        ck_assert_msg(!parse_seconds(bad[i], &seconds), "%s", bad[i]);
}
END_TEST

START_TEST(a_cell_is_never_a_formula)
{
    g_autoptr(GString) line = g_string_new(NULL);
    cell_append(line, "=1+1");
    ck_assert_str_eq(line->str, "'=1+1");
    ck_assert_str_eq(cell_text(line->str), "=1+1");
    cell_append(g_string_truncate(line, 0), "a,\"b\"");
    ck_assert_str_eq(line->str, "\"a,\"\"b\"\"\"");
}
END_TEST

void add_text_tests(TCase *tests)
{
    tcase_add_test(tests, any_bytes_become_safe_text_that_fits);
    tcase_add_test(tests, exact_numbers_read_back);
    tcase_add_test(tests, quantities_are_written_for_people);
    tcase_add_test(tests, durations_parse);
    tcase_add_test(tests, a_cell_is_never_a_formula);
}
