/* The one error domain of the program. Only viewer/ prints errors. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define TINE_ERROR (tine_error_quark())

enum tine_error {
    TINE_ERROR_FAILED,   /* the work cannot be done */
    TINE_ERROR_USAGE,    /* the request itself is wrong */
    TINE_ERROR_CANCELLED /* the user stopped it */
};

GQuark tine_error_quark(void);

/* Sets `error` and returns false, so that a caller can `return fail(...)`. */
bool fail(GError **error, enum tine_error code, const char *format, ...) G_GNUC_PRINTF(3, 4);
