/* Drives the viewer through real curses: keys in, text out. One can be open at a time. */
#pragma once

#include "tests/support/traces.h"
#include "viewer/screen/app.h"

#include <stdio.h>

struct test_viewer {
    struct workspace *workspace;
    struct screen_options options;
    struct app *app;
    FILE *output, *input;
};

/*
 * Returns once the first whole frame is drawn, of the Timeline unless options->view names another.
 * `operands` ends with NULL; `options` may be NULL.
 */
struct test_viewer *test_viewer_start(const char *const *operands,
                                      const struct screen_options *options, int width, int height);

/* The same with a choice of how the traces are opened. */
struct test_viewer *test_viewer_start_with(const char *const *operands,
                                           const struct workspace_options *opening,
                                           const struct screen_options *options, int width,
                                           int height);

/* The same for one file of the source tree. */
struct test_viewer *test_viewer_open(const char *name, int width, int height);
struct test_viewer *test_viewer_open_on(const char *view, const char *name, int width, int height);
void test_viewer_close(struct test_viewer *viewer);

/* Presses keys named as in the action table, such as "w w Enter", waiting for idle after each. */
void test_keys(struct test_viewer *viewer, const char *names);
void test_type(struct test_viewer *viewer, const char *text);
void test_resize(struct test_viewer *viewer, int width, int height);

/* Compares with tests/screen/expected/NAME.txt. UPDATE=1 rewrites that file: read it then. */
void assert_screen(const char *name);

/* Whether the screen has the text, within one row. */
void assert_shown(const char *text);
void assert_not_shown(const char *text);

typedef struct test_viewer TestViewer;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TestViewer, test_viewer_close)
