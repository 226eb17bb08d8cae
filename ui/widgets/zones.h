/* What a click means where: whatever is drawn says so as it is drawn. */
#pragma once

#include "keys.h"

void zones_clear(void);
void zones_add(Rect area, Command command);

Command zones_press(int x, int y);

/* Goes on with the ACTION_DRAG that was pressed, if one was. */
Command zones_drag(int x, gboolean released);
