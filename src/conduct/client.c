#include "conduct/client.h"

#include <glib-unix.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "base/children.h"
#include "base/clock.h"
#include "base/hangup.h"
#include "base/paths.h"
#include "base/text.h"
#include "base/units.h"
#include "conduct/srun.h"
#include "runner/stream.h"

static const double EXIT_SECONDS = 3;

static gboolean launches_with(const Context *context, const char *program)
{
    g_auto(GStrv) words = NULL;
    if (!context->launcher || !g_shell_parse_argv(context->launcher, NULL, &words, NULL))
        return FALSE;
    g_autofree char *name = g_path_get_basename(words[0]);
    return g_str_equal(name, program);
}

gboolean client_is_scheduled(const Context *context)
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

GStrv client_arguments(const Context *context, GError **error)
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
        if (client_is_scheduled(context))
            srun_add_options(arguments, words + 1, context);
        else
            g_strv_builder_addv(arguments, (const char **)words + 1);
        if (ssh)
            program = program_for_shell(named);
        else
            program = *named == '~' ? path_resolve(named, NULL) : g_strdup(named);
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

RunnerClient *client_start(const Context *context)
{
    RunnerClient *client = g_new(RunnerClient, 1);
    *client = (RunnerClient){
        context, 0, 0, -1, -1, -1, g_string_new(NULL), g_string_new(NULL), g_string_new(NULL), .heard = clock_now()};
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) arguments = client_arguments(context, &error);
    if (!arguments ||
        !g_spawn_async_with_pipes(NULL, arguments, NULL,
                                  G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH | G_SPAWN_CLOEXEC_PIPES,
                                  context->launcher ? detach_launcher : hangup_child_setup(), NULL, &client->pid,
                                  &client->to_runner, &client->from_runner, &client->errors, &error)) {
        client_give_up(client, "cannot start the launcher: %s", error ? error->message : "it is empty");
        return client;
    }
    g_unix_set_fd_nonblocking(client->to_runner, TRUE, NULL);
    g_unix_set_fd_nonblocking(client->from_runner, TRUE, NULL);
    g_unix_set_fd_nonblocking(client->errors, TRUE, NULL);
    if (context->launcher)
        client_send(client, "heartbeat\t%s", format_exact(context->heartbeat).s);
    return client;
}

static void close_once(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

gboolean client_reap(RunnerClient *client)
{
    close_once(&client->to_runner);
    close_once(&client->from_runner);
    double patience = client->trouble || !client->machine ? 0.2 : EXIT_SECONDS;
    if (client->pid)
        client->status = children_end(client->pid, patience, client->context->launcher ? 0.5 : 2 * EXIT_SECONDS);
    client->pid = 0;
    stream_drain(client->errors, NULL, client->error_tail);
    close_once(&client->errors);
    client->closed = TRUE;
    return WIFSIGNALED(client->status);
}

void client_free(RunnerClient *client)
{
    client_reap(client);
    g_string_free(client->outbox, TRUE);
    g_string_free(client->inbox, TRUE);
    g_string_free(client->error_tail, TRUE);
    g_free(client->machine);
    g_free(client->trouble);
    g_free(client);
}

void client_send(RunnerClient *client, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(client->outbox, format, arguments);
    va_end(arguments);
    g_string_append_c(client->outbox, '\n');
    client->spoke = clock_now();
}

void client_give_up(RunnerClient *client, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!client->trouble)
        client->trouble = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    client->closed = TRUE;
}

void client_watch(const RunnerClient *client, struct pollfd watched[CLIENT_DESCRIPTORS])
{
    watched[0] = (struct pollfd){client->from_runner, POLLIN, 0};
    watched[1] = (struct pollfd){client->outbox->len ? client->to_runner : -1, POLLOUT, 0};
    watched[2] = (struct pollfd){client->errors, POLLIN, 0};
}

static void keep_heartbeat(RunnerClient *client)
{
    double limit = client->context->heartbeat;
    if (client->machine && clock_now() - client->spoke > limit / 4)
        client_send(client, "beat");
    if (clock_now() - client->heard > limit && (client->machine || !client_is_scheduled(client->context)))
        client_give_up(client, client->machine ? "the link was silent for %s" : "no runner answered within %s",
                       format_seconds(limit).s);
}

void client_pump(RunnerClient *client)
{
    size_t before = client->inbox->len;
    client->closed = client->closed || !stream_receive(client->from_runner, client->inbox);
    if (client->inbox->len > before && client->machine)
        client->heard = clock_now();
    if (client->inbox->len > STREAM_MOST_LINE)
        client_give_up(client, "the far side sent a line of over %d MiB", STREAM_MOST_LINE >> 20);
    if (client->errors >= 0 && !stream_receive(client->errors, client->error_tail))
        close_once(&client->errors);
    g_string_erase(client->error_tail, 0, MAX((gssize)client->error_tail->len - 1024, 0));
    if (client->context->launcher)
        keep_heartbeat(client);
    ssize_t sent = client->outbox->len ? write(client->to_runner, client->outbox->str, client->outbox->len) : 0;
    g_string_erase(client->outbox, 0, sent < 0 && errno == EPIPE ? -1 : MAX(sent, 0));
}

static void greet(RunnerClient *client, const char *greeting)
{
    char *identity = NULL;
    long version = strtol(greeting, &identity, 10);
    client->machine = g_strdup(identity);
    client->heard = clock_now();
    client_send(client, "clock\t%" G_GINT64_FORMAT, (gint64)(clock_unix() * 1e6));
    if (version != STREAM_VERSION)
        client_give_up(client,
                       "the noisefloor there speaks stream format %ld, and this one format %d; install the same "
                       "release on both sides",
                       version, STREAM_VERSION);
}

GStrv client_next(RunnerClient *client)
{
    while (!client->trouble) {
        g_autofree char *line = stream_take_line(client->inbox);
        if (!line)
            break;
        if (!g_str_has_prefix(line, STREAM_MARK)) /* a banner, or a login script's chatter */
            continue;
        g_auto(GStrv) words = g_strsplit(line + strlen(STREAM_MARK), " ", 2);
        if (g_strv_length(words) < 2)
            continue;
        if (g_str_equal(words[0], "hello") && !client->machine)
            greet(client, words[1]);
        else if (g_str_equal(words[0], "refused"))
            client_give_up(client,
                           "the noisefloor there cannot read this plan (%.200s); install the same release on both "
                           "sides",
                           words[1]);
        else
            return g_steal_pointer(&words);
    }
    return NULL;
}

static const char *likely_cause(const RunnerClient *client, const char *said)
{
    int code = WIFEXITED(client->status) ? WEXITSTATUS(client->status) : -1;
    if (client->machine)
        return client->context->launcher ? "the link to the runner was lost" : "the runner ended unexpectedly";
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

char *client_explain(const RunnerClient *client)
{
    g_autofree char *said = text_excerpt(client->error_tail->str, client->error_tail->len);
    g_autofree char *end = children_describe_end(client->status);
    if (client->trouble)
        return g_strconcat(client->trouble, *said ? " (" : NULL, said, ")", NULL);
    return g_strdup_printf("%s (%s)", likely_cause(client, said), text_or(said, end));
}
