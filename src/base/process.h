/* The settings of the whole process, which library code leaves alone. */
#pragma once

/* For main to call, before any thread starts. */
void process_prepare(void);
