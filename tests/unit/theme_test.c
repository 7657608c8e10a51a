/* The built-in themes are legible by computation, and colours degrade sensibly. */
#include "index/resources.h"
#include "tests/support/traces.h"
#include "viewer/screen/theme.h"

#include <math.h>

#define ROLE_AS_KEY(id, key) (key),

static const char *const role_keys[] = {ROLES(ROLE_AS_KEY)};

/* Text and background: xterm's two, a common editor's, and Solarized dark and light. */
static const struct colour_pair terminals[] = {{0xe5e5e5, 0x000000},
                                               {0x000000, 0xffffff},
                                               {0xcccccc, 0x1e1e1e},
                                               {0x93a1a1, 0x002b36},
                                               {0x586e75, 0xfdf6e3}};

static const struct {
    const char *name;
    double least_contrast;
} promises[] = {
    {"default", 3}, {"dark", 4.5}, {"light", 4.5}, {"high-contrast", 7}, {"colour-blind", 4.5}};

struct light {
    double parts[3];
};

static struct light light_of(int rgb)
{
    struct light light;
    for (int i = 0; i < 3; i++) {
        double level = (rgb >> (16 - 8 * i) & 0xff) / 255.0;
        light.parts[i] = level <= 0.04045 ? level / 12.92 : pow((level + 0.055) / 1.055, 2.4);
    }
    return light;
}

static struct light transform(const double matrix[3][3], struct light light)
{
    struct light result = {0};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            result.parts[row] += matrix[row][column] * light.parts[column];
    return result;
}

static const double to_xyz[3][3] = {
    {0.4124, 0.3576, 0.1805}, {0.2126, 0.7152, 0.0722}, {0.0193, 0.1192, 0.9505}};

/* As in WCAG 2. */
static double contrast(struct colour_pair pair)
{
    double one = transform(to_xyz, light_of(pair.foreground)).parts[1] + 0.05;
    double other = transform(to_xyz, light_of(pair.background)).parts[1] + 0.05;
    return MAX(one, other) / MIN(one, other);
}

static int rgb_of(int number, enum depth depth, int own)
{
    if (number == COLOUR_DEFAULT)
        return own;
    return depth == DEPTH_TRUE && number >= DEPTH_8 ? number : palette_colour(number);
}

static struct colour_pair seen(const struct theme *theme, enum role role, enum depth depth,
                               struct colour_pair terminal)
{
    struct colour_pair pair = theme_colours(theme, role, depth);
    return (struct colour_pair){rgb_of(pair.foreground, depth, terminal.foreground),
                                rgb_of(pair.background, depth, terminal.background)};
}

static struct theme load(const char *name)
{
    struct theme theme;
    g_autoptr(GError) error = NULL;
    theme_load(&theme, name, &error);
    g_assert_no_error(error);
    return theme;
}

static void check_contrast(const struct theme *theme, enum depth depth, struct colour_pair terminal,
                           double least)
{
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        double ratio = contrast(seen(theme, role, depth, terminal));
        if (ratio < (role == ROLE_BORDER ? MIN(least, 3) : least))
            g_test_fail_printf("%s, %s, %d colours, on #%06x: %.2f", theme->name, role_keys[role],
                               depth, (unsigned)terminal.background, ratio);
    }
}

static void every_role_stands_out_from_its_background(void)
{
    g_auto(GStrv) names = theme_names();
    g_assert_cmpuint(g_strv_length(names), ==, G_N_ELEMENTS(promises));
    g_assert_cmpfloat_with_epsilon(contrast((struct colour_pair){0x767676, 0xffffff}), 4.54, 0.01);
    for (size_t i = 0; i < G_N_ELEMENTS(promises); i++) {
        struct theme theme = load(promises[i].name);
        for (size_t j = 0; j < G_N_ELEMENTS(terminals); j++) {
            check_contrast(&theme, DEPTH_TRUE, terminals[j], promises[i].least_contrast);
            check_contrast(&theme, DEPTH_256, terminals[j], promises[i].least_contrast);
            /* The basic colours are the terminal's choice; here they need only differ. */
            check_contrast(&theme, DEPTH_16, terminals[j], 1.3);
            check_contrast(&theme, DEPTH_8, terminals[j], 1.3);
        }
    }
}

