#include "command/report/report.h"

#include "command/base/embedded.h"
#include "command/base/unicode.h"
#include "command/report/quote.h"
#include "command/write/path.h"

#include <utf8proc.h>

extern const page_file report_page_files[]; /* style.css */

/* A page stays under 5 MB: its lists stop at ROOM, the plot takes 2.4 MB if its bitmap cannot be
 * compressed at all, and everything else is bounded far below the rest. */
enum { ROOM = 1800000, COMMAND_BYTES = 20000, NAME_CHARACTERS = 60, MOST_CHARACTERS = 120 };

bool report_plan(output_set *outputs, const char *path, output **out, io_error *error) {
    *out = NULL;
    if (!path) return true;
    if (path_has_extension(path, ".html") || path_has_extension(path, ".htm") ||
        strcmp(path, "-") == 0)
        return output_plan(outputs, "--report", path, out, error);
    return io_fail_usage(error, "--report is '%s', expected a name that ends in .html", path);
}

/* Control characters, and those that would turn the direction of the text after them. */
static bool is_control(utf8proc_int32_t code) {
    return utf8proc_category(code) == UTF8PROC_CATEGORY_CC || (code >= 0x202A && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

text_line report_cut(span text, size_t characters) {
    text_line line = {{0}};
    size_t used = 0;
    for (size_t i = 0; i < characters && i < MOST_CHARACTERS && text.length > 0; i++) {
        utf8proc_int32_t code = 0;
        const span read = unicode_take(&text, &code);
        const span shown = code == NOT_UTF8   ? span_of("\uFFFD")
                           : is_control(code) ? span_of(" ")
                                              : read;
        memcpy(line.text + used, shown.text, shown.length);
        used += shown.length;
    }
    if (text.length > 0) memcpy(line.text + used, "\u2026", sizeof "\u2026");
    return line;
}

text_line report_name(const char *text) {
    return report_cut(span_of(text ? text : ""), NAME_CHARACTERS);
}

static void list_clusters(report_page *r) {
    for (size_t c = 0; c < r->k; c++) {
        size_t place = r->listed_count;
        while (r->k > REPORT_CARDS && place > 0 && r->sizes[r->listed[place - 1]] < r->sizes[c])
            place--;
        if (place == REPORT_CLUSTERS) continue;
        if (r->listed_count < REPORT_CLUSTERS) r->listed_count++;
        memmove(r->listed + place + 1, r->listed + place,
                (r->listed_count - 1 - place) * sizeof *r->listed);
        r->listed[place] = c;
    }
}

bool report_open(report_page *r, const settings *s, const char *name, const char *noun, size_t k,
                 const uint64_t *sizes, uint64_t noise, io_error *error) {
    *r = (report_page){.settings = s, .noun = noun, .k = k, .sizes = sizes, .total = noise};
    r->looks = malloc((k + 1) * sizeof *r->looks);
    if (!r->looks) return io_fail(error, "out of memory");
    for (size_t c = 0; c < k; c++) {
        r->looks[c] = marker_at(c);
        r->total += sizes[c];
    }
    r->looks[k] = (marker){.color = MARKER_GRAY};
    list_clusters(r);
    char title[640];
    snprintf(title, sizeof title, "%s in %s", k ? counted(k, "cluster").text : "No clusters",
             report_name(name).text);
    return page_open_styled(&r->page, title, (const char *)report_page_files->text, error);
}

bool report_has_room(const report_page *r) {
    return (size_t)ftell(r->page.stream) - r->picture_bytes < ROOM;
}

void report_heading(report_page *r, const char *title, const char *introduction) {
    if (r->heading_count == 0) r->contents_at = (size_t)ftell(r->page.stream);
    if (r->heading_count < REPORT_HEADINGS_LISTED)
        snprintf(r->headings[r->heading_count].text, sizeof r->headings->text, "%s", title);
    PAGE_PUT(&r->page, "<h2 id=\"section-{}\">{}</h2>", grouped(++r->heading_count).text, title);
    if (introduction) PAGE_PUT(&r->page, "<p class=\"intro\">{}</p>", introduction);
}

void report_text(report_page *r, const char *text) {
    fputs("<bdi>", r->page.stream);
    text_write_escaped(r->page.stream, text);
    fputs("</bdi>", r->page.stream);
}

void report_omitted_clusters(report_page *r, size_t shown) {
    if (shown < r->k)
        PAGE_PUT(&r->page, "<p class=\"note\">This section has room for {} of the {}.</p>",
                 grouped(shown).text, counted(r->k, "cluster").text);
}

/* Markers and bars are SVG, since browsers leave out backgrounds when they print. */
void report_cluster_name(report_page *r, size_t cluster) {
    FILE *to = r->page.stream;
    const marker look = r->looks[cluster];
    fprintf(to,
            "<span class=\"name\"><svg class=\"%s\" viewBox=\"-8 -8 16 16\" aria-hidden=\"true\" "
            "preserveAspectRatio=\"none\" fill=\"#%06x\">",
            r->own_colors ? "swatch" : "marker", (unsigned)look.color);
    point corners[MARKER_CORNERS];
    const size_t count = marker_corners(look, 5, corners);
    if (r->own_colors) {
        fputs("<rect x=\"-8\" y=\"-8\" width=\"16\" height=\"16\"/>", to);
    } else if (count == 0) {
        fputs("<circle r=\"5.5\"/>", to);
    } else {
        fputs("<polygon points=\"", to);
        for (size_t i = 0; i < count; i++) fprintf(to, "%.1f,%.1f ", corners[i].x, corners[i].y);
        fputs("\"/>", to);
    }
    if (cluster < r->k)
        fprintf(to, "</svg>Cluster %zu</span>", cluster);
    else
        fputs("</svg>No cluster</span>", to);
}

void report_bar(report_page *r, size_t cluster, double share, double whole) {
    FILE *to = r->page.stream;
    fprintf(to,
            "<svg class=\"bar\" aria-hidden=\"true\"><rect class=\"track\" width=\"100%%\" "
            "y=\"4\" height=\"8\"/><rect class=\"fill\" width=\"%.1f%%\" y=\"4\" height=\"8\" "
            "fill=\"#%06x\"/>",
            100 * fmin(fmax(share, 0), 1), (unsigned)r->looks[cluster].color);
    if (!isnan(whole))
        fprintf(to, "<line x1=\"%.1f%%\" x2=\"%.1f%%\" y2=\"16\"/>", 100 * whole, 100 * whole);
    fputs("</svg>", to);
}

void report_headings(report_page *r, const char *const *headings) {
    fputs("<thead><tr>", r->page.stream);
    for (; *headings; headings++) {
        const bool right = **headings == '>';
        PAGE_PUT(&r->page,
                 right ? "<th scope=\"col\" class=\"n\">{}</th>" : "<th scope=\"col\">{}</th>",
                 *headings + right);
    }
    fputs("</tr></thead>\n", r->page.stream);
}

static void write_command(report_page *r) {
    const settings *s = r->settings;
    report_heading(r, "The command", NULL);
    fprintf(r->page.stream, "<pre><code>glcluster %s", s->command_name);
    size_t bytes = 0;
    char *const *word = s->arguments;
    for (; *word && (bytes += strlen(*word) + 1) <= COMMAND_BYTES; word++) {
        fputs(" <span>", r->page.stream);
        quote_for_shell(r->page.stream, *word);
        fputs("</span>", r->page.stream);
    }
    fputs(*word ? " \u2026</code></pre>\n" : "</code></pre>\n", r->page.stream);
    const bool piped = s->operands[0] && strcmp(s->operands[0], "-") == 0;
    PAGE_PUT(&r->page, "<p class=\"note\">{}{}Made by glcluster {}.</p>",
             *word ? "The command is too long to show whole. " : "",
             piped ? "The data came from standard input, which is what - stands for. " : "",
             glc_version());
}

/* The contents are known last, and are then moved up before the first heading. */
bool report_save(report_page *r, output *out, io_error *error) {
    page *p = &r->page;
    write_command(r);
    const size_t start = (size_t)ftell(p->stream);
    PAGE_PUT(p, "<nav aria-label=\"Contents\">");
    for (size_t i = 0; i < r->heading_count && i < REPORT_HEADINGS_LISTED; i++)
        PAGE_PUT(p, "<a href=\"#section-{}\">{}</a>", grouped(i + 1).text, r->headings[i].text);
    PAGE_PUT(p, "</nav>");
    const size_t end = (size_t)ftell(p->stream);
    const size_t at = r->contents_at;
    return page_finish(p, error) && output_open(out, error) &&
           output_write(out, p->bytes, at, error) &&
           output_write(out, p->bytes + start, end - start, error) &&
           output_write(out, p->bytes + at, start - at, error) &&
           output_write(out, p->bytes + end, p->size - end, error) && output_close(out, error);
}

void report_destroy(report_page *r) {
    page_destroy(&r->page);
    free(r->looks);
    r->looks = NULL;
}
