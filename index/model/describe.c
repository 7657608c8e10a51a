#include "index/model/describe.h"

#include "parser/java_text.h"

#include <inttypes.h>

enum {
    /* Structs can share members, so a full description could be of any length. */
    NESTING_LIMIT = 4,
    LENGTH_LIMIT = 64 * 1024
};

static struct text member_text(struct constants *constants, struct value value, const char *name)
{
    struct value member = value_member(constants, value, name);
    if (!member.field || member.field->kind != FIELD_TEXT)
        return (struct text){0};
    return constants_text(constants, member.bits);
}

static void append_text(GString *out, struct text text)
{
    if (text.bytes)
        g_string_append_len(out, text.bytes, (gssize)text.length);
}

static const char *primitive_name(char letter)
{
    static const char letters[] = "BCDFIJSVZ";
    static const char *const names[] = {"byte", "char",  "double", "float",  "int",
                                        "long", "short", "void",   "boolean"};
    const char *found = letter ? strchr(letters, letter) : NULL;
    return found ? names[found - letters] : "?";
}

static void append_dotted(GString *out, const char *start, const char *end)
{
    for (; start < end; start++)
        g_string_append_c(out, *start == '/' ? '.' : *start);
}

/* Appends the type whose descriptor starts at `at`, and returns where that ends. */
static const char *append_descriptor(GString *out, const char *at, const char *end, bool is_short)
{
    unsigned dimensions = 0;
    for (; at < end && *at == '['; at++)
        dimensions++;
    if (at < end && *at == 'L') {
        const char *name = ++at;
        for (; at < end && *at != ';'; at++)
            name = is_short && *at == '/' ? at + 1 : name;
        append_dotted(out, name, at);
    } else if (at < end) {
        g_string_append(out, primitive_name(*at));
    }
    for (; dimensions > 0; dimensions--)
        g_string_append(out, "[]");
    return at < end ? at + 1 : end;
}

static void describe_class(struct constants *constants, struct value class, GString *out)
{
    struct text name = member_text(constants, class, "name");
    if (name.length > 0 && name.bytes[0] == '[')
        append_descriptor(out, name.bytes, name.bytes + name.length, false);
    else if (name.length > 0)
        append_dotted(out, name.bytes, name.bytes + name.length);
}

static void append_parameters(GString *out, struct text descriptor)
{
    g_string_append_c(out, '(');
    if (descriptor.length > 0 && descriptor.bytes[0] == '(') {
        const char *end = descriptor.bytes + descriptor.length;
        for (const char *at = descriptor.bytes + 1; at < end && *at != ')';) {
            g_string_append(out, at == descriptor.bytes + 1 ? "" : ", ");
            at = append_descriptor(out, at, end, true);
        }
    }
    g_string_append_c(out, ')');
}

void describe_method(struct constants *constants, struct value method, bool with_parameters,
                     GString *out)
{
    size_t start = out->len;
    describe_class(constants, value_member(constants, method, "type"), out);
    if (out->len > start)
        g_string_append_c(out, '.');
    append_text(out, member_text(constants, method, "name"));
    if (out->len == start)
        g_string_append(out, "(unknown)");
    else if (with_parameters)
        append_parameters(out, member_text(constants, method, "descriptor"));
}

static bool starts_with(struct text text, const char *prefix)
{
    return text.length >= strlen(prefix) && memcmp(text.bytes, prefix, strlen(prefix)) == 0;
}

bool name_is_application(struct text name)
{
    /* Some releases spell the names of hidden classes, such as lambdas, with dots. */
    static const char *const platform[] = {"java/", "javax/", "jdk/", "sun/", "com/sun/",
                                           "java.", "javax.", "jdk.", "sun.", "com.sun."};
    for (size_t i = 0; i < G_N_ELEMENTS(platform); i++)
        if (starts_with(name, platform[i]))
            return false;
    return name.length > 0;
}

/* A lambda's hidden class only passes the call on, and is in no source file. */
static bool is_lambda_class(struct text name)
{
    return name.bytes && memmem(name.bytes, name.length, "$$Lambda", strlen("$$Lambda"));
}

bool method_is_application(struct constants *constants, struct value method)
{
    struct text name = member_text(constants, value_member(constants, method, "type"), "name");
    /* Profilers give native frames no class or a library's name, and this descriptor. */
    return name_is_application(name) && !is_lambda_class(name) &&
           !starts_with(member_text(constants, method, "descriptor"), "()L;");
}

bool stack_frames(struct constants *constants, uint64_t stack, struct record *frames)
{
    struct value array = value_member(constants, struct_value(stack), "frames");
    return array.field && array.field->kind == FIELD_ARRAY &&
           constants_record(constants, array.bits, frames);
}

