#include "parser/foreign.h"

#include "parser/format.h"

#define RECORD_ADVICE "record the JVM with `jcmd PID JFR.start`"
#define DUMP_ADVICE "tine shows the thread dumps inside a recording; " RECORD_ADVICE
#define PROFILE_ADVICE \
    "for a profile that tine reads, run async-profiler with `-o jfr`, or " RECORD_ADVICE
#define UNPACK_ADVICE "unpack it first; tine opens zip, tar, gzip, bzip2, xz, zstd and LZ4"

/* The first whose pattern matches wins. Patterns are matched against bytes. */
static const struct {
    const char *pattern, *refusal;
    bool is_text;
} signs[] = {
    {"\\AJAVA PROFILE 1\\.0\\.[123]\\x00",
     "this seems to be a heap dump; Eclipse MAT and VisualVM read those", false},
    {"\\A\\x00\\x12portable heap dump",
     "this seems to be an OpenJ9 heap dump; Eclipse MAT reads those with its DTFJ "
     "plugin",
     false},
    {"\\A(PERFILE2|2ELIFREP)",
     "this seems to be perf data; `perf report` reads it; " PROFILE_ADVICE, false},
    {"\\A\\x7fELF(?s:.{12})(\\x04\\x00|\\x00\\x04)",
     "this seems to be a core dump; `jhsdb` and `gdb` read those", false},
    {"\\A\\x7fELF", "this seems to be a program or a library; " RECORD_ADVICE, false},
    {"\\A\\xca\\xfe\\xba\\xbe", "this seems to be a Java class file; " RECORD_ADVICE, false},
    {"\\A\\xca\\xfe\\xc0\\xc0",
     "this seems to be a JVM's hsperfdata file; `jstat` reads those; " RECORD_ADVICE, false},
    {"\\ASQLite format 3\\x00", "this seems to be an SQLite database; `sqlite3` reads those",
     false},
    {"\\A(7z\\xbc\\xaf|Rar!\\x1a|\\x1f\\x9d)",
     "this seems to be an archive of a kind that tine does not open; " UNPACK_ADVICE, false},
    /* Near its start is a sample type: a field of two small indexes. */
    {"\\A[\\x0a\\x32\\x48\\x5a](?s:.{0,64}[\\x0a\\x5a])?\\x04\\x08[\\x00-\\x7f]\\x10",
     "this seems to be a pprof profile; `go tool pprof` reads those; " PROFILE_ADVICE, false},
    {"\\AManifest-Version: ", "this seems to be the manifest of a jar; " RECORD_ADVICE, true},
    {"\\Aversion https://git-lfs",
     "this seems to be a Git LFS pointer; fetch the file with `git lfs pull`", true},
    {"^# (A fatal error has been detected by|There is insufficient memory for) the Java Runtime",
     "this seems to be a JVM's crash report (hs_err); if a recording was running, it "
     "names the hs_err_pid*.jfr file that holds it",
     true},
    {"^(Full thread dump |0SECTION +TITLE)|\\A\\{\\s*\"threadDump\"",
     "this seems to be a thread dump; " DUMP_ADVICE, true},
    {"^ *num +#instances +#bytes", "this seems to be a class histogram; " RECORD_ADVICE, true},
    {"<configuration [^>]*version=\"[12]\\.0\"",
     "this seems to be the settings of a recording (.jfc); pass it as settings=FILE "
     "to JFR.start",
     true},
    {"<verbosegc ", "this seems to be an OpenJ9 GC log; tine reads HotSpot's logs; " RECORD_ADVICE,
     true},
    {"\\A\\{\\s*\"recording\"\\s*:|\\Ajdk\\.\\w+ \\{\\r?$",
     "this seems to be the output of `jfr print`; open the recording itself", true},
    {"\\A\\{\\s*\"(traceEvents|displayTimeUnit)\"",
     "this seems to be a Chrome or Perfetto trace; Perfetto reads those", true},
    {"(?i)\\A\\s*<(!doctype )?html",
     "this seems to be a web page; if it was downloaded, fetch it again", true},
    {"\\A[^\\n;\\x00]++(;[^\\n;\\x00]++)++(?<=\\d)\\r?$",
     "this seems to be a profile of collapsed stacks; " PROFILE_ADVICE, true},
};

static const GRegex *compiled_sign(size_t place)
{
    static GRegex *compiled[G_N_ELEMENTS(signs)];
    if (g_once_init_enter(&compiled[place]))
        g_once_init_leave(&compiled[place], g_regex_new(signs[place].pattern,
                                                        G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL));
    return compiled[place];
}

static const char *find_sign(struct source *source, bool may_be_text)
{
    size_t length = source_extend(source, PROBE_BYTES);
    g_autofree uint8_t *head = source_load(source, 0, length);
    for (size_t i = 0; head && i < G_N_ELEMENTS(signs); i++)
        if ((may_be_text || !signs[i].is_text) &&
            g_regex_match_full(compiled_sign(i), (const char *)head, (gssize)length, 0, 0, NULL,
                               NULL))
            return signs[i].refusal;
    return NULL;
}

const char *foreign_refusal(struct source *source)
{
    return find_sign(source, true);
}

bool foreign_is_binary(struct source *source)
{
    return find_sign(source, false) != NULL;
}
