/* The Compare tab's form. */
#pragma once

#include "keys.h"
#include "model/study.h"

/* Goes to the form, with SERIES, if it is not NULL, as the first variant. */
void compare_form_open(const Series *series);

gboolean compare_form_is_open(void);
void compare_form_hide(void);
void compare_form_draw(Rect area);
void compare_form_act(Command command);
void compare_form_close(void);
