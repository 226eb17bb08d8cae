/* Under nohup SIGHUP is ignored, and must stay so in every child. GLib gives its children the default back. */
#pragma once

#include <glib.h>
#include <signal.h>

static inline gboolean hangup_is_ignored(void)
{
    struct sigaction current;
    return sigaction(SIGHUP, NULL, &current) == 0 && current.sa_handler == SIG_IGN;
}

static inline void hangup_ignore(void *unused)
{
    (void)unused;
    signal(SIGHUP, SIG_IGN);
}

/* The child set-up for g_spawn that passes it on, or NULL if there is nothing to pass on. */
static inline GSpawnChildSetupFunc hangup_child_setup(void)
{
    return hangup_is_ignored() ? hangup_ignore : NULL;
}
