#include "index/filter/tree.h"

enum {
    NESTING_LIMIT = 32 /* each level takes a few sets of rows on the stack */
};

struct parser {
    struct filter *filter;
    struct token token;
    unsigned depth;
    struct mistake *mistake;
};

static void test_free(struct test *test)
{
    g_free(test->subject.name);
    if (test->text)
        g_string_free(test->text, true);
    g_clear_pointer(&test->pattern, pattern_free);
    g_free(test);
}

static void node_free(struct node *node)
{
    g_ptr_array_unref(node->children);
    g_free(node);
}

typedef struct node Node;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Node, node_free)

static struct node *node_new(enum node_kind kind)
{
    struct node *node = g_new0(struct node, 1);
    node->kind = kind;
    node->children = g_ptr_array_new_with_free_func((GDestroyNotify)node_free);
    return node;
}

/* Takes over the child. False if it is NULL. */
static bool node_add(struct node *node, struct node *child)
{
    if (child) {
        g_ptr_array_insert(node->children, child->walks_stacks || !node->walks_stacks ? -1 : 0,
                           child);
        node->walks_stacks |= child->walks_stacks;
    }
    return child != NULL;
}

static bool refuse(const struct parser *parser, const struct token *token, const char *message)
{
    return mistake_set(parser->mistake, tree_offset(parser->filter, token), token->length, "%s",
                       message);
}

static struct token advance(struct parser *parser)
{
    struct token passed = parser->token;
    parser->token = token_after(&passed);
    return passed;
}

static bool take_text(struct parser *parser, struct token *token)
{
    *token = advance(parser);
    return !token->is_unclosed || refuse(parser, token, "this quote is never closed");
}

static bool compile_pattern(const struct parser *parser, struct test *test, const char *source,
                            enum pattern_syntax syntax)
{
    size_t place;
    g_autoptr(GError) error = NULL;
    test->pattern = pattern_compile(source, syntax, &place, &error);
    return test->pattern ||
           mistake_set(parser->mistake,
                       tree_offset(parser->filter, &test->value) + (test->value.quote != 0) + place,
                       0, "%s", error->message);
}

static bool parse_word(const struct parser *parser, struct test *test)
{
    test->subject.kind = SUBJECT_ANY_TEXT;
    test->sign.relation = RELATION_MATCH;
    test->value = test->name;
    test->text = token_text(&test->value);
    return compile_pattern(parser, test, test->text->str, PATTERN_WORD);
}

static bool parse_comparison(struct parser *parser, struct test *test)
{
    test->subject = subject_from_token(&test->name);
    test->sign = advance(parser);
    if (parser->token.kind != TOKEN_VALUE)
        return mistake_set(parser->mistake, tree_offset(parser->filter, &parser->token),
                           parser->token.length, "expected a value after %.*s",
                           (int)test->sign.length, test->sign.start);
    if (!take_text(parser, &test->value))
        return false;
    test->text = token_text(&test->value);
    if (test->sign.relation == RELATION_MATCH) {
        g_autofree char *source = token_source(&test->value);
        return compile_pattern(parser, test, source, PATTERN_REGULAR);
    }
    test->is_null = !test->value.quote && g_ascii_strcasecmp(test->text->str, "null") == 0;
    return !test->is_null || test->sign.relation == RELATION_EQUAL ||
           refuse(parser, &test->sign, "null takes only = and !=");
}

static struct node *parse_test(struct parser *parser)
{
    struct test *test = g_new0(struct test, 1);
    test->number = parser->filter->tests->len;
    g_ptr_array_add(parser->filter->tests, test);
    if (!take_text(parser, &test->name))
        return NULL;
    if (!(parser->token.kind == TOKEN_OPERATOR ? parse_comparison(parser, test)
                                               : parse_word(parser, test)))
        return NULL;
    struct node *node = node_new(NODE_TEST);
    node->test = test;
    node->walks_stacks =
        test->subject.kind == SUBJECT_STACK || test->subject.kind == SUBJECT_ANY_TEXT;
    return node;
}

/* Passes the token that ends a list of terms. `open` is the list's bracket, or NULL. */
static bool take_end(struct parser *parser, const struct token *open)
{
    struct token end = advance(parser);
    if (end.kind == TOKEN_END)
        return !open || refuse(parser, open, "this bracket is never closed");
    if (end.kind == TOKEN_CLOSE)
        return open || refuse(parser, &end, "this bracket closes nothing");
    return refuse(parser, &end,
                  end.kind == TOKEN_WORD
                      ? "expected an operator, \"and\" or \"or\"; text with spaces needs quotes"
                      : "expected \"and\" or \"or\"");
}

static struct node *parse_list(struct parser *parser, enum node_kind kind);

static struct node *parse_term(struct parser *parser)
{
    if (parser->token.kind == TOKEN_WORD)
        return parse_test(parser);
    struct token first = advance(parser);
    if (first.kind != TOKEN_NOT && first.kind != TOKEN_OPEN) {
        refuse(parser, &first, "expected a name or a word to search for");
        return NULL;
    }
    if (++parser->depth > NESTING_LIMIT) {
        refuse(parser, &first, "the filter is nested too deeply");
        return NULL;
    }
    g_autoptr(Node) node =
        first.kind == TOKEN_NOT ? node_new(NODE_NOT) : parse_list(parser, NODE_OR);
    bool is_whole = first.kind == TOKEN_NOT ? node_add(node, parse_term(parser))
                                            : node && take_end(parser, &first);
    parser->depth--;
    return is_whole ? g_steal_pointer(&node) : NULL;
}

/* An "or" of "and"s, or an "and" of terms. A list of one is that one. */
static struct node *parse_list(struct parser *parser, enum node_kind kind)
{
    g_autoptr(Node) list = node_new(kind);
    while (node_add(list, kind == NODE_OR ? parse_list(parser, NODE_AND) : parse_term(parser))) {
        if (parser->token.kind != (kind == NODE_OR ? TOKEN_OR : TOKEN_AND))
            return list->children->len == 1 ? g_ptr_array_steal_index(list->children, 0)
                                            : g_steal_pointer(&list);
        advance(parser);
    }
    return NULL;
}

bool tree_parse(struct filter *filter, struct mistake *mistake)
{
    struct parser parser = {
        .filter = filter, .token = token_first(filter->text), .mistake = mistake};
    filter->tests = g_ptr_array_new_with_free_func((GDestroyNotify)test_free);
    filter->root =
        parser.token.kind == TOKEN_END ? node_new(NODE_AND) : parse_list(&parser, NODE_OR);
    return filter->root && take_end(&parser, NULL);
}

void tree_clear(struct filter *filter)
{
    g_clear_pointer(&filter->root, node_free);
    g_clear_pointer(&filter->tests, g_ptr_array_unref);
}
