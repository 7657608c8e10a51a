#include "viewer/commands/command.h"

#include "index/findings/findings.h"
#include "index/findings/wording.h"
#include "viewer/output/finding_text.h"
#include "viewer/output/safe_text.h"

enum {
    LABEL_WIDTH = 12,
    PIPE_WIDTH = 100,
    LEAST_WIDTH = 40
};

/* Wraps at spaces only, so that a long name can still be copied whole. */
static void append_wrapped(struct output *output, const char *label, const char *text)
{
    int width = output->width ? CLAMP(output->width, LEAST_WIDTH, PIPE_WIDTH) : PIPE_WIDTH;
    g_autofree char *safe = safe_text(text);
    for (const char *rest = safe; *rest; label = "") {
        size_t length = text_line_length(rest, width - LABEL_WIDTH);
        g_string_append_printf(output->text, "%-*s%.*s\n", LABEL_WIDTH, label, (int)length, rest);
        rest += length + (rest[length] == ' ');
    }
}

static void append_finding(struct invocation *invocation, const struct finding *finding)
{
    struct output *output = &invocation->output;
    g_autofree char *title = g_strdup_printf("%s: %s", finding->kind, finding->summary);
    g_autoptr(GArray) details =
        finding_details(finding, invocation->snapshot, invocation->time_style);
    append_string(output->text, "\n");
    append_wrapped(output, severity_label(finding->severity), title);
    for (unsigned i = 0; i < details->len; i++) {
        const struct detail *detail = &g_array_index(details, struct detail, i);
        append_wrapped(output, spell("  %s", detail->label).text, detail->text);
    }
}

static void write_for_people(struct invocation *invocation, const GPtrArray *findings)
{
    g_autofree char *verdict = findings_verdict(findings, invocation->snapshot);
    g_string_append_printf(invocation->output.text, "%s.\n", verdict);
    for (unsigned i = 0; i < findings->len; i++)
        append_finding(invocation, findings->pdata[i]);
}

static void write_for_programs(struct invocation *invocation, const GPtrArray *findings)
{
    g_autoptr(Result) result = invocation_new_result(invocation);
    findings_write_rows(result, findings);
}

static bool read_limit(const char *word, enum severity *limit, GError **error)
{
    for (*limit = SEVERITY_NOTE; *limit <= SEVERITY_PROBLEM; (*limit)++)
        if (strcmp(word, severity_name(*limit)) == 0)
            return true;
    return fail_at_word(error, "--fail-on", word, "--fail-on takes problem or note", NULL);
}

static bool run(struct invocation *invocation, GError **error)
{
    const char *fail_on = invocation_option(invocation, OPTION_FAIL_ON);
    enum severity limit = SEVERITY_PROBLEM;
    g_autoptr(TypeMask) needed = type_mask_new();
    findings_add_needed_types(needed);
    if ((fail_on && !read_limit(fail_on, &limit, error)) ||
        !invocation_open(invocation, needed, error))
        return false;
    g_autoptr(GPtrArray) findings = findings_find(invocation->snapshot, &invocation->selection,
                                                  progress_bar_start(&invocation->bar, "Looking"));
    if (!findings)
        return fail(error, TINE_ERROR_CANCELLED, "interrupted");
    if (!invocation_option(invocation, OPTION_SHOW_SECRETS))
        findings_mask_secrets(findings);
    if (invocation->format == RESULT_TABLE)
        write_for_people(invocation, findings);
    else
        write_for_programs(invocation, findings);
    invocation->is_past_limit =
        fail_on && findings->len > 0 && ((struct finding *)findings->pdata[0])->severity >= limit;
    return true;
}

const struct command findings_command = {
    .name = "findings",
    .operands = "TRACE...",
    .purpose = "say what is wrong, worst first, and who did it",
    .details = "Lists problems and then notes, the costliest first, each with its culprit, the\n"
               "evidence and what to try next. A culprit is named only on evidence. With\n"
               "--fail-on problem or --fail-on note, exits 4 if there is one that bad or worse.\n",
    .run = run,
};
