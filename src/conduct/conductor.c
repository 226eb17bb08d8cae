#include "conduct/conductor.h"

#include <stdlib.h>
#include <string.h>

#include "base/cell.h"
#include "base/children.h"
#include "base/clock.h"
#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "compare/comparison.h"
#include "conduct/job.h"
#include "conduct/record_clock.h"
#include "record/store.h"
#include "record/writer.h"

static const double TICK_SECONDS = 0.25;
static const double STOP_PATIENCE = 8;

typedef struct {
    RunnerClient *client;
    gboolean has_job, paused, finished;
    Event ending;
    Cause cause;
    char *detail;
} ContextRun;

typedef struct {
    const Plan *plan;
    const Listener *listener;
    Record *record; /* NULL in a trial */
    Writer *writer;
    Cost *costs;
    GHashTable *listed; /* as conduct_list fills it */
    int pass;
    ContextRun *runs;
    guint count;
    Rows *rows;
    ContextRun *sender; /* whose row is being checked, and for which file */
    RecordFile file;
    gboolean row_fits;
    double stop_asked;
    gboolean lost_local_runner;
    GError *error;
} Conductor;

static void hear_event(Conductor *conductor, ContextRun *run, const EventReport *report)
{
    if (report->event >= EVENT_FINISHED) {
        run->ending = report->event;
        run->cause = report->cause;
        text_take(&run->detail, g_strdup(report->detail));
    }
    const Listener *listener = conductor->listener;
    if (listener->event)
        listener->event(run->client->context->name, report->event, report->detail, listener->data);
}

static void tell(Conductor *conductor, ContextRun *run, EventReport report)
{
    g_autoptr(GString) line = g_string_new(NULL);
    format_event(line, run->client->context->name, conductor->pass, &report);
    if (conductor->writer)
        writer_add(conductor->writer, FILE_EVENTS, line->str);
    hear_event(conductor, run, &report);
}

static gboolean check_row(const Rows *row, void *data, GError **error)
{
    (void)error;
    Conductor *conductor = data;
    conductor->row_fits = row->count == format_cell_count(conductor->file) &&
                          g_str_equal(cell_text(row->cells[KEY_CONTEXT]), conductor->sender->client->context->name);
    if (!conductor->row_fits || conductor->file != FILE_EVENTS)
        return TRUE;
    int event = text_index(row->cells[EVENT_NAME], event_names);
    g_autofree char *detail = text_clean(cell_text(row->cells[EVENT_DETAIL]));
    Cause cause = MAX(text_index(row->cells[EVENT_CAUSE], cause_names), CAUSE_NONE);
    conductor->row_fits = event > EVENT_NONE;
    if (conductor->row_fits)
        hear_event(conductor, conductor->sender, &(EventReport){event, detail, .cause = cause});
    return TRUE;
}

/* A row that the reader would refuse must not reach the record. */
static void take_row(Conductor *conductor, ContextRun *run, RecordFile file, const char *text)
{
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    conductor->sender = run;
    conductor->file = file;
    conductor->row_fits = FALSE;
    rows_feed(conductor->rows, line, strlen(line), NULL);
    if (!conductor->row_fits) {
        client_give_up(run->client, "the runner sent a garbled row");
        rows_free(conductor->rows);
        conductor->rows = rows_new(NULL, ',', check_row, conductor);
    } else if (conductor->writer) {
        writer_add(conductor->writer, file, line);
    }
}

static void take_cost(Conductor *conductor, const char *text)
{
    char *rest = NULL;
    size_t index = strtoul(text, &rest, 10);
    if (!conductor->costs || index >= conductor->plan->scenarios->len)
        return;
    Cost *cost = &conductor->costs[index];
    cost->operation = fmax(cost->operation, g_ascii_strtod(rest, &rest));
    cost->start = fmax(cost->start, g_ascii_strtod(rest, &rest));
    cost->timed = fmax(cost->timed, g_ascii_strtod(rest, NULL));
}

static void take_listed(Conductor *conductor, const char *text)
{
    char *name = NULL;
    size_t index = strtoul(text, &name, 10);
    if (!conductor->listed || index >= conductor->plan->scenarios->len || *name != ' ')
        return;
    const Scenario *suite = conductor->plan->scenarios->pdata[index];
    if (!g_hash_table_contains(conductor->listed, suite->name))
        g_hash_table_insert(conductor->listed, g_strdup(suite->name), g_ptr_array_new_with_free_func(g_free));
    g_ptr_array_add(g_hash_table_lookup(conductor->listed, suite->name), g_strdup(name + 1));
}

