/* Sends a render's finished tiles to a window, which is another process and outlives the render. */
#pragma once

#include "reyes/reyes.h"

#define WINDOW_PROGRAM "ribtide-preview"
#define FEED_FLAG "--framebuffer"

/* The window program that stands beside the running one, or NULL. Free it with g_free. */
char *window_program_path(void);

/* The window reads these from its standard input. Each is followed by its screen pixels. */
typedef struct FeedTile {
    bool starts_picture;
    char name[128];
    int width, height; /* of the part that is rendered, from whose corner `rect` counts */
    float pixel_aspect;
    PixelRect rect;
} FeedTile;

typedef struct Feed Feed;

/* NULL if there is no screen or no window program. The window opens with the first tile. */
Feed *feed_new(void);
void feed_free(Feed *feed);

/* One tile and one frame at a time. If the window cannot open or has been closed, this does nothing. */
void feed_send(Feed *feed, const Frame *frame, const Display *display, const PixelTile *tile);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Feed, feed_free)
