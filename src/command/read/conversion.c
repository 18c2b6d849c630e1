#include "command/read/conversion.h"

#include <stdio.h>

enum { LONGEST_NAME = 200 };

typedef struct shell_word {
    char text[2 * LONGEST_NAME];
} shell_word;

/* Double quotes serve in Windows' shells too, so they are used where they can be. Empty for a name
 * that cannot be shown. */
static shell_word quote(const char *name) {
    shell_word word = {{0}};
    const bool is_special =
        strpbrk(name, "\"$`!") || strstr(name, "\\\\") || name[strlen(name) - 1] == '\\';
    size_t length = 0;
    word.text[length++] = is_special ? '\'' : '"';
    for (const char *c = name; *c; c++) {
        if ((unsigned char)*c < ' ' || length > LONGEST_NAME) return (shell_word){{0}};
        word.text[length++] = *c;
        if (!is_special || *c != '\'') continue;
        memcpy(word.text + length, "\\''", sizeof "\\''");
        length += strlen("\\''");
    }
    word.text[length] = word.text[0];
    return word;
}

bool conversion_advise(const source *input, const char *lead, const char *code, io_error *error) {
    const char *name = source_name(input);
    const bool has_path = !source_is_pipe(input) && strcmp(name, "standard input") != 0;
    const shell_word path = has_path ? quote(name) : (shell_word){{0}};
    const char *opening = source_is_gzip(input)
                              ? "import sys, gzip; f = sys.argv[1] + '.unpacked'; "
                                "open(f, 'wb').write(gzip.open(sys.argv[1]).read())"
                              : "import sys; f = sys.argv[1]";
    return io_fail(error, "%s: %s%s: python3 -c \"%s; %s\" %s", name, lead,
                   *path.text ? "" : ", with the path of a saved copy for FILE", opening, code,
                   *path.text ? path.text : "FILE");
}

/* Each conversion adds to the file's name, so that it replaces none of the user's files, and prints
 * what it wrote. JSON Lines keeps every digit, and the lists that hold embeddings. */
#define ROWS_OF(imports, table)                                                                    \
    "import json, " imports "; open(f + '.jsonl', 'w').writelines(json.dumps(r, default=str) + "   \
    "chr(10) for r in " table ".to_pylist()); print(f + '.jsonl')"
#define EACH(ending, save, items)                                                                  \
    "[(" save ", print(o)) for k, v in " items                                                     \
    " for o in [f + '.' + k.replace('/', '_') + '" ending "']]"
#define ARRAYS_OF(items) EACH(".npy", "numpy.save(o, v)", items)
#define PICTURE(imports)                                                                           \
    "from PIL import Image, ImageOps; " imports                                                    \
    "ImageOps.exif_transpose(Image.open(f)).convert('RGBA').save(f + '.png'); print(f + '.png')"

typedef struct conversion {
    const char *result, *packages, *code;
} conversion;

static const conversion
    parquet = {"it as JSON Lines", "pyarrow",
               ROWS_OF("pyarrow.parquet", "pyarrow.parquet.read_table(f)")},
    feather = {"it as JSON Lines", "pyarrow",
               ROWS_OF("pyarrow.feather", "pyarrow.feather.read_table(f)")},
    arrow = {"it as JSON Lines", "pyarrow",
             ROWS_OF("pyarrow", "pyarrow.ipc.open_file(f).read_all()")},
    arrow_stream = {"it as JSON Lines", "pyarrow",
                    ROWS_OF("pyarrow", "pyarrow.ipc.open_stream(open(f, 'rb')).read_all()")},
    npz = {"each array as .npy", "numpy", "import numpy; " ARRAYS_OF("numpy.load(f).items()")},
    safetensors = {"each tensor as .npy", "safetensors and ml_dtypes",
                   "import numpy, ml_dtypes, safetensors.numpy as s; " EACH(
                       ".npy", "numpy.save(o, v.astype('f4') if v.dtype.kind == 'V' else v)",
                       "s.load_file(f).items()")},
    hdf5 = {"each array as .npy", "h5py",
            "import numpy, h5py; h = h5py.File(f); n = []; h.visit(n.append); " ARRAYS_OF(
                "[(k, h[k]) for k in n if isinstance(h[k], h5py.Dataset)]")},
    sqlite = {"each table as CSV", "pandas",
              "import sqlite3, pandas; c = sqlite3.connect(f); q = chr(34); " EACH(
                  ".csv",
                  "pandas.read_sql('select * from ' + q + k.replace(q, q + q) + q, "
                  "c).to_csv(o, index=False)",
                  "c.execute('select name, 0 from sqlite_master where type = ?', "
                  "['table']).fetchall()")},
    pickle = {"it as CSV", "pandas, and a file that you trust, since loading it runs its code",
              "import pandas; v = pandas.read_pickle(f, compression=None); "
              "pandas.DataFrame(v).to_csv(f + '.csv', index=False, header=hasattr(v, 'keys')); "
              "print(f + '.csv')"},
    picture = {"it as PNG", "Pillow", PICTURE("")},
    heif = {"it as PNG", "pillow-heif",
            PICTURE("import pillow_heif; pillow_heif.register_heif_opener(); ")};

#define SHEETS(package)                                                                            \
    {                                                                                              \
        "each sheet as CSV", "pandas and " package,                                                \
            "import pandas; " EACH(".csv", "v.to_csv(o, index=False, header=False)",               \
                                   "pandas.read_excel(f, None, header=None).items()")              \
    }
