/* Taking a job, entering its context, and leaving nothing behind. */
#include "runner/serve.h"

#include <stdlib.h>
#include <string.h>

#include "base/children.h"
#include "base/clock.h"
#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "model/check.h"
#include "probe/cgroup.h"
#include "probe/machine.h"
#include "probe/presence.h"
#include "runner/available.h"
#include "runner/burst.h"
#include "runner/grid.h"
#include "runner/listing.h"
#include "runner/placement.h"
#include "runner/reported.h"
#include "runner/rounds.h"
#include "runner/steps.h"
#include "runner/trial.h"

/* Reads lines up to `start`, and returns the verb's argument: the pass, or 0 for a trial. -1 if the link ends. */
static int read_job(Runner *runner, GString *plan)
{
    for (char *line; (line = connection_read_line(runner->connection));) {
        g_auto(GStrv) words = g_strsplit(line, "\t", 4);
        guint count = g_strv_length(words);
        g_free(line);
        if (count == 2 && g_str_equal(words[0], "start"))
            return (int)strtol(words[1], NULL, 10);
        if (count == 2 && g_str_equal(words[0], "heartbeat"))
            connection_keep_alive(runner->connection, g_ascii_strtod(words[1], NULL));
        else if (count == 2 && g_str_equal(words[0], "clock"))
            clock_set_unix(g_ascii_strtod(words[1], NULL) / 1e6);
        else if (count == 2 && g_str_equal(words[0], "plan"))
            g_string_append_printf(plan, "%s\n", words[1]);
        else if (count == 3 && g_str_equal(words[0], "done"))
            g_hash_table_insert(runner->done, g_strdup(words[1]), g_strdup(words[2]));
        else if (count == 4 && text_index(words[1], note_kind_names) >= 0)
            notes_add(runner->known, note_new(text_index(words[1], note_kind_names), words[2], words[3]));
    }
    return -1;
}

static gboolean enter_context(Runner *runner, GError **error)
{
    const Context *context = runner->context;
    if (!available_plan(runner->plan, context, error) || !available_cpus(context, &runner->cpus, error))
        return FALSE;
    Placement placement = placement_now();
    placement.cpus = runner->cpus;
    if (context->nice)
        placement.nice = context->nice;
    placement.fixed_addresses |= context->fixed_addresses;
    if (!placement_enter(&placement, error))
        return FALSE;
    runner->hardware = machine_hardware();
    runner->thermometer = probe_find_thermometer();
    runner->throttle_files = cgroup_throttle_files();
    runner->usable_cpus = machine_usable_cpus();
    runner->descendants = descendants_new();
    runner->meter = runner->plan->energy.on ? meter_open(error) : NULL;
    return runner->meter || !runner->plan->energy.on;
}

static void announce(Runner *runner)
{
    g_autoptr(Node) facts = machine_facts(FALSE);
    g_autofree char *line = machine_facts_line(facts);
    runner_event(runner, EVENT_BEGAN, "%s%s", line, runner->context->load_busy > 0 ? "; under synthetic load" : "");
    g_autoptr(Node) settings = machine_settings();
    FOR_EACH (Node, setting, settings->children) {
        Note note = note_new(NOTE_SETTING, setting->key, setting->text);
        runner_report(runner, &(EventReport){EVENT_NOTE, .note = &note});
    }
}

static Cause cause_of(const GError *error)
{
    switch (error->domain == NOISEFLOOR_ERROR ? error->code : ERROR_RUN) {
    case ERROR_TIMEOUT: return CAUSE_TIMEOUT;
    case ERROR_STOPPED: return CAUSE_OUT_OF_TIME;
    case ERROR_BUSY: return CAUSE_BUSY;
    case ERROR_CHANGED: return CAUSE_CHANGED;
    case ERROR_DECLINED: return CAUSE_DECLINED;
    default: return CAUSE_FAILURE;
    }
}

