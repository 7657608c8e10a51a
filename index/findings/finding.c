#include "index/findings/finding.h"

#include "index/filter/filter.h"

/* The text that the arguments of a function like printf() spell. */
#define FORMATTED(format)                                    \
    ({                                                       \
        va_list arguments;                                   \
        va_start(arguments, format);                         \
        char *spelled = g_strdup_vprintf(format, arguments); \
        va_end(arguments);                                   \
        spelled;                                             \
    })

struct finding *finding_new(const char *kind, enum severity severity)
{
    struct finding *finding = g_new(struct finding, 1);
    *finding = (struct finding){
        .kind = kind,
        .severity = severity,
        .ts = FINDING_TIMELESS,
        .evidence = g_string_new(NULL),
        .jump = {.ts = FINDING_TIMELESS, .state = g_ptr_array_new_with_free_func(g_free)}};
    return finding;
}

void finding_free(struct finding *finding)
{
    g_free(finding->thread);
    g_free(finding->method);
    g_free(finding->object);
    g_free(finding->summary);
    g_string_free(finding->evidence, true);
    g_free(finding->next);
    g_free(finding->jump.filter);
    g_ptr_array_unref(finding->jump.state);
    g_free(finding);
}

static void replace(char **place, char *text)
{
    g_free(*place);
    *place = text;
}

void finding_summary(struct finding *finding, const char *format, ...)
{
    replace(&finding->summary, FORMATTED(format));
}

void finding_next(struct finding *finding, const char *format, ...)
{
    replace(&finding->next, FORMATTED(format));
}

void finding_evidence(struct finding *finding, const char *format, ...)
{
    g_autofree char *sentence = FORMATTED(format);
    if (finding->evidence->len > 0)
        g_string_append_c(finding->evidence, ' ');
    g_string_append(finding->evidence, sentence);
}

static char *copy_unless_empty(const char *text)
{
    return text && *text ? g_strdup(text) : NULL;
}

void finding_blame(struct finding *finding, enum strength strength, const char *thread,
                   struct location site, const char *object)
{
    replace(&finding->thread, copy_unless_empty(thread));
    replace(&finding->method, copy_unless_empty(site.method));
    replace(&finding->object, copy_unless_empty(object));
    finding->line = finding->method ? MAX(site.line, 0) : 0;
    bool names_any = finding->thread || finding->method || finding->object;
    finding->strength = names_any ? strength : STRENGTH_NONE;
}

void finding_jump(struct finding *finding, const char *view)
{
    finding->jump.view = view;
    finding->jump.ts = finding->ts;
    finding->jump.dur = finding->dur;
}

void finding_jump_to_events(struct finding *finding, const char *type_name)
{
    finding_jump(finding, "Events");
    finding_jump_key(finding, "type", "%s", type_name);
}

void finding_jump_key(struct finding *finding, const char *key, const char *format, ...)
{
    g_ptr_array_add(finding->jump.state, g_strdup(key));
    g_ptr_array_add(finding->jump.state, FORMATTED(format));
}

void finding_jump_filter(struct finding *finding, const char *format, ...)
{
    g_autofree char *term = FORMATTED(format);
    replace(&finding->jump.filter, filter_conjoin(finding->jump.filter, term));
}

void finding_jump_where(struct finding *finding, const char *attribute, const char *text)
{
    if (!text)
        return;
    g_autofree char *term = filter_spell_text(attribute, (struct text){text, strlen(text)}, false);
    finding_jump_filter(finding, "%s", term);
}

const char *severity_name(enum severity severity)
{
    return severity == SEVERITY_PROBLEM ? "problem" : "note";
}

const char *strength_name(enum strength strength)
{
    static const char *const names[] = {[STRENGTH_POSSIBLE] = "possible",
                                        [STRENGTH_LIKELY] = "likely",
                                        [STRENGTH_CERTAIN] = "certain"};
    return names[strength];
}
