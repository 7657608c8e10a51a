#include "index/filter/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <string.h>

enum {
    STEP_LIMIT = 2000000, /* a few milliseconds */
    STACK_START_BYTES = 32 << 10,
    STACK_LIMIT_BYTES = 8 << 20,
    MESSAGE_BYTES = 256
};

struct pattern {
    pcre2_code *code;
    char *source;
};

/* What PCRE2 needs of each thread that matches. */
struct scratch {
    pcre2_match_data *data;
    pcre2_match_context *context;
    pcre2_jit_stack *stack;
};

static void scratch_free(gpointer pointer)
{
    struct scratch *scratch = pointer;
    pcre2_match_data_free(scratch->data);
    pcre2_match_context_free(scratch->context);
    pcre2_jit_stack_free(scratch->stack);
    g_free(scratch);
}

static struct scratch *thread_scratch(void)
{
    static GPrivate key = G_PRIVATE_INIT(scratch_free);
    struct scratch *scratch = g_private_get(&key);
    if (scratch)
        return scratch;
    scratch = g_new(struct scratch, 1);
    scratch->data = pcre2_match_data_create(1, NULL);
    scratch->context = pcre2_match_context_create(NULL);
    scratch->stack = pcre2_jit_stack_create(STACK_START_BYTES, STACK_LIMIT_BYTES, NULL);
    pcre2_set_match_limit(scratch->context, STEP_LIMIT);
    pcre2_set_heap_limit(scratch->context, STACK_LIMIT_BYTES / 1024);
    pcre2_jit_stack_assign(scratch->context, NULL, scratch->stack);
    g_private_set(&key, scratch);
    return scratch;
}

struct pattern *pattern_compile(const char *source, enum pattern_syntax syntax, size_t *place,
                                GError **error)
{
    uint32_t options = PCRE2_UTF | (syntax == PATTERN_WORD ? PCRE2_LITERAL | PCRE2_CASELESS
                                                           : PCRE2_NEVER_BACKSLASH_C);
    int cause;
    PCRE2_SIZE offset;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)source, PCRE2_ZERO_TERMINATED, options, &cause, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR message[MESSAGE_BYTES];
        pcre2_get_error_message(cause, message, sizeof message);
        if (place)
            *place = offset;
        fail(error, TINE_ERROR_USAGE, "bad pattern: %s", (const char *)message);
        return NULL;
    }
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    struct pattern *pattern = g_new(struct pattern, 1);
    *pattern = (struct pattern){.code = code, .source = g_strdup(source)};
    return pattern;
}

void pattern_free(struct pattern *pattern)
{
    pcre2_code_free(pattern->code);
    g_free(pattern->source);
    g_free(pattern);
}

static int search(const struct pattern *pattern, const char *text, size_t length)
{
    const struct scratch *scratch = thread_scratch();
    return pcre2_match(pattern->code, (PCRE2_SPTR)text, length, 0, 0, scratch->data,
                       scratch->context);
}

enum match pattern_match(const struct pattern *pattern, const char *text, size_t length,
                         GError **error)
{
    int result = search(pattern, text ? text : "", length);
    /* Not PCRE2_MATCH_INVALID_UTF: with it, 10.42's JIT lets \S, \W and \D match only ASCII. */
    if (result <= PCRE2_ERROR_UTF8_ERR1 && result >= PCRE2_ERROR_UTF8_ERR21) {
        g_autofree char *valid = g_utf8_make_valid(text, (gssize)length);
        result = search(pattern, valid, strlen(valid));
    }
    if (result >= PCRE2_ERROR_NOMATCH)
        return result == PCRE2_ERROR_NOMATCH ? MATCH_NO : MATCH_YES;
    PCRE2_UCHAR message[MESSAGE_BYTES];
    pcre2_get_error_message(result, message, sizeof message);
    fail(error, TINE_ERROR_FAILED,
         "the pattern \"%s\" is too costly (%s); avoid nested repeats such as (a+)+",
         pattern->source, (const char *)message);
    return MATCH_FAILED;
}