static void listen_to(Conductor *conductor, ContextRun *run)
{
    client_pump(run->client);
    for (GStrv words; (words = client_next(run->client)); g_strfreev(words)) {
        for (int file = 0; file < FILE_COUNT; file++)
            if (g_str_equal(words[0], record_file_names[file]))
                take_row(conductor, run, file, words[1]);
        if (g_str_equal(words[0], "cost"))
            take_cost(conductor, words[1]);
        if (g_str_equal(words[0], "listed"))
            take_listed(conductor, words[1]);
    }
    if (!run->client->closed && !run->ending)
        return;
    run->finished = TRUE;
    conductor->lost_local_runner |= client_reap(run->client) && !run->client->context->launcher;
    if (run->ending)
        return;
    g_autofree char *explanation = client_explain(run->client);
    Event ending = run->has_job || conductor->pass > 1 ? EVENT_STOPPED : EVENT_FAILED;
    if (conductor->stop_asked > 0 || conductor->listener->control->stop)
        tell(conductor, run, (EventReport){EVENT_STOPPED, "it was interrupted", .cause = CAUSE_INTERRUPTED});
    else
        tell(conductor, run, (EventReport){ending, explanation, .cause = CAUSE_LOST});
}

static gboolean machine_is_free(const Conductor *conductor, const ContextRun *run)
{
    for (const ContextRun *other = conductor->runs; other < conductor->runs + conductor->count; other++)
        if (other->has_job && !other->finished && g_str_equal(other->client->machine, run->client->machine))
            return FALSE;
    return TRUE;
}

static void direct(Conductor *conductor, ContextRun *run)
{
    const Control *control = conductor->listener->control;
    RunnerClient *client = run->client;
    if (conductor->stop_asked > 0) {
        if (!run->has_job || clock_now() - conductor->stop_asked > STOP_PATIENCE)
            client_give_up(client, "it was interrupted");
    } else if (!run->has_job && client->machine && !client->closed && machine_is_free(conductor, run)) {
        job_send(client, conductor->plan, conductor->record, conductor->pass);
        run->has_job = TRUE;
    } else if (run->has_job && run->paused != control->pause) {
        run->paused = control->pause;
        client_send(client, "%s", run->paused ? "pause" : "continue");
    }
}

static void ask_to_stop(Conductor *conductor)
{
    conductor->stop_asked = clock_now();
    for (guint i = 0; i < conductor->count; i++)
        client_send(conductor->runs[i].client, "stop");
}

/* Rows would still be written without complaint, into files that nobody can open. */
static gboolean check_record_is_there(const Record *record, GError **error)
{
    gboolean there = store_is_record(record->folder);
    for (int file = 0; there && file < FILE_COUNT; file++)
        there = g_file_test(record->files[file].path, G_FILE_TEST_IS_REGULAR);
    return there || fail_run(error,
                             "%s: the record was deleted or moved during the run; if a step cleans that folder, name "
                             "another with -o",
                             record->folder);
}

/* FALSE once every run is finished. */
static gboolean attend(Conductor *conductor, struct pollfd *watched)
{
    if (conductor->stop_asked == 0 && (conductor->listener->control->stop || conductor->error))
        ask_to_stop(conductor);
    for (guint i = 0; i < conductor->count; i++)
        if (!conductor->runs[i].finished)
            listen_to(conductor, &conductor->runs[i]);
    gboolean any = FALSE;
    for (guint i = 0; i < conductor->count; i++) {
        ContextRun *run = &conductor->runs[i];
        if (!run->finished)
            direct(conductor, run);
        client_watch(run->client, watched + (size_t)i * CLIENT_DESCRIPTORS);
        any = any || !run->finished;
    }
    if (conductor->writer && !conductor->error && check_record_is_there(conductor->record, &conductor->error))
        writer_flush(conductor->writer, &conductor->error);
    return any;
}

static void conduct(Conductor *conductor, const GPtrArray *contexts)
{
    conductor->count = contexts->len;
    conductor->runs = g_new0(ContextRun, contexts->len);
    conductor->rows = rows_new(NULL, ',', check_row, conductor);
    for (guint i = 0; i < contexts->len; i++) {
        ContextRun *run = &conductor->runs[i];
        run->client = client_start(contexts->pdata[i]);
        const char *awaited = contexts->len > 1 ? "for its turn on the machine" : "";
        if (client_is_scheduled(run->client->context))
            awaited = "for an allocation";
        tell(conductor, run, (EventReport){EVENT_WAITING, .detail = awaited});
    }
    g_autofree struct pollfd *watched = g_new0(struct pollfd, (size_t)contexts->len * CLIENT_DESCRIPTORS);
    for (double ticked = clock_now(); attend(conductor, watched);) {
        poll(watched, (nfds_t)contexts->len * CLIENT_DESCRIPTORS, (int)(TICK_SECONDS * 1000));
        if (conductor->listener->tick && clock_now() - ticked >= TICK_SECONDS) {
            ticked = clock_now();
            conductor->listener->tick(conductor->listener->data);
        }
    }
}

static void conductor_clear(Conductor *conductor)
{
    for (guint i = 0; i < conductor->count; i++) {
        client_free(conductor->runs[i].client);
        g_free(conductor->runs[i].detail);
    }
    g_free(conductor->runs);
    rows_free(conductor->rows);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Conductor, conductor_clear)

