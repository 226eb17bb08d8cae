#include "widgets/zones.h"

enum { MOST_ZONES = 2048 };

typedef struct {
    Rect area;
    Command command;
} Zone;

static Zone zones[MOST_ZONES];
static int count;
static Zone held;

void zones_clear(void)
{
    count = 0;
}

void zones_add(Rect area, Command command)
{
    if (count < MOST_ZONES)
        zones[count++] = (Zone){area, command};
}

static Command held_at(int x)
{
    Command command = held.command;
    command.fraction = CLAMP((x - held.area.x) / MAX(held.area.width - 1.0, 1.0), 0, 1);
    return command;
}

Command zones_press(int x, int y)
{
    held = (Zone){0};
    for (int i = 0; i < count; i++)
        if (rect_holds(zones[i].area, x, y))
            held = zones[i];
    return held_at(x);
}

Command zones_drag(int x, gboolean released)
{
    Command command = held.command.action == ACTION_DRAG ? held_at(x) : (Command){ACTION_NONE, 0, 0};
    if (released)
        held = (Zone){0};
    return command;
}
