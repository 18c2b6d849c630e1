#include "core/paging.h"

#include "core/os.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The text after `key` on the file's first line that begins with it, or "". */
static const char *find_line(const char *path, const char *key, char *line, int size) {
    FILE *file = fopen(path, "re");
    if (!file) return "";
    const char *found = "";
    while (!*found && fgets(line, size, file))
        if (strncmp(line, key, strlen(key)) == 0) found = line + strlen(key);
    (void)fclose(file);
    return found;
}

static uint64_t find_number(const char *folder, const char *name, const char *key,
                            uint64_t otherwise) {
    char path[PATH_MAX + 32];
    char line[256];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    const char *text = find_line(path, key, line, sizeof line);
    char *end = NULL;
    const uint64_t number = strtoull(text, &end, 10);
    return end == text ? otherwise : number;
}

/* A cgroup is charged for the page cache too, but gives that up when it must. */
static uint64_t narrow_to_cgroup(uint64_t room, const char *folder, const char *limit_file,
                                 const char *used_key) {
    const uint64_t limit = find_number(folder, limit_file, "", UINT64_MAX);
    const uint64_t used = find_number(folder, "memory.stat", used_key, 0);
    const uint64_t left = limit > used ? limit - used : 1;
    return left < room ? left : room;
}

uint64_t glc_free_memory(void) {
    uint64_t room = find_number("/proc", "meminfo", "MemAvailable:", glc_machine_memory() / 2048);
    room = narrow_to_cgroup(room * 1024, "/sys/fs/cgroup/memory", "memory.limit_in_bytes",
                            "total_rss ");
    char line[PATH_MAX / 2];
    char folder[PATH_MAX];
    (void)snprintf(folder, sizeof folder, "/sys/fs/cgroup%s",
                   find_line("/proc/self/cgroup", "0::", line, sizeof line));
    folder[strcspn(folder, "\n")] = '\0';
    for (; strcmp(folder, "/sys/fs") != 0; *strrchr(folder, '/') = '\0')
        room = narrow_to_cgroup(room, folder, "memory.max", "anon ");
    return room;
}

uint64_t glc_resident_file_bytes(void) {
    char line[256];
    char *field = (char *)find_line("/proc/self/statm", "", line, sizeof line);
    uint64_t pages = 0;
    for (int i = 0; i < 3; i++) pages = strtoull(field, &field, 10); /* size, resident, shared */
    return pages * (uint64_t)sysconf(_SC_PAGESIZE);
}

const char *glc_scratch_folder(void) {
    const char *folder = getenv("TMPDIR");
    if (folder && *folder) return folder;
    return access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
}

int glc_scratch_open(void) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/glcluster-XXXXXX", glc_scratch_folder());
    const int file = mkstemp(path);
    if (file < 0) return -1;
    (void)unlink(path);
    (void)fcntl(file, F_SETFD, FD_CLOEXEC);
    return file;
}

/* Writing to a hole in a mapped file on a full disk would raise SIGBUS. Returns an errno. */
static int reserve(int file, off_t bytes) {
#ifdef __APPLE__
    fstore_t space = {F_ALLOCATEALL, F_PEOFPOSMODE, 0, bytes - lseek(file, 0, SEEK_END), 0};
    return fcntl(file, F_PREALLOCATE, &space) < 0 || ftruncate(file, bytes) < 0 ? errno : 0;
#else
    int error = EINTR;
    while (error == EINTR) error = posix_fallocate(file, 0, bytes);
    return error;
#endif
}

void *glc_scratch_map(int file, size_t bytes) {
    errno = reserve(file, (off_t)bytes);
    if (errno) return NULL;
    void *mapping = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    return mapping == MAP_FAILED ? NULL : mapping;
}

void glc_scratch_unmap(int file, void *mapping, size_t bytes) {
    if (mapping) (void)munmap(mapping, bytes);
    if (file >= 0) (void)close(file);
}

void glc_give_back_pages(const void *mapping, size_t bytes) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t lead = -(uintptr_t)mapping % page;
    if (bytes >= lead + page)
        (void)madvise((char *)mapping + lead, (bytes - lead) / page * page, MADV_DONTNEED);
}
