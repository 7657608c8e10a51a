/* What a command says on standard error. Text from a trace or a user is made safe here. */
#pragma once

#include "index/mistake.h"
#include "parser/error.h"

/* Writes "tine: ..." as one line. */
void tell(const char *format, ...) G_GNUC_PRINTF(1, 2);

void tell_error(const GError *error);

/* Whether the request was wrong, rather than the work failing. */
bool error_is_usage(const GError *error);

/*
 * Sets an error that tell_error() shows as "tine: SUBJECT: message", then the wrong line of `text`
 * with a caret under the place. It counts as wrong usage. `subject` may be NULL. Returns false.
 */
bool fail_with_mistake(GError **error, const char *subject, const char *text,
                       const struct mistake *mistake);
