#include "parser/aos/grammar.h"

#include "parser/aos/template.h"

struct rule {
    enum record_type type;
    const char *text; /* see template.h */
};

static const struct rule message_rules[] = {
    {RECORD_HOTNESS, "Controller notified that method |{method} ({version}) has {total} samples"},
    {RECORD_COMPILE_COST, "Estimated cost of OPT compiling |{method} at {level} is {compileTime}, "
                          "total future time is {futureTime}"},
    {RECORD_CURRENT_COST,
     "Estimated cost of doing nothing |(leaving at {level}) to {method} is {futureTime}"},
    {RECORD_SAMPLE_BATCH, "OrganizerThread reached sample size threshold"},
    {RECORD_STILL_HOT, "Found a method with an old version still hot HotMethodRecompilationEvent: "
                       "|{method} = {total}"},
    {RECORD_SCHEDULED,
     "Scheduling level |{level} recompilation of {method} (plan has priority {priority})"},
    {RECORD_STARTED, "Recompiling (|at level {level}) {method}"},
    {RECORD_FINISHED, "Recompiled (|at level {level}) {method}"},
    {RECORD_COMPILATION, "Compiled <|{<method} with {compiler} compiler in {duration} ms, model "
                         "estimated: {compileTime} ms, rate: {rate}{succeeded=1}"},
    {RECORD_COMPILATION,
     "Compiled <|{<method} with {compiler} compiler in {duration} ms{succeeded=1}"},
    {RECORD_COMPILATION, "Failed recompiling (|at level {level} {method}{compiler=optimizing}"},
    {RECORD_REPLACEMENT, "recompile with OSR |( at level {level} ) {method}"},
    {RECORD_RATE_UPDATE, "Updated compilation rates for Base compiler{compiler=baseline}"},
    {RECORD_RATE_UPDATE, "Updated compilation rates for Opt compiler{compiler=optimizing}"},
    {RECORD_COMPILER_RATE, "Compilation Rate (bytecode/msec) for |{level} compiler: {rate}"},
    {RECORD_SPEEDUP, "SpeedupRate for |{level} compiler: {speedup}"},
    {RECORD_DECAY, "Decaying clock and decayable objects"},
    {0},
};

static const struct rule line_rules[] = {
    {RECORD_CALL_EDGE,
     "CallSite |{caller} {codeSize} {bci} {callee} {calleeCodeSize} weight: {weight}{source=dc}"},
    {RECORD_BRANCH, "{bci} forwbranch |< {taken}, {notTaken} > {text}{direction=forward}"},
    {RECORD_BRANCH, "{bci} backbranch |< {taken}, {notTaken} > {text}{direction=backward}"},
    {RECORD_SWITCH, "{bci} switch <| {counts}>"},
    {RECORD_BRANCH_METHOD, "M {count} <|{<method}"},
    {RECORD_CALL_EDGE, "{weight} <<|{<caller}, {bci}, {callee}>{source=console}"},
    {RECORD_METHOD_SAMPLES, "{total} ({percent}%) {method}|"},
    {RECORD_METHOD_SAMPLES, "{total} ({percent}%) {method} BOOT{boot=1}"},
    {RECORD_ADVICE, "{method} 1 {level}{compiler=baseline}"},
    {RECORD_ADVICE, "{method} 3 {level}{compiler=optimizing}"},
    {RECORD_ADVICE, "{method} 4 {level}{compiler=native}"},
    {RECORD_METHOD_HISTORY,
     "Method: <|{<method}, bitPattern: {levelBits}, recompsAtLevel2: {count}"},
    {RECORD_STATISTIC, "Num times {^name}: {value} {text}"},
    {RECORD_STATISTIC, "Num methods {^name}: {value} {text}"},
    {RECORD_STATISTIC, "Num recompilations {^name}: {value} {text}"},
    {RECORD_STATISTIC, "Num unique methods {^name}: {value} {text}"},
    {RECORD_STATISTIC, "Num of Decay {^name}: {value} {text}"},
    {RECORD_STATISTIC, "Opt Level {^name}: {value} {text}"},
    {RECORD_STATISTIC, "Base -> {^name}: {value} {text}"},
    {RECORD_STATISTIC, "Total number of clock ticks{^name} {value} {text}"},
    {RECORD_STATISTIC, "Controller clock{^name} {value}"},
    {RECORD_STATISTIC, "Number of method samples taken{^name} {value}"},
    {RECORD_SAMPLE_TABLE, "{*}Method counts:| A total of {total} samples{text}"},
    {RECORD_CALL_GRAPH, "{*}Number of callsites |{count}, total weight: {weight}{text}"},
    {0},
};

static const struct rule rate_rules[] = {
    {RECORD_RATE_UPDATE, "method compiled: {method}"},
    {RECORD_RATE_UPDATE, "byte code length: {bytecodeSize}, {text}"},
    {RECORD_RATE_UPDATE, "machine code length: {codeSize}, {text}"},
    {RECORD_RATE_UPDATE, "backwards branch: yes{hasLoop=1}"},
    {RECORD_RATE_UPDATE, "backwards branch: no"},
    {RECORD_RATE_UPDATE, "compilation time: {text}"},
    {RECORD_RATE_UPDATE, "Rate for this method: {rate}, {text}"},
    {RECORD_RATE_UPDATE, "Total Methods: {count}"},
    {RECORD_RATE_UPDATE, "New Rate: {newRate}"},
    {0},
};

