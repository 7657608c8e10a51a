#include "parser/aos/method.h"

#include <xxhash.h>

static bool take_type(struct span *text)
{
    struct span name;
    while (span_first(*text) == '[')
        text->at++;
    if (span_take(text, "L"))
        return span_take_until(text, ';', &name) && !span_is_empty(name) &&
               !memchr(name.at, ' ', span_length(name));
    if (!span_first(*text) || !strchr("BCDFIJSVZ", *text->at))
        return false;
    text->at++;
    return true;
}

static bool take_class(struct span *text, struct span *class)
{
    class->at = text->at;
    if ((span_first(*text) != 'L' && span_first(*text) != '[') || !take_type(text))
        return false;
    class->end = text->at;
    if (span_take(class, "L"))
        class->end--;
    return true;
}

static bool take_descriptor(struct span *text, struct span *descriptor)
{
    descriptor->at = text->at;
    if (!span_take(text, "("))
        return false;
    while (!span_take(text, ")"))
        if (!take_type(text))
            return false;
    bool has_result = take_type(text);
    descriptor->end = text->at;
    return has_result;
}

/* "NAME DESC" */
static bool take_signature(struct span *text, struct method_name *method)
{
    return span_take_until(text, ' ', &method->name) && !span_is_empty(method->name) &&
           take_descriptor(text, &method->descriptor);
}

/* "CLASS >.NAME DESC" or "CLASS, NAME, DESC >" */
static bool take_after_loader(struct span *text, struct method_name *method)
{
    if (!take_class(text, &method->class))
        return false;
    if (span_take(text, " >."))
        return take_signature(text, method);
    return span_take(text, ", ") && take_signature(text, method) && span_drop(&method->name, ",") &&
           span_take(text, " >");
}

/* A loader can call itself anything, so it ends at the first comma that a method follows. */
static bool take_bracketed(struct span *text, struct method_name *method)
{
    struct span rest = *text;
    for (struct span part; span_take_until(&rest, ',', &part);) {
        struct span attempt = rest;
        if (span_take(&attempt, " ") && take_after_loader(&attempt, method)) {
            method->loader = (struct span){text->at, part.end};
            *text = attempt;
            return true;
        }
    }
    return false;
}

static bool take_spelling(struct span *text, struct method_name *method)
{
    const char *start = text->at;
    if (span_take(text, "< "))
        return take_bracketed(text, method);
    if (span_take(text, "OBSOLETE") || span_take(text, "<Hardware Trap Frame>")) {
        method->name = (struct span){start, text->at};
        return true;
    }
    return take_class(text, &method->class) && (span_take(text, ".") || span_take(text, " ")) &&
           take_signature(text, method);
}

bool method_take(struct span *text, struct method_name *method)
{
    struct span rest = *text;
    struct span none = {rest.at, rest.at};
    *method = (struct method_name){none, none, none, none};
    if (!take_spelling(&rest, method))
        return false;
    *text = rest;
    return true;
}

uint64_t method_hash(const struct method_name *method)
{
    uint64_t hash = XXH3_64bits(method->class.at, span_length(method->class));
    hash = XXH3_64bits_withSeed(method->name.at, span_length(method->name), hash);
    return XXH3_64bits_withSeed(method->descriptor.at, span_length(method->descriptor), hash);
}
