/* A folder: every file in it or below it is a document, in the byte order of the paths. */
#include "command/text/corpus.h"

#include "command/read/array.h"
#include "command/text/text_file.h"
#include "command/text/words.h"
#include "library/os/command/file.h"
#include "library/os/threads.h"

#include <errno.h>
#include <stdio.h>

typedef struct entry {
    char *name; /* within the folder */
    size_t size;
    const char *objection; /* to opening it; else NULL */
} entry;

typedef struct folder {
    char real_path[OS_PATH_MAX]; /* without links */
    entry *entries;
    size_t count, capacity, next;
    size_t hidden;
    bool has_subfolders;
} folder;

/* The folders that a walk is inside of. */
typedef struct ancestor {
    const os_info *status;
    const struct ancestor *parent;
} ancestor;

static bool is_ancestor(const ancestor *a, const os_info *status) {
    while (a && !os_same_file(a->status, status)) a = a->parent;
    return a != NULL;
}

static bool add_entry(folder *f, const char *name, size_t size, const char *objection,
                      io_error *error) {
    if (!array_reserve(&f->entries, &f->capacity, f->count + 1, sizeof *f->entries, error))
        return false;
    f->entries[f->count] = (entry){text_copy(name), size, objection};
    return f->entries[f->count++].name || io_fail_memory(error);
}

/* What lies outside was not given to be read, and the report would quote it. */
static bool leads_outside(const folder *f, const char *path) {
    char target[OS_PATH_MAX];
    if (!os_read_link(path, target) && errno == EINVAL) return false;
    if (!os_real_path(path, target)) return true;
    const size_t length = strcmp(f->real_path, "/") == 0 ? 0 : strlen(f->real_path);
    return strncmp(target, f->real_path, length) != 0 ||
           (target[length] != '/' && target[length] != '\0');
}

