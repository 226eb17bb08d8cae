/* RAPL through the kernel's powercap files: the energy of every CPU package, each counted once. */
#pragma once

#include <glib.h>

typedef struct Meter Meter;

/* Fails with the cause and the cure if no package can be read. */
Meter *meter_open(GError **error);
void meter_free(Meter *meter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Meter, meter_free)

/* Joules since it was opened; NaN from the moment that a counter cannot be read. */
double meter_read(Meter *meter);

/* The longest time between readings, in seconds, in which no counter can wrap twice. */
double meter_interval(const Meter *meter);

double energy_adjusted(double joules, double idle_watts, double seconds);