/* A resume that fails before it has BEGUN leaves the earlier blocks as good as they were. */
static EventReport ending_of(const Runner *runner, const GError *error, gboolean begun)
{
    if (runner->connection->stop)
        return (EventReport){EVENT_STOPPED, "it was interrupted", .cause = CAUSE_INTERRUPTED};
    Cause cause = cause_of(error);
    gboolean failed = (cause == CAUSE_FAILURE || cause == CAUSE_TIMEOUT) && (begun || runner->pass <= 1);
    return (EventReport){failed ? EVENT_FAILED : EVENT_STOPPED, error->message, .cause = cause};
}

static gboolean begin(Runner *runner, Provenance *provenance, GError **error)
{
    if (!enter_context(runner, error))
        return FALSE;
    if (runner->pass == 0)
        return steps_build(runner, error);
    announce(runner);
    runner->bursts = burst_start(runner->context, runner->plan->seed, CPU_COUNT(&runner->cpus));
    runner_sample(runner, TRUE);
    return steps_build(runner, error) && provenance_declare_setting(provenance, error);
}

static void measure(Runner *runner)
{
    /* A trial is announced by whoever wants it, as it may be a console's own background work. */
    g_autoptr(Presence) presence = runner->pass ? presence_of_run() : NULL;
    g_autoptr(Provenance) provenance = provenance_new(runner);
    g_autoptr(GError) error = NULL;
    EventReport ending = {EVENT_FINISHED, .cause = CAUSE_COMPLETE};
    int short_blocks = 0;
    gboolean begun = begin(runner, provenance, &error);
    if (begun && runner->plan->listing)
        listing_send(runner, &error);
    else if (begun && runner->pass == 0)
        trial_measure(runner, &error);
    else if (begun && plan_compares(runner->plan))
        ending.cause = rounds_measure(runner, provenance, &error);
    else if (begun)
        ending.cause = grid_measure(runner, provenance, &short_blocks, &error);
    ShortText remark = format_short("%s ended short", format_counted(short_blocks, "block").s);
    if (error)
        ending = ending_of(runner, error, begun);
    else if (short_blocks)
        ending.detail = remark.s;
    ending.blocks = runner->blocks_started;
    children_sweep(NULL);
    runner_report(runner, &ending);
}

gboolean serve(void)
{
    children_adopt_orphans();
    g_autoptr(Connection) connection = connection_open();
    g_autoptr(GHashTable) done = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(Notes) known = notes_new();
    g_autoptr(GPtrArray) sampled = g_ptr_array_new();
    g_autoptr(GArray) history = g_array_new(FALSE, FALSE, sizeof(LoadSample));
    g_autoptr(Busy) busy = busy_new();
    g_autoptr(GHashTable) reports = reports_new();
    Runner runner = {connection,      .reports = reports,   .busy = busy,       .done = done,      .known = known,
                     .cap = INFINITY, .deadline = INFINITY, .sampled = sampled, .history = history};

    g_autoptr(GString) text = g_string_new(NULL);
    runner.pass = read_job(&runner, text);
    g_autoptr(GError) error = NULL;
    g_autoptr(Node) node = runner.pass < 0 ? NULL : node_parse(text->str, text->len, NULL, &error);
    g_autoptr(Plan) plan = node ? plan_from_node(node, &error) : NULL;
    if (plan)
        plan_check(plan, &error);
    if (error)
        g_string_append_printf(connection_line(connection, "refused"), "%s\n", error->message);
    if (error || !plan || plan->contexts->len != 1)
        return FALSE;
    runner.plan = plan;
    runner.context = plan->contexts->pdata[0];
    connection_follow(connection);
    measure(&runner);

    g_clear_pointer(&runner.bursts, g_array_unref);
    meter_free(runner.meter);
    g_free(runner.hardware);
    g_free(runner.thermometer);
    g_strfreev(runner.throttle_files);
    descendants_free(runner.descendants);
    return TRUE;
}
