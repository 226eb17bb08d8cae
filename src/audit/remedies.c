#include "audit/remedies.h"

#include "audit/windows.h"
#include "base/doubles.h"
#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "plan/catalog.h"
#include "plan/method.h"
#include "record/planned.h"
#include "stats/interval.h"
#include "stats/rule.h"
#include "stats/summary.h"

/* Below this share of its best wall time, CPU time leaves out much of what a workload does. */
static const double MOSTLY_ON_THE_CPU = 0.8;

/* A way to read one number from a block. */
typedef struct {
    Column column;
    RuleKind rule;
    gboolean late; /* from its last window, and not its first */
} WayToRead;

static const WayToRead USUAL = {COLUMN_WALL, RULE_MEAN, FALSE};

typedef struct {
    gboolean by_execution; /* and not by a block's place among the windows */
    int rounds;
    GArray *plain;   /* of Window */
    GArray *tried;   /* of Tried */
    GPtrArray *logs; /* the Dated logarithms of each one's values */
} Trying;

static GArray *read_logs(const Trying *trying, const GArray *windows, WayToRead way)
{
    GArray *logs = g_array_new(FALSE, FALSE, sizeof(Dated));
    for (guint i = 0; i < windows->len; i++) {
        Window window = g_array_index(windows, Window, i);
        if (way.late)
            window.first = block_length(window.block) - window.length;
        g_autofree double *values = window_values(window, way.column);
        double mean = window_mean(window, way.column);
        double value = mean > 0 ? rule_reduce((Rule){way.rule, RULE_WHOLE_BLOCK}, FALSE, values, window.length) : 0;
        Dated dated = {log(value), trying->by_execution ? window.block->execution - 1 : (int)i};
        if (value > 0)
            g_array_append_val(logs, dated);
    }
    return logs;
}

/* Of ln(remedied / plain), over the rounds that have both. */
static Interval slowdown_of(const GArray *plain, const GArray *remedied, int rounds, double alpha)
{
    g_autofree double *usual = g_new(double, rounds);
    for (int round = 0; round < rounds; round++)
        usual[round] = NAN;
    for (guint i = 0; i < plain->len; i++)
        usual[g_array_index(plain, Dated, i).round] = g_array_index(plain, Dated, i).value;
    g_autoptr(GArray) ratios = doubles_new();
    for (guint i = 0; i < remedied->len; i++) {
        Dated one = g_array_index(remedied, Dated, i);
        if (one.round < rounds && !isnan(usual[one.round]))
            g_array_append_vals(ratios, &(double){one.value - usual[one.round]}, 1);
    }
    return interval_fixed(doubles_of(ratios), ratios->len, alpha);
}

static void add(Trying *trying, Tried tried, const GArray *windows, WayToRead way)
{
    g_autoptr(GArray) logs = read_logs(trying, windows, way);
    if (logs->len < windows->len || (int)logs->len < method()->survey.least_rounds)
        return;
    g_array_append_val(trying->tried, tried);
    g_ptr_array_add(trying->logs, g_steal_pointer(&logs));
}

static void add_placements(Trying *trying, const Record *record)
{
    FOR_EACH (Scenario, scenario, record->plan->scenarios) {
        if (scenario->remedy.kind == REMEDY_NONE)
            continue;
        g_autoptr(GPtrArray) one = g_ptr_array_new();
        g_ptr_array_add(one, (void *)planned_variant(record, scenario));
        g_autoptr(GArray) windows = windows_of(one);
        Tried tried = {remedy_phrase(scenario->remedy), format_exact(scenario->remedy.kind),
                       .placement = scenario->remedy};
        add(trying, tried, windows, USUAL);
    }
}

static gboolean is_mostly_on_the_cpu(const GArray *windows)
{
    g_autofree double *shares = g_new(double, windows->len);
    for (guint i = 0; i < windows->len; i++) {
        Window window = g_array_index(windows, Window, i);
        double waited = fmax(window_mean(window, COLUMN_QUEUED), 0);
        shares[i] = fmax((window_mean(window, COLUMN_CPU) + waited) / window_mean(window, COLUMN_WALL), 0);
    }
    return summary_quantile(shares, windows->len, 0.75) >= MOSTLY_ON_THE_CPU;
}

