#include <lcms2.h>

// Swift does not import macros that are made of other macros' calls.
static const cmsUInt32Number lamina_bgra_pixels = TYPE_BGRA_8;
static const cmsUInt32Number lamina_gray_pixels = TYPE_GRAY_8;
static const cmsUInt32Number lamina_inverted_cmyk_pixels = TYPE_CMYK_8_REV;
