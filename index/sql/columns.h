/* Short ways to write the struct sql_column entries of a computed table. */
#pragma once

#include "index/sql/sql.h"

#define NUMBER(name, its_unit, text)                       \
    {                                                      \
        name, SQL_INTEGER, its_unit, .description = (text) \
    }
#define MOMENT(name, text) NUMBER(name, UNIT_EPOCH_NANOSECONDS, text)
#define SPAN(name, text) NUMBER(name, UNIT_NANOSECONDS, text)
#define COUNT(name, text) NUMBER(name, UNIT_NONE, text)
#define SHARE(name, text)                                    \
    {                                                        \
        name, SQL_REAL, UNIT_FRACTION, .description = (text) \
    }
#define FLAG(name, text)                                          \
    {                                                             \
        name, SQL_INTEGER, .is_flag = true, .description = (text) \
    }
#define TEXT(name, text)                      \
    {                                         \
        name, SQL_TEXT, .description = (text) \
    }
