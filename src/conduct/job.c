#include "conduct/job.h"

#include "base/each.h"
#include "base/units.h"
#include "compare/rounds.h"
#include "record/blocks.h"
#include "runner/stream.h"

static void send_done(RunnerClient *client, const PlannedBlock *planned, const Run *run)
{
    g_autofree char *key = stream_block_key(planned);
    if (run && !isnan(run->value))
        client_send(client, "done\t%s\t%s %s", key, format_exact(run->value).s, format_exact(run->mean).s);
    else
        client_send(client, "done\t%s\t", key);
}

/* Returns how many blocks are not whole. Those that are go to PEER, unless it is NULL. */
static guint check_grid(const Record *record, const Context *context, RunnerClient *client)
{
    const Plan *plan = record->plan;
    g_autoptr(GArray) configurations = plan_configurations(plan);
    guint missing = 0;
    FOR_EACH (Condition, condition, plan->conditions) {
        for (guint i = 0; i < configurations->len * plan->executions * plan->sessions; i++) {
            int place = (int)(i / configurations->len);
            PlannedBlock planned = {condition, g_array_index(configurations, Configuration, i % configurations->len),
                                    .execution = place / plan->sessions + 1, .session = place % plan->sessions + 1};
            if (condition->duet && planned.configuration.scenario->remedy.kind)
                continue;
            const Block *block = record_block(record, context, &planned);
            if (!block || !block_is_whole(block))
                missing++;
            else if (client)
                send_done(client, &planned, NULL);
        }
    }
    return missing;
}

/* A round that was dropped is never measured again. */
static void send_rounds(const Record *record, const Condition *condition, RunnerClient *client)
{
    const Plan *plan = record->plan;
    FOR_EACH (Group, group, plan->groups) {
        g_autoptr(Rounds) rounds = rounds_of_record(record, group, condition);
        for (guint i = 0; i < rounds->count * rounds->variants; i++) {
            const Run *run = &rounds->runs[i];
            Configuration variant = plan_configuration(plan, group->variants->pdata[i % rounds->variants]);
            if (!run->rested)
                send_done(client, &(PlannedBlock){condition, variant, .round = run->block->round}, run);
        }
    }
}

/* One path on two machines may well hold two builds, so only the notes from its own machine bind a runner. */
static void send_notes(const Record *record, RunnerClient *client)
{
    for (guint i = 0; i < record->progress->len; i++) {
        const Progress *progress = record_progress(record, i);
        if (g_strcmp0(progress->context->launcher, client->context->launcher) != 0)
            continue;
        FOR_EACH (Note, note, progress->notes->all)
            client_send(client, "known\t%s\t%s\t%s", note_kind_names[note->kind], note->subject, note->value);
    }
}

void job_send(RunnerClient *client, const Plan *plan, const Record *record, int pass)
{
    g_autoptr(Plan) own = plan_copy(plan);
    g_ptr_array_set_size(own->contexts, 0);
    g_ptr_array_add(own->contexts, item_copy(&context_kind, client->context));
    g_autoptr(Node) node = plan_to_node(own);
    g_autofree char *text = node_emit(node);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        client_send(client, "plan\t%s", *line);
    if (record && plan_compares(plan)) {
        FOR_EACH (Condition, condition, record->plan->conditions)
            send_rounds(record, condition, client);
    } else if (record) {
        check_grid(record, client->context, client);
    }
    if (record)
        send_notes(record, client);
    client_send(client, "start\t%d", pass);
}

gboolean job_is_complete(const Record *record, guint index)
{
    const Progress *progress = record_progress(record, index);
    return progress->state == EVENT_FINISHED && (plan_compares(record->plan) || plan_surveys(record->plan) ||
                                                 check_grid(record, progress->context, NULL) == 0);
}
