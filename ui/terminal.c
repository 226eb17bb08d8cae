#include "terminal.h"

#include <curses.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"
#include "theme.h"

enum { BACKED_UP_BYTES = 2048 };

static SCREEN *screen;
static int wake_up = -1;
static volatile sig_atomic_t signalled[NSIG];

void terminal_wake(void)
{
    int cause = errno;
    eventfd_write(wake_up, 1);
    errno = cause;
}

static void on_signal(int number)
{
    signalled[number] = 1;
    terminal_wake();
}

static void handle(int number, void (*handler)(int))
{
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
}

/* terminfo turns on clicks alone; mode 1002 adds movement while a button is down. */
static void report_dragging(gboolean on)
{
    if (has_mouse()) {
        fputs(on ? "\033[?1002h" : "\033[?1002l", stdout);
        fflush(stdout);
    }
}

gboolean terminal_open(GError **error)
{
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        return fail_input(error,
                          "the console needs a terminal; without one, use `noisefloor run` or `noisefloor audit`");
    wake_up = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    static const int handled[] = {SIGINT, SIGTERM, SIGQUIT, SIGHUP, SIGWINCH, SIGTSTP, SIGCHLD, SIGPIPE};
    for (size_t i = 0; i < G_N_ELEMENTS(handled); i++)
        handle(handled[i], on_signal);
    use_env(FALSE); /* an exported COLUMNS or LINES is often out of date */
    use_tioctl(TRUE);
    screen = newterm(NULL, stdout, stdin);
    if (screen && !tigetstr("cup")) {
        endwin();
        g_clear_pointer(&screen, delscreen);
    }
    if (!screen)
        return fail_input(
            error,
            "the console cannot draw on the terminal type '%s'; try TERM=xterm-256color, or use `noisefloor run`",
            text_or(g_getenv("TERM"), ""));
    cbreak();
    noecho();
    keypad(stdscr, TRUE);
    nodelay(stdscr, TRUE);
    typeahead(-1);
    set_escdelay(25);
    curs_set(0);
    mouseinterval(0);
    mousemask(ALL_MOUSE_EVENTS | REPORT_MOUSE_POSITION, NULL);
    theme_init();
    refresh();
    report_dragging(TRUE);
    return TRUE;
}

void terminal_close(void)
{
    report_dragging(FALSE);
    endwin();
    g_clear_pointer(&screen, delscreen);
}

static gboolean take(int number)
{
    if (!signalled[number])
        return FALSE;
    signalled[number] = 0;
    return TRUE;
}

static void suspend(void)
{
    report_dragging(FALSE);
    endwin();
    handle(SIGTSTP, SIG_DFL);
    raise(SIGTSTP);
    handle(SIGTSTP, on_signal);
    refresh();
    report_dragging(TRUE);
    signalled[SIGWINCH] = 1;
}

Signalled terminal_take_signals(void)
{
    if (take(SIGTSTP))
        suspend();
    struct winsize size = {0};
    gboolean resized = take(SIGWINCH);
    if (resized && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col) {
        resize_term(size.ws_row, size.ws_col);
        clearok(curscr, TRUE);
    }
    return (Signalled){take(SIGINT) || take(SIGTERM) || take(SIGQUIT), take(SIGHUP), resized};
}

void terminal_wait(double seconds, gboolean for_room)
{
    enum { ROOM_CHECK_MS = 50 };
    struct pollfd watched[] = {{STDIN_FILENO, POLLIN, 0}, {wake_up, POLLIN, 0}};
    int timeout = seconds < 0 ? -1 : (int)(seconds * 1000) + 1;
    poll(watched, G_N_ELEMENTS(watched), for_room ? ROOM_CHECK_MS : timeout);
    eventfd_t wakes = 0;
    eventfd_read(wake_up, &wakes);
    if (watched[0].revents & (POLLHUP | POLLERR | POLLNVAL))
        signalled[SIGHUP] = 1;
}

gboolean terminal_backed_up(void)
{
    int queued = 0;
    struct pollfd room = {STDOUT_FILENO, POLLOUT, 0};
    return poll(&room, 1, 0) == 0 || (ioctl(STDOUT_FILENO, TIOCOUTQ, &queued) == 0 && queued > BACKED_UP_BYTES);
}
