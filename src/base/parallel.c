#include "base/parallel.h"

enum { MOST_THREADS = 8 };

void parallel_for_each(const GPtrArray *items, GFunc work, void *data)
{
    GThreadPool *pool = g_thread_pool_new(work, data, (int)MIN(g_get_num_processors(), MOST_THREADS), FALSE, NULL);
    for (guint i = 0; i < items->len; i++)
        g_thread_pool_push(pool, items->pdata[i], NULL);
    g_thread_pool_free(pool, FALSE, TRUE);
}
