#include "follow.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app.h"
#include "background.h"
#include "base/clock.h"
#include "base/paths.h"
#include "base/text.h"
#include "conduct/bisect.h"
#include "conduct/findings.h"
#include "conduct/record_clock.h"
#include "probe/presence.h"
#include "record/store.h"
#include "runner/stream.h"

static const double UPDATE_SECONDS = 0.3;
static const double RECOMPUTE_SECONDS = 2; /* so that an open matrix does not disturb the run */

static struct {
    GPid child; /* the run that this console started last, while it lives */
    char *child_folder;
    int child_errors;
    gboolean child_was_stopped; /* from here */
    int earlier_passes;         /* of its record */
    pid_t writer;               /* of the open record */
    gboolean running;
    double updated, recomputed;
    guint blocks_seen;
    gboolean starting;
    Control start_control;
} state;

static void detach(void *unused)
{
    (void)unused;
    setsid();
}

/* NULL if it cannot be read. */
static Record *read_events(const char *folder)
{
    g_autoptr(Record) record = record_open(folder, NULL);
    return record && record_update_events(record, NULL) ? g_steal_pointer(&record) : NULL;
}

void follow_resume(const char *folder)
{
    g_autofree char *program = path_of_program();
    const char *arguments[] = {
        program, store_is_bisection(folder) ? "bisect" : "run", "--resume", folder, "--yes", "--quiet", NULL};
    g_autoptr(GError) error = NULL;
    g_autoptr(Record) before = read_events(folder);
    state.child_was_stopped = FALSE;
    state.earlier_passes = before ? before->passes : 0;
    background_give_way();
    state.child_errors = memfd_create("errors", MFD_CLOEXEC);
    if (!g_spawn_async_with_fds(NULL, (char **)arguments, NULL, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL,
                                detach, NULL, &state.child, -1, -1, state.child_errors, &error)) {
        close(state.child_errors);
        app_complain("%s", error->message);
        return;
    }
    text_take(&state.child_folder, g_strdup(folder));
    app_load((const char *[]){folder, NULL});
}

typedef struct {
    Request *request;
    GStrv bisection; /* its words, or NULL */
    char *folder;
    GError *error;
} Start;

static void prepare(void *data)
{
    Start *start = data;
    background_wait();
    if (start->bisection) {
        char **words = start->bisection;
        start->folder = bisect_begin(start->request, words[1], words[2], words, &start->error);
    } else {
        g_autoptr(Record) record = conduct_begin(start->request, &state.start_control, &start->error);
        start->folder = record ? g_strdup(record->folder) : NULL;
    }
}

static void prepared(void *data)
{
    g_autofree Start *start = data;
    state.starting = FALSE;
    if (state.start_control.stop)
        app_say("Not started.");
    else if (start->folder)
        follow_resume(start->folder);
    else
        app_complain("%s", start->error->message);
    g_clear_error(&start->error);
    g_free(start->folder);
    g_strfreev(start->bisection);
    request_free(start->request);
}

static void begin(Request *request, char **bisection)
{
    if (follow_machine_busy()) {
        app_complain("A run is already going, and a second would disturb it. Stop it%s, or wait for it.",
                     state.running ? " on the Live tab" : "");
        request_free(request);
        return;
    }
    state.starting = TRUE;
    state.start_control.stop = 0;
    background_give_way();
    app_say("Trying an operation of each scenario… Esc cancels.");
    task_start(prepare, prepared, g_memdup2(&(Start){request, .bisection = g_strdupv(bisection)}, sizeof(Start)),
               FALSE);
}

void follow_start(Request *request)
{
    begin(request, NULL);
}

void follow_bisect(Request *request, char **words)
{
    begin(request, words);
}

gboolean follow_cancel(void)
{
    state.start_control.stop = 1;
    return state.starting;
}

gboolean follow_machine_busy(void)
{
    return state.starting || state.child || state.running || presence_finds_run();
}

static gboolean child_writes_open_record(void)
{
    return state.child && g_strcmp0(app_folder(), state.child_folder) == 0;
}

static void find_writer(void)
{
    state.writer = app_folder() ? store_writer(app_folder()) : 0;
    state.running = state.writer || child_writes_open_record();
    if (state.running && app_record())
        record_clock_follow(app_record()->folder);
}

static guint blocks_done(const Record *record)
{
    guint done = 0;
    for (guint i = 0; i < record->progress->len; i++)
        done += record_progress(record, i)->blocks_done;
    return done;
}

