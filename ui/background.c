#include "background.h"

#include "base/clock.h"
#include "follow.h"
#include "probe/presence.h"
#include "task.h"

/* Between looks: while work is out and may have to give way, and while it waits for a run to end. */
static const double WORKING_SECONDS = 0.05;
static const double WAITING_SECONDS = 1;

typedef struct {
    void (*work)(void *data, Control *control);
    void (*done)(void *data, gboolean gave_way);
    void *data;
    Control control;
} Job;

static struct {
    GSList *jobs;
    GMutex working; /* one at a time, so that nothing disturbs a trial either */
    gboolean waiting;
    double looked;
} state;

static gboolean machine_is_free(void)
{
    state.looked = clock_now();
    return !follow_machine_busy() && !presence_finds_other_users_run();
}

gboolean background_may_start(void)
{
    if (!state.waiting)
        state.waiting = !machine_is_free();
    return !state.waiting;
}

static void run_job(void *data)
{
    Job *job = data;
    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&state.working);
    g_autoptr(Presence) presence = presence_of_background_work();
    if (!presence)
        job->control.stop = 1;
    if (!job->control.stop)
        job->work(job->data, &job->control);
}

static void end_job(void *data)
{
    g_autofree Job *job = data;
    state.jobs = g_slist_remove(state.jobs, job);
    job->done(job->data, job->control.stop);
}

void background_start(void (*work)(void *data, Control *control), void (*done)(void *data, gboolean gave_way),
                      void *data)
{
    Job *job = g_new(Job, 1);
    *job = (Job){work, done, data, {0}};
    state.jobs = g_slist_prepend(state.jobs, job);
    task_start(run_job, end_job, job, FALSE);
}

void background_give_way(void)
{
    for (GSList *link = state.jobs; link; link = link->next)
        ((Job *)link->data)->control.stop = 1;
}

void background_wait(void)
{
    g_mutex_lock(&state.working);
    g_mutex_unlock(&state.working);
}

gboolean background_update(void)
{
    if (background_next_update() != 0)
        return FALSE;
    if (state.jobs) {
        state.looked = clock_now();
        if (follow_machine_busy())
            background_give_way();
        return FALSE;
    }
    state.waiting = !machine_is_free();
    return !state.waiting;
}

double background_next_update(void)
{
    if (!state.jobs && !state.waiting)
        return -1;
    return MAX(state.looked + (state.jobs ? WORKING_SECONDS : WAITING_SECONDS) - clock_now(), 0);
}
