#pragma once

#include "model/plan.h"

/* Gives a survey that has its sizes a copy of its scenario for each remedy that this machine allows, and a plain one,
 * and shares its blocks among them. If they are too few, it notes that instead. */
void survey_add_remedies(Plan *plan);
