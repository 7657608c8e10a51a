#include "index/secrets.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

/* These two are matched against a name's words, in lower case with a space around each. */
static const char secret_words[] =
    "pass(?:w|phrase|code)|secret|token(?!iz)|credential|authorization|cookie"
    "|(?:api|access|account|private|master|license|signing|encryption) ?key|(?:store|key)pass"
    "| (?:pass|pw|creds?|jwt|bearer|salt) |. pwd |^ pwd .| (?:auth|pat|sig|signature|pin) $|. key "
    "$";
static const char harmless_words[] =
    " (?:file|path|dir|directory|location|sock|type|provider|class|algorithm|url|uri|endpoint"
    "|enabled|timeout|ttl|length|size|count) $";

/* Every match is hidden. Each branch starts at a boundary, which keeps the search linear. */
static const char secret_shapes[] =
    "://[^\\s/:@]*+:\\K[^\\s/]{1,512}(?=@)"
    "|://[^\\s/:@]*+:\\K(?!\\d++/)[^\\s@]{1,512}+(?=@)"
    "|://\\K[\\w-]{20,}+(?=@)"
    "|jdbc:oracle:\\w++:\\w++/\\K[^\\s@]{1,512}+(?=@)"
    "|(?<!\\S)(?:-u|--user)[ =][^\\s:]++:\\K\\S++"
    "|\\b(?:Bearer|Basic) \\K[\\w.~+/=-]{12,}+"
    "|hooks\\.slack\\.com/services/\\K[\\w/]++"
    "|-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?s:.)*+"
    "|(?<![\\w-])(?:A[KS]IA[A-Z0-9]{16}\\b|AIza[\\w-]{35}|eyJ[\\w-]{8,}+\\.[\\w-]++\\.[\\w-]*+"
    "|(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|sk-|[rs]k_(?:live|test)_|npm_|hf_|pypi-"
    "|hvs\\.)[\\w-]{16,}+)";

struct patterns {
    GRegex *secret_words, *harmless_words, *secret_shapes;
};

static const struct patterns *patterns(void)
{
    static struct patterns compiled;
    static gsize is_ready;
    if (g_once_init_enter(&is_ready)) {
        compiled.secret_words = g_regex_new(secret_words, G_REGEX_RAW, 0, NULL);
        compiled.harmless_words = g_regex_new(harmless_words, G_REGEX_RAW, 0, NULL);
        compiled.secret_shapes = g_regex_new(secret_shapes, G_REGEX_RAW, 0, NULL);
        g_once_init_leave(&is_ready, 1);
    }
    return &compiled;
}

/* "-Dssl.keyStorePassword" gives " ssl key store password ". */
static char *split_words(const char *name, const char *end)
{
    GString *words = g_string_new(" ");
    if (end - name > 2 && name[0] == '-' && name[1] == 'D')
        name += 2;
    for (const char *at = name; at < end; at++) {
        bool is_hump = at > name && g_ascii_islower(at[-1]) && g_ascii_isupper(*at);
        if ((is_hump || !g_ascii_isalpha(*at)) && words->str[words->len - 1] != ' ')
            g_string_append_c(words, ' ');
        if (g_ascii_isalpha(*at))
            g_string_append_c(words, g_ascii_tolower(*at));
    }
    if (words->str[words->len - 1] != ' ')
        g_string_append_c(words, ' ');
    return g_string_free(words, false);
}

static bool is_secret_name(const char *name, const char *end)
{
    g_autofree char *words = split_words(name, end);
    return g_regex_match(patterns()->secret_words, words, 0, NULL) &&
           !g_regex_match(patterns()->harmless_words, words, 0, NULL);
}

static bool is_worth_hiding(const char *value, size_t length)
{
    return length > 0 && !(length == strlen("true") && strncmp(value, "true", length) == 0) &&
           !(length == strlen("false") && strncmp(value, "false", length) == 0);
}

static bool is_name_character(char character)
{
    return g_ascii_isalnum(character) || character == '_' || character == '.' || character == '-';
}

