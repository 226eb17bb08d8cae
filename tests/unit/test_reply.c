#include <math.h>

#include "runner/reply.h"
#include "suites.h"

static char *hash_of(const char *line)
{
    g_autoptr(Reply) reply = reply_parse(line, NULL);
    return reply_output_hash(reply);
}

START_TEST(the_hash_ignores_order_timing_and_the_eleventh_decimal)
{
    g_autofree char *plain = hash_of("done\twall_ns=1\tout.shape=2x2\tout.sum=0.5");
    g_autofree char *same = hash_of("done\tout.sum=0.500000000001\tout.elapsed_ms=7\tout.shape=2x2\twall_ns=2");
    g_autofree char *other = hash_of("done\tout.shape=2x2\tout.sum=0.500000001");
    g_autofree char *by_hand =
        g_compute_checksum_for_string(G_CHECKSUM_SHA256, "out.shape=2x2\nout.sum=0.5000000000\n", -1);
    ck_assert_str_eq(plain, by_hand);
    ck_assert_str_eq(plain, same);
    ck_assert_str_ne(plain, other);
    ck_assert_ptr_null(hash_of("done\twall_ns=1"));
}
END_TEST

START_TEST(lines_outside_the_protocol_are_refused)
{
    static const char *const lines[] = {"", "hello", "done\twall_ns", "done wall_ns=1"};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        ck_assert_ptr_null(reply_parse(lines[i], NULL));
    g_autoptr(Reply) reply = reply_parse("done\twall_ns=inf\tcpu_ns=12x", NULL);
    ck_assert(isnan(reply_number(reply, "wall_ns")) && isnan(reply_number(reply, "cpu_ns")));
}
END_TEST

void add_reply_tests(TCase *tests)
{
    tcase_add_test(tests, the_hash_ignores_order_timing_and_the_eleventh_decimal);
    tcase_add_test(tests, lines_outside_the_protocol_are_refused);
}
