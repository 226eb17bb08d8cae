#include "runner/connection.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/hangup.h"
#include "probe/machine.h"
#include "runner/stream.h"

static const double STALE_SECONDS = 0.1;

static int wake_up = -1;
static volatile sig_atomic_t stop_signalled, suspensions;

static void on_signal(int number)
{
    int cause = errno;
    if (number == SIGCONT)
        suspensions++;
    else if (number != SIGCHLD)
        stop_signalled = 1;
    eventfd_write(wake_up, 1);
    errno = cause;
}

/* The alarm is put off by each word from the conductor. When it does ring, it also breaks a blocked write. */
static void expect_word(const Connection *connection)
{
    alarm((unsigned)ceil(connection->heartbeat));
}

Connection *connection_open(void)
{
    wake_up = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    static const int handled[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGALRM, SIGCHLD, SIGCONT};
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(handled); i++) {
        if (handled[i] == SIGHUP && hangup_is_ignored())
            continue;
        gboolean stops = handled[i] != SIGCHLD && handled[i] != SIGCONT;
        sigaction(handled[i], &(struct sigaction){.sa_handler = on_signal, .sa_flags = stops ? 0 : SA_RESTART}, NULL);
    }
    Connection *connection = g_new0(Connection, 1);
    connection->inbox = g_string_new(NULL);
    connection->outbox = g_string_new("\n"); /* a login script may have left a line unfinished */
    g_autofree char *identity = machine_identity();
    g_string_append_printf(connection_line(connection, "hello"), "%d %s\n", STREAM_VERSION, identity);
    connection_flush(connection);
    return connection;
}

void connection_close(Connection *connection)
{
    connection_flush(connection);
    g_string_free(connection->inbox, TRUE);
    g_string_free(connection->outbox, TRUE);
    g_free(connection);
}

GString *connection_line(Connection *connection, const char *tag)
{
    g_string_append(connection->outbox, STREAM_MARK);
    g_string_append(connection->outbox, tag);
    return g_string_append_c(connection->outbox, ' ');
}

void connection_flush(Connection *connection)
{
    for (size_t sent = 0; sent < connection->outbox->len;) {
        struct pollfd room = {STDOUT_FILENO, POLLOUT, 0};
        if (poll(&room, 1, stop_signalled ? 1000 : -1) == 0)
            break;
        ssize_t length = room.revents ? write(STDOUT_FILENO, connection->outbox->str + sent,
                                              MIN(connection->outbox->len - sent, PIPE_BUF))
                                      : 0;
        if (length < 0 && errno != EINTR && errno != EAGAIN) {
            connection->stop = TRUE;
            break;
        }
        sent += MAX(length, 0);
    }
    g_string_truncate(connection->outbox, 0);
    connection->flushed = clock_now();
}

void connection_flush_stale(Connection *connection)
{
    if (connection->outbox->len && clock_now() - connection->flushed > STALE_SECONDS)
        connection_flush(connection);
}

double connection_clock(const Connection *connection)
{
    return clock_now() - connection->excused;
}

static void obey(Connection *connection)
{
    for (char *line; connection->following && (line = stream_take_line(connection->inbox)); g_free(line)) {
        if (g_str_equal(line, "stop"))
            connection->stop = TRUE;
        else if (g_str_equal(line, "pause") || g_str_equal(line, "continue"))
            connection->pause = *line == 'p';
    }
}

static void listen_to_conductor(Connection *connection)
{
    if (!stream_receive(STDIN_FILENO, connection->inbox))
        connection->stop = TRUE;
    expect_word(connection);
    obey(connection);
}

void connection_poll(Connection *connection, struct pollfd *watched, int count, double seconds)
{
    double before = clock_now();
    if (connection->heartbeat > 0 && before - connection->flushed > connection->heartbeat / 4) {
        g_string_append_c(connection_line(connection, "beat"), '\n');
        connection_flush(connection);
    }
    seconds = CLAMP(seconds, 0, connection->heartbeat > 0 ? connection->heartbeat / 8 : 60);
    struct timespec timeout = {(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)};
    struct pollfd all[CONNECTION_MOST_WATCHED + 2] = {{wake_up, POLLIN, 0},
                                                      {connection->stop ? -1 : STDIN_FILENO, POLLIN, 0}};
    for (int i = 0; i < count; i++)
        all[2 + i] = (struct pollfd){watched[i].fd, POLLIN, 0};
    ppoll(all, count + 2, &timeout, NULL);
    for (int i = 0; i < count; i++)
        watched[i].revents = all[2 + i].revents;
    eventfd_t wakes = 0;
    if (all[0].revents)
        eventfd_read(wake_up, &wakes);
    if (all[1].revents)
        listen_to_conductor(connection);
    if (connection->suspensions_excused != connection_suspensions()) {
        connection->suspensions_excused = connection_suspensions();
        connection->excused += clock_now() - before;
    }
    connection->stop = connection->stop || stop_signalled;
}

char *connection_read_line(Connection *connection)
{
    char *line = NULL;
    while (!(line = stream_take_line(connection->inbox)) && !connection->stop)
        connection_poll(connection, NULL, 0, INFINITY);
    return line;
}

void connection_keep_alive(Connection *connection, double heartbeat)
{
    connection->heartbeat = heartbeat;
    expect_word(connection);
}

void connection_follow(Connection *connection)
{
    connection->following = TRUE;
    obey(connection);
}

guint connection_suspensions(void)
{
    return (guint)suspensions;
}
