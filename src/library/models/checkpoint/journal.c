/* Format version 1, inside an archive: the options and the data as texts of glc_identity, and then
 * each open part's kind as a u32, followed by what its `transfer` writes.
 *
 * All ranks hold the same parts. Rank 0 alone decides when to save, and hands the others what there
 * is to resume. */
#include "library/models/checkpoint/journal.h"

#include "library/core/group.h"
#include "library/core/options.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PARTS = 3 };

static const glc_archive_kind kind_of_file = {"GLCFITCP", 1, "fit checkpoint"};

typedef struct glc_journal {
    glc_checkpoint hooks; /* all zero but on rank 0 */
    glc_identity options, data;
    void *earlier;     /* the bytes to resume */
    glc_reader reader; /* of those, at the next part */
    glc_part parts[MOST_PARTS];
    size_t depth;
} glc_journal;

static glc_status compare(glc_reader *reader, const glc_identity *own, glc_status refusal,
                          const char *advice) {
    char *saved = NULL;
    glc_status status = glc_get_text(reader, &saved);
    if (status == GLC_OK) status = glc_identity_compare(reader->ctx, saved, own, refusal, advice);
    free(saved);
    return status;
}

static glc_status read_heading(glc_context *ctx, glc_journal *j) {
    uint64_t offer[] = {j->hooks.resume != NULL, j->hooks.resume_size};
    GLC_TRY(glc_group_broadcast(ctx, offer, sizeof offer, 0));
    if (!offer[0]) return GLC_OK;
    const size_t size = (size_t)offer[1];
    j->earlier = glc_alloc(ctx, size, 1);
    if (!j->earlier) return GLC_ERR_MEMORY;
    if (j->hooks.resume) memcpy(j->earlier, j->hooks.resume, size);
    GLC_TRY(glc_group_broadcast(ctx, j->earlier, size, 0));
    GLC_TRY(glc_reader_begin(ctx, &kind_of_file, j->earlier, size, &j->reader));
    GLC_TRY(compare(&j->reader, &j->options, GLC_ERR_ARGUMENT, "repeat its options"));
    GLC_TRY(compare(&j->reader, &j->data, GLC_ERR_DATA, "give the same data"));
    return glc_reader_require(&j->reader, j->reader.left > 0);
}

glc_status glc_journal_open(const glc_data *data, const glc_checkpoint *checkpoint,
                            const glc_identity *options) {
    glc_context *ctx = data->ctx;
    const bool wanted = checkpoint != NULL;
    GLC_TRY(glc_group_check_same(ctx, &wanted, sizeof wanted, "the checkpoint options"));
    if (!wanted) return GLC_OK;
    glc_journal *j = ctx->journal = glc_alloc(ctx, 1, sizeof *j);
    if (!j) return GLC_ERR_MEMORY;
    if (glc_rank(ctx) == 0) GLC_TRY(glc_options_read(ctx, &j->hooks, sizeof j->hooks, checkpoint));
    j->options = *options;
    GLC_TRY(glc_identity_of_data(data, &j->data));
    return read_heading(ctx, j);
}

void glc_journal_close(glc_context *ctx, const glc_checkpoint *checkpoint) {
    if (!checkpoint || !ctx->journal) return;
    free(ctx->journal->earlier);
    free(ctx->journal);
    ctx->journal = NULL;
}

bool glc_journal_resumes(const glc_context *ctx, glc_part_kind kind) {
    if (!ctx->journal) return false;
    glc_reader ahead = ctx->journal->reader;
    return glc_get_u32(&ahead) == kind;
}

glc_status glc_journal_enter(glc_context *ctx, glc_part part) {
    glc_journal *j = ctx->journal;
    if (!j) return GLC_OK;
    j->parts[j->depth++] = part;
    if (j->reader.left == 0) return GLC_OK;
    GLC_TRY(glc_reader_require(&j->reader, glc_get_u32(&j->reader) == part.kind));
    part.transfer((glc_tape){.reader = &j->reader}, part.state);
    return glc_reader_require(&j->reader, true);
}

void glc_journal_leave(glc_context *ctx) {
    if (ctx->journal) ctx->journal->depth--;
}

static size_t write_parts(const glc_journal *j, void *buffer, size_t capacity) {
    glc_writer writer = glc_writer_begin(&kind_of_file, buffer, capacity);
    glc_put_text(&writer, j->options.text);
    glc_put_text(&writer, j->data.text);
    for (const glc_part *part = j->parts; part < j->parts + j->depth; part++) {
        glc_put_u32(&writer, part->kind);
        part->transfer((glc_tape){.writer = &writer}, part->state);
    }
    return glc_writer_end(&writer);
}

static glc_status save(glc_context *ctx, const glc_journal *j) {
    const glc_part *innermost = &j->parts[j->depth - 1];
    if (innermost->fetch) GLC_TRY(innermost->fetch(innermost->state));
    if (!j->hooks.save) return GLC_OK;
    const size_t size = write_parts(j, NULL, 0);
    void *bytes = glc_alloc(ctx, size, 1);
    if (!bytes) return GLC_ERR_MEMORY;
    const bool goes_on = j->hooks.save(j->hooks.user, bytes, write_parts(j, bytes, size));
    free(bytes);
    return goes_on ? GLC_OK : glc_fail(ctx, GLC_ERR_CANCELED, "cancelled at a checkpoint");
}

glc_status glc_journal_mark_restart(glc_context *ctx, bool last) {
    glc_journal *j = ctx->journal;
    if (!j) return GLC_OK;
    GLC_TRY(glc_reader_end(&j->reader));
    const glc_checkpoint *hooks = &j->hooks;
    bool due = hooks->save && ((last && j->depth == 1) || !hooks->due || hooks->due(hooks->user));
    GLC_TRY(glc_group_broadcast(ctx, &due, sizeof due, 0));
    return due ? save(ctx, j) : GLC_OK;
}

glc_status glc_journal_mark(glc_context *ctx) {
    return glc_journal_mark_restart(ctx, false);
}
