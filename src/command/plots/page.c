#include "command/plots/page.h"

#include "library/os/command/process.h"

#include <stdlib.h>
#include <string.h>

static const char style_sheet[] =
    "body{font:16px/1.5 system-ui,sans-serif;color:#1a1a1a;background:#fff;max-width:60rem;"
    "margin:2rem auto;padding:0 1rem;overflow-wrap:break-word}\n"
    "h1{font-size:1.7rem;line-height:1.25;margin-bottom:.4rem}\n"
    "h2{font-size:1.3rem;margin-top:2.5rem;padding-top:1rem;border-top:1px solid #ccc}\n"
    "h3{font-size:1rem;margin:0}\n"
    "a{color:#0059a0}\n"
    "table{border-collapse:collapse;width:100%;margin:1rem 0;font-size:.93rem}\n"
    "th,td{text-align:left;vertical-align:top;padding:.3rem .6rem;border-bottom:1px solid "
    "#e2e2e2}\n"
    "th{border-bottom-color:#888}\n"
    "figure{margin:1rem 0;text-align:center}\n"
    "svg{max-width:100%;height:auto}\n"
    "dl{display:grid;grid-template-columns:6rem minmax(0,1fr);gap:.25rem 1rem;margin:.6rem 0}\n"
    "dl.wide{grid-template-columns:min(11rem,35%) minmax(0,1fr)}\n"
    "dt,.quiet{color:#555}\n"
    "dd{margin:0}\n"
    "li{margin:.4rem 0}\n"
    "details{overflow-x:auto;margin:.3rem 0}\n"
    "summary{cursor:pointer;color:#0059a0}\n"
    ".lead{font-size:1.1rem}\n"
    ".notice{background:#fff8e5;border-left:4px solid #e69f00;padding:.4rem .8rem;margin:.5rem 0}\n"
    ".card{border:1px solid #ddd;border-radius:6px;padding:.8rem 1rem .3rem;margin:.8rem 0}\n"
    ".numbers{font-size:.8rem;font-variant-numeric:tabular-nums}\n"
    ".badge{font-size:.85rem;font-weight:600;white-space:nowrap;padding:.1rem .55rem;"
    "border-radius:1rem;background:#e8e8e8;color:#444}\n"
    "h3 .badge{margin-right:.6rem}\n"
    ".good{background:#d6f0e4;color:#00543c}\n"
    ".mixed{background:#fdecc4;color:#6b4700}\n"
    ".bad{background:#fadcd0;color:#8c2a00}\n"
    "@media(max-width:40rem){table{font-size:.8rem}th,td{padding:.3rem .2rem}"
    "dl{display:block}dd{margin-bottom:.4rem}td .badge{font-size:.7rem}}\n"
    "@media print{figure,.card{break-inside:avoid}h2{break-after:avoid}}\n";

void page_fill(page *p, const char *const *markup_and_texts) {
    const char *rest = *markup_and_texts;
    for (const char *blank = strstr(rest, "{}"); blank && markup_and_texts[1];
         blank = strstr(rest, "{}")) {
        fwrite(rest, 1, (size_t)(blank - rest), p->stream);
        text_write_escaped(p->stream, *++markup_and_texts);
        rest = blank + 2;
    }
    fprintf(p->stream, "%s\n", rest);
}

void page_term(page *p, const char *term, const char *text) {
    if (text && *text) PAGE_PUT(p, "<dt>{}</dt><dd>{}</dd>", term, text);
}

bool page_chart(page *p, const chart *c, io_error *error) {
    if (c->panel_count == 0) return true;
    picture svg = {.format = PICTURE_SVG};
    if (!chart_draw(c, &svg, error)) return false;
    fprintf(p->stream, "<figure>%s</figure>\n", svg.bytes);
    picture_destroy(&svg);
    return true;
}

static bool fail_for_memory(io_error *error) {
    return io_fail(error, "out of memory while writing a page");
}

bool page_open(page *p, const char *title, io_error *error) {
    return page_open_styled(p, title, style_sheet, error);
}

bool page_open_styled(page *p, const char *title, const char *style, io_error *error) {
    *p = (page){0};
    p->stream = os_memory_open(&p->bytes, &p->size);
    if (!p->stream) return fail_for_memory(error);
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
          "style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
          p->stream);
    PAGE_PUT(p, "<title>{}</title>", title);
    fprintf(p->stream, "<style>\n%s</style>\n</head>\n<body>\n<main>\n", style);
    PAGE_PUT(p, "<h1>{}</h1>", title);
    return true;
}

bool page_finish(page *p, io_error *error) {
    fputs("</main>\n</body>\n</html>\n", p->stream);
    const bool written = os_memory_close(p->stream);
    p->stream = NULL;
    return written || fail_for_memory(error);
}

void page_destroy(page *p) {
    if (p->stream) (void)os_memory_close(p->stream);
    free(p->bytes);
    *p = (page){0};
}
