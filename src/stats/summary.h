/* Dispersion and planning numbers. What is undefined is NaN. */
#pragma once

#include <glib.h>

typedef struct {
    size_t n;
    double mean, sd, cv, median, min, max;
    double least_gap; /* between distinct values; infinite if all are equal */
} Summary;

Summary summary_of(const double *values, size_t count);
double summary_mean(const double *values, size_t count);
double summary_cv(const double *values, size_t count);
double summary_quantile(const double *values, size_t count, double fraction);

static inline double summary_median(const double *values, size_t count)
{
    return summary_quantile(values, count, 0.5);
}

/* z(1 - alpha/2) + z(power). */
double planning_z(double alpha, double power);

/* The least relative difference that COUNT independent observations a side detect. */
double planning_detectable(double z, double cv, double count);

/* How many independent observations a side detect a relative DIFFERENCE. */
double planning_required(double z, double cv, double difference);
