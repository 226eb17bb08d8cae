/* Rectangles of terminal cells. Cutting never gives a negative size, whatever is asked. */
#pragma once

#include <glib.h>

typedef struct {
    int x, y, width, height;
} Rect;

/* Each takes SIZE cells off one side of AREA, and returns them. */
static inline Rect cut_top(Rect *area, int size)
{
    size = CLAMP(size, 0, area->height);
    area->y += size;
    area->height -= size;
    return (Rect){area->x, area->y - size, area->width, size};
}

static inline Rect cut_bottom(Rect *area, int size)
{
    size = CLAMP(size, 0, area->height);
    area->height -= size;
    return (Rect){area->x, area->y + area->height, area->width, size};
}

static inline Rect cut_left(Rect *area, int size)
{
    size = CLAMP(size, 0, area->width);
    area->x += size;
    area->width -= size;
    return (Rect){area->x - size, area->y, size, area->height};
}

static inline Rect cut_right(Rect *area, int size)
{
    size = CLAMP(size, 0, area->width);
    area->width -= size;
    return (Rect){area->x + area->width, area->y, size, area->height};
}

static inline Rect rect_inset(Rect area, int sideways, int upright)
{
    cut_left(&area, sideways);
    cut_right(&area, sideways);
    cut_top(&area, upright);
    cut_bottom(&area, upright);
    return area;
}

static inline gboolean rect_holds(Rect area, int x, int y)
{
    return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}

/* A list's cursor, and the first row in view. */
typedef struct {
    int cursor, first;
} Scroll;

/* Keeps the cursor among COUNT rows, and within the VISIBLE ones. */
static inline void scroll_fit(Scroll *scroll, int count, int visible)
{
    scroll->cursor = CLAMP(scroll->cursor, 0, MAX(count - 1, 0));
    scroll->first = CLAMP(scroll->first, scroll->cursor - MAX(visible, 1) + 1, scroll->cursor);
    scroll->first = CLAMP(scroll->first, 0, MAX(count - visible, 0));
}
