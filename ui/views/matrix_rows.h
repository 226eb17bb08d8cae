/* The matrix's rows: worked out in the background, then filtered and sorted. It draws nothing. */
#pragma once

#include "app.h"
#include "model/facts.h"

typedef struct {
    const Series *series;
    Analysis *analysis;
    Facts facts;
    double paired, paired_seconds; /* the difference that pairs resolve, and in what time */
    Verdict verdicts[SLIDERS];     /* as of the thresholds that they hold */
} MatrixRow;

typedef enum { SORT_PLAN, SORT_NAME, SORT_RATE, SORT_FLOOR, SORT_COUNT } MatrixSort;

/* The rows that hold every word of FILTER; NULL until they are first worked out. The rows last until the next frame. */
GPtrArray *matrix_rows(const char *filter, MatrixSort sort);

/* At the slider's threshold of the moment. */
const Verdict *matrix_verdict(MatrixRow *row, int slider);

/* Whether the rows are for an earlier lens, while the new ones are worked out. */
gboolean matrix_rows_stale(void);

void matrix_rows_forget(void);
