#include "audit/windows.h"

#include "base/each.h"

enum { USUAL_LENGTH = 10 };

static int earlier_first(const void *first, const void *second)
{
    double gap = ((const Window *)first)->block->started - ((const Window *)second)->block->started;
    return (gap > 0) - (gap < 0);
}

Window window_of(const Series *series, const Block *block)
{
    int eligible = (int)block_length(block) - series->warmup;
    return (Window){series, block, series->warmup, CLAMP(eligible, 0, USUAL_LENGTH)};
}

GArray *windows_of(const GPtrArray *all)
{
    GArray *windows = g_array_new(FALSE, FALSE, sizeof(Window));
    FOR_EACH (Series, series, all) {
        FOR_EACH (Block, block, series->blocks) {
            Window window = window_of(series, block);
            if (window.length > 0 && window_mean(window, COLUMN_WALL) > 0)
                g_array_append_val(windows, window);
        }
    }
    if (all->len > 1)
        g_array_sort(windows, earlier_first);
    return windows;
}

double *window_values(Window window, Column column)
{
    const double *recorded = block_column(window.block, column);
    double *values = g_new(double, window.length + 1);
    for (guint i = 0; i < window.length; i++)
        values[i] = recorded ? recorded[(window.first + i) * block_stride(window.block)] : NAN;
    return values;
}

double window_mean(Window window, Column column)
{
    const double *recorded = block_column(window.block, column);
    double sum = recorded ? 0 : NAN;
    for (guint i = 0; recorded && i < window.length; i++)
        sum += recorded[(window.first + i) * block_stride(window.block)];
    return sum / window.length;
}
