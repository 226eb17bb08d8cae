#include "base/parallel.h"

enum { MOST_THREADS = 8 };

typedef struct {
    void (*work)(guint index, void *data);
    void *data;
    guint count;
    gint next;
} Shared;

static void *take_work(void *data)
{
    Shared *shared = data;
    for (guint index; (index = (guint)g_atomic_int_add(&shared->next, 1)) < shared->count;)
        shared->work(index, shared->data);
    return NULL;
}

void parallel_for(guint count, void (*work)(guint index, void *data), void *data)
{
    Shared shared = {work, data, count, 0};
    GThread *helpers[MOST_THREADS] = {0};
    guint threads = MIN(MIN(g_get_num_processors(), MOST_THREADS), count);
    for (guint i = 1; i < threads; i++)
        helpers[i] = g_thread_try_new("audit", take_work, &shared, NULL);
    take_work(&shared);
    for (guint i = 1; i < threads; i++)
        if (helpers[i])
            g_thread_join(helpers[i]);
}
