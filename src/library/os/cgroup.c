#include "library/os/cgroup.h"

#include "library/os/system_file.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { LINE = 1024 }; /* the formats below spell it out */

static const uint64_t NO_LIMIT = UINT64_MAX;

/* One limit of the group in `folder`. */
typedef uint64_t (*limit_reader)(const char *folder, bool version_2);

static bool is_listed(const char *commas, const char *word) {
    char list[LINE + 2];
    char item[32];
    (void)snprintf(list, sizeof list, ",%s,", commas);
    (void)snprintf(item, sizeof item, ",%s,", word);
    return strstr(list, item) != NULL;
}

/* The process's group under a controller. Version 2 lists none, so there it is "". */
static bool find_group(const char *controller, char group[static LINE]) {
    FILE *file = fopen("/proc/self/cgroup", "re");
    if (!file) return false;
    bool found = false;
    for (char line[LINE]; !found && fgets(line, sizeof line, file);) { /* id:controllers:path */
        char *controllers = strchr(line, ':');
        char *path = controllers ? strchr(++controllers, ':') : NULL;
        if (!path) continue;
        *path++ = '\0';
        found = is_listed(controllers, controller);
        (void)snprintf(group, LINE, "%.*s", (int)strcspn(path, "\n"), path);
    }
    (void)fclose(file);
    return found;
}

/* A container mounts only the part of the tree below `root`. */
static uint64_t least_on_path(const char *mount, const char *root, const char *group,
                              limit_reader read, bool version_2) {
    const size_t above = strcmp(root, "/") == 0 ? 0 : strlen(root);
    const bool inside = strncmp(group, root, above) == 0 && group[above] == '/';
    char folder[2 * LINE];
    (void)snprintf(folder, sizeof folder, "%s%s", mount, inside ? group + above : "");
    for (uint64_t least = NO_LIMIT;;) {
        const uint64_t limit = read(folder, version_2);
        if (limit < least) least = limit;
        char *slash = strrchr(folder + strlen(mount), '/');
        if (!slash) return least;
        *slash = '\0';
    }
}

static uint64_t least_limit(const char *controller, limit_reader read) {
    FILE *mounts = fopen("/proc/self/mountinfo", "re");
    uint64_t least = NO_LIMIT;
    for (char line[LINE]; mounts && fgets(line, sizeof line, mounts);) {
        char root[LINE];
        char mount[LINE];
        char type[16];
        char options[LINE];
        char group[LINE];
        const char *tail = strstr(line, " - cgroup");
        if (!tail || sscanf(line, "%*s %*s %*s %1023s %1023s", root, mount) != 2 ||
            sscanf(tail, " - %15s %*s %1023s", type, options) != 2)
            continue;
        const bool version_2 = strcmp(type, "cgroup2") == 0;
        if (!version_2 && !is_listed(options, controller)) continue;
        if (!find_group(version_2 ? "" : controller, group)) continue;
        const uint64_t limit = least_on_path(mount, root, group, read, version_2);
        if (limit < least) least = limit;
    }
    if (mounts) (void)fclose(mounts);
    return least;
}

/* No limit is written "max" or -1, and either is read as NO_LIMIT. */
static uint64_t read_cores(const char *folder, bool version_2) {
    const char *quota_file = version_2 ? "cpu.max" : "cpu.cfs_quota_us";
    const uint64_t quota = glc_file_number(folder, quota_file, "", 0, NO_LIMIT);
    const uint64_t period = version_2 ? glc_file_number(folder, "cpu.max", "", 1, 0)
                                      : glc_file_number(folder, "cpu.cfs_period_us", "", 0, 0);
    return quota == NO_LIMIT || quota == 0 || period == 0 ? NO_LIMIT : (quota - 1) / period + 1;
}

static uint64_t read_memory(const char *folder, bool version_2) {
    const char *file = version_2 ? "memory.max" : "memory.limit_in_bytes";
    return glc_file_number(folder, file, "", 0, NO_LIMIT);
}

/* A group is charged for the page cache too, but gives that up when it must. */
static uint64_t read_free_memory(const char *folder, bool version_2) {
    const uint64_t limit = read_memory(folder, version_2);
    if (limit == NO_LIMIT) return limit;
    const uint64_t used =
        glc_file_number(folder, "memory.stat", version_2 ? "anon " : "total_rss ", 0, 0);
    return limit > used ? limit - used : 1;
}

uint64_t glc_cgroup_cores(void) {
    return least_limit("cpu", read_cores);
}

uint64_t glc_cgroup_memory(void) {
    return least_limit("memory", read_memory);
}

uint64_t glc_cgroup_free_memory(void) {
    return least_limit("memory", read_free_memory);
}
