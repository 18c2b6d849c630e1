#include "command/text/corpus.h"

#include "command/read/array.h"
#include "command/read/conversion.h"
#include "command/text/text_file.h"
#include "command/text/words.h"
#include "library/os/command/file.h"
#include "library/os/threads.h"

#include <stdio.h>

bool corpus_has_extension(const corpus *c, const char *extension) {
    span name = span_of(c->path);
    if (name.length > 3 && span_is(span_after(name, name.length - 3), ".gz")) name.length -= 3;
    const size_t length = strlen(extension);
    return name.length > length && span_is(span_after(name, name.length - length), extension);
}

static bool starts_json(span start) {
    for (size_t i = 0, brackets = 0; i < start.length; i++) {
        const char c = start.text[i];
        if (c == '{' || c == '[')
            brackets++;
        else if (!is_blank(c) && c != '\r' && c != '\n')
            return brackets > 0 && (c == '"' || c == '}');
    }
    return false;
}

/* Words a failure to open the input better, if it is a known kind of binary file. */
static bool explain_binary(const corpus *c, io_error *error) {
    span start;
    if (strstr(c->path, ".tar") || strstr(c->path, ".tgz") || strstr(c->path, ".zip"))
        io_fail(error, "%s: an archive cannot be read; unpack it, and give the folder", c->path);
    else if (c->input &&
             source_glimpse(c->input, SOURCE_PEEK_MAX, text_has_line, &start, &(io_error){0}))
        refuse_foreign_format(c->input, start, error);
    return false;
}

static bool open_reader(corpus *c, io_error *error) {
    c->reader = calloc(1, c->format->reader_size);
    return c->reader ? c->format->open(c, error) : io_fail_memory(error);
}

bool corpus_open(corpus *c, const char *path, const corpus_options *options, io_error *error) {
    enum { TEST_BYTES = 256 };
    *c = (corpus){.path = path, .options = *options, .has_header = true, .separator = ','};
    c->texts = calloc(BATCH_DOCUMENTS, sizeof *c->texts);
    c->rows = (span **)calloc(BATCH_DOCUMENTS, sizeof(span *));
    if (!c->texts || !c->rows) return io_fail_memory(error);
    c->is_folder = strcmp(path, "-") != 0 && os_path_info(path).kind == OS_FOLDER;

    span start = {0};
    if (!c->is_folder && !(text_file_open(path, &options->table, &c->input, error) &&
                           source_glimpse(c->input, TEST_BYTES, text_has_line, &start, error))) {
        return explain_binary(c, error);
    }
    const bool is_json = starts_json(start) || corpus_has_extension(c, ".jsonl") ||
                         corpus_has_extension(c, ".ndjson") || corpus_has_extension(c, ".json");
    c->format = is_json ? &json_lines_format : &rows_format;
    if (c->is_folder) c->format = &folder_format;
    return (!corpus_is_json(c) || !options->rewinds_json || source_keep(c->input, error)) &&
           open_reader(c, error);
}

static char *joined(const span *parts, size_t count, size_t *length) {
    size_t size = 1;
    for (size_t i = 0; i < count; i++) size += parts[i].length + 1;
    char *text = malloc(size);
    *length = 0;
    for (size_t i = 0; text && i < count; i++) {
        if (parts[i].length == 0) continue;
        if (*length > 0) text[(*length)++] = '\n';
        memcpy(text + *length, parts[i].text, parts[i].length);
        *length += parts[i].length;
    }
    return text;
}

bool corpus_add(corpus *c, span name, span class_name, const span *parts, size_t part_count,
                io_error *error) {
    if (!array_reserve(&c->documents, &c->capacity, c->count + 1, sizeof *c->documents, error))
        return false;
    char number[24];
    if (name.length == 0)
        name = (span){number,
                      (size_t)snprintf(number, sizeof number, "%zu", c->forgotten + c->count + 1)};
    document *added = &c->documents[c->count++];
    *added = (document){.name = span_copy(name), .class_id = -1};
    span *text = &c->texts[c->text_count++];
    text->text = joined(parts, part_count, &text->length);
    c->text_bytes += text->length;
    if (!added->name || !text->text) return io_fail_memory(error);
    return class_name.length == 0 ||
           dictionary_add(&c->classes, class_name, class_name, &added->class_id, error);
}

bool corpus_keep_row(corpus *c, const span *cells, size_t count, io_error *error) {
    if (c->keeps == ROWS_NONE) return true;
    const size_t width = c->keeps == ROWS_CELLS ? c->columns.count : 1;
    if (count > width) count = width;
    size_t size = width * sizeof *cells;
    for (size_t j = 0; j < count; j++) size += cells[j].length;
    span *row = c->rows[c->text_count - 1] = malloc(size + 1);
    if (!row) return io_fail_memory(error);
    c->text_bytes += size;
    char *end = (char *)(row + width);
    for (size_t j = 0; j < width; j++) {
        row[j] = (span){end, j < count ? cells[j].length : 0};
        if (row[j].length > 0) memcpy(end, cells[j].text, row[j].length);
        end += row[j].length;
    }
    *end = '\0';
    return true;
}

