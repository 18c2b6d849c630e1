/* Small files as people save them: the right table, or the right message. */
#include "check.h"
#include "fixture.h"

typedef struct example {
    const char *text;
    const char *expected; /* the table, or a part of the error */
    const char *advice;   /* a part of the notes, or another of the error; NULL: no notes */
    table_options options;
} example;

#define XY "x y|1.5 2|3 -4.25"
#define BARE "1 2|1.5 2|3 -4.25"

static const example tables[] = {
    /* Separators, line ends and quotes. */
    {"x,y\n1.5,2\n3,-4.25\n", XY, NULL, {0}},
    {"1.5,2\n3,-4.25", BARE, NULL, {0}},
    {"\xef\xbb\xbf"
     "x;y\r\n1.5;2\r\n3;-4.25\r\n",
     XY,
     NULL,
     {0}},
    {"x\ty\r1.5\t2\r3\t-4.25\r", XY, NULL, {0}},
    {"x | y\n1.5 | 2\n3 | -4.25\n", XY, NULL, {0}},
    {"   x      y\n 1.5      2 \n   3\t-4.25\n", XY, NULL, {0}},
    {"x, y\n1.5, 2\n3, -4.25\n", XY, NULL, {0}},
    {"\"x\",\"y\"\n\"1.5\",\"2\"\n\"3\",\"-4.25\"\n", XY, NULL, {0}},
    {"sep=;\nx;y\n1.5;2\n3;-4.25\n", XY, NULL, {0}},
    {"x\ty\n1.5\t\t2\n3\t-4.25\n", XY, NULL, {0}},
    {"x,y,,\n1.5,2,,\n\n  \n3,-4.25,,\n,,,\n", XY, NULL, {0}},
    {"x,y\n1.5,2,\n3,-4.25,\n", XY, NULL, {0}},
    {"x:y\n1.5:2\n3:-4.25\n", XY, NULL, {.separator = ":"}},
    {"x,n,y\n1.5,\"a, \"\"b\"\"\r\n9,9,9\n\",2\n3,5\" disk,-4.25\n",
     XY,
     "text in column 2 (n)",
     {0}},
    {"x;n;y\n1.5;'a;b';2\n3;c;-4.25\n", XY, "column 2 (n)", {.quote = "'"}},
    {"x,n,y\n1.5,\"a,2\n3,c,-4.25\n", XY, "column 2 (n)", {.quote = "none"}},
    {"n\tx\ty\nRoom 12\t1.5\t2\nRoom 14\t3\t-4.25\n", XY, "column 1 (n)", {0}},
    {"Room 1,5\nRoom 2,7\n", "2|5|7", "text in column 1", {0}},
    {"1 2\t3\n4 5\t6\n", "1 2 3|1 2 3|4 5 6", NULL, {0}},
    {"t,x,y\n2024-01-02 10:00,1.5,2\n2024-01-03 11:00,3,-4.25\n", XY, "column 1 (t)", {0}},
    {"x\ty\n1.5\t\t2\n3\t\t-4.25\n", XY, NULL, {0}},
    {"1,000\n2,050\n", "1|1000|2050", NULL, {.thousands = ","}},
    {"1,000\n2,050\n", "1 2|1 0|2 50", NULL, {.separator = ","}},
    {"body mass\n5\n7\n", "body mass|5|7", NULL, {0}},
    {"7", "1|7", NULL, {0}},

    /* Decimal and thousands marks. */
    {"x;y\n1,5;2\n3;-4,25\n", XY, "commas in numbers", {0}},
    {"1,5;2,5\n3,5;4,5\n", "1 2|1.5 2.5|3.5 4.5", "commas in numbers", {0}},
    {"1,5 2,5\n3,5 4,5\n", "1 2|1.5 2.5|3.5 4.5", "commas in numbers", {0}},
    {"x,y\n\"1,5\",2\n3,\"-4,25\"\n", XY, "commas in numbers", {0}},
    {"x\n1,5\n7,25\n", "x|1.5|7.25", NULL, {.decimal = ","}},
    {"x;y\n1,234;2\n", "x y|1.234 2", NULL, {.decimal = ","}},
    {"x;y\n1,234;2\n", "x y|1234 2", NULL, {.thousands = ","}},
    {"x;y\n1.234,5;2\n", "x y|1234.5 2", NULL, {.thousands = "."}},
    {"x;y\n1 234,5;2\n", "x y|1234.5 2", "commas in numbers", {.thousands = "space"}},

    /* What lies above the table, and comments. */
    {"Report 2024\n\nx,y\n1.5,2\n3,-4.25\n", XY, "starts on line 3", {0}},
    {"Survey,\nRows,2\n,\nx,y\n1.5,2\n3,-4.25\n", XY, "starts on line 4", {0}},
    {"Left,,Right,\na,b,c,d\n1,5,3,4\n", "a b c d|1 5 3 4", "starts on line 2", {0}},
    {"Measurements\n\n1.5,2\n3,-4.25\n", BARE, "starts on line 3", {0}},
    {"# it's \"made\n# up, 1\nx,y\n1.5,2\n#9,9\n3,-4.25\n", XY, "passed over line 5", {0}},
    {"# x y\n1.5 2\n3 -4.25\n", XY, NULL, {0}},
    {"```csv\n1.5,2\n3,-4.25\n```\n", BARE, NULL, {0}},
    {"n,x,y\n#1,1.5,2\n#2,3,-4.25\n", XY, "column 1 (n)", {0}},
    {"#f00,1.5,2\nblue,3,-4.25\n", "2 3|1.5 2|3 -4.25", "text in column 1", {0}},
    {"9,9\nx,y\n1.5,2\n3,-4.25\n", XY, NULL, {.skip = "1"}},

    /* R and pandas. */
    {"\"\",\"x\",\"y\"\n\"1\",1.5,2\n\"2\",3,-4.25\n", XY, "row names in column 1", {0}},
    {"\"x\" \"y\"\n\"9\" 1.5 2\n\"2\" 3 -4.25\n", XY, "row names in column 1", {0}},
    {"\"x\" \"y\"\n\"a b\" 1.5 2\n\"c\" 3 -4.25\n", XY, "row names in column 1", {0}},
    {"x,y\n1,1.5,2\n2,3,-4.25\n", XY, "row names in column 1", {0}},
    {"x,y\n9,1.5,2\n2,3,-4.25\n", XY, "row names in column 1", {.header = "yes"}},
    {",Unnamed: 0,x,y\n0,0,1.5,2\n1,1,3,-4.25\n", XY, "row names in columns 1, 2", {0}},
    {",0,1\n0,1.5,2\n1,3,-4.25\n", "0 1|1.5 2|3 -4.25", "row names", {0}},
    {"index,y\n7,2\n3,4\n", "index y|7 2|3 4", NULL, {0}},
    {"0,1\n1.5,2\n", "1 2|0 1|1.5 2", "--header yes", {0}},
    {"2019,2020\n1.5,2\n", "2019 2020|1.5 2", NULL, {.header = "yes"}},
    {"2019,2020\n1.5,2\n", "1 2|2019 2020|1.5 2", NULL, {.header = "no"}},

    /* Missing values. */
    {"x,y\n,1\nNA,?\nnan,2\n3,N/A\n",
     "x y|nan 1|nan nan|nan 2|3 nan",
     NULL,
     {.allow_missing = true}},
    {"x\ty\tz\n1\t\t3\n4\t5\t\n", "x y z|1 nan 3|4 5 nan", NULL, {.allow_missing = true}},
    {"x\n1\n\"\"\n2\n", "x|1|nan|2", NULL, {.allow_missing = true}},
    {"x;y\n-200,0;1,5\nNone;-200\n",
     "x y|nan 1.5|nan nan",
     "commas",
     {.na = "-200,none", .allow_missing = true}},
    {"x,e,y\n1.5,,2\n3,,-4.25\n", XY, "empty column 2 (e)", {0}},

    /* Choosing columns. */
    {"a,b,c,d\n1,5,3,4\n", "d a b|4 1 5", NULL, {.columns = "D, 1-2,a"}},
    {"a,b,c,d\n1,5,3,4\n", "b d|5 4", NULL, {.columns = "b-", .ignore = "3"}},
    {"a-b,\"c,d\",e\n1,5,3\n", "a-b c,d|1 5", NULL, {.columns = "a-b,\"c,d\""}},
    {"a,A,\u00c4rm\n1,5,3\n", "A \u00c4rm|5 3", NULL, {.columns = "A,\u00e4RM"}},
    {"x,w,y\n1.5,0,2\n3,0.5,-4.25\n", "x y|1.5 2 0|3 -4.25 0.5", NULL, {.weights = "W"}},
    {"x,z,y\n1.5,7,2\n3,oops,-4.25\n", XY, NULL, {.ignore = "z"}},
    {"\xe4,y\n1,2\n", "\u00e4 y|1 2", NULL, {.encoding = "windows-1252"}},
    {"n,x\nTotal,1\nShell,2\nTotal,3\n", "x|1|2|3", "column 1 (n)", {0}},
};