static void read_findings(void)
{
    Bisection *latest = findings_load(app.bisection_folder, NULL);
    if (latest) {
        bisection_free(app.bisection);
        app.bisection = latest;
    }
}

void follow_begin(void)
{
    find_writer();
    if (app.bisection)
        read_findings();
    if (app_record() && !state.running) /* it may have ended since it was read */
        record_update(app_record(), NULL);
    state.updated = state.recomputed = 0;
    state.blocks_seen = 0;
}

gboolean follow_running(void)
{
    return state.running;
}

static gboolean shows_failed_bisection(void)
{
    if (!app_shows_bisection() || !g_str_equal(app.bisection_folder, state.child_folder))
        return FALSE;
    read_findings();
    return app.bisection->failure != NULL;
}

/* A run that recorded its ending is explained from that, unless the tab on view does so. Any other had only its
 * standard error to speak on. */
static void explain_child(int status, const GString *errors)
{
    g_autoptr(Record) record = read_events(state.child_folder);
    const Progress *ending = record ? record_state(record) : NULL;
    if (ending && ending->pass > state.earlier_passes && ending->state >= EVENT_FINISHED) {
        Tab explaining = tab_of_result(record->plan, TAB_LIVE);
        gboolean in_view = app.tab == explaining && app_record() && g_str_equal(app_record()->folder, record->folder);
        if (ending->cause == CAUSE_DECLINED || (!in_view && ending->cause != CAUSE_INTERRUPTED && *ending->detail))
            app_complain("%s", ending->detail);
    } else if (status != 0 && errors->len && !state.child_was_stopped && !shows_failed_bisection()) {
        app_complain("%.*s", (int)strcspn(errors->str, "\n"), errors->str);
    }
}

static gboolean reap_child(void)
{
    int status = 0;
    if (!state.child || waitpid(state.child, &status, WNOHANG) == 0)
        return FALSE;
    g_autoptr(GString) errors = g_string_new(NULL);
    lseek(state.child_errors, 0, SEEK_SET);
    stream_receive(state.child_errors, errors);
    close(state.child_errors);
    state.child = 0;
    state.updated = 0;
    explain_child(status, errors);
    return TRUE;
}

gboolean follow_update(void)
{
    gboolean reaped = reap_child();
    Record *record = app_record();
    if (!state.running || follow_next_update() > 0 || tasks_read_study())
        return reaped;
    state.updated = clock_now();
    find_writer();
    if (app.bisection) {
        read_findings();
        return TRUE;
    }
    g_autoptr(GError) error = NULL;
    if (!record_update(record, &error)) {
        state.running = FALSE;
        if (error)
            app_complain("%s", error->message);
    }
    double patience =
        plan_compares(record->plan) ? MIN(state.blocks_seen / 5000.0, RECOMPUTE_SECONDS) : RECOMPUTE_SECONDS;
    if (!state.running || (blocks_done(record) != state.blocks_seen && state.updated - state.recomputed >= patience)) {
        state.blocks_seen = blocks_done(record);
        state.recomputed = state.updated;
        app.generation++;
    }
    if (!state.running)
        record_tell_notes(record);
    if (!state.running && app.tab == TAB_LIVE && record_state(record)->state == EVENT_FINISHED)
        app_go(tab_of_result(record->plan, TAB_MATRIX));
    return TRUE;
}

double follow_next_update(void)
{
    return state.running && !tasks_read_study() ? MAX(state.updated + UPDATE_SECONDS - clock_now(), 0) : -1;
}

static void signal_run(int number)
{
    find_writer();
    state.running = TRUE; /* until an update has read its last rows */
    pid_t run = state.writer;
    if (!run && number == SIGTERM && child_writes_open_record()) /* it has not taken the lock yet */
        run = state.child;
    if (run <= 0 || kill(run, number) != 0)
        app_complain("The run cannot be reached from here.");
}

void follow_toggle_pause(void)
{
    signal_run(record_state(app_record())->state == EVENT_PAUSED ? SIGUSR2 : SIGUSR1);
}

void follow_stop(void)
{
    app_say("Stopping. The Records tab can resume it.");
    state.child_was_stopped = child_writes_open_record();
    signal_run(SIGTERM);
}

void follow_close(gboolean stop_own)
{
    state.start_control.stop = 1;
    background_give_way();
    tasks_finish(TRUE);
    if (stop_own && state.child && kill(state.child, SIGTERM) == 0)
        waitpid(state.child, NULL, 0);
    g_clear_pointer(&state.child_folder, g_free);
}
