#include "measure/peer.h"

#include <glib-unix.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"
#include "base/units.h"
#include "measure/children.h"
#include "measure/hangup.h"
#include "measure/srun.h"
#include "measure/stream.h"

static const double EXIT_SECONDS = 3;

static gboolean launches_with(const Context *context, const char *program)
{
    g_auto(GStrv) words = NULL;
    if (!context->launcher || !g_shell_parse_argv(context->launcher, NULL, &words, NULL))
        return FALSE;
    g_autofree char *name = g_path_get_basename(words[0]);
    return g_str_equal(name, program);
}

gboolean peer_is_scheduled(const Context *context)
{
    return launches_with(context, "srun");
}

/* ssh hands its command to a shell, where ~ should still mean the far side's home. */
static char *program_for_shell(const char *program)
{
    gboolean at_home = g_str_has_prefix(program, "~/");
    g_autofree char *word = text_shell_word(program + (at_home ? 2 : 0));
    return g_strconcat(at_home ? "~/" : "", word, NULL);
}

GStrv peer_arguments(const Context *context, GError **error)
{
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    g_auto(GStrv) words = NULL;
    if (context->launcher && !g_shell_parse_argv(context->launcher, NULL, &words, error))
        return NULL;
    gboolean ssh = launches_with(context, "ssh");
    const char *named = text_or(context->program, PACKAGE_NAME);
    g_autofree char *program = NULL;
    if (words) {
        g_strv_builder_add(arguments, words[0]);
        if (ssh)
            g_strv_builder_add_many(arguments, "-T", "-o", "BatchMode=yes", NULL);
        if (peer_is_scheduled(context))
            srun_add_options(arguments, words + 1, context);
        else
            g_strv_builder_addv(arguments, (const char **)words + 1);
        program = ssh ? program_for_shell(named) : *named == '~' ? path_resolve(named, NULL) : g_strdup(named);
    } else {
        program = path_of_program();
    }
    g_strv_builder_add_many(arguments, program, "serve", NULL);
    return g_strv_builder_end(arguments);
}

/* Without a terminal of its own, a launcher can neither prompt on ours nor die of its Ctrl-C before the runner has
 * wound up. It must not outlive us, as a job still in a queue would never see the end of its input. */
static void detach_launcher(void *unused)
{
    (void)unused;
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

Peer *peer_start(const Context *context)
{
    Peer *peer = g_new(Peer, 1);
    *peer = (Peer){
        context, 0, 0, -1, -1, -1, g_string_new(NULL), g_string_new(NULL), g_string_new(NULL), .heard = clock_now()};
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) arguments = peer_arguments(context, &error);
    if (!arguments ||
        !g_spawn_async_with_pipes(NULL, arguments, NULL,
                                  G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH | G_SPAWN_CLOEXEC_PIPES,
                                  context->launcher ? detach_launcher : hangup_child_setup(), NULL, &peer->pid,
                                  &peer->to_runner, &peer->from_runner, &peer->errors, &error)) {
        peer_give_up(peer, "cannot start the launcher: %s", error ? error->message : "it is empty");
        return peer;
    }
    g_unix_set_fd_nonblocking(peer->to_runner, TRUE, NULL);
    g_unix_set_fd_nonblocking(peer->from_runner, TRUE, NULL);
    g_unix_set_fd_nonblocking(peer->errors, TRUE, NULL);
    if (context->launcher)
        peer_send(peer, "heartbeat\t%s", format_exact(context->heartbeat).s);
    return peer;
}

static void close_once(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

static gboolean ends_within(Peer *peer, double seconds)
{
    double until = clock_now() + seconds;
    for (gulong pause = 100; waitpid(peer->pid, &peer->status, WNOHANG) == 0; pause = MIN(2 * pause, 20000)) {
        if (clock_now() > until)
            return FALSE;
        stream_drain(peer->from_runner, NULL, NULL);
        g_usleep(pause);
    }
    return TRUE;
}

gboolean peer_reap(Peer *peer)
{
    close_once(&peer->to_runner);
    if (peer->pid && !ends_within(peer, peer->trouble || !peer->machine ? 0.2 : EXIT_SECONDS)) {
        kill(peer->pid, SIGTERM);
        if (!ends_within(peer, peer->context->launcher ? 0.5 : 2 * EXIT_SECONDS)) {
            kill(peer->pid, SIGKILL);
            waitpid(peer->pid, &peer->status, 0);
        }
    }
    peer->pid = 0;
    stream_drain(peer->errors, NULL, peer->error_tail);
    close_once(&peer->from_runner);
    close_once(&peer->errors);
    peer->closed = TRUE;
    return WIFSIGNALED(peer->status);
}

void peer_free(Peer *peer)
{
    peer_reap(peer);
    g_string_free(peer->outbox, TRUE);
    g_string_free(peer->inbox, TRUE);
    g_string_free(peer->error_tail, TRUE);
    g_free(peer->machine);
    g_free(peer->trouble);
    g_free(peer);
}

void peer_send(Peer *peer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(peer->outbox, format, arguments);
    va_end(arguments);
    g_string_append_c(peer->outbox, '\n');
    peer->spoke = clock_now();
}

void peer_give_up(Peer *peer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!peer->trouble)
        peer->trouble = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    peer->closed = TRUE;
}

