/* The two windows. Each runs until it is closed, or until a signal asks the program to end. */
#pragma once

#include "batch/batch.h"

/* Call it before other threads of the program read the environment. False if there is no screen. */
bool windows_start(bool has_gpu);

/* The options' size is that of the view. `about_gl` names the driver, or says why `options->gl` is NULL. */
void windows_run_preview(const BatchOptions *options, const char *about_gl);

/* Shows the tiles that come on standard input. It needs no windows_start, and is false if there is no screen. */
bool windows_run_framebuffer(void);
