/* Stores: arrays that grow with the number of rows. A store is ordinary memory while it fits the
 * host's budget. Otherwise it is an unlinked temporary file, reserved ahead and mapped, which the
 * system pages in and out. Either way it is one array, and its users cannot tell the difference. */
#ifndef GLC_CORE_STORE_H
#define GLC_CORE_STORE_H

#include "library/core/context.h"

/* Like glc_alloc(): zeroed, and NULL means GLC_ERR_MEMORY with the message set. A store may outlive
 * its context. */
void *glc_store_alloc(glc_context *ctx, size_t count, size_t size);

/* Gives a growing store room for `bytes`, keeping its contents. `pointer` is the address of the
 * store's pointer, which starts as NULL, and stays valid on failure. New room is not zeroed. */
glc_status glc_store_reserve(glc_context *ctx, void *pointer, size_t bytes);

/* Frees such a store's room beyond `bytes`, and returns its new address. */
void *glc_store_trim(void *memory, size_t bytes);

/* Also takes NULL, and memory from glc_alloc(). */
void glc_store_free(void *memory);

/* Lets a stated budget take back the pages of a file's read-only mapping, until it is unwatched.
 * Any other memory would lose its contents. `watcher` is the address of whoever holds the mapping.
 */
glc_status glc_store_watch(glc_context *ctx, const void *watcher, const void *mapping,
                           size_t bytes);
void glc_store_unwatch(const void *watcher);

/* Every long loop over stores or mapped rows calls this as it goes, with the bytes that it is about
 * to read. Under a stated budget, that is when pages are given back. */
void glc_store_pace(size_t bytes);

/* The host memory that this rank may fill: options.memory unless that is a GPU's, and otherwise its
 * share of what was free at the first call. The GPU's counterpart is glc_gl_available(). */
uint64_t glc_host_budget(glc_context *ctx);

#endif
