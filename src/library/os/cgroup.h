/* The limits of the process's Linux control groups, of version 1 or 2. Each is the least along the
 * path from its own group to the root, and UINT64_MAX where there is none. */
#ifndef GLC_OS_CGROUP_H
#define GLC_OS_CGROUP_H

#include <stdint.h>

/* The quota of processor time in cores, rounded up. */
uint64_t glc_cgroup_cores(void);

/* The bytes of memory allowed, and those of them that are not in use. */
uint64_t glc_cgroup_memory(void);
uint64_t glc_cgroup_free_memory(void);

#endif
