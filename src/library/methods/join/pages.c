/* Paging. An engine counts all of a task's matches, but lists them only if they fit a page. If they
 * do not, it is asked about fewer arrivals, and a lone arrival about pieces of its windows. */
#include "library/methods/join/join.h"
#include "library/os/os.h"

/* The stream's arrivals before the batch's arrival `turn`. */
static uint32_t arrivals_before(const glc_join *join, size_t stream, uint32_t turn) {
    uint32_t low = 0;
    uint32_t high = join->windows[stream].end - join->windows[stream].waiting;
    if (turn == join->waiting) return high;
    while (turn && low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (join->turns[stream][middle] < turn)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The route's share of the batch's arrivals `first` to `end` - 1, which may be none. */
static glc_join_task task_for(const glc_join *join, const glc_route *route, uint32_t first,
                              uint32_t end) {
    const glc_join_plan *plan = &route->plan;
    const size_t stream = plan->steps[0].stream;
    const glc_window *window = &join->windows[stream];
    const uint32_t skipped = arrivals_before(join, stream, first);
    glc_join_task task = {plan, window->waiting - window->first + skipped,
                          .count = arrivals_before(join, stream, end) - skipped};
    for (uint32_t step = 1; step < plan->ways; step++) {
        task.ends[step] = join->ends[stream][plan->steps[step].stream] + skipped;
        task.to[step] = join->keys[plan->steps[step].stream].count;
    }
    return task;
}

static glc_status match(glc_join *join, const glc_join_task *task, uint32_t *matches, size_t room,
                        uint64_t *found) {
    *found = 0;
    if (!task->count) return GLC_OK;
    const uint64_t arrivals = join->info.arrivals;
    GLC_TRY(glc_report(join->ctx, "join", arrivals - join->waiting, arrivals));
    const double start = glc_now();
    const glc_status status = glc_join_match(join, task, matches, room, found);
    join->seconds.match += glc_now() - start;
    return status;
}

static glc_status count_batch(glc_join *join) {
    for (glc_join_query *query = join->queries; query < join->queries + join->query_count; query++)
        for (size_t from = 0; from < query->info.ways; from++) {
            const glc_join_task task = task_for(join, &query->routes[from], 0, join->waiting);
            uint64_t found = 0;
            GLC_TRY(match(join, &task, NULL, 0, &found));
            query->info.results += found;
            if (GLC_ADD_OVERFLOWS(join->info.results, found, &join->info.results))
                return glc_fail(join->ctx, GLC_ERR_UNSUPPORTED,
                                "join: there are 2^64 results or more, too many to count");
        }
    return GLC_OK;
}

/* The first step, in the order of FROM, whose window still has two tuples. Cutting that one keeps
 * the results in order. Two matches of one arrival differ somewhere, so there is one. */
static uint32_t step_to_cut(const glc_route *route, const glc_join_task *task) {
    for (uint32_t from = 0; from < task->plan->ways; from++) {
        const uint32_t step = route->step_of[from];
        if (step == 0) continue;
        const glc_join_span span = glc_join_window(task, step, 0);
        if (span.begin + 1 < span.end) return step;
    }
    return 0;
}

/* NOLINTNEXTLINE(misc-no-recursion): each level at least halves a window */
static glc_status deliver_pieces(glc_join *join, glc_match_list list, glc_join_task task,
                                 uint32_t turn) {
    const size_t page = join->joiner->page;
    uint64_t found = 0;
    GLC_TRY(match(join, &task, join->queries[list.query].page, page, &found));
    list.count = (size_t)found;
    if (found <= page) return glc_join_deliver(join, &list, 1, turn, turn + 1);
    const uint32_t step = step_to_cut(list.route, &task);
    if (!step) return glc_fail(join->ctx, GLC_ERR_GL, "join: the engine miscounted its matches");
    const glc_join_span span = glc_join_window(&task, step, 0);
    const uint32_t length = (uint32_t)glc_max(1, (span.end - span.begin) / (found / page + 1));
    for (task.from[step] = span.begin; task.from[step] < span.end; task.from[step] += length) {
        task.to[step] = (uint32_t)glc_min(task.from[step] + length, span.end);
        GLC_TRY(deliver_pieces(join, list, task, turn));
    }
    return GLC_OK;
}

static glc_status deliver_lone_arrival(glc_join *join, uint32_t turn) {
    for (size_t q = 0; q < join->query_count; q++) {
        const glc_join_query *query = &join->queries[q];
        for (const glc_route *route = query->routes; route < query->routes + query->info.ways;
             route++)
            GLC_TRY(deliver_pieces(join, (glc_match_list){q, route, query->page, 0},
                                   task_for(join, route, turn, turn + 1), turn));
    }
    return GLC_OK;
}

/* Delivers the arrivals' results, unless `*most`, the most that a query has, is beyond a page. */
static glc_status try_arrivals(glc_join *join, uint32_t first, uint32_t end, uint64_t *most) {
    const size_t page = join->joiner->page;
    glc_match_list lists[GLC_MAX_JOIN_QUERIES * GLC_MAX_JOIN_WAYS];
    size_t list_count = 0;
    *most = 0;
    for (size_t q = 0; q < join->query_count && *most <= page; q++) {
        const glc_join_query *query = &join->queries[q];
        uint64_t total = 0;
        for (size_t from = 0; from < query->info.ways && total <= page; from++) {
            const glc_route *route = &query->routes[from];
            const glc_join_task task = task_for(join, route, first, end);
            uint32_t *matches = query->page + total * query->info.ways;
            uint64_t found = 0;
            GLC_TRY(match(join, &task, matches, page - (size_t)total, &found));
            if (found) lists[list_count++] = (glc_match_list){q, route, matches, (size_t)found};
            total += found;
        }
        if (total > *most) *most = total;
    }
    return *most <= page ? glc_join_deliver(join, lists, list_count, first, end) : GLC_OK;
}

/* Aims at pages two thirds full. Windows fill and results come in bursts, so it grows warily. */
static void adapt_stride(glc_join *join, uint32_t tried, uint64_t most) {
    const double fitting = 2.0 / 3 * join->joiner->page * tried / ((double)most + 1);
    const size_t longest = glc_min(join->options.batch, 2 * (size_t)join->stride);
    if (tried >= join->stride || most > join->joiner->page)
        join->stride =
            (uint32_t)(fitting < (double)longest ? glc_max(1, (size_t)fitting) : longest);
}

static glc_status list_batch(glc_join *join) {
    for (uint32_t first = 0; first < join->waiting;) {
        const uint32_t count = (uint32_t)glc_min(join->stride, join->waiting - first);
        uint64_t most = 0;
        GLC_TRY(try_arrivals(join, first, first + count, &most));
        adapt_stride(join, count, most);
        const bool fitted = most <= join->joiner->page;
        if (!fitted && count == 1) GLC_TRY(deliver_lone_arrival(join, first));
        if (fitted || count == 1) first += count;
    }
    return GLC_OK;
}

glc_status glc_join_match_batch(glc_join *join) {
    return glc_join_lists(join) ? list_batch(join) : count_batch(join);
}
