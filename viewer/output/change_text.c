#include "viewer/output/change_text.h"

#include "index/compare/wording.h"
#include "viewer/output/safe_text.h"

struct sheet {
    struct output *output;
    const struct result_style *style;
    const struct comparison *comparison;
};

static void add_readable_row(struct result *result, const struct change *change)
{
    g_autofree char *title = change_title(change);
    g_autoptr(GString) what = g_string_new(title);
    if (change->leaf)
        g_string_append_printf(what, "\n  in %s", change->leaf);
    if (change->caller)
        g_string_append_printf(what, "\n  called by %s", change->caller);
    g_autofree char *before = change_value(change, BEFORE);
    g_autofree char *after = change_value(change, AFTER);
    struct spelling growth = spell_growth(change->figures);
    const char *verdict = change->verdict == VERDICT_UNTESTED ? "" : verdict_names[change->verdict];
    struct sql_cell cells[] = {text_cell(measure_name(change->measure)),
                               text_cell(what->str),
                               text_cell(before),
                               text_cell(after),
                               text_cell(growth.text),
                               text_cell(verdict)};
    result_add_row(result, cells + (change->subject == SUBJECT_FLAG));
}

/* A table of the changes whose verdicts are from `first` to `last`, if there are any. */
static void write_section(const struct sheet *sheet, enum verdict first, enum verdict last,
                          const char *const *columns)
{
    g_autoptr(Result) result = NULL;
    for (unsigned i = 0; i < sheet->comparison->changes->len; i++) {
        const struct change *change = &g_array_index(sheet->comparison->changes, struct change, i);
        if (change->verdict < first || change->verdict > last)
            continue;
        if (!result) {
            g_string_append_c(sheet->output->text, '\n');
            result = result_new(sheet->output, sheet->style);
            result_add_names(result, columns);
        }
        add_readable_row(result, change);
    }
    if (result)
        result_finish(result);
}

static void append_line(GString *out, const char *label, const char *text)
{
    g_string_append(out, label);
    append_safe_text(out, text, strlen(text));
    g_string_append_c(out, '\n');
}

static void append_remarks(GString *out, const struct comparison *comparison)
{
    unsigned unexplained = 1U << VERDICT_UNIFORM | 1U << VERDICT_MOVED;
    const char *gap = "\n";
    for (unsigned i = 0; i < comparison->changes->len; i++) {
        enum verdict verdict = g_array_index(comparison->changes, struct change, i).verdict;
        if (unexplained & 1U << verdict) {
            g_string_append_printf(out, "%s%s: %s\n", gap, verdict_names[verdict],
                                   verdict_meaning(verdict));
            unexplained &= ~(1U << verdict);
            gap = "";
        }
    }
    for (unsigned i = 0; i < comparison->notes->len; i++, gap = "")
        append_line(g_string_append(out, gap), "Note on ", comparison->notes->pdata[i]);
}

void changes_write_text(struct output *output, const struct result_style *style,
                        const struct comparison *comparison, const char *const labels[SIDES])
{
    const struct sheet sheet = {output, style, comparison};
    GString *out = output->text;
    for (enum side side = 0; side < SIDES; side++) {
        int64_t length = comparison->lengths[side];
        g_autofree char *text =
            g_strdup_printf("%s, %s", labels[side], length ? spell_span(length).text : "no time");
        append_line(out, side == BEFORE ? "Before  " : "After   ", text);
    }
    g_autofree char *headline = comparison_headline(comparison);
    append_line(out, "\n", headline);
    write_section(&sheet, VERDICT_MORE, VERDICT_LESS,
                  (const char *[]){"kind", "what", "before", "after", "change", NULL});
    write_section(&sheet, VERDICT_CHANGED, VERDICT_CHANGED,
                  (const char *[]){"flag", "before", "after", NULL});
    write_section(
        &sheet, VERDICT_UNIFORM, VERDICT_UNTESTED,
        (const char *[]){"kind", "not significant", "before", "after", "change", "verdict", NULL});
    append_remarks(out, comparison);
}
