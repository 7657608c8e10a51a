#include "index/secrets.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

#define MASK SECRET_MASK

static void hides_values_by_name(void)
{
    static const char *const names[] = {"DB_PASSWORD",
                                        "PGPASSWORD",
                                        "MYSQL_PWD",
                                        "AWS_SECRET_ACCESS_KEY",
                                        "AWS_ACCESS_KEY_ID",
                                        "GITHUB_TOKEN",
                                        "STRIPE_KEY",
                                        "apiKey",
                                        "DD_APIKEY",
                                        "db.pass",
                                        "BASIC_AUTH",
                                        "javax.net.ssl.keyStorePassword",
                                        "oauth2.client-secret",
                                        "GOOGLE_CREDENTIALS"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *masked = secrets_mask_named(names[i], "two words");
        g_assert_cmpstr(masked, ==, MASK);
    }
}

static void keeps_harmless_values(void)
{
    static const char *const pairs[][2] = {{"PATH", "/usr/bin:/bin"},
                                           {"PWD", "/srv"},
                                           {"OLDPWD", "/srv"},
                                           {"SSH_AUTH_SOCK", "/run/agent"},
                                           {"javax.net.ssl.keyStore", "store.p12"},
                                           {"jmxremote.password.file", "jmx.txt"},
                                           {"use.token", "true"},
                                           {"PASSWORD", ""},
                                           {"GIT_AUTHOR_NAME", "Ada"},
                                           {"KEYBOARD", "uk"},
                                           {"compass", "north"},
                                           {"URL", "https://example.org:8443/users/a@b"},
                                           {"PEER", "tokens.test:40325 and token-service:8080"},
                                           {"OPTIONS", "-Xmx1g -Dmode=fast"}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_autofree char *masked = secrets_mask_named(pairs[i][0], pairs[i][1]);
        g_assert_cmpstr(masked, ==, pairs[i][1]);
    }
    g_assert_null(secrets_mask_named("PASSWORD", NULL));
}

static void hides_parts_of_text(void)
{
    static const char *const cases[][2] = {
        {"-Xmx1g -Ddb.password=two words -ea", "-Xmx1g -Ddb.password=" MASK " -ea"},
        {"java -Ddb.password=abc Main", "java -Ddb.password=" MASK " Main"},
        {"db.password:12345 api.key:1234", "db.password:" MASK " api.key:" MASK},
        {"token.prod:123456 pin:1234", "token.prod:" MASK " pin:" MASK},
        {"run --token abc --verbose", "run --token " MASK " --verbose"},
        {"run --no-password --verbose", "run --no-password --verbose"},
        {"run --secret='a b' c", "run --secret=" MASK " c"},
        {"-javaagent:a.jar=license_key=abc", "-javaagent:a.jar=license_key=" MASK},
        {"{\"password\": \"a\\\"b\", \"n\": 1}", "{\"password\": " MASK ", \"n\": 1}"},
        {"postgres://ada:p@ss@db/x", "postgres://ada:" MASK "@db/x"},
        {"amqp://ada:a/b@queue", "amqp://ada:" MASK "@queue"},
        {"redis://:abc@cache:6379", "redis://:" MASK "@cache:6379"},
        {"jdbc:x://db?user=a&password=b&ssl=1", "jdbc:x://db?user=a&password=" MASK "&ssl=1"},
        {"Server=db;Pwd=abc", "Server=db;Pwd=" MASK},
        {"jdbc:oracle:thin:ada/abc@db", "jdbc:oracle:thin:ada/" MASK "@db"},
        {"curl -u ada:abc host", "curl -u ada:" MASK " host"},
        {"Authorization: Bearer abc", "Authorization: " MASK},
        {"id AKIA"
         "ABCDEFGHIJKLMNOP.",
         "id " MASK "."},
        {"ghp_"
         "aaaaaaaaaaaaaaaaaaaaaaaa",
         MASK},
        {"eyJhbGciOiJub25lIn0.e30.abc", MASK},
        {"k -----BEGIN RSA PRIVATE"
         " KEY-----\nabc\n",
         "k " MASK},
        {"\xff password=\xfe", "\xff password=" MASK},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *masked = secrets_mask(cases[i][0]);
        g_assert_cmpstr(masked, ==, cases[i][1]);
    }
}

static void append_noise(GString *out, GRand *random)
{
    static const char *const pieces[] = {" ", "-", "=", ":", "/", "@", "a", "-D", "&", "\xff"};
    for (int count = g_rand_int_range(random, 0, 12); count > 0; count--)
        g_string_append(out, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
}

static void hides_a_password_among_any_neighbours(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < 5000; round++) {
        g_autoptr(GString) text = g_string_new(NULL);
        append_noise(text, random);
        g_string_append(text, round % 2 ? " -Ddb.password=XYZZY " : " x://ada:XYZZY@db ");
        append_noise(text, random);
        g_autofree char *masked = secrets_mask(text->str);
        g_assert_null(strstr(masked, "XYZZY"));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/secrets/hides-values-by-name", hides_values_by_name);
    g_test_add_func("/secrets/keeps-harmless-values", keeps_harmless_values);
    g_test_add_func("/secrets/hides-parts-of-text", hides_parts_of_text);
    g_test_add_func("/secrets/among-any-neighbours", hides_a_password_among_any_neighbours);
    return g_test_run();
}
