#include "runner/duet.h"

#include "base/doubles.h"
#include "base/random.h"
#include "base/text.h"
#include "compare/duet.h"
#include "compare/labels.h"
#include "runner/written.h"

/* Two that wait for each other would hang, so a duet gets this many times the ordinary round, and some seconds more. */
static const double PATIENCE_FACTOR = 20;
static const double LEAST_PATIENCE = 5;

typedef struct {
    GroupRun *ordinary;
    GroupRun together;
    GStrv labels;
    char *hashes[SIDE_COUNT]; /* of each one's output when it ran alone */
    double round_seconds;     /* of an ordinary round */
    GArray *wall_logs;        /* of double: ln(B/A) of the wall times in each of the duet's rounds */
    char *objection;
} Duet;

int duet_cpu(const Runner *runner, int round)
{
    g_autoptr(GRand) random = random_stream(runner->plan->seed, "duet %d", round);
    size_t skipped = random_below(random, CPU_COUNT(&runner->cpus));
    int cpu = 0;
    while (!CPU_ISSET(cpu, &runner->cpus) || skipped-- > 0)
        cpu++;
    return cpu;
}

static void clear_results(BlockResult results[SIDE_COUNT])
{
    for (Side side = SIDE_A; side < SIDE_COUNT; side++)
        block_result_clear(&results[side]);
}

/* A slow spell can make a few rounds look unfit, so an objection stands only if more of them bear it out. */
static gboolean check_alone(Duet *duet, GError **error)
{
    GroupRun *group = duet->ordinary;
    int warmup = plan_warmup(group->runner->plan, group->condition, group->variants[SIDE_A].configuration.scenario);
    g_auto(DuetCheck) check;
    duet_check_init(&check, variant_is_command(&group->variants[SIDE_A]));
    for (int round = 1; round <= DUET_LEAST_CHECKS || (duet->objection && round <= DUET_MOST_CHECKS); round++) {
        BlockResult results[SIDE_COUNT] = {0};
        group_recall(group);
        double started = connection_clock(group->runner->connection);
        gboolean measured = group_measure_round(group, FALSE, results, error);
        duet->round_seconds = connection_clock(group->runner->connection) - started;
        if (measured)
            duet_check_add(&check, results[SIDE_A].block, results[SIDE_B].block, warmup);
        for (Side side = SIDE_A; side < SIDE_COUNT; side++)
            text_take(&duet->hashes[side], g_strdup(results[side].hash));
        clear_results(results);
        if (!measured)
            return FALSE;
        text_take(&duet->objection,
                  duet_objection(&check, group->tally->rule.margin, (const char *const *)duet->labels));
    }
    return TRUE;
}

/* An output that differs in the duet matters only if it repeats when the variant runs alone. */
static gboolean check_output(Duet *duet, Side side, GError **error)
{
    BlockResult results[SIDE_COUNT] = {0};
    gboolean measured =
        group_measure_round(duet->ordinary, variant_is_command(&duet->ordinary->variants[side]), results, error);
    if (measured && g_strcmp0(results[side].hash, duet->hashes[side]) == 0)
        duet->objection = g_strdup_printf("%s gives another output beside the other than alone", duet->labels[side]);
    text_take(&duet->hashes[side], NULL);
    clear_results(results);
    return measured;
}

static gboolean take_round(Duet *duet, const BlockResult results[SIDE_COUNT], gboolean hashed, GError **error)
{
    GroupRun *group = &duet->together;
    for (Side side = SIDE_A; side < SIDE_COUNT; side++) {
        const Block *block = results[side].block;
        if (block->outcome == OUTCOME_FAILED || block->outcome == OUTCOME_TIMEOUT) {
            duet->objection = g_strdup_printf("%s failed beside the other: %s", duet->labels[side], block->reason);
            return TRUE;
        }
    }
    Run runs[SIDE_COUNT];
    for (Side side = SIDE_A; side < SIDE_COUNT; side++)
        if (!group_take_run(group, side, &results[side], &runs[side], error))
            return FALSE;
    tally_add(group->tally, runs);
    double wall_log =
        log(*block_column(runs[SIDE_B].block, COLUMN_WALL) / *block_column(runs[SIDE_A].block, COLUMN_WALL));
    if (variant_is_command(&group->variants[SIDE_A]))
        g_array_append_val(duet->wall_logs, wall_log);
    for (Side side = SIDE_A; hashed && !duet->objection && side < SIDE_COUNT; side++)
        if (duet->hashes[side] && g_strcmp0(results[side].hash, duet->hashes[side]) != 0 &&
            !check_output(duet, side, error))
            return FALSE;
    return TRUE;
}