static const example faults[] = {
    {"", "the file is empty", "", {0}},
    {"\n \n# nothing\n", "the file is empty", "", {0}},
    {"x,y\n", "no rows of numbers", "line 1", {0}},
    {"x,y\n1m,2kg\n3m,4kg\n", "no column holds numbers", "without units", {0}},
    {"x,y\n1,2\n3,oops\n5,6\n", "line 3, column 2 (y): 'oops' is not a number", "--na", {0}},
    {"x,y\n1,oops\n3,4\n", "line 2, column 2 (y): 'oops'", "--ignore", {0}},
    {"1,oops\n3,4\n5,6\n", "line 1, column 2: 'oops'", "--header yes", {0}},
    {"1,2\n3,oops\n", "line 2, column 2: 'oops'", "", {0}},
    {"x\noops\n1\n2\n", "line 2, column 1 (x): 'oops'", "", {0}},
    {"n,x\na,oops\nb,1\n", "line 2, column 2 (x): 'oops'", "", {0}},
    {"x,y\ncm,kg\n1,2\n", "line 2, column 1 (x): 'cm'", "--skip 1", {0}},
    {"x,y\n1,2\n", "line 1, column 1: 'x'", "", {.header = "no"}},
    {"x,y\n#DIV/0!,2\n3,4\n5,6\n", "line 2, column 1 (x): '#DIV/0!'", "", {0}},
    {"x,n\r\n1,\"a\r\nb\"\r\n\r\nz,c\r\n2,d\r\n", "line 5, column 1 (x)", "", {0}},
    {"1,2\nNaN,4\n", "line 2, column 1: 'NaN' is a missing value", "--missing drop", {0}},
    {"1,2\n3,\n", "line 2, column 2: the empty cell", "--missing", {0}},
    {"1,2\n3,-200\n", "line 2, column 2: '-200' is a missing value", "", {.na = "-200"}},
    {"1,2\n3,-Inf\n", "line 2, column 2: '-Inf' is infinite", "", {.allow_missing = true}},
    {"1,2\n3,1e999\n", "line 2, column 2: '1e999' is infinite or too large", "", {0}},
    {"1,2\n3,-1\n", "line 2, column 2: '-1' is a negative weight", "", {.weights = "2"}},
    {"1,2\n3,NA\n", "missing weight", "", {.weights = "2", .allow_missing = true}},
    {"1,2\n3,4,5\n", "line 2, column 3: the row has 3 fields", "has 2", {0}},
    {"1,2,3\n4,5\n6,7,8\n", "line 2, column 3: the row has 2 fields", "has 3", {0}},
    {"1,2\n3,4,5\n6,7,8\n", "line 1, column 3: the row has 2 fields", "--skip 1", {0}},
    {"1 2\n3\n4 5\n", "line 2, column 2: the row has 1 field", "", {0}},
    {"x,y\n1,2\n3\n", "line 3, column 2: the row has 1 field", "", {0}},
    {"x,y,z\n1,2\n3,4\n", "line 1: the header has 3 names", "2 fields", {0}},
    {"x,y\n1,5,2,5\n3,5,4,5\n", "the header has 2 names", "decimal commas", {0}},
    {"x,y\n9,1.5,2\n2,3,4\n", "the header has 2 names", "--header yes", {0}},
    {"x\n1,5\n7,25\n", "the header has 1 name", "--decimal ,", {0}},
    {"n,x\na,1\n\"b,2\nc,3\n", "line 3: a quote opens", "--quote none", {0}},
    {"n,x\na,1\n\"b,2\nc,3\n\"d\",4\n", "line 3: a quote opens", "", {0}},
    {"x;y\n1,234;2\n", "line 2, column 1 (x): '1,234' could", "--decimal , or --thousands ,", {0}},
    {"x;y\n1.234;2\n", "line 2, column 1 (x): '1.234' could", "--thousands .", {0}},
    {"x,y\n\"1,234.5\",2\n", "line 2, column 1 (x)", "--thousands ,", {0}},
    {"x;y\n1.5;2.5\n3,5;4\n", "line 3, column 1 (x): '3,5' has a decimal comma", "", {0}},
    {"1,000\n2,050\n", "line 1: '1,000' could be two numbers or one", "--thousands ,", {0}},
    {"New York 1 2\nParis 3 4\nRome 5 6\n", "line 1, column 4: the row has 4 fields", "", {0}},
    {"0,1,2\n1.5,2,3\n", "line 1", "--header yes or --header no", {0}},
    {"land,1990,2015\nChad,6,14\n", "line 1", "--header yes or --header no", {0}},
    {"n,x\na,1\nb,2\nTotal,3\n\n", "line 4: the last row is called a total", "", {0}},
    {"n,x\na,1\n", "line 2, column 1 (n): 'a'", "holds text", {.columns = "n"}},
    {"\xe4,y\n1,2\n", "line 1, column 1: the name is not UTF-8", "--encoding", {0}},
    {"x,y\n1,2\n\xe4,3\n", "line 3: this is not ASCII text", "", {.encoding = "ASCII"}},
    {"\xff\xfex", "not UTF-8", "--encoding UTF-16", {0}},
    {"PK\x03\x04", "zip archive", "", {0}},
};

