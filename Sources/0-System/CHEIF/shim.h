// Only the declarations: the library is loaded when a file first needs it.
#include <libheif/heif.h>
