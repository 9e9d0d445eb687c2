#include <freetype/freetype.h>
#include <freetype/tttables.h>