static const example misuses[] = {
    {"x,y\n1,2\n",
     "--columns: ",
     "no column 'z'; its 2 columns are 1 (x), 2 (y)",
     {.columns = "z"}},
    {"1,2\n", "--ignore: ", "numbers from 1 to 2", {.ignore = "3"}},
    {"1,2\n", "--columns: ", "no column '0'", {.columns = "0"}},
    {"1,2\n", "--columns: ", "backwards", {.columns = "2-1"}},
    {"1,2\n", "--columns: ", "expected names", {.columns = ""}},
    {"x,x\n1,2\n", "--columns: ", "several columns named 'X'", {.columns = "X"}},
    {"1,2\n", "--weights: ", "one column", {.weights = "1-2"}},
    {"1,2\n", "no column of numbers is left", "--ignore", {.ignore = "1,2"}},
    {"1,2\n", "--separator is ';;'", "tab", {.separator = ";;"}},
    {"1,2\n", "--decimal is 'x'", "','", {.decimal = "x"}},
    {"1,2\n", "--header is '1'", "yes or no", {.header = "1"}},
    {"1,2\n", "--skip is '-1'", "lines", {.skip = "-1"}},
    {"1,2\n", "--encoding: 'klingon'", "iconv -l", {.encoding = "klingon"}},
    {"1,2\n", "--decimal and --thousands", "differ", {.decimal = ",", .thousands = ","}},
    {"1,5;2\n", "--na: '-200,0'", "decimal point", {.na = "-200,0"}},
};

