#include "parser/error.h"

GQuark tine_error_quark(void)
{
    return g_quark_from_static_string("tine-error");
}

bool fail(GError **error, enum tine_error code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(TINE_ERROR, (int)code, format, arguments));
    va_end(arguments);
    return false;
}
