#include "viewer/screen/terminal/colours.h"

#include <glib.h>
#include <string.h>

#define BRIGHT "bright-"

enum {
    BLACK = 0,
    WHITE = 7,
    BRIGHT_BLACK = 8,
    FIRST_GREY = 232,
    LEAST_HUE_SPREAD = 48 /* channels that are closer than this make a grey */
};

static int channel(int rgb, int place)
{
    return rgb >> (16 - 8 * place) & 0xff;
}

int palette_colour(int index)
{
    static const int basic[] = {0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd,
                                0x00cdcd, 0xe5e5e5, 0x7f7f7f, 0xff0000, 0x00ff00, 0xffff00,
                                0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff};
    static const int levels[] = {0x00, 0x5f, 0x87, 0xaf, 0xd7, 0xff};
    if (index < DEPTH_16)
        return basic[index];
    if (index >= FIRST_GREY)
        return 0x010101 * (8 + 10 * (index - FIRST_GREY));
    index -= DEPTH_16;
    return levels[index / 36] << 16 | levels[index / 6 % 6] << 8 | levels[index % 6];
}

static int distance(int one, int other)
{
    static const int weights[] = {3, 4, 2}; /* the eye is keenest on green */
    int sum = 0;
    for (int place = 0; place < 3; place++) {
        int difference = channel(one, place) - channel(other, place);
        sum += weights[place] * difference * difference;
    }
    return sum;
}

/* Of those that are the same on every terminal. */
static int nearest_indexed(int rgb)
{
    int best = DEPTH_16;
    for (int index = best + 1; index < DEPTH_256; index++)
        if (distance(rgb, palette_colour(index)) < distance(rgb, palette_colour(best)))
            best = index;
    return best;
}

/* By hue, since by distance every soft colour would be grey. A bit each is red, green and blue. */
static int nearest_basic(int rgb)
{
    int most = MAX(channel(rgb, 0), MAX(channel(rgb, 1), channel(rgb, 2)));
    int least = MIN(channel(rgb, 0), MIN(channel(rgb, 1), channel(rgb, 2)));
    if (most - least < LEAST_HUE_SPREAD)
        return most < 0x55 ? BLACK : most < 0xaa ? BRIGHT_BLACK : WHITE;
    int basic = 0;
    for (int place = 0; place < 3; place++)
        basic |= (2 * channel(rgb, place) > most + least) << place;
    return basic;
}

static bool read_name(struct colour *colour, const char *word)
{
    static const char *const names[] = {"black", "red",     "green", "yellow",
                                        "blue",  "magenta", "cyan",  "white"};
    bool is_bright = g_str_has_prefix(word, BRIGHT);
    for (int basic = 0; basic < DEPTH_8; basic++) {
        if (strcmp(word + (is_bright ? strlen(BRIGHT) : 0), names[basic]) == 0) {
            colour->basic = basic + (is_bright ? DEPTH_8 : 0);
            return true;
        }
    }
    return false;
}

bool colour_read(struct colour *colour, const char *word)
{
    guint64 number;
    if (*word == '#' && strlen(word) == strlen("#rrggbb") &&
        g_ascii_string_to_unsigned(word + 1, 16, 0, DEPTH_TRUE - 1, &number, NULL))
        colour->exact = (int)number;
    else if (g_ascii_string_to_unsigned(word, 10, 0, DEPTH_256 - 1, &number, NULL))
        colour->indexed = (int)number;
    else
        return read_name(colour, word);
    return true;
}

static int indexed_number(struct colour colour)
{
    if (colour.indexed != COLOUR_DEFAULT)
        return colour.indexed;
    return colour.exact != COLOUR_DEFAULT ? nearest_indexed(colour.exact) : colour.basic;
}

static int true_number(struct colour colour)
{
    int indexed = indexed_number(colour);
    if (colour.exact == COLOUR_DEFAULT && indexed < DEPTH_8)
        return indexed;
    int rgb = colour.exact != COLOUR_DEFAULT ? colour.exact : palette_colour(indexed);
    /* Descriptions of such terminals keep up to 256 numbers for the palette. */
    return rgb < DEPTH_256 ? rgb + DEPTH_256 : rgb;
}

static int basic_number(struct colour colour)
{
    int indexed = indexed_number(colour);
    if (colour.basic != COLOUR_DEFAULT)
        return colour.basic;
    return indexed < DEPTH_16 ? indexed : nearest_basic(palette_colour(indexed));
}

int colour_number(struct colour colour, enum depth depth)
{
    if (depth == DEPTH_NONE)
        return COLOUR_DEFAULT;
    if (depth >= DEPTH_256)
        return depth == DEPTH_TRUE ? true_number(colour) : indexed_number(colour);
    int basic = basic_number(colour);
    if (depth == DEPTH_16 || basic < DEPTH_8)
        return basic;
    /* Grey would become black, which may be the background. */
    return basic == BRIGHT_BLACK ? COLOUR_DEFAULT : basic - DEPTH_8;
}
