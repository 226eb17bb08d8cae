/* The options that give a runner its CPUs under Slurm. */
#pragma once

#include "model/items.h"

/* Adds all that goes between srun and the program: ours, around the user's OPTIONS. */
void srun_add_options(GStrvBuilder *arguments, char **options, const Context *context);
