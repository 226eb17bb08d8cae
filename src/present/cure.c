#include "present/cure.h"

#include "base/doubles.h"
#include "base/each.h"
#include "compare/duet.h"
#include "model/facts.h"
#include "model/schedule.h"
#include "stats/ordering.h"
#include "stats/summary.h"

/* A margin wider than this would accept a difference that anyone would notice, so it is never advised. */
static const double WIDEST_ADVISED_MARGIN = 0.1;
static const double MOST_ADVISED_SECONDS = 3600;

static double block_seconds(const Pair *pair)
{
    double seconds = 0;
    for (guint variant = 0; variant < pair->rounds->variants; variant++)
        seconds += facts_of(pair->rounds->series[variant]).block_seconds;
    return seconds;
}

/* An interval narrows with the square root of the blocks. */
static double blocks_to_settle(const Comparison *comparison, const Pair *pair)
{
    const Evidence *evidence = &pair->evidence;
    const StoppingRule *rule = &comparison->rule;
    double blocks = (double)evidence->blocks;
    if (pair->doubt == DOUBT_EARLY || pair->doubt == DOUBT_TOTAL)
        return fmax(4 * blocks, 2 * rule->least_time / block_seconds(pair));
    if (pair->doubt == DOUBT_BLOCKS || (evidence->k == 0 && blocks < rule->least_blocks))
        return rule->least_blocks;
    double size = fabs(evidence->median);
    double room = rule->requirement || size < pair->margin ? fabs(pair->margin - size) : size;
    double growth = pow((evidence->high - evidence->low) / 2 / room, 2);
    return fmax(1.5 * growth * blocks, rule->proof_blocks);
}

/* A duet takes turns every few milliseconds, which does little for a shorter run. */
static gboolean duet_would_help(const Comparison *comparison, const Pair *pair)
{
    static const double SHORTEST_RUN_NS = 2e7;
    const Plan *plan = comparison->plan;
    if (!plan || plan->compare.duet || !(pair->medians[SIDE_A] >= SHORTEST_RUN_NS) || !duet_check_plan(plan, NULL))
        return FALSE;
    g_auto(DuetCheck) check;
    duet_check_init(&check, plan_has_only_commands(plan));
    for (guint round = 0; round < pair->rounds->count; round++)
        duet_check_add(&check, rounds_run(pair->rounds, round, 0)->block, rounds_run(pair->rounds, round, 1)->block,
                       pair->rounds->series[0]->warmup);
    g_autofree char *objection = duet_objection(&check, comparison->rule.margin, pair->labels);
    return !objection;
}

/* Then malloc gives memory back after some calls, and the next must fetch it again. */
static gboolean page_faults_decide(const Comparison *comparison, const Pair *pair)
{
    static const double LEAST_FAULTS = 50, LEAST_CORRELATION = 0.5;
    const Series *series = pair_series(pair, SIDE_A);
    g_autoptr(GArray) faults = doubles_new();
    g_autoptr(GArray) times = doubles_new();
    FOR_EACH (Block, block, series->blocks) {
        const double *counts = block_length(block) ? block_column(block, COLUMN_PAGE_FAULTS) : NULL;
        for (size_t i = (size_t)series->warmup; counts && i < block_length(block); i++) {
            g_array_append_val(faults, counts[i * block_stride(block)]);
            g_array_append_val(times, block_column(block, COLUMN_WALL)[i * block_stride(block)]);
        }
    }
    return comparison->plan && !series->is_command && summary_of(doubles_of(faults), faults->len).mean > LEAST_FAULTS &&
           ordering_spearman(doubles_of(faults), doubles_of(times), faults->len) > LEAST_CORRELATION;
}

char *cure_for(const Comparison *comparison, const Pair *pair)
{
    const Evidence *evidence = &pair->evidence;
    double blocks = ceil(blocks_to_settle(comparison, pair));
    double seconds = ceil(1.2 * blocks * pair->rounds->seconds / MAX(pair->rounds->count, 1));
    if (!(seconds > 0))
        seconds = ceil(1.2 * blocks * block_seconds(pair));
    double widest = fmax(fmax(-evidence->low, evidence->high), fabs(evidence->total.change));
    double margin = ceil(widest * 100 + 0.5) / 100;
    if (comparison->rule.blocks && evidence->k == 0)
        return g_strdup("That is too few runs for a verdict: leave out --runs.");
    if (pair->doubt == DOUBT_NOISE && duet_would_help(comparison, pair))
        return g_strdup("Add --duet: it runs both at once on one CPU, which cancels most of this noise.");
    if (pair->doubt == DOUBT_NOISE && page_faults_decide(comparison, pair))
        return g_strdup("Page faults make most of this noise. To keep malloc from giving memory back between calls, "
                        "add --env MALLOC_TOP_PAD_=268435456");
    if (blocks > (double)evidence->blocks && seconds > 0 && seconds <= MOST_ADVISED_SECONDS)
        return comparison->rule.blocks ? g_strdup_printf("More rounds may settle it: try --runs %.0f.", blocks)
                                       : g_strdup_printf("About %s may settle it: try --max-time %.0fs.",
                                                         format_counted(blocks, "round").s, seconds);
    if (evidence->k > 0 && pair->doubt == DOUBT_NOISE && margin <= WIDEST_ADVISED_MARGIN)
        return g_strdup_printf("A quieter machine may settle it; so would accepting --margin %s.",
                               format_percent(margin).s);
    return g_strdup("");
}
