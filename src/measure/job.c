#include "measure/job.h"

#include <string.h>

#include "base/each.h"
#include "base/units.h"
#include "measure/serve.h"
#include "record/rounds.h"

static const Block *counted_block(const Record *record, const Context *context, const PlannedBlock *planned)
{
    BlockKey place = {context->name,
                      planned->condition->name,
                      planned->configuration.scenario->name,
                      .threads = planned->configuration.threads,
                      .execution = planned->execution,
                      .session = planned->session};
    return record_block(record, &place);
}

static void send_done(Peer *peer, const PlannedBlock *planned, double estimate)
{
    g_autofree char *key = serve_block_key(planned);
    peer_send(peer, "done\t%s\t%s", key, format_exact(estimate).s);
}

/* Returns how many blocks are not whole. Those that are go to PEER, unless it is NULL. */
static guint survey_grid(const Record *record, const Context *context, Peer *peer)
{
    const Plan *plan = record->plan;
    g_autoptr(GArray) configurations = plan_configurations(plan);
    guint missing = 0;
    FOR_EACH (Condition, condition, plan->conditions) {
        for (guint i = 0; i < configurations->len * plan->executions * plan->sessions; i++) {
            int place = (int)(i / configurations->len);
            PlannedBlock planned = {condition, g_array_index(configurations, Configuration, i % configurations->len),
                                    place / plan->sessions + 1, place % plan->sessions + 1};
            const Block *block = counted_block(record, context, &planned);
            if (!block || !block_is_whole(block))
                missing++;
            else if (peer)
                send_done(peer, &planned, NAN);
        }
    }
    return missing;
}

/* A fixed design never measures a dropped block again. */
static void send_rounds(const Record *record, Peer *peer)
{
    const Plan *plan = record->plan;
    g_autoptr(GArray) configurations = plan_configurations(plan);
    for (guint first = 0; first < plan->scenarios->len; first += plan_group_size(plan, first)) {
        g_autoptr(Rounds) rounds = rounds_of_record(record, first);
        for (guint i = 0; i < rounds->count * rounds->variants; i++) {
            const Run *run = &rounds->runs[i];
            PlannedBlock planned = {plan->conditions->pdata[0],
                                    g_array_index(configurations, Configuration, first + i % rounds->variants),
                                    run->block->execution, run->block->session};
            if (plan->compare.orders || run->value > 0)
                send_done(peer, &planned, run->value);
        }
    }
}

static void send_declarations(const Record *record, Peer *peer)
{
    FOR_EACH (char, note, record->declarations) {
        const char *equals = g_strrstr(note, " = ");
        if (equals)
            peer_send(peer, "known\t%.*s\t%s", (int)(equals - note), note, equals + strlen(" = "));
    }
}

static gboolean has_one_machine(const Plan *plan)
{
    const Context *first = plan->contexts->pdata[0];
    FOR_EACH (Context, context, plan->contexts)
        if (g_strcmp0(context->launcher, first->launcher) != 0)
            return FALSE;
    return TRUE;
}

void job_send(Peer *peer, const Plan *plan, const Record *record, int pass)
{
    g_autoptr(Plan) own = plan_copy(plan);
    g_ptr_array_set_size(own->contexts, 0);
    g_ptr_array_add(own->contexts, item_copy(&context_kind, peer->context));
    g_autoptr(Node) node = plan_to_node(own);
    g_autofree char *text = node_emit(node);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        peer_send(peer, "plan\t%s", *line);
    if (record && plan_compares(plan)) {
        send_rounds(record, peer);
    } else if (record) {
        survey_grid(record, peer->context, peer);
    }
    /* Notes do not name their context, and one path on two machines may well hold two builds. */
    if (record && has_one_machine(plan))
        send_declarations(record, peer);
    peer_send(peer, "start\t%d", pass);
}

gboolean job_is_complete(const Record *record, guint index)
{
    const Progress *progress = &g_array_index(record->progress, Progress, index);
    return progress->state == EVENT_FINISHED &&
           (plan_compares(record->plan) || survey_grid(record, progress->context, NULL) == 0);
}