static bool visit(corpus *c, const char *name, const ancestor *above, io_error *error);

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the folders, which the length of a path limits */
static bool visit_children(corpus *c, os_listing *listing, const char *name, const ancestor *above,
                           io_error *error) {
    folder *f = c->reader;
    bool ok = true;
    for (const char *child; ok && (child = os_listing_next(listing));) {
        if (child[0] == '.') {
            f->hidden++;
            continue;
        }
        const size_t size = strlen(name) + strlen(child) + sizeof "/";
        char *below = malloc(size);
        if (!below) return io_fail_memory(error);
        snprintf(below, size, "%s%s%s", name, *name ? "/" : "", child);
        ok = visit(c, below, above, error);
        free(below);
    }
    return ok && (errno == 0 ||
                  io_fail(error, "%s/%s: cannot list it: %s", c->path, name, strerror(errno)));
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static bool visit(corpus *c, const char *name, const ancestor *above, io_error *error) {
    folder *f = c->reader;
    char *path = corpus_file(c, name);
    if (!path) return io_fail_memory(error);
    const os_info status = os_path_info(path);
    os_listing *listing = NULL;
    bool ok = true;
    if (status.kind == OS_MISSING) {
        ok = add_entry(f, name, 0, NULL, error); /* reading it will tell why */
    } else if (leads_outside(f, path)) {
        ok = add_entry(f, name, 0,
                       "it is a link that leads out of the folder, and is not followed (cp -RL "
                       "makes a copy without links)",
                       error);
    } else if (status.kind != OS_FOLDER) {
        ok = add_entry(f, name, (size_t)status.size,
                       status.kind == OS_PLAIN ? NULL : "it is no plain file", error);
    } else if (is_ancestor(above, &status)) {
        io_note(&c->options.table, "%s: passed over, as it links to a folder above it", path);
    } else if ((listing = os_listing_open(path))) {
        f->has_subfolders |= above != NULL;
        ok = visit_children(c, listing, name, &(ancestor){&status, above}, error);
        os_listing_close(listing);
    } else {
        ok = above ? add_entry(f, name, 0, "this folder cannot be opened", error)
                   : io_fail(error, "%s: cannot open it: %s", c->path, strerror(errno));
    }
    free(path);
    return ok;
}

static bool describes_folder(const char *name) {
    static const char *const names[] = {"readme", "license", "licence", "copying", NULL};
    return !strchr(name, '/') && span_is_any((span){name, strcspn(name, ".")}, names);
}

/* A collection that is sorted into subfolders often has a README on top. */
static void drop_descriptions(const corpus *c, folder *f) {
    size_t kept = 0;
    for (size_t i = 0; i < f->count; i++) {
        if (f->has_subfolders && describes_folder(f->entries[i].name)) {
            io_note(&c->options.table, "%s: %s is passed over, as a description of the folder",
                    c->path, f->entries[i].name);
            free(f->entries[i].name);
        } else {
            f->entries[kept++] = f->entries[i];
        }
    }
    f->count = kept;
}

static int compare_entries(const void *a, const void *b) {
    return strcmp(((const entry *)a)->name, ((const entry *)b)->name);
}

static bool open_folder(corpus *c, io_error *error) {
    static const char *const truths[] = {"folder", "folders", NULL};
    const corpus_options *o = &c->options;
    if (o->column || o->id || o->table.ignore)
        return io_fail_usage(error, "%s is for a table or JSON Lines, but %s is a folder",
                             o->column ? "--columns"
                             : o->id   ? "--id"
                                       : "--ignore",
                             c->path);
    if (o->truth && !span_is_any(span_of(o->truth), truths))
        return io_fail_usage(error,
                             "--truth is '%s', expected folder, for the names of the subfolders, "
                             "or a file that exists",
                             o->truth);
    folder *f = c->reader;
    if (!os_real_path(c->path, f->real_path))
        return io_fail(error, "%s: cannot open it: %s", c->path, strerror(errno));
    if (!visit(c, "", NULL, error)) return false;
    if (o->possible_truth && f->has_subfolders && span_is_any(span_of(o->possible_truth), truths))
        c->options.truth = o->possible_truth;
    if (o->truth && !f->has_subfolders)
        return io_fail(error, "%s: --truth folder needs a subfolder for each class", c->path);
    if (f->count > 0) qsort(f->entries, f->count, sizeof *f->entries, compare_entries);
    drop_descriptions(c, f);
    if (f->hidden)
        io_note(&o->table, "%s: passed over %zu hidden name%s, starting with a dot", c->path,
                f->hidden, plural(f->hidden));
    return corpus_add_column(c, span_of("document"), span_of("document"), false, error);
}

/* False only for what stops the run. A file that cannot be read keeps its empty text. */
static bool load(const corpus *c, const entry *e, document *d, span *text, io_error *error) {
    char *path = corpus_file(c, e->name);
    if (!path) return io_fail_memory(error);
    char *read = NULL;
    if (e->objection)
        io_fail(error, "%s: %s", path, e->objection);
    else
        text_file_read(path, c->options.table.encoding, &read, &text->length, error);
    if (read && !text_is_utf8((span){read, text->length})) {
        io_fail(error, "%s: it " NOT_UTF8_ADVICE, path);
        free(read);
        read = NULL;
        text->length = 0;
    }
    free(path);
    if (read) {
        free((void *)text->text);
        text->text = read;
        return true;
    }
    if (error->usage) return false;
    d->fault = text_copy(error->message);
    return d->fault || io_fail_memory(error);
}

typedef struct batch {
    corpus *c;
    size_t first;  /* entry */
    size_t failed; /* the earliest file that did, or SIZE_MAX */
    io_error *error;
} batch;

static void load_files(void *user, size_t first, size_t end) {
    batch *b = user;
    folder *f = b->c->reader;
    for (size_t i = first; i < end; i++) {
        const size_t entry_index = b->first + i;
        document *d = &b->c->documents[entry_index - b->c->forgotten];
        io_error own;
        if (load(b->c, &f->entries[entry_index], d, &b->c->texts[i], &own)) continue;
        glc_parallel_lock();
        if (i < b->failed) {
            b->failed = i;
            *b->error = own;
        }
        glc_parallel_unlock();
    }
}

static bool read_folder(corpus *c, io_error *error) {
    folder *f = c->reader;
    const size_t first = f->next;
    for (; f->next < f->count && !corpus_batch_is_full(c); f->next++) {
        const char *name = f->entries[f->next].name;
        const span subfolder = {name, strchr(name, '/') ? strcspn(name, "/") : 0};
        if (!corpus_add(c, span_of(name), subfolder, NULL, 0, error)) return false;
        c->text_bytes += f->entries[f->next].size;
    }
    batch b = {c, first, SIZE_MAX, error};
    glc_parallel_for(glc_max_threads(c->options.table.threads), f->next - first, 16, load_files,
                     &b);
    return b.failed == SIZE_MAX;
}

static void close_folder(void *reader) {
    folder *f = reader;
    for (size_t i = 0; i < f->count; i++) free(f->entries[i].name);
    free(f->entries);
}

const corpus_format folder_format = {sizeof(folder), open_folder, read_folder, close_folder};
