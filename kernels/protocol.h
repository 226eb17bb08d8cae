/* A worker's side of the protocol in noisefloor-worker(5). It uses libc alone, so that workers stay small. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <time.h>

typedef struct {
    int64_t at_least_ns; /* repeat the operation until its times add up to this */
    int64_t padding;     /* bytes to add to the environment of a command */
    bool keep_output;    /* the runner is hashing standard output */
} Request;

static inline int64_t clock_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

/* The number in the environment variable NAME, or 0. */
long protocol_setting(const char *name);

/* The stream for replies. Exits if no runner gave it. */
FILE *protocol_open(void);

/* Starts the `ready` line, which the caller may add fields to. */
void protocol_ready(FILE *replies);

/* Ends the line and sends it. */
void protocol_send(FILE *replies);

/* Waits for a request, for the first SPIN_NS without sleeping. False when the runner is done. */
bool protocol_next(Request *request, int64_t spin_ns);
