/* Stores: arrays that grow with the number of rows. A store is ordinary memory while it fits the
 * host's budget. Otherwise it is an unlinked temporary file, reserved ahead and mapped, which the
 * system pages in and out. Either way it is one array, and its users cannot tell the difference. */
#ifndef GLC_CORE_STORE_H
#define GLC_CORE_STORE_H

#include "library/core/context.h"

/* Like glc_alloc(): zeroed, and NULL means GLC_ERR_MEMORY with the message set. A store may outlive
 * its context. */
void *glc_store_alloc(glc_context *ctx, size_t count, size_t size);

/* Like glc_realloc(), for a store of `old_bytes` or NULL. Only growing can fail. */
void *glc_store_resize(glc_context *ctx, void *memory, size_t old_bytes, size_t bytes);

/* Also takes NULL, and memory from glc_alloc(). */
void glc_store_free(void *memory);

/* Lets a stated budget take back the pages of a file's read-only mapping, until it is unwatched.
 * Any other memory would lose its contents. `watcher` is the address of whoever holds the mapping.
 */
glc_status glc_store_watch(glc_context *ctx, const void *watcher, const void *mapping,
                           size_t bytes);
void glc_store_unwatch(const void *watcher);

/* Threads that go through stores or mapped rows side by side call this as they go, with the bytes
 * that they are about to pass. Under a stated budget it holds them while pages are given back. */
void glc_store_pace(size_t bytes);

/* The host memory that this rank may fill: options.memory unless that is a GPU's, and otherwise its
 * share of what was free at the first call. The GPU's counterpart is glc_gl_available(). */
uint64_t glc_host_budget(glc_context *ctx);

#endif
