#include "task.h"

#include "terminal.h"

typedef struct {
    void (*work)(void *data);
    void (*done)(void *data);
    void *data;
    gboolean reads_study;
    GThread *thread;
} Task;

static GAsyncQueue *ended;
static int running, reading;

static void *run_task(void *data)
{
    Task *task = data;
    task->work(task->data);
    g_async_queue_push(ended, task);
    terminal_wake();
    return NULL;
}

void task_start(void (*work)(void *data), void (*done)(void *data), void *data, gboolean reads_study)
{
    if (!ended)
        ended = g_async_queue_new();
    Task *task = g_new(Task, 1);
    *task = (Task){work, done, data, reads_study, NULL};
    running++;
    reading += reads_study;
    task->thread = g_thread_new("task", run_task, task);
}

static void conclude(Task *task)
{
    g_thread_join(task->thread);
    running--;
    reading -= task->reads_study;
    task->done(task->data);
    g_free(task);
}

gboolean tasks_collect(void)
{
    gboolean any = FALSE;
    for (Task *task; running && (task = g_async_queue_try_pop(ended)); any = TRUE)
        conclude(task);
    return any;
}

gboolean tasks_read_study(void)
{
    return reading > 0;
}

void tasks_finish(gboolean all)
{
    while (all ? running : reading)
        conclude(g_async_queue_pop(ended));
}

typedef struct {
    Memo *memo;
    void *answer;
} Answering;

static void work_out(void *data)
{
    Answering *answering = data;
    answering->answer = answering->memo->compute(&answering->memo->asked);
}

static void remember(void *data)
{
    g_autofree Answering *answering = data;
    Memo *memo = answering->memo;
    memo_clear(memo);
    memo->answer = answering->answer;
    memo->answered = memo->asked;
    memo->busy = FALSE;
}

static gboolean same_question(const Question *a, const Question *b)
{
    const Lens *first = &a->subject.lens;
    const Lens *second = &b->subject.lens;
    return a->generation == b->generation && a->index == b->index && a->draws == b->draws &&
           a->subject.series == b->subject.series && a->subject.threshold == b->subject.threshold &&
           first->metric == second->metric && first->phase == second->phase && first->rule.kind == second->rule.kind &&
           first->rule.size == second->rule.size;
}

void *memo_get(Memo *memo, const Question *question)
{
    if (!memo->busy && !(memo->answer && same_question(&memo->answered, question))) {
        memo->asked = *question;
        memo->busy = TRUE;
        task_start(work_out, remember, g_memdup2(&(Answering){memo, NULL}, sizeof(Answering)),
                   question->subject.study != NULL);
    }
    return memo->answer;
}

void memo_clear(Memo *memo)
{
    g_clear_pointer(&memo->answer, memo->free);
}