/* Where the value starts in `name=value`, `"name": value` or `--name value`; NULL if none does. */
static const char *find_value(const char *name, const char *end)
{
    if (*name == '-' && *end == ' ')
        return end[1] == '-' ? NULL : end + 1;
    end += *end == '"' || *end == '\'';
    if (*end == ':')
        return end + 1 + (end[1] == ' ');
    return *end == '=' ? end + 1 : NULL;
}

static size_t quoted_length(const char *value)
{
    size_t length = 1;
    while (value[length] && value[length] != *value)
        length += value[length] == '\\' && value[length + 1] ? 2 : 1;
    return length + (value[length] != '\0');
}

static size_t value_length(const char *text, const char *name, const char *value)
{
    if (*value == '"' || *value == '\'')
        return quoted_length(value);
    if (name > text && (name[-1] == '?' || name[-1] == '&'))
        return strcspn(value, "& \t\n");
    /* The JVM joins its options without quotes, so a property runs up to the next option. */
    if (*text == '-' && g_str_has_prefix(name, "-D")) {
        const char *next = strstr(value, " -");
        return next ? (size_t)(next - value) : strlen(value);
    }
    size_t scheme = g_str_has_prefix(value, "Bearer ") || g_str_has_prefix(value, "Basic ")
                        ? strcspn(value, " ") + 1
                        : 0;
    return scheme + strcspn(value + scheme, " \t\n");
}

/* Such as "token-service:8080", but not "db.password:1234". */
static bool is_address(const char *name, const char *end)
{
    static const char address[] =
        "^[a-z0-9][a-z0-9.-]*[.-](?!(?:key|value|code|pin):)[a-z0-9]+:\\d{2,5}(?![\\w.:=+/-])";
    if (*end != ':' || !g_ascii_isdigit(end[1]))
        return false;
    g_autofree char *start = g_strndup(name, (size_t)(end - name) + strlen(":65535") + 1);
    const char *last_word = end;
    while (last_word > name && g_ascii_isalnum(last_word[-1]))
        last_word--;
    return g_regex_match_simple(address, start, G_REGEX_RAW, 0) && !is_secret_name(last_word, end);
}

/* "pwd" alone names a folder in the environment, but a password in a connection string. */
static bool is_secret_option(const char *text, const char *name, const char *end)
{
    bool is_parameter = name > text && strchr("?&;", name[-1]);
    if (is_parameter && end - name == 3 &&
        (g_ascii_strncasecmp(name, "pwd", 3) == 0 || g_ascii_strncasecmp(name, "key", 3) == 0))
        return true;
    return is_secret_name(name, end) && !is_address(name, end);
}

static GString *mask_options(const char *text)
{
    GString *out = g_string_new(NULL);
    for (const char *at = text; *at;) {
        const char *name = at;
        while (is_name_character(*at))
            at++;
        const char *value = at > name ? find_value(name, at) : NULL;
        size_t length =
            value && is_secret_option(text, name, at) ? value_length(text, name, value) : 0;
        if (is_worth_hiding(value, length)) {
            g_string_append(g_string_append_len(out, name, value - name), SECRET_MASK);
            at = value + length;
        } else {
            at += at == name;
            g_string_append_len(out, name, at - name);
        }
    }
    return out;
}

char *secrets_mask(const char *text)
{
    if (!text)
        return NULL;
    /* Shapes go first, since an option's value can end in the middle of one. */
    g_autofree char *shaped =
        g_regex_replace_literal(patterns()->secret_shapes, text, -1, 0, SECRET_MASK, 0, NULL);
    return shaped ? g_string_free(mask_options(shaped), false) : g_strdup(SECRET_MASK);
}

char *secrets_mask_named(const char *name, const char *value)
{
    if (name && value && is_worth_hiding(value, strlen(value)) &&
        is_secret_name(name, name + strlen(name)))
        return g_strdup(SECRET_MASK);
    return secrets_mask(value);
}
