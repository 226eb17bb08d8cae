/* The Compare tab while a bisection is open. */
#pragma once

#include "keys.h"

void bisection_view_draw(Rect area);
void bisection_view_act(Command command);
void bisection_view_forget(void);
