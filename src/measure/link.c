#include "measure/link.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "measure/hangup.h"
#include "measure/machine.h"
#include "measure/stream.h"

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
static void expect_word(const Link *link)
{
    alarm((unsigned)ceil(link->heartbeat));
}

Link *link_open(void)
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
    Link *link = g_new0(Link, 1);
    link->inbox = g_string_new(NULL);
    link->outbox = g_string_new("\n"); /* a login script may have left a line unfinished */
    g_autofree char *identity = machine_identity();
    g_string_append_printf(link_line(link, "hello"), "%d %s\n", STREAM_VERSION, identity);
    link_flush(link);
    return link;
}

void link_close(Link *link)
{
    link_flush(link);
    g_string_free(link->inbox, TRUE);
    g_string_free(link->outbox, TRUE);
    g_free(link);
}

GString *link_line(Link *link, const char *tag)
{
    g_string_append(link->outbox, STREAM_MARK);
    g_string_append(link->outbox, tag);
    return g_string_append_c(link->outbox, ' ');
}

void link_flush(Link *link)
{
    for (size_t sent = 0; sent < link->outbox->len;) {
        struct pollfd room = {STDOUT_FILENO, POLLOUT, 0};
        if (poll(&room, 1, stop_signalled ? 1000 : -1) == 0)
            break;
        ssize_t length =
            room.revents ? write(STDOUT_FILENO, link->outbox->str + sent, MIN(link->outbox->len - sent, PIPE_BUF)) : 0;
        if (length < 0 && errno != EINTR && errno != EAGAIN) {
            link->stop = TRUE;
            break;
        }
        sent += MAX(length, 0);
    }
    g_string_truncate(link->outbox, 0);
    link->flushed = clock_now();
}

void link_flush_stale(Link *link)
{
    if (link->outbox->len && clock_now() - link->flushed > STALE_SECONDS)
        link_flush(link);
}

double link_clock(const Link *link)
{
    return clock_now() - link->excused;
}

static void obey(Link *link)
{
    for (char *line; link->following && (line = stream_take_line(link->inbox)); g_free(line)) {
        if (g_str_equal(line, "stop"))
            link->stop = TRUE;
        else if (g_str_equal(line, "pause") || g_str_equal(line, "continue"))
            link->pause = *line == 'p';
    }
}

static void listen_to_conductor(Link *link)
{
    if (!stream_receive(STDIN_FILENO, link->inbox))
        link->stop = TRUE;
    expect_word(link);
    obey(link);
}

void link_poll(Link *link, struct pollfd *watched, int count, double seconds)
{
    double before = clock_now();
    if (link->heartbeat > 0 && before - link->flushed > link->heartbeat / 4) {
        g_string_append_c(link_line(link, "beat"), '\n');
        link_flush(link);
    }
    seconds = CLAMP(seconds, 0, link->heartbeat > 0 ? link->heartbeat / 8 : 60);
    struct timespec timeout = {(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)};
    struct pollfd all[LINK_MOST_WATCHED + 2] = {{wake_up, POLLIN, 0}, {link->stop ? -1 : STDIN_FILENO, POLLIN, 0}};
    for (int i = 0; i < count; i++)
        all[2 + i] = (struct pollfd){watched[i].fd, POLLIN, 0};
    ppoll(all, count + 2, &timeout, NULL);
    for (int i = 0; i < count; i++)
        watched[i].revents = all[2 + i].revents;
    eventfd_t wakes = 0;
    if (all[0].revents)
        eventfd_read(wake_up, &wakes);
    if (all[1].revents)
        listen_to_conductor(link);
    if (link->suspensions_excused != link_suspensions()) {
        link->suspensions_excused = link_suspensions();
        link->excused += clock_now() - before;
    }
    link->stop = link->stop || stop_signalled;
}

char *link_read_line(Link *link)
{
    char *line = NULL;
    while (!(line = stream_take_line(link->inbox)) && !link->stop)
        link_poll(link, NULL, 0, INFINITY);
    return line;
}

void link_keep_alive(Link *link, double heartbeat)
{
    link->heartbeat = heartbeat;
    expect_word(link);
}

void link_follow(Link *link)
{
    link->following = TRUE;
    obey(link);
}

guint link_suspensions(void)
{
    return (guint)suspensions;
}