static void every_theme_has_every_role_and_works_without_colour(void)
{
    for (const struct resource *file = resources; file->path; file++) {
        for (enum role role = 0; g_str_has_prefix(file->path, "themes/") && role < ROLE_COUNT;
             role++) {
            g_autofree char *line = g_strdup_printf("\n%s =", role_keys[role]);
            if (!strstr(file->text, line))
                g_test_fail_printf("%s lacks %s", file->path, role_keys[role]);
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(promises); i++) {
        const struct theme theme = load(promises[i].name);
        const struct look *looks = theme.looks;
        g_assert_true(looks[ROLE_CURSOR].is_reversed && looks[ROLE_TAB].is_reversed);
        g_assert_true(looks[ROLE_RANGE].is_underlined && looks[ROLE_MISTAKE].is_underlined);
        g_assert_true(looks[ROLE_FRAME].is_reversed && !looks[ROLE_FRAME_CURSOR].is_reversed);
    }
}

/* CIE 1976 L*a*b*. */
static struct light perceived(struct light light)
{
    static const double white[] = {0.9505, 1, 1.089};
    struct light xyz = transform(to_xyz, light);
    double f[3];
    for (int i = 0; i < 3; i++) {
        double share = xyz.parts[i] / white[i];
        f[i] = share > 0.008856 ? cbrt(share) : 7.787 * share + 16.0 / 116;
    }
    return (struct light){{116 * f[1] - 16, 500 * (f[0] - f[1]), 200 * (f[1] - f[2])}};
}

/* The least difference for anyone who lacks a kind of cone (Machado, Oliveira and Fernandes). */
static double least_difference(int one, int other)
{
    static const double eyes[][3][3] = {
        {{0.152, 1.053, -0.205}, {0.115, 0.786, 0.099}, {-0.004, -0.048, 1.052}},
        {{0.367, 0.861, -0.228}, {0.280, 0.673, 0.047}, {-0.012, 0.043, 0.969}},
        {{1.256, -0.077, -0.179}, {-0.078, 0.931, 0.148}, {0.005, 0.691, 0.304}}};
    double least = INFINITY;
    for (size_t i = 0; i < G_N_ELEMENTS(eyes); i++) {
        struct light a = perceived(transform(eyes[i], light_of(one)));
        struct light b = perceived(transform(eyes[i], light_of(other)));
        least = MIN(least, hypot(hypot(a.parts[0] - b.parts[0], a.parts[1] - b.parts[1]),
                                 a.parts[2] - b.parts[2]));
    }
    return least;
}

#define PLAIN_DIFFERENCE 15

static void check_apart(const struct theme *theme, enum depth depth, enum role first,
                        enum role last)
{
    for (enum role one = first; one < last; one++) {
        for (enum role other = one + 1; other <= last; other++) {
            double difference =
                least_difference(seen(theme, one, depth, terminals[0]).foreground,
                                 seen(theme, other, depth, terminals[0]).foreground);
            if (difference < PLAIN_DIFFERENCE)
                g_test_fail_printf("%s and %s, %d colours: %.1f", role_keys[one], role_keys[other],
                                   depth, difference);
        }
    }
}

static void colour_blind_keeps_neighbours_apart(void)
{
    struct theme theme = load("colour-blind");
    g_assert_cmpfloat(least_difference(0xc03020, 0x607000), <, PLAIN_DIFFERENCE);
    for (int i = 0; i < 2; i++) {
        enum depth depth = i ? DEPTH_TRUE : DEPTH_256;
        check_apart(&theme, depth, ROLE_EVENT, ROLE_BLOCKED);
        check_apart(&theme, depth, ROLE_GROWTH, ROLE_SHRINKAGE);
        check_apart(&theme, depth, ROLE_FRAME_COMPILED, ROLE_FRAME_MATCH);
        check_apart(&theme, depth, ROLE_FRAME_GROWTH, ROLE_FRAME_SHRINKAGE);
    }
}

static void one_form_of_a_colour_stands_in_for_the_others(void)
{
    static const struct {
        const char *word;
        int exact, of_256, of_16, of_8;
    } cases[] = {{"#ff8700", 0xff8700, 208, 3, 3},
                 {"#5f87ae", 0x5f87ae, 67, 4, 4},
                 {"196", 0xff0000, 196, 1, 1},
                 {"bright-blue", 0x5c5cff, 12, 12, 4},
                 {"green", 2, 2, 2, 2},
                 {"244", 0x808080, 244, 8, COLOUR_DEFAULT},
                 {"#000000", 0x000100, 16, 0, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct colour colour = NO_COLOUR;
        g_assert_true(colour_read(&colour, cases[i].word));
        g_assert_cmpint(colour_number(colour, DEPTH_TRUE), ==, cases[i].exact);
        g_assert_cmpint(colour_number(colour, DEPTH_256), ==, cases[i].of_256);
        g_assert_cmpint(colour_number(colour, DEPTH_16), ==, cases[i].of_16);
        g_assert_cmpint(colour_number(colour, DEPTH_8), ==, cases[i].of_8);
        g_assert_cmpint(colour_number(colour, DEPTH_NONE), ==, COLOUR_DEFAULT);
    }
    for (const char *const *word =
             (const char *[]){"256", "-1", "#fff", "#0x1234", "bright-", NULL};
         *word; word++)
        g_assert_false(colour_read(&NO_COLOUR, *word));
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/theme/contrast", every_role_stands_out_from_its_background);
    g_test_add_func("/theme/whole", every_theme_has_every_role_and_works_without_colour);
    g_test_add_func("/theme/colour-blind", colour_blind_keeps_neighbours_apart);
    g_test_add_func("/theme/depths", one_form_of_a_colour_stands_in_for_the_others);
    return g_test_run();
}