static int failures;

static void expect(bool passed, const example *e, const outcome *o) {
    if (passed) return;
    failures++;
    (void)fprintf(stderr, "%s\n  expected: %s (%s)\n  got: %s\n  notes: %s\n", e->text, e->expected,
                  e->advice ? e->advice : "no notes", o->ok ? o->summary : o->error.message,
                  o->notes);
}

static void check_table(const example *e, const outcome *o) {
    const bool noted = e->advice ? strstr(o->notes, e->advice) != NULL : o->notes[0] == '\0';
    expect(o->ok && strcmp(o->summary, e->expected) == 0 && noted, e, o);
}

static void check_error(const example *e, bool usage) {
    const outcome *o = read_file(span_of(e->text), e->options);
    expect(!o->ok && o->error.usage == usage && strstr(o->error.message, e->expected) &&
               strstr(o->error.message, e->advice),
           e, o);
}

int main(void) {
    for (const example *e = tables; e < tables + COUNT(tables); e++) {
        check_table(e, read_file(span_of(e->text), e->options));
        if (failures == 0) check_table(e, read_pipe(gzipped(span_of(e->text)), 1, e->options));
    }
    for (size_t i = 0; i < COUNT(faults); i++) check_error(&faults[i], false);
    for (size_t i = 0; i < COUNT(misuses); i++) check_error(&misuses[i], true);

    static const char utf16[] = "\xff\xfex\0\t\0y\0\n\0"
                                "1\0\t\0"
                                "2\0";
    const example wide = {"UTF-16", "x y|1 2", NULL, {.encoding = "UTF-16"}};
    check_table(&wide, read_pipe((span){utf16, sizeof utf16 - 1}, 1, wide.options));
    CHECK(failures == 0);
    return 0;
}
