#pragma once

#include "import/inputs.h"
#include "report/document.h"

/* What the Diff tab shows of INPUTS, which may be NULL. It reads them again. */
Document *changes_report(const Inputs *inputs);