gboolean conduct_run(Record *record, gboolean extend, const Listener *listener, GError **error)
{
    g_autoptr(Writer) writer = record_update(record, error) ? writer_open(record->folder, error) : NULL;
    if (!writer || !record_update(record, error))
        return FALSE;
    g_autoptr(Comparison) so_far = plan_compares(record->plan) ? comparison_of_record(record) : NULL;
    if (so_far && so_far->is_void)
        return fail_at(error, record->folder, 0, "this comparison is void (%s); start a new one", so_far->detail);
    g_autoptr(GPtrArray) unfinished = g_ptr_array_new();
    for (guint i = 0; i < record->progress->len; i++)
        if (extend || !job_is_complete(record, i))
            g_ptr_array_add(unfinished, record->plan->contexts->pdata[i]);
    record_clock_keep(record->folder);
    children_adopt_orphans();
    g_auto(Conductor) conductor = {record->plan, listener, record, writer, .pass = record->passes + 1};
    conduct(&conductor, unfinished);
    if (conductor.lost_local_runner)
        children_sweep(NULL);
    for (const ContextRun *run = conductor.runs; run < conductor.runs + conductor.count && !conductor.error; run++)
        if (run->cause == CAUSE_DECLINED)
            return fail_at(error, record->folder, 0, "not resumed: %s", run->detail);
    if (!conductor.error)
        return record_update(record, error);
    g_propagate_error(error, conductor.error);
    return FALSE;
}

static gboolean runs_users_code(const Plan *plan)
{
    FOR_EACH (Scenario, scenario, plan->scenarios)
        if (scenario_is_users(scenario))
            return TRUE;
    return FALSE;
}

/* A scheduler may give the run another node than the trial had. */
static gboolean builds_last(const Conductor *trial)
{
    gboolean any = FALSE;
    FOR_EACH (Scenario, scenario, trial->plan->scenarios)
        any = any || scenario->build;
    for (guint i = 0; i < trial->count; i++)
        if (trial->runs[i].ending != EVENT_FINISHED || client_is_scheduled(trial->runs[i].client->context))
            return FALSE;
    return any;
}

/* FALSE unless one of the CONTEXTS finished it. */
static gboolean conduct_pass_zero(Conductor *conductor, const GPtrArray *contexts, GError **error)
{
    conduct(conductor, contexts);
    gboolean answered = conductor->count == 0;
    for (guint i = 0; i < conductor->count && !conductor->listener->control->stop; i++)
        answered = answered || conductor->runs[i].ending == EVENT_FINISHED;
    if (answered)
        return TRUE;
    const Context *context = conductor->runs[0].client->context;
    return fail_run(error, "%s%s%s", context->launcher ? context->name : "", context->launcher ? ": " : "",
                    text_or(conductor->runs[0].detail, "it was interrupted"));
}

Cost *conduct_trial(Plan *plan, Control *control, GError **error)
{
    /* The cost of a built-in kernel on a cluster node is not worth a second wait in its queue. */
    g_autoptr(GPtrArray) tried = g_ptr_array_new();
    FOR_EACH (Context, context, plan->contexts)
        if (!client_is_scheduled(context) || runs_users_code(plan))
            g_ptr_array_add(tried, context);
    g_autofree Cost *costs = g_new0(Cost, plan->scenarios->len + 1);
    Listener listener = {.control = control};
    g_auto(Conductor) conductor = {plan, &listener, .costs = costs};
    gboolean answered = conduct_pass_zero(&conductor, tried, error);
    plan->built = builds_last(&conductor);
    return answered ? g_steal_pointer(&costs) : NULL;
}

gboolean conduct_list(Plan *plan, Control *control, GHashTable *listed, GError **error)
{
    g_autoptr(GPtrArray) first = g_ptr_array_new();
    g_ptr_array_add(first, plan->contexts->pdata[0]);
    plan->listing = TRUE;
    Listener listener = {.control = control};
    g_auto(Conductor) conductor = {plan, &listener, .listed = listed};
    gboolean answered = conduct_pass_zero(&conductor, first, error);
    plan->listing = FALSE;
    plan->built = plan->contexts->len == 1 && builds_last(&conductor);
    return answered;
}

gboolean conduct_build(Plan *plan, Control *control, GError **error)
{
    g_ptr_array_set_size(plan->groups, 0);
    plan->compare.design = DESIGN_NONE;
    plan->compare.duet = plan->energy.on = FALSE;
    FOR_EACH (Scenario, scenario, plan->scenarios) { /* so that it is taken for no suite */
        text_take(&scenario->workload.benchmark, g_strdup(scenario->name));
        scenario->workload.harness = HARNESS_NONE;
    }
    return conduct_list(plan, control, NULL, error);
}

void control_tell(const Control *control, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (control->tell)
        control->tell(sentence);
}
