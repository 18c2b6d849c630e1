#include "command/base/console.h"

#include "command/base/unicode.h"
#include "library/os/command/process.h"
#include "library/os/os.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>

enum { BAR_WIDTH = 24, LINE_WIDTH = 79 };
static const double first_draw = 0.5, redraw_interval = 0.1; /* seconds */

static bool is_quiet, is_mute;
static int drawn_width;
static double next_draw;

double console_clock(void) {
    static double start = -1;
    const double now = glc_now();
    if (start < 0) start = now;
    return now - start;
}

void console_set_quiet(bool quiet) {
    is_quiet = quiet || is_mute;
}

void console_mute(void) {
    is_quiet = is_mute = true;
}

void console_print_plain(FILE *to, const char *text) {
    for (; *text; text++) fputc(iscntrl((unsigned char)*text) ? '?' : *text, to);
}

int console_text_width(const char *text) {
    return unicode_width(span_of(text));
}

static void say(const char *kind, const char *message, bool has_lines) {
    os_lock_stream(stderr);
    console_clear_progress();
    fprintf(stderr, "glcluster: %s: ", kind);
    for (const char *c = message; *c; c++)
        fputc(iscntrl((unsigned char)*c) && !(has_lines && *c == '\n') ? '?' : *c, stderr);
    fputc('\n', stderr);
    os_unlock_stream(stderr);
}

static void tell(void (*how)(const char *), const char *format, va_list arguments) {
    char message[2048];
    vsnprintf(message, sizeof message, format, arguments);
    how(message);
}

void console_notef(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tell(console_note, format, arguments);
    va_end(arguments);
}

void console_warningf(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tell(console_warning, format, arguments);
    va_end(arguments);
}

void console_note(const char *message) {
    if (!is_quiet) say("note", message, false);
}

void console_hear_note(void *user, const char *message) {
    (void)user;
    console_note(message);
}

void console_warning(const char *message) {
    if (!is_mute) say("warning", message, false);
}

void console_error(const char *message) {
    say("error", message, false);
}

void console_error_lines(const char *message) {
    say("error", message, true);
}

/* A line that wrapped could not be drawn over. */
static int line_width(void) {
    const int width = (int)os_terminal_width(OS_STDERR);
    return width > 0 && width <= LINE_WIDTH ? width - 1 : LINE_WIDTH;
}

void console_progress(const char *stage, double share, const char *detail) {
    const double now = console_clock();
    if (is_quiet || now < first_draw || now < next_draw) return;
    next_draw = now + redraw_interval;
    if (!os_is_terminal(OS_STDERR)) return;
    char bar[BAR_WIDTH + 4] = "";
    if (share >= 0) {
        snprintf(bar, sizeof bar, "[%*s] ", BAR_WIDTH, "");
        memset(bar + 1, '#', share < 1 ? (size_t)(share * BAR_WIDTH) : BAR_WIDTH);
    }
    char line[2 * LINE_WIDTH];
    snprintf(line, sizeof line, "%-10s %s%s, %.0f s", stage, bar, detail, now);
    os_lock_stream(stderr);
    drawn_width = line_width();
    fprintf(stderr, "\r%-*.*s", drawn_width, drawn_width, line);
    fflush(stderr);
    os_unlock_stream(stderr);
}

void console_clear_progress(void) {
    os_lock_stream(stderr);
    if (drawn_width > 0) fprintf(stderr, "\r%*s\r", drawn_width, "");
    fflush(stderr);
    drawn_width = 0;
    os_unlock_stream(stderr);
}