bool corpus_add_column(corpus *c, span key, span name, bool is_detail, io_error *error) {
    int32_t id = 0;
    if (!array_reserve(&c->is_detail, &c->detail_capacity, c->columns.count + 1,
                       sizeof *c->is_detail, error) ||
        !dictionary_add(&c->columns, key, name, &id, error))
        return false;
    c->is_detail[id] = is_detail;
    return true;
}

bool corpus_batch_ends(const corpus *c, records *text, dialect how, bool *ends, io_error *error) {
    *ends = corpus_batch_is_full(c);
    while (!*ends && c->text_count > 0 && source_is_pipe(c->input) && !text->next.is_last) {
        cursor ahead = text->next;
        if (cursor_next(&ahead, how, &(record){0})) break;
        *ends = source_is_late(c->input);
        if (!*ends && !records_refill(text, error)) return false;
    }
    return true;
}

static void drop_texts(corpus *c) {
    for (size_t i = 0; i < c->text_count; i++) {
        free((void *)c->texts[i].text);
        free(c->rows[i]);
        c->rows[i] = NULL;
    }
    c->text_count = c->text_bytes = 0;
}

static void forget_documents(corpus *c) {
    for (size_t i = 0; i < c->count; i++) {
        free(c->documents[i].name);
        free(c->documents[i].opening);
        free(c->documents[i].fault);
    }
    c->forgotten += c->count;
    c->count = 0;
}

/* Returns how many ran out of memory. */
static uint64_t describe(void *user, size_t first, size_t end) {
    const corpus *c = user;
    document *batch = c->documents + c->count - c->text_count;
    uint64_t failed = 0;
    for (size_t i = first; i < end; i++) {
        batch[i].opening = text_opening(c->texts[i]);
        failed += !batch[i].opening;
    }
    return failed;
}

static bool describe_batch(corpus *c, io_error *error) {
    const unsigned threads = glc_max_threads(c->options.table.threads);
    return glc_parallel_sum(threads, c->text_count, GLC_ANY_CHUNK, describe, c) == 0 ||
           io_fail_memory(error);
}

bool corpus_read(corpus *c, io_error *error) {
    drop_texts(c);
    if (c->forgets) forget_documents(c);
    if (!c->format->read(c, error)) return false;
    if (c->forgotten + c->count > 0) return describe_batch(c, error);
    return io_fail(error, "%s: there are no documents in it",
                   strcmp(c->path, "-") == 0 ? "standard input" : c->path);
}

bool corpus_rewind(corpus *c, io_error *error) {
    drop_texts(c);
    forget_documents(c);
    c->forgotten = 0;
    c->format->close(c->reader);
    free(c->reader);
    c->reader = NULL;
    c->options.table.note = NULL;
    return source_rewind(c->input, error) && open_reader(c, error);
}

static bool visit_rows(corpus *c, size_t n, corpus_visitor *visit, void *user, io_error *error) {
    while (corpus_read(c, error)) {
        if (c->count == 0 && c->forgotten == n) return true;
        if (c->count == 0 || c->forgotten + c->count > n)
            return io_fail(error,
                           "%s changed during the run; leave it alone until the end, or use a copy",
                           source_name(c->input));
        for (size_t i = 0; i < c->count; i++)
            if (!visit(user, c->forgotten + i, c->rows[i], error)) return false;
    }
    return false;
}

bool corpus_reread(corpus *c, corpus_rows keeps, corpus_visitor *visit, void *user,
                   io_error *error) {
    const corpus first = *c;
    c->documents = NULL;
    c->count = c->capacity = 0;
    c->forgets = true;
    c->keeps = keeps;
    const bool read = corpus_rewind(c, error) && visit_rows(c, first.count, visit, user, error);
    forget_documents(c);
    free(c->documents);
    c->documents = first.documents;
    c->count = first.count;
    c->capacity = first.capacity;
    c->forgotten = 0;
    return read;
}

char *corpus_file(const corpus *c, const char *name) {
    const size_t size = strlen(c->path) + strlen(name) + sizeof "/";
    const bool has_slash = c->path[strlen(c->path) - 1] == '/';
    char *path = malloc(size);
    if (path) snprintf(path, size, "%s%s%s", c->path, has_slash ? "" : "/", name);
    return path;
}

bool corpus_is_text_name(span name) {
    static const char *const names[] = {"text",     "body",    "content", "contents", "document",
                                        "abstract", "article", "inhalt",  NULL};
    return span_is_any(name, names);
}

span corpus_take_item(span *list) {
    const char *comma = memchr(list->text, ',', list->length);
    const span item = comma ? span_between(list->text, comma) : *list;
    *list = span_after(*list, item.length + (comma != NULL));
    return span_trim(item);
}

void corpus_close(corpus *c) {
    if (c->reader) c->format->close(c->reader);
    free(c->reader);
    source_close(c->input);
    drop_texts(c);
    forget_documents(c);
    free(c->documents);
    free(c->texts);
    free((void *)c->rows);
    free(c->is_detail);
    dictionary_free(&c->columns);
    dictionary_free(&c->classes);
    *c = (corpus){0};
}
