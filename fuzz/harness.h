/* What libFuzzer, or replay.c, calls with each input. */
#ifndef GLC_FUZZ_HARNESS_H
#define GLC_FUZZ_HARNESS_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Inputs that the parser has taken whole, so that a replay can tell when its seeds have gone stale.
 */
extern size_t fuzz_accepted;

#endif
