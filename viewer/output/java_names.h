/*
 * Fits the names of classes and methods into little room. All of these take safe text, and give at
 * most `width` columns of it, to be freed with g_free().
 */
#pragma once

/*
 * It never has the package, and gives up an outer class, the end of the class, the class and the
 * end of the member, in that order. `class` is empty or a library for a native function.
 */
char *short_member_name(const char *class, const char *member, int width);

/* Gives up the package, an outer class and then the start. */
char *short_class_name(const char *class, int width);

/* One of those for text such as "at a.B$C.run(int):7" or "a.B[]". NULL if it is no such name. */
char *short_java_name(const char *text, int width);

char *cut_end(const char *text, int width);