static void add_ways_to_read(Trying *trying)
{
    Window first = g_array_index(trying->plain, Window, 0);
    guint longer = block_length(first.block) - first.length;
    if (longer > first.first)
        add(trying,
            (Tried){format_short("a warm-up of %u", longer), {"warm-up"}, .option = format_short("--skip %u", longer)},
            trying->plain, (WayToRead){COLUMN_WALL, RULE_MEAN, TRUE});
    if (is_mostly_on_the_cpu(trying->plain))
        add(trying, (Tried){{"CPU time, not wall time"}, {"metric"}, .option = {"--metric cpu"}}, trying->plain,
            (WayToRead){COLUMN_CPU, RULE_MEAN, FALSE});
    for (RuleKind kind = RULE_MEDIAN; kind <= RULE_BEST && first.length > 2; kind++) {
        Rule rule = {kind, first.length};
        add(trying,
            (Tried){format_short("the %s, not the mean", rule_phrase(rule).s),
                    {"rule"},
                    .option = format_short("--rule %s", rule_name(rule).s)},
            trying->plain, (WayToRead){COLUMN_WALL, kind, FALSE});
    }
}

static int best_first(const void *first, const void *second)
{
    const Tried *a = first;
    const Tried *b = second;
    if (a->helps != b->helps)
        return b->helps - a->helps;
    if (a->slows != b->slows)
        return a->slows - b->slows;
    return (b->gain.gain > a->gain.gain) - (b->gain.gain < a->gain.gain);
}

static void judge(const Trying *trying)
{
    GArray *all = trying->tried;
    g_autoptr(GArray) plain = read_logs(trying, trying->plain, USUAL);
    for (guint i = 0; i < all->len; i++) {
        Tried *tried = &g_array_index(all, Tried, i);
        double alpha = method()->alpha / all->len;
        tried->gain = spread_gain(plain, trying->logs->pdata[i], trying->rounds, alpha);
        if (tried->placement.kind != REMEDY_NONE) {
            Interval slowdown = slowdown_of(plain, trying->logs->pdata[i], trying->rounds, alpha);
            tried->slowdown = expm1(slowdown.median);
            tried->slows = slowdown.low > 0 && tried->slowdown > method()->survey.most_slowdown;
        }
        tried->helps = tried->gain.low > 0 && tried->gain.gain >= method()->survey.least_gain && !tried->slows;
    }
    g_array_sort(all, best_first);
    g_autoptr(GHashTable) families = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < all->len; i++)
        g_array_index(all, Tried, i).chosen = g_hash_table_add(families, g_array_index(all, Tried, i).family.s);
}

GArray *remedies_try(const GPtrArray *plain, const Record *record)
{
    g_autoptr(GArray) windows = windows_of(plain);
    g_autoptr(GPtrArray) logs = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    gboolean is_survey = record && plan_surveys(record->plan);
    Trying trying = {is_survey, is_survey ? 0 : (int)windows->len, windows, g_array_new(FALSE, FALSE, sizeof(Tried)),
                     logs};
    if (is_survey)
        for (guint i = 0; i < windows->len; i++)
            trying.rounds = MAX(trying.rounds, g_array_index(windows, Window, i).block->execution);
    if (windows->len == 0 || trying.rounds < method()->survey.least_rounds)
        return trying.tried;
    if (trying.by_execution)
        add_placements(&trying, record);
    add_ways_to_read(&trying);
    judge(&trying);
    return trying.tried;
}

static gboolean is_kept(const Tried *tried)
{
    return tried->helps && tried->chosen && tried->placement.kind != REMEDY_NONE;
}

gboolean remedies_can_be_saved(const GArray *remedies)
{
    for (guint i = 0; i < remedies->len; i++)
        if (is_kept(&g_array_index(remedies, Tried, i)))
            return TRUE;
    return FALSE;
}

char *remedies_save(const GArray *remedies, const Record *record, const char *name, GError **error)
{
    if (!remedies_can_be_saved(remedies)) {
        fail_run(error, "no context was saved, as neither pinning, priority nor fixed addresses was shown to help");
        return NULL;
    }
    const Context *measured = record->plan->contexts->pdata[0];
    Context context = {.nice = measured->nice, .fixed_addresses = measured->fixed_addresses};
    g_autoptr(GArray) cpus = measured->cpus ? g_array_copy(measured->cpus) : g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GString) kept = g_string_new(NULL);
    for (guint i = 0; i < remedies->len; i++) {
        const Tried *tried = &g_array_index(remedies, Tried, i);
        if (!is_kept(tried))
            continue;
        text_list_add(kept, "; ", "%s", tried->phrase.s);
        if (tried->placement.kind == REMEDY_PIN)
            g_array_append_val(g_array_set_size(cpus, 0), tried->placement.cpu);
        else if (tried->placement.kind == REMEDY_PRIORITY)
            context.nice = REMEDY_NICENESS;
        else
            context.fixed_addresses = TRUE;
    }
    context.description = g_string_append_c(g_string_prepend(kept, "What was measured to help here: "), '.')->str;
    context.cpus = cpus;
    g_autoptr(Node) definition = schema_write(context_kind.fields, &context);
    return catalog_save(context_kind.plural, context_kind.noun, name, definition, error);
}
