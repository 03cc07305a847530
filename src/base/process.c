#include "base/process.h"

#include <glib.h>
#include <locale.h>
#include <malloc.h>
#include <sys/resource.h>

/* Grids come and go all the time, and their memory should not go back to the system in between. */
static void keep_freed_memory(void)
{
#ifdef M_TOP_PAD
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    mallopt(M_TOP_PAD, 4 << 20);
#endif
}

/* Each open map holds a descriptor, and a scene may have more than the customary 1024. */
static void allow_many_files(void)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = MAX(files.rlim_cur, MIN(files.rlim_max, 65536));
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

void process_prepare(void)
{
    setlocale(LC_CTYPE, ""); /* for the terminal's text alone: numbers never follow the locale */
    keep_freed_memory();
    allow_many_files();
}
