#include "index/sql/syntax.h"

#include <sqlite3.h>
#include <string.h>

/* Some take effect as they are compiled. */
static int deny_pragmas(G_GNUC_UNUSED void *context, int action, G_GNUC_UNUSED const char *name,
                        G_GNUC_UNUSED const char *value, G_GNUC_UNUSED const char *schema,
                        G_GNUC_UNUSED const char *trigger)
{
    return action == SQLITE_PRAGMA ? SQLITE_DENY : SQLITE_OK;
}

bool sql_is_well_formed(const char *text, struct mistake *mistake)
{
    sqlite3 *database;
    sqlite3_stmt *statement = NULL;
    if (sqlite3_open_v2(":memory:", &database, SQLITE_OPEN_READONLY, NULL) == SQLITE_OK) {
        sqlite3_set_authorizer(database, deny_pragmas, NULL);
        sqlite3_prepare_v2(database, text, -1, &statement, NULL);
    }
    const char *message = sqlite3_errmsg(database);
    int offset = sqlite3_error_offset(database);
    bool is_wrong = g_str_has_suffix(message, "syntax error") ||
                    g_str_has_prefix(message, "unrecognized token") ||
                    strcmp(message, "incomplete input") == 0;
    if (is_wrong)
        mistake_set(mistake, offset < 0 ? strlen(text) : (size_t)offset, 0, "%s", message);
    sqlite3_finalize(statement);
    sqlite3_close(database);
    return !is_wrong;
}