struct frame frame_read(struct constants *constants, struct value value)
{
    struct frame frame = {.line = -1};
    struct record record;
    if (value.field->kind != FIELD_STRUCT || !constants_record(constants, value.bits, &record))
        return frame;
    for (struct value member; record_next(&record, &member);) {
        if (strcmp(member.field->name, "method") == 0)
            frame.method = member;
        else if (strcmp(member.field->name, "type") == 0)
            frame.type = member;
        else if (strcmp(member.field->name, "lineNumber") == 0)
            frame.line = (int64_t)member.bits;
    }
    return frame;
}

bool stack_next_frame(struct constants *constants, struct record *frames, struct frame *frame)
{
    struct value item;
    if (!record_next(frames, &item))
        return false;
    *frame = frame_read(constants, item);
    return true;
}

bool stack_is_truncated(struct constants *constants, uint64_t stack)
{
    return value_member(constants, struct_value(stack), "truncated").bits != 0;
}

void describe_frame(struct constants *constants, const struct frame *frame, GString *out)
{
    describe_method(constants, frame->method, false, out);
    if (frame->line > 0)
        g_string_append_printf(out, ":%" PRId64, frame->line);
}

static void describe_loader(struct constants *constants, struct value loader, GString *out)
{
    size_t start = out->len;
    describe_class(constants, value_member(constants, loader, "type"), out);
    if (out->len == start)
        append_text(out, member_text(constants, loader, "name"));
}

static void describe_nested(struct constants *constants, struct value value, unsigned depth,
                            GString *out);

static void describe_members(struct constants *constants, struct record *record, unsigned depth,
                             GString *out)
{
    bool is_array = record->layout->shape == SHAPE_ARRAY;
    g_string_append_c(out, is_array ? '[' : '{');
    for (struct value member; record_next(record, &member);) {
        g_string_append(out, record->place > 1 ? ", " : "");
        if (depth == NESTING_LIMIT || out->len > LENGTH_LIMIT) {
            g_string_append(out, "...");
            break;
        }
        if (!is_array)
            g_string_append_c(g_string_append(out, member.field->name), '=');
        if (value_is_null(member))
            g_string_append(out, "null");
        describe_nested(constants, member, depth + 1, out);
    }
    g_string_append_c(out, is_array ? ']' : '}');
}

static void describe_record(struct constants *constants, struct value value, unsigned depth,
                            GString *out)
{
    struct record record;
    struct frame frame;
    if (!constants_record(constants, value.bits, &record))
        return;
    struct text name = {0};
    switch (record.layout->shape) {
    case SHAPE_THREAD:
        name = member_text(constants, value, "javaName");
        append_text(out, name.bytes ? name : member_text(constants, value, "osName"));
        break;
    case SHAPE_STACK:
        if (stack_frames(constants, value.bits, &record) &&
            stack_next_frame(constants, &record, &frame))
            describe_frame(constants, &frame, out);
        break;
    case SHAPE_FRAME:
        frame = frame_read(constants, value);
        describe_frame(constants, &frame, out);
        break;
    case SHAPE_METHOD:
        describe_method(constants, value, true, out);
        break;
    case SHAPE_CLASS:
        describe_class(constants, value, out);
        break;
    case SHAPE_CLASS_LOADER:
        describe_loader(constants, value, out);
        break;
    case SHAPE_OLD_OBJECT:
        describe_class(constants, value_member(constants, value, "type"), out);
        break;
    case SHAPE_EVENT:
    case SHAPE_STRUCT:
    case SHAPE_ARRAY:
        /* Packages, modules and thread groups go by their names. */
        name = member_text(constants, value, "name");
        if (name.bytes)
            append_text(out, name);
        else
            describe_members(constants, &record, depth, out);
    }
}

static void describe_nested(struct constants *constants, struct value value, unsigned depth,
                            GString *out)
{
    if (value_is_null(value))
        return;
    switch (value.field->kind) {
    case FIELD_INTEGER:
        g_string_append_printf(out, "%" PRId64, value_integer(value));
        break;
    case FIELD_UNSIGNED:
        g_string_append_printf(out, "%" PRIu64, value.bits);
        break;
    case FIELD_BOOLEAN:
        g_string_append(out, value.bits ? "true" : "false");
        break;
    case FIELD_CHARACTER:
        java_text_append_unit(out, out->len, (uint16_t)value.bits);
        break;
    case FIELD_FLOAT:
    case FIELD_DOUBLE:
        append_shortest_real(out, value_real(value), value.field->kind == FIELD_FLOAT);
        break;
    case FIELD_TEXT:
        append_text(out, constants_text(constants, value.bits));
        break;
    case FIELD_STRUCT:
    case FIELD_ARRAY:
        describe_record(constants, value, depth, out);
    }
}

void describe_value(struct constants *constants, struct value value, GString *out)
{
    describe_nested(constants, value, 0, out);
}
