/* From values to the keys of attributes.h. While a domain holds only whole numbers of 32 bits, they
 * are their own keys, which never change. From its first other value on, its keys are ranks, made
 * anew for each batch. */
#ifndef GLC_METHODS_JOIN_KEYS_H
#define GLC_METHODS_JOIN_KEYS_H

#include "library/methods/join/attributes.h"
#include "library/methods/join/ranks.h"

/* Whether the waiting arrivals need bands of two parts. */
bool glc_keys_need_parts(const glc_attributes *attributes, const glc_window *windows);

/* Makes the keys of each stream s from slot fresh[s] on, and lowers that if older keys change. */
glc_status glc_keys_make(glc_context *ctx, glc_attributes *attributes, const glc_window *windows,
                         glc_ranker *ranker, uint32_t *fresh);

#endif
