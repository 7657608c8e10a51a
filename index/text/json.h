/* The pieces of JSON. All that they write is printable ASCII. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* In quotes. NUL and lone surrogates are kept, as escapes; a byte that is not UTF-8 is U+FFFD. */
void json_append_text(GString *out, const char *bytes, size_t length);

/* As Java writes it: "0.1", "100.0", "1.0E7". JSON has no NaN or infinity, so those are null. */
void json_append_real(GString *out, double number, bool is_float);
