#include "measure/conductor.h"

#include <stdlib.h>
#include <string.h>

#include "base/cell.h"
#include "base/clock.h"
#include "base/each.h"
#include "base/error.h"
#include "base/text.h"
#include "measure/children.h"
#include "measure/job.h"
#include "measure/record_clock.h"
#include "record/rounds.h"
#include "record/store.h"

static const double TICK_SECONDS = 0.25;
static const double STOP_PATIENCE = 8;

typedef struct {
    Peer *peer;
    gboolean has_job, paused, finished;
    Event ending;
    char *detail;
} Seat;

typedef struct {
    const Plan *plan;
    const Audience *audience;
    Record *record; /* NULL in a trial */
    Writer *writer;
    Cost *costs;
    int pass;
    Seat *seats;
    guint count;
    Rows *rows;
    Seat *speaker; /* whose row is being checked, and for which file */
    RecordFile file;
    gboolean row_fits;
    double stop_asked;
    gboolean lost_local_runner;
    char *declined; /* why a runner would not resume */
    GError *error;
} Conductor;

static void hear_event(Conductor *conductor, Seat *seat, Event event, const char *detail)
{
    if (event >= EVENT_FINISHED) {
        seat->ending = event;
        text_take(&seat->detail, g_strdup(detail));
    }
    if (conductor->audience->event)
        conductor->audience->event(seat->peer->context->name, event, detail, conductor->audience->data);
}

static void tell(Conductor *conductor, Seat *seat, Event event, const char *detail)
{
    if (conductor->writer)
        format_event(writer_buffer(conductor->writer, FILE_EVENTS), seat->peer->context->name, conductor->pass, event,
                     detail);
    hear_event(conductor, seat, event, detail);
}

static gboolean check_row(const Rows *row, void *data, GError **error)
{
    (void)error;
    Conductor *conductor = data;
    conductor->row_fits = row->count == format_cell_count(conductor->file) &&
                          g_str_equal(cell_text(row->cells[KEY_CONTEXT]), conductor->speaker->peer->context->name);
    if (!conductor->row_fits || conductor->file != FILE_EVENTS)
        return TRUE;
    int event = text_index(row->cells[EVENT_NAME], event_names);
    g_autofree char *detail = text_clean(cell_text(row->cells[EVENT_DETAIL]));
    conductor->row_fits = event > EVENT_NONE;
    if (conductor->row_fits)
        hear_event(conductor, conductor->speaker, event, detail);
    return TRUE;
}

