/* Any bytes stay text, wherever a page takes them. */
#include "check.h"
#include "command/plots/page.h"

#define GIVEN "<b a=\"1\">&amp; \xC3\xA9\xFF\x1B"
#define WRITTEN "&lt;b a=&quot;1&quot;&gt;&amp;amp; \xC3\xA9\uFFFD\uFFFD"

static size_t occurrences(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)) != NULL; text++) count++;
    return count;
}

int main(void) {
    char long_text[5000] = "";
    memset(long_text, 'x', sizeof long_text - 1);
    page p;
    io_error error;
    CHECK(page_open(&p, GIVEN, &error));
    PAGE_PUT(&p, "<h2 id=\"{}\">{}</h2>", GIVEN, GIVEN);
    PAGE_PUT(&p, "<a href=\"#{}\">{}</a>{}", GIVEN, GIVEN, GIVEN);
    page_term(&p, GIVEN, GIVEN);
    page_term(&p, GIVEN, "");
    PAGE_PUT(&p, "{}{}", "{}", GIVEN); /* a text is no markup */
    PAGE_PUT(&p, "<p>{}</p>", long_text);
    CHECK(page_finish(&p, &error));
    CHECK(occurrences(p.bytes, WRITTEN) == 10);
    CHECK(!strstr(p.bytes, "<b ") && strstr(p.bytes, long_text));
    page_destroy(&p);
    return 0;
}
