/* The `/` prompt: every view follows the filter while it is typed. */
#pragma once

#include "viewer/screen/app.h"

void filter_prompt_open(struct app *app);
