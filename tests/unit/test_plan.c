#include "conduct/client.h"
#include "plan/catalog.h"
#include "plan/fit.h"
#include "plan/preset.h"
#include "plan/resolve.h"
#include "plan/variants.h"
#include "suites.h"

static Plan *resolved(const char *preset)
{
    Plan *plan = plan_load(preset, NULL);
    ck_assert(plan && plan_resolve(plan, NULL));
    return plan;
}

START_TEST(every_shipped_preset_survives_its_manifest)
{
    g_auto(GStrv) names = catalog_names("presets");
    ck_assert_uint_eq(g_strv_length(names), 6);
    for (char **name = names; *name; name++) {
        g_autoptr(Plan) plan = resolved(*name);
        g_autoptr(Node) node = plan_to_node(plan);
        g_autofree char *text = node_emit(node);
        g_autoptr(Node) parsed = node_parse(text, strlen(text), NULL, NULL);
        g_autoptr(Plan) again = plan_from_node(parsed, NULL);
        g_autoptr(Node) node_again = plan_to_node(again);
        g_autofree char *text_again = node_emit(node_again);
        ck_assert_str_eq(text, text_again);
    }
}
END_TEST

START_TEST(any_text_survives_yaml)
{
    static const char *const pieces[] = {"a", " ",    ": ", "#", "\n",   "\t", "'", "\"", "\\",
                                         "~", "null", "- ", "é", "\033", "[",  "*", "\r"};
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int trial = 0; trial < 1000; trial++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int i = g_rand_int_range(random, 0, 8); i > 0; i--)
            g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        g_autoptr(Node) map = node_new(NODE_MAP);
        node_add(map, "command", node_scalar(text->str));
        g_autofree char *yaml = node_emit(map);
        g_autoptr(Node) parsed = node_parse(yaml, strlen(yaml), NULL, NULL);
        ck_assert_pstr_eq(node_text(parsed, "command"), text->str);
    }
}
END_TEST

START_TEST(sessions_are_shuffled_by_the_seed)
{
    g_autoptr(Plan) plan = resolved("full");
    g_autoptr(GArray) first = plan_session(plan, plan->conditions->pdata[0], 1, 1);
    g_autoptr(GArray) again = plan_session(plan, plan->conditions->pdata[0], 1, 1);
    g_autoptr(GArray) next = plan_session(plan, plan->conditions->pdata[0], 1, 2);
    guint same = 0;
    guint same_in_next = 0;
    for (guint i = 0; i < first->len; i++) {
        const Scenario *scenario = g_array_index(first, PlannedBlock, i).configuration.scenario;
        same += scenario == g_array_index(again, PlannedBlock, i).configuration.scenario;
        same_in_next += scenario == g_array_index(next, PlannedBlock, i).configuration.scenario;
    }
    ck_assert(first->len == 24 && same == 24 && same_in_next < 12);
}
END_TEST

START_TEST(quick_shrinks_on_a_slow_board)
{
    g_autoptr(Plan) plan = resolved("quick");
    const Cost large[] = {{0.06, 0.05, 0.06}, {0.08, 0.4, 0.08}, {0.001, 0.01, 0.001}, {0.0002, 0.01, 0.0002}};
    const Cost small[] = {{0.008, 0.02, 0.008}, {0.008, 0.05, 0.008}, {0.001, 0.01, 0.001}, {0.0002, 0.01, 0.0002}};
    ck_assert(plan_shrink(plan, large, INFINITY));
    ck_assert(item_find(plan->scenarios, "matmul-250") && item_find(plan->scenarios, "stream-10mb"));
    plan_fit(plan, small);
    ck_assert(plan->executions * plan->sessions == 21);
    ck_assert_double_lt(plan_duration(plan, small), 30);
    ck_assert_contains(plan->notes[0], "stands in for");
}
END_TEST

START_TEST(a_slow_command_gets_a_small_grid_and_says_so)
{
    g_autoptr(Plan) plan = plan_new(NULL);
    ck_assert(scenarios_add_typed(plan->scenarios, "sleep 5", NULL) && plan_resolve(plan, NULL));
    const Cost cost = {5, 5, 5};
    plan_fit(plan, &cost);
    ck_assert_double_lt(plan_duration(plan, &cost), 100);
    ck_assert(plan->executions * plan->sessions >= 5);
    ck_assert_int_lt(((Condition *)plan->conditions->pdata[0])->warmup, plan->observations);
    ck_assert_contains(plan->notes[0], "the grid is cut to");
}
END_TEST

START_TEST(shell_syntax_is_told_from_plain_words)
{
    static const char *const shell[] = {"a | b",   "x > f",       "V=1 a", "ls *.c", "ls ~",
                                        "echo $X", "echo \"$X\"", "a; b",  "cd /",   "a\nb"};
    static const char *const plain[] = {"gzip -k big.txt", "grep 'a|b*' f", "echo a\\;", "dd if=x", "echo \"a > b\""};
    for (size_t i = 0; i < G_N_ELEMENTS(shell); i++)
        ck_assert_msg(command_needs_shell(shell[i]), "%s", shell[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(plain); i++)
        ck_assert_msg(!command_needs_shell(plain[i]), "%s", plain[i]);
}
END_TEST

START_TEST(launchers_gain_only_what_they_need)
{
    static const char *const cases[][2] = {
        {"ssh -p 2222 board", "ssh -T -o BatchMode=yes -p 2222 board noisefloor serve"},
        {"srun -p fast", "srun --nodes=1 --unbuffered --exclusive -p fast noisefloor serve"},
        {"srun --oversubscribe", "srun --ntasks=1 --unbuffered --oversubscribe noisefloor serve"},
    };
    g_auto(GStrv) words = client_arguments(&(Context){.launcher = (char *)cases[_i][0]}, NULL);
    g_autofree char *line = g_strjoinv(" ", words);
    ck_assert_str_eq(line, cases[_i][1]);
}
END_TEST

START_TEST(a_merge_list_yields_to_the_map_and_to_earlier_items)
{
    const char *text = "a: &a {x: a, y: a}\nb: &b {x: b, y: b, z: b}\nc: {<<: [*a, *b], x: c}\n";
    g_autoptr(Node) root = node_parse(text, strlen(text), NULL, NULL);
    const Node *merged = node_get(root, "c");
    ck_assert_uint_eq(merged->children->len, 3);
    ck_assert_str_eq(node_text(merged, "x"), "c");
    ck_assert_str_eq(node_text(merged, "y"), "a");
    ck_assert_str_eq(node_text(merged, "z"), "b");
    const char *bad = "c: {<<: [x]}";
    g_autoptr(GError) error = NULL;
    ck_assert(!node_parse(bad, strlen(bad), "f", &error));
    ck_assert_str_eq(error->message, "f:1: '<<' takes a map, or a list of maps");
}
END_TEST

void add_plan_tests(TCase *tests)
{
    tcase_add_test(tests, every_shipped_preset_survives_its_manifest);
    tcase_add_test(tests, any_text_survives_yaml);
    tcase_add_test(tests, a_merge_list_yields_to_the_map_and_to_earlier_items);
    tcase_add_test(tests, sessions_are_shuffled_by_the_seed);
    tcase_add_test(tests, quick_shrinks_on_a_slow_board);
    tcase_add_test(tests, a_slow_command_gets_a_small_grid_and_says_so);
    tcase_add_test(tests, shell_syntax_is_told_from_plain_words);
    tcase_add_loop_test(tests, launchers_gain_only_what_they_need, 0, 3);
}
