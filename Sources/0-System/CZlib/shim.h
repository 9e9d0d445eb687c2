#include <zlib.h>

// inflateInit2 is a macro, so Swift cannot call it. Adding 32 to the window's size accepts a zlib or a gzip header.
static inline int lamina_start_inflating(z_stream *stream) { return inflateInit2(stream, MAX_WBITS + 32); }