static gboolean measure_together(Duet *duet, gboolean hashed, GError **error)
{
    GroupRun *group = &duet->together;
    if (!variant_fits_cap(&group->variants[SIDE_A], group->runner, error))
        return FALSE;
    int round = (int)group->tally->rounds + 1;
    int order[SIDE_COUNT];
    group->tally->design->order(group->runner->plan, group->index, round, order);
    PlannedBlock planned[SIDE_COUNT];
    BlockJob jobs[SIDE_COUNT];
    for (guint position = 0; position < SIDE_COUNT; position++) {
        Variant *variant = &group->variants[order[position]];
        planned[position] = group_next_block(group, order[position], position);
        jobs[position] = (BlockJob){&planned[position],
                                    group->provenance,
                                    variant->side->worker,
                                    variant->batch,
                                    .hashed = hashed && variant_is_command(variant),
                                    .limit = LEAST_PATIENCE + PATIENCE_FACTOR * duet->round_seconds};
        variant_start_run(variant, group->runner);
    }
    BlockResult results[SIDE_COUNT];
    block_measure_duet(group->runner, jobs, duet_cpu(group->runner, round), results);
    /* An order of two is its own inverse. */
    gboolean taken = take_round(duet, (BlockResult[]){results[order[SIDE_A]], results[order[SIDE_B]]}, hashed, error);
    clear_results(results);
    return taken;
}

static gboolean measure_duet_rounds(Duet *duet, GError **error)
{
    GroupRun *group = &duet->together;
    for (int measured = 0; !duet->objection; measured++) {
        group_recall(group);
        Evidence evidence = tally_evidence(group->tally, SIDE_A, SIDE_B);
        gboolean is_over = group_is_over(group);
        gboolean is_due = is_over || evidence.blocks >= DUET_MOST_CHECKS;
        if (is_due && fabs(evidence.median) > DUET_WIDEST_DIFFERENCE)
            duet->objection =
                g_strdup_printf("in the duet they differ by over %s", format_percent(DUET_WIDEST_DIFFERENCE).s);
        else if (is_over || measured == 2 * DUET_MOST_CHECKS)
            duet->objection = duet_uneven_shares(duet->wall_logs, (const char *const *)duet->labels);
        if (duet->objection || is_over)
            break;
        if (!measure_together(duet, measured < DUET_LEAST_CHECKS, error))
            return FALSE;
    }
    duet->ordinary->cause = group->cause;
    return TRUE;
}

gboolean duet_measure_group(GroupRun *group, GError **error)
{
    const Plan *plan = group->runner->plan;
    const Group *planned = plan->groups->pdata[group->index];
    if (notes_value(group->runner->known, NOTE_DUET, planned->name))
        return group_measure_rounds(group, error);
    CompareSettings settings = duet_settings(&plan->compare);
    g_autoptr(Tally) tally = tally_new(&settings, group->tally->rule, SIDE_COUNT);
    g_auto(GStrv) labels = labels_of(planned);
    g_autoptr(GArray) wall_logs = doubles_new();
    Duet duet = {group, *group, labels, .wall_logs = wall_logs,
                 .objection = written_by_both(group->variants[SIDE_A].written, group->variants[SIDE_B].written)};
    duet.together.condition = plan_duet_condition(plan);
    duet.together.tally = tally;
    gboolean fine = duet.objection || (check_alone(&duet, error) && measure_duet_rounds(&duet, error));
    if (fine && duet.objection) {
        provenance_note(group->provenance, note_new(NOTE_DUET, planned->name, duet.objection));
        fine = group_measure_rounds(group, error);
    }
    g_free(duet.hashes[SIDE_A]);
    g_free(duet.hashes[SIDE_B]);
    g_free(duet.objection);
    return fine;
}
