/* The device's copies of textures, which stay from frame to frame. */
#pragma once

#include "gl/device.h"
#include "texture/texture.h"

typedef struct Maps Maps;

Maps *maps_new(Device *device);
void maps_free(Maps *maps);

/* Where the texture will be in TEXELS after the next maps_upload, or -1 if there is no room. Any thread may call. */
int maps_place(Maps *maps, Texture *texture);

/* False if a texture cannot be read. */
bool maps_upload(Maps *maps);

void maps_begin_frame(Maps *maps);

/* Makes room. Returns false if no earlier frame had taken any. */
bool maps_forget(Maps *maps);
