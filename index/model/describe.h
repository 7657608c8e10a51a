/* The one readable text of a value, which tables, filters and SQL all use. It is not escaped. */
#pragma once

#include "index/model/constants.h"

/*
 * Appends a thread's name, "java.lang.String", "java.util.HashMap.put(Object, Object)", a stack's
 * top frame, "{size=3, name=x}", "[1, 2]" or a plain number. Null appends nothing.
 */
void describe_value(struct constants *constants, struct value value, GString *out);

struct frame {
    struct value method;
    struct value type; /* "Interpreted", "Inlined"... */
    int64_t line;      /* negative if unknown */
};

/* From an item of a stack's frames. */
struct frame frame_read(struct constants *constants, struct value value);

/* Starts a walk over a stack's frames from the leaf. False if it is null. */
bool stack_frames(struct constants *constants, uint64_t stack, struct record *frames);
bool stack_next_frame(struct constants *constants, struct record *frames, struct frame *frame);
bool stack_is_truncated(struct constants *constants, uint64_t stack);

/* "java.util.HashMap.put", and with `with_parameters` "(Object, Object)" after it. */
void describe_method(struct constants *constants, struct value method, bool with_parameters,
                     GString *out);

/* "java.util.HashMap.put:612", or without the line if that is unknown. */
void describe_frame(struct constants *constants, const struct frame *frame, GString *out);

/* Whether the method is Java code that is not the JDK's. */
bool method_is_application(struct constants *constants, struct value method);

/* The same by the qualified name of a class or of its member, with dots or slashes. */
bool name_is_application(struct text name);