void peer_watch(const Peer *peer, struct pollfd watched[PEER_DESCRIPTORS])
{
    watched[0] = (struct pollfd){peer->from_runner, POLLIN, 0};
    watched[1] = (struct pollfd){peer->outbox->len ? peer->to_runner : -1, POLLOUT, 0};
    watched[2] = (struct pollfd){peer->errors, POLLIN, 0};
}

static void keep_heartbeat(Peer *peer)
{
    double limit = peer->context->heartbeat;
    if (peer->machine && clock_now() - peer->spoke > limit / 4)
        peer_send(peer, "beat");
    if (clock_now() - peer->heard > limit && (peer->machine || !peer_is_scheduled(peer->context)))
        peer_give_up(peer, peer->machine ? "the link was silent for %s" : "no runner answered within %s",
                     format_seconds(limit).s);
}

void peer_pump(Peer *peer)
{
    size_t before = peer->inbox->len;
    peer->closed = peer->closed || !stream_receive(peer->from_runner, peer->inbox);
    if (peer->inbox->len > before && peer->machine)
        peer->heard = clock_now();
    if (peer->inbox->len > STREAM_MOST_LINE)
        peer_give_up(peer, "the far side sent a line of over %d MiB", STREAM_MOST_LINE >> 20);
    if (peer->errors >= 0 && !stream_receive(peer->errors, peer->error_tail))
        close_once(&peer->errors);
    g_string_erase(peer->error_tail, 0, MAX((gssize)peer->error_tail->len - 1024, 0));
    if (peer->context->launcher)
        keep_heartbeat(peer);
    ssize_t sent = peer->outbox->len ? write(peer->to_runner, peer->outbox->str, peer->outbox->len) : 0;
    g_string_erase(peer->outbox, 0, sent < 0 && errno == EPIPE ? -1 : MAX(sent, 0));
}

static void greet(Peer *peer, const char *greeting)
{
    char *identity = NULL;
    long version = strtol(greeting, &identity, 10);
    peer->machine = g_strdup(identity);
    peer->heard = clock_now();
    peer_send(peer, "clock\t%" G_GINT64_FORMAT, (gint64)(clock_unix() * 1e6));
    if (version != STREAM_VERSION)
        peer_give_up(peer,
                     "the noisefloor there speaks stream format %ld, and this one format %d; install the same "
                     "release on both sides",
                     version, STREAM_VERSION);
}

GStrv peer_next(Peer *peer)
{
    while (!peer->trouble) {
        g_autofree char *line = stream_take_line(peer->inbox);
        if (!line)
            break;
        if (!g_str_has_prefix(line, STREAM_MARK)) /* a banner, or a login script's chatter */
            continue;
        g_auto(GStrv) words = g_strsplit(line + strlen(STREAM_MARK), " ", 2);
        if (g_strv_length(words) < 2)
            continue;
        if (g_str_equal(words[0], "hello") && !peer->machine)
            greet(peer, words[1]);
        else if (g_str_equal(words[0], "refused"))
            peer_give_up(peer,
                         "the noisefloor there cannot read this plan (%.200s); install the same release on both "
                         "sides",
                         words[1]);
        else
            return g_steal_pointer(&words);
    }
    return NULL;
}

static const char *likely_cause(const Peer *peer, const char *said)
{
    int code = WIFEXITED(peer->status) ? WEXITSTATUS(peer->status) : -1;
    if (peer->machine)
        return peer->context->launcher ? "the link to the runner was lost" : "the runner ended unexpectedly";
    if (strstr(said, "ost key"))
        return "ssh does not trust that host's key; connect once by hand to check it";
    if (strstr(said, "Permission denied ("))
        return "ssh could not log in without a question; set up a key or an agent";
    if (code == 127 || strstr(said, "execve()"))
        return "noisefloor is not installed there, or not on its PATH; install it, or set the context's 'program'";
    if (code == 0 || code == 2)
        return "what ran there is not a noisefloor that speaks this stream format; install the same release on both "
               "sides";
    return "the launcher started no runner";
}

char *peer_explain(const Peer *peer)
{
    g_autofree char *said = text_excerpt(peer->error_tail->str, peer->error_tail->len);
    g_autofree char *end = children_describe_end(peer->status);
    if (peer->trouble)
        return g_strconcat(peer->trouble, *said ? " (" : NULL, said, ")", NULL);
    return g_strdup_printf("%s (%s)", likely_cause(peer, said), text_or(said, end));
}
