#include "base/children.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

void children_adopt_orphans(void)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

static gboolean is_spared(const GArray *spared, pid_t process)
{
    for (guint i = 0; spared && i < spared->len; i++)
        if (g_array_index(spared, pid_t, i) == process)
            return TRUE;
    return FALSE;
}

static gboolean has_child(idtype_t type, pid_t process)
{
    siginfo_t state;
    return waitid(type, (id_t)process, &state, WEXITED | WNOHANG | WNOWAIT) == 0;
}

/* Returns how many it killed. This is the real /proc, whatever the probes read. */
static int kill_children(const GArray *spared)
{
    int killed = 0;
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
    for (const char *name; processes && (name = g_dir_read_name(processes));) {
        pid_t process = (pid_t)strtol(name, NULL, 10);
        if (process > 0 && !is_spared(spared, process) && has_child(P_PID, process) && kill(process, SIGKILL) == 0) {
            waitpid(process, NULL, 0);
            killed++;
        }
    }
    return killed;
}

void children_sweep(const GArray *spared)
{
    while (has_child(P_ALL, 0) && kill_children(spared) > 0)
        continue;
}

static gboolean terminate(void *child)
{
    kill(GPOINTER_TO_INT(child), SIGTERM);
    return G_SOURCE_REMOVE;
}

static gboolean kill_outright(void *child)
{
    kill(GPOINTER_TO_INT(child), SIGKILL);
    return G_SOURCE_REMOVE;
}

static void keep_status(GPid child, int status, void *kept)
{
    (void)child;
    *(int *)kept = status;
}

static void attach(GMainContext *context, GSource *source, GSourceFunc callback, void *data)
{
    g_source_set_callback(source, callback, data, NULL);
    g_source_attach(source, context);
    g_source_unref(source);
}

int children_end(GPid child, double patience, double grace)
{
    struct sigaction own_handler; /* which GLib replaces on kernels before 5.3 */
    sigaction(SIGCHLD, NULL, &own_handler);
    int status = -1;
    GMainContext *context = g_main_context_new();
    attach(context, g_child_watch_source_new(child), G_SOURCE_FUNC(keep_status), &status);
    attach(context, g_timeout_source_new((guint)(1000 * patience)), terminate, GINT_TO_POINTER(child));
    attach(context, g_timeout_source_new((guint)(1000 * (patience + grace))), kill_outright, GINT_TO_POINTER(child));
    while (status == -1)
        g_main_context_iteration(context, TRUE);
    g_main_context_unref(context);
    sigaction(SIGCHLD, &own_handler, NULL);
    return status;
}

char *children_describe_end(int wait_status)
{
    if (WIFSIGNALED(wait_status))
        return g_strdup_printf("killed by signal %d (%s)", WTERMSIG(wait_status), g_strsignal(WTERMSIG(wait_status)));
    return g_strdup_printf("exit status %d", WEXITSTATUS(wait_status));
}
