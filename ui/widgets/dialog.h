/* A box over the screen, which takes the keys until it is answered. Esc always closes it unanswered. */
#pragma once

#include "layout.h"

typedef void (*DialogAnswer)(const char *answer);

/* TERMS are lines of a term, a tab character, and its meaning. */
void dialog_terms(const char *title, const char *terms);

/* ANSWER gets the one of KEYS that was pressed. */
void dialog_ask(const char *title, const char *text, const char *choices, const char *keys, DialogAnswer answer);

/* ANSWER gets the line that was typed. */
void dialog_prompt(const char *title, const char *hint, const char *initial, DialogAnswer answer);

gboolean dialog_is_open(void);

/* KEY is a character, or if SPECIAL one of ncurses' KEY_ codes. */
void dialog_key(int key, gboolean special);

void dialog_draw(Rect area);
void dialog_close(void);