/* A row that the reader would refuse must not reach the record. */
static void take_row(Conductor *conductor, Seat *seat, RecordFile file, const char *text)
{
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    conductor->speaker = seat;
    conductor->file = file;
    conductor->row_fits = FALSE;
    rows_feed(conductor->rows, line, strlen(line), NULL);
    if (!conductor->row_fits) {
        peer_give_up(seat->peer, "the runner sent a garbled row");
        rows_free(conductor->rows);
        conductor->rows = rows_new(NULL, ',', check_row, conductor);
    } else if (conductor->writer) {
        g_string_append(writer_buffer(conductor->writer, file), line);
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

static void listen_to(Conductor *conductor, Seat *seat)
{
    peer_pump(seat->peer);
    for (GStrv words; (words = peer_next(seat->peer)); g_strfreev(words)) {
        for (int file = 0; file < FILE_COUNT; file++)
            if (g_str_equal(words[0], record_file_names[file]))
                take_row(conductor, seat, file, words[1]);
        if (g_str_equal(words[0], "cost"))
            take_cost(conductor, words[1]);
        if (g_str_equal(words[0], "declined"))
            text_take(&conductor->declined, text_clean(words[1]));
    }
    if (!seat->peer->closed && !seat->ending)
        return;
    seat->finished = TRUE;
    conductor->lost_local_runner |= peer_reap(seat->peer) && !seat->peer->context->launcher;
    if (seat->ending)
        return;
    g_autofree char *cause = peer_explain(seat->peer);
    gboolean asked = conductor->stop_asked > 0 || conductor->audience->control->stop;
    gboolean resumable = asked || seat->has_job || conductor->pass > 1;
    tell(conductor, seat, resumable ? EVENT_STOPPED : EVENT_FAILED, asked ? "it was interrupted" : cause);
}

static gboolean machine_is_free(const Conductor *conductor, const Seat *seat)
{
    for (const Seat *other = conductor->seats; other < conductor->seats + conductor->count; other++)
        if (other->has_job && !other->finished && g_str_equal(other->peer->machine, seat->peer->machine))
            return FALSE;
    return TRUE;
}

static void direct(Conductor *conductor, Seat *seat)
{
    const Control *control = conductor->audience->control;
    Peer *peer = seat->peer;
    if (conductor->stop_asked > 0) {
        if (!seat->has_job || clock_now() - conductor->stop_asked > STOP_PATIENCE)
            peer_give_up(peer, "it was interrupted");
    } else if (!seat->has_job && peer->machine && !peer->closed && machine_is_free(conductor, seat)) {
        job_send(peer, conductor->plan, conductor->record, conductor->pass);
        seat->has_job = TRUE;
    } else if (seat->has_job && seat->paused != control->pause) {
        seat->paused = control->pause;
        peer_send(peer, "%s", seat->paused ? "pause" : "continue");
    }
}

static void ask_to_stop(Conductor *conductor)
{
    conductor->stop_asked = clock_now();
    for (guint i = 0; i < conductor->count; i++)
        peer_send(conductor->seats[i].peer, "stop");
}

/* Rows would still be written without complaint, into files that nobody can open. */
static gboolean check_record_is_there(const Record *record, GError **error)
{
    gboolean there = store_is_record(record->folder);
    for (int file = 0; there && file < FILE_COUNT; file++)
        there = g_file_test(record->paths[file], G_FILE_TEST_IS_REGULAR);
    return there || fail_run(error,
                             "%s: the record was deleted or moved during the run; if a step cleans that folder, name "
                             "another with -o",
                             record->folder);
}

/* FALSE once every seat is finished. */
static gboolean attend(Conductor *conductor, struct pollfd *watched)
{
    if (conductor->stop_asked == 0 && (conductor->audience->control->stop || conductor->error))
        ask_to_stop(conductor);
    for (guint i = 0; i < conductor->count; i++)
        if (!conductor->seats[i].finished)
            listen_to(conductor, &conductor->seats[i]);
    gboolean any = FALSE;
    for (guint i = 0; i < conductor->count; i++) {
        Seat *seat = &conductor->seats[i];
        if (!seat->finished)
            direct(conductor, seat);
        peer_watch(seat->peer, watched + (size_t)i * PEER_DESCRIPTORS);
        any = any || !seat->finished;
    }
    if (conductor->writer && !conductor->error && check_record_is_there(conductor->record, &conductor->error))
        writer_flush(conductor->writer, &conductor->error);
    return any;
}

static void conduct(Conductor *conductor, const GPtrArray *contexts)
{
    conductor->count = contexts->len;
    conductor->seats = g_new0(Seat, contexts->len);
    conductor->rows = rows_new(NULL, ',', check_row, conductor);
    for (guint i = 0; i < contexts->len; i++) {
        Seat *seat = &conductor->seats[i];
        seat->peer = peer_start(contexts->pdata[i]);
        if (peer_is_scheduled(seat->peer->context))
            tell(conductor, seat, EVENT_WAITING, "for an allocation");
        else
            tell(conductor, seat, EVENT_WAITING, contexts->len > 1 ? "for its turn on the machine" : "");
    }
    g_autofree struct pollfd *watched = g_new0(struct pollfd, (size_t)contexts->len * PEER_DESCRIPTORS);
    for (double ticked = clock_now(); attend(conductor, watched);) {
        poll(watched, (nfds_t)contexts->len * PEER_DESCRIPTORS, (int)(TICK_SECONDS * 1000));
        if (conductor->audience->tick && clock_now() - ticked >= TICK_SECONDS) {
            ticked = clock_now();
            conductor->audience->tick(conductor->audience->data);
        }
    }
}

static void conductor_clear(Conductor *conductor)
{
    for (guint i = 0; i < conductor->count; i++) {
        peer_free(conductor->seats[i].peer);
        g_free(conductor->seats[i].detail);
    }
    g_free(conductor->seats);
    g_free(conductor->declined);
    rows_free(conductor->rows);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Conductor, conductor_clear)

gboolean conduct_run(Record *record, gboolean extend, const Audience *audience, GError **error)
{
    g_autoptr(Writer) writer = writer_open(record->folder, error);
    if (!writer || !record_update(record, NULL, error))
        return FALSE;
    g_autofree char *void_reason = rounds_void_reason(record);
    if (void_reason)
        return fail_at(error, record->folder, 0, "this comparison is void (%s); start a new one", void_reason);
    g_autoptr(GPtrArray) unfinished = g_ptr_array_new();
    for (guint i = 0; i < record->progress->len; i++)
        if (extend || !job_is_complete(record, i))
            g_ptr_array_add(unfinished, record->plan->contexts->pdata[i]);
    record_clock_keep(record->folder);
    children_adopt_orphans();
    g_auto(Conductor) conductor = {record->plan, audience, record, writer, .pass = record->passes + 1};
    conduct(&conductor, unfinished);
    if (conductor.lost_local_runner)
        children_sweep(NULL);
    if (!conductor.error && conductor.declined)
        return fail_at(error, record->folder, 0, "not resumed: %s", conductor.declined);
    if (!conductor.error)
        return record_update(record, NULL, error);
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
        if (trial->seats[i].ending != EVENT_FINISHED || peer_is_scheduled(trial->seats[i].peer->context))
            return FALSE;
    return any;
}

Cost *conduct_trial(Plan *plan, Control *control, GError **error)
{
    /* The cost of a built-in kernel on a cluster node is not worth a second wait in its queue. */
    g_autoptr(GPtrArray) tried = g_ptr_array_new();
    FOR_EACH (Context, context, plan->contexts)
        if (!peer_is_scheduled(context) || runs_users_code(plan))
            g_ptr_array_add(tried, context);
    g_autofree Cost *costs = g_new0(Cost, plan->scenarios->len + 1);
    Audience audience = {.control = control};
    g_auto(Conductor) conductor = {plan, &audience, .costs = costs};
    conduct(&conductor, tried);
    gboolean answered = conductor.count == 0;
    for (guint i = 0; i < conductor.count && !control->stop; i++)
        answered = answered || conductor.seats[i].ending == EVENT_FINISHED;
    plan->built = builds_last(&conductor);
    if (answered)
        return g_steal_pointer(&costs);
    const Context *context = conductor.seats[0].peer->context;
    fail_run(error, "%s%s%s", context->launcher ? context->name : "", context->launcher ? ": " : "",
             text_or(conductor.seats[0].detail, "it was interrupted"));
    return NULL;
}