/* A template for each rule. */
struct grammar {
    struct line_template messages[G_N_ELEMENTS(message_rules)];
    struct line_template lines[G_N_ELEMENTS(line_rules)];
    struct line_template rates[G_N_ELEMENTS(rate_rules)];
};

static void compile_rules(const struct rule *rules, struct line_template *templates)
{
    for (; rules->text; rules++, templates++)
        template_compile(templates, rules->text);
}

struct grammar *grammar_new(void)
{
    struct grammar *grammar = g_new0(struct grammar, 1);
    compile_rules(message_rules, grammar->messages);
    compile_rules(line_rules, grammar->lines);
    compile_rules(rate_rules, grammar->rates);
    return grammar;
}

void grammar_free(struct grammar *grammar)
{
    g_free(grammar);
}

bool stamp_take(struct span *line, struct stamp *stamp)
{
    enum {
        FEWEST_DIGITS = 7, /* sets it apart from a time of day */
        MOST_DIGITS = 19
    };
    struct span rest = *line;
    uint64_t nanoseconds = 0;
    size_t digits = 0;
    if (!span_take_integer(&rest, &stamp->clock) || !span_take(&rest, ":"))
        return false;
    while (is_digit(span_first(rest)))
        digits += span_take_digits(&rest, &nanoseconds);
    if (digits < FEWEST_DIGITS || digits > MOST_DIGITS || nanoseconds > TS_GREATEST)
        return false;
    stamp->ts = (int64_t)nanoseconds;
    span_take_spaces(&rest);
    *line = rest;
    return true;
}

bool line_take(struct span *text, struct span *line)
{
    if (!span_take_line(text, line))
        return false;
    while (g_ascii_isspace(span_last(*line)))
        line->end--;
    return true;
}

/* Gives the record the type of the first rule that fits, or else says how near one came. */
static enum match apply_rules(const struct rule *rules, const struct line_template *templates,
                              struct span line, struct record *record)
{
    uint64_t filled = record->filled;
    enum match best = MATCH_NONE;
    for (; rules->text; rules++, templates++) {
        enum match match = template_match(templates, line, record);
        if (match == MATCH_WHOLE) {
            record->type = rules->type;
            return match;
        }
        best = MAX(best, match);
        record->filled = filled;
    }
    return best;
}

static void read_by_rules(const struct rule *rules, const struct line_template *templates,
                          struct span line, enum record_type otherwise, struct record *record)
{
    record->filled = 0;
    enum match match = apply_rules(rules, templates, line, record);
    if (match == MATCH_WHOLE)
        return;
    record->type = match == MATCH_START ? RECORD_UNREADABLE : otherwise;
    record_fill(record, SLOT_TEXT)->text = line;
}

void grammar_read_message(const struct grammar *grammar, struct span message, struct record *record)
{
    read_by_rules(message_rules, grammar->messages, message, RECORD_MESSAGE, record);
}

static bool add_up_cases(struct record *record)
{
    struct span *counts = &record->cells[SLOT_COUNTS].text;
    span_drop_spaces(counts);
    struct span rest = *counts;
    int64_t *sum = &record_fill(record, SLOT_COUNT)->integer;
    int64_t count;
    *sum = 0;
    do {
        span_take_spaces(&rest);
        if (!span_take_integer(&rest, &count) || __builtin_add_overflow(*sum, count, sum))
            return false;
    } while (span_take(&rest, ","));
    return span_is_empty(rest);
}

/* Whether other text has got in front of a record, which leaves its first figure in doubt. */
static bool hides_record(struct span line)
{
    static const char *const marks[] = {"CL, L", "; >.", "%) L", "branch < "};
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        if (memmem(line.at, span_length(line), marks[i], strlen(marks[i])))
            return true;
    return false;
}

void grammar_read_line(const struct grammar *grammar, struct span line, struct record *record)
{
    while (g_ascii_isspace(span_first(line)))
        line.at++;
    read_by_rules(line_rules, grammar->lines, line, RECORD_PROGRAM_TEXT, record);
    if ((record->type == RECORD_SWITCH && !add_up_cases(record)) ||
        (record->type == RECORD_PROGRAM_TEXT && hides_record(line))) {
        record->type = RECORD_UNREADABLE;
        record_fill(record, SLOT_TEXT)->text = line;
    }
}

unsigned grammar_take_rates(const struct grammar *grammar, struct span *text, struct record *record)
{
    unsigned count = 0;
    struct span rest = *text;
    for (struct span line; line_take(&rest, &line); count++) {
        while (g_ascii_isspace(span_first(line)))
            line.at++;
        if (apply_rules(rate_rules, grammar->rates, line, record) != MATCH_WHOLE)
            break;
        *text = rest;
    }
    return count;
}
