/* The line that says how far a run has come, which Live and Compare share. */
#pragma once

#include "layout.h"
#include "record/record.h"

/* One line for each context. Cuts them off AREA. */
void status_draw(Rect *area, const Record *record);
