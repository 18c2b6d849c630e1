/* What stores ask of the operating system's virtual memory. */
#ifndef GLC_OS_PAGING_H
#define GLC_OS_PAGING_H

#include <stddef.h>
#include <stdint.h>

/* The bytes that this process can still take without swapping or passing its cgroup's limit. */
uint64_t glc_free_memory(void);

/* The bytes of mapped files that are in this process's resident set; 0 if the system won't say. */
uint64_t glc_resident_file_bytes(void);

/* TMPDIR, or /var/tmp, which unlike /tmp is seldom kept in memory. */
const char *glc_scratch_folder(void);

/* An empty file without a name there. -1 and errno on failure. */
int glc_scratch_open(void);

/* Gives the file `bytes` of real disk space, and maps them. NULL and errno on failure. */
void *glc_scratch_map(int file, size_t bytes);

/* Closes the file too, unless it is -1. */
void glc_scratch_unmap(int file, void *mapping, size_t bytes);

/* Takes a file mapping's pages out of the resident set. They keep their contents. */
void glc_give_back_pages(const void *mapping, size_t bytes);

/* The lock over the list of stores. */
void glc_paging_lock(void);
void glc_paging_unlock(void);

#endif
