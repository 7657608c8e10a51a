#include "index/model/value.h"

#include <float.h>
#include <math.h>
#include <string.h>

static double raw_real(struct value value)
{
    if (value.field->kind == FIELD_FLOAT) {
        uint32_t bits = (uint32_t)value.bits;
        float number;
        memcpy(&number, &bits, sizeof number);
        return (double)number;
    }
    double number;
    memcpy(&number, &value.bits, sizeof number);
    return number;
}

bool value_is_forever(struct value value)
{
    return value.field && unit_is_span(value.field->unit) && (int64_t)value.bits == SPAN_FOREVER;
}

bool value_is_null(struct value value)
{
    if (!value.field)
        return true;
    if (field_is_constant(value.field))
        return value.bits == 0;
    if (field_is_real(value.field))
        return isnan(raw_real(value));
    return (value.field->has_none && (int64_t)value.bits == value.field->none) ||
           value_is_forever(value);
}

static int64_t nanoseconds_per(enum unit unit)
{
    if (unit == UNIT_MICROSECONDS)
        return 1000;
    if (unit == UNIT_MILLISECONDS || unit == UNIT_EPOCH_MILLISECONDS)
        return 1000000;
    return unit == UNIT_SECONDS ? 1000000000 : 1;
}

int64_t value_integer(struct value value)
{
    int64_t number = (int64_t)value.bits;
    int64_t scaled;
    if (!__builtin_mul_overflow(number, nanoseconds_per(value.field->unit), &scaled))
        return scaled;
    return number > 0 ? INT64_MAX : INT64_MIN;
}

static void spell_shortest(char text[G_ASCII_DTOSTR_BUF_SIZE], double number, bool is_float)
{
    static const char *const float_formats[] = {"%.6g", "%.7g", "%.8g", "%.9g", NULL};
    static const char *const double_formats[] = {"%.15g", "%.16g", "%.17g", NULL};
    static const char *const subnormal_formats[] = {
        "%.2g",  "%.3g",  "%.4g",  "%.5g",  "%.6g",  "%.7g",  "%.8g",  "%.9g", "%.10g",
        "%.11g", "%.12g", "%.13g", "%.14g", "%.15g", "%.16g", "%.17g", NULL};
    const char *const *format = is_float ? float_formats : double_formats;
    if (fabs(number) < (is_float ? (double)FLT_MIN : DBL_MIN))
        format = subnormal_formats;
    for (; *format; format++) {
        double parsed =
            g_ascii_strtod(g_ascii_formatd(text, G_ASCII_DTOSTR_BUF_SIZE, *format, number), NULL);
        if (is_float ? (float)parsed == (float)number : parsed == number)
            return;
    }
}

double value_real(struct value value)
{
    if (value.field->kind == FIELD_UNSIGNED)
        return (double)value.bits;
    if (!field_is_real(value.field))
        return (double)value_integer(value);
    double number = raw_real(value);
    if (value.field->kind == FIELD_DOUBLE || !isfinite(number))
        return number;
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    spell_shortest(text, number, true);
    return g_ascii_strtod(text, NULL);
}

void append_shortest_real(GString *out, double number, bool is_float)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    spell_shortest(text, number, is_float);
    g_string_append(out, text);
}
