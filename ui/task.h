/* Work on other threads, so that keys never wait for it. */
#pragma once

#include "present/figures.h"

/* WORK runs on a thread of its own, and DONE afterwards on the console's.
 * While a task that READS_STUDY is out, the study does not change. */
void task_start(void (*work)(void *data), void (*done)(void *data), void *data, gboolean reads_study);

/* Runs DONE for the tasks that have ended; TRUE if any had. */
gboolean tasks_collect(void);

gboolean tasks_read_study(void);

/* Waits for the tasks that read the study, or for ALL. */
void tasks_finish(gboolean all);

typedef struct {
    Subject subject;
    guint generation; /* of the study */
    int index;
    size_t draws;
} Question;

/* The last answer to a kind of question. */
typedef struct {
    void *(*compute)(const Question *question);
    GDestroyNotify free;
    void *answer;
    Question answered, asked;
    gboolean busy;
} Memo;

/* The latest answer, which may be NULL or to an earlier question while this one is being worked out. */
void *memo_get(Memo *memo, const Question *question);

/* No task may be reading the study. */
void memo_clear(Memo *memo);