static const conversion xlsx = SHEETS("openpyxl"), xls = SHEETS("xlrd"), ods = SHEETS("odfpy");

#define BYTES(literal)                                                                             \
    { literal, sizeof(literal) - 1 }

/* The first that fits counts. */
static const struct signature {
    const char *what;
    const conversion *conversion; /* or NULL */
    size_t offset;
    span magic;
    span content; /* somewhere in the first bytes */
} signatures[] = {
    {"a Parquet file", &parquet, 0, BYTES("PAR1\x15"), BYTES("")},
    {"an Arrow or Feather file", &arrow, 0, BYTES("ARROW1\0"), BYTES("")},
    {"a Feather file", &feather, 0, BYTES("FEA1"), BYTES("\0")},
    {"an Arrow stream", &arrow_stream, 0, BYTES("\xff\xff\xff\xff"), BYTES("\0")},
    {"a safetensors file", &safetensors, 4, BYTES("\0\0\0\0{"), BYTES("\"data_offsets\"")},
    {"a safetensors file", &safetensors, 4, BYTES("\0\0\0\0{\"__metadata__\""), BYTES("")},
    {"an OpenDocument spreadsheet (.ods)", &ods, 0, BYTES("PK\3\4"),
     BYTES("opendocument.spreadsheet")},
    {"a Word document", NULL, 0, BYTES("PK\3\4"), BYTES("word/document.xml")},
    {"a file saved by PyTorch", NULL, 0, BYTES("PK\3\4"), BYTES("/data.pkl")},
    {"an Excel workbook (.xlsx)", &xlsx, 0, BYTES("PK\3\4"), BYTES("xl/work")},
    {"an Excel workbook (.xlsx)", &xlsx, 0, BYTES("PK\3\4"), BYTES("xl/_rels")},
    {"an Excel workbook (.xlsx)", &xlsx, 0, BYTES("PK\3\4"), BYTES("xl/drawings")},
    {"an Excel workbook (.xlsx)", &xlsx, 0, BYTES("PK\3\4"), BYTES("xl/sharedStrings")},
    {"a NumPy archive (.npz)", &npz, 0, BYTES("PK\3\4"), BYTES(".npy")},
    {"an Excel workbook (.xls) or another old Office file", &xls, 0, BYTES("\xd0\xcf\x11\xe0"),
     BYTES("")},
    {"an HDF5 file", &hdf5, 0, BYTES("\x89HDF"), BYTES("")},
    {"an SQLite database", &sqlite, 0, BYTES("SQLite format 3\0"), BYTES("")},
    {"a Python pickle", &pickle, 0, BYTES("\x80\x05\x95"), BYTES("")},
    {"a Python pickle", &pickle, 0, BYTES("\x80\x04\x95"), BYTES("")},
    {"a Python pickle", &pickle, 0, BYTES("\x80\3c"), BYTES("")},
    {"a Python pickle", &pickle, 0, BYTES("\x80\2c"), BYTES("")},
    {"a GIF picture", &picture, 0, BYTES("GIF89a"), BYTES("\0")},
    {"a GIF picture", &picture, 0, BYTES("GIF87a"), BYTES("\0")},
    {"a WebP picture", &picture, 8, BYTES("WEBPVP8"), BYTES("RIFF")},
    {"a TIFF picture", &picture, 0, BYTES("II*\0"), BYTES("")},
    {"a TIFF picture", &picture, 0, BYTES("MM\0*"), BYTES("")},
    {"an AVIF picture", NULL, 4, BYTES("ftypavif"), BYTES("\0")},
    {"a HEIC picture", &heif, 4, BYTES("ftyphei"), BYTES("\0")},
    {"a HEIC picture", &heif, 4, BYTES("ftypmif1"), BYTES("\0")}};

static bool contains(span text, span part) {
    for (size_t i = 0; i + part.length <= text.length; i++)
        if (memcmp(text.text + i, part.text, part.length) == 0) return true;
    return false;
}

static bool has_at(span text, size_t offset, span part) {
    return offset + part.length <= text.length &&
           memcmp(text.text + offset, part.text, part.length) == 0;
}

/* An .fvecs file of 19,778 columns starts with "BM" too, but has no small number 14 bytes on. */
static bool is_bmp(span start) {
    return span_starts(start, "BM") && has_at(start, 6, (span)BYTES("\0\0\0\0")) &&
           has_at(start, 15, (span)BYTES("\0\0\0")) && start.text[14] >= 12;
}

static bool refuse(const source *input, const char *what, const conversion *c, io_error *error) {
    if (!c)
        return io_fail(error,
                       "%s: this is %s, which cannot be read; save it as text, CSV, .npy or PNG",
                       source_name(input), what);
    char lead[256];
    (void)snprintf(lead, sizeof lead,
                   "this is %s, which cannot be read. This line, which needs %s, saves %s", what,
                   c->packages, c->result);
    return conversion_advise(input, lead, c->code, error);
}

bool refuse_foreign_format(const source *input, span start, io_error *error) {
    for (size_t i = 0; i < sizeof signatures / sizeof *signatures; i++) {
        const struct signature *s = &signatures[i];
        if (has_at(start, s->offset, s->magic) && contains(start, s->content))
            return refuse(input, s->what, s->conversion, error);
    }
    return !is_bmp(start) || refuse(input, "a BMP picture", &picture, error);
}
