// libpng reports errors by longjmp, which must not cross Swift frames. Each wrapper returns false after an error.
#include <png.h>
#include <stdbool.h>

#define LAMINA_PNG_TRY(png, call)            \
  if (setjmp(png_jmpbuf(png))) return false; \
  call;                                      \
  return true

// `fill` copies the next bytes of the file, or returns false at its end. `fail` is told why reading stopped.
typedef struct {
  void *context;
  bool (*fill)(void *context, png_bytep bytes, size_t count);
  void (*fail)(void *context, const char *message);
} lamina_png_source;

static inline void lamina_png_on_read(png_structp png, png_bytep bytes, size_t count) {
  lamina_png_source *source = png_get_io_ptr(png);
  if (!source->fill(source->context, bytes, count)) png_error(png, "it is truncated");
}

static inline void lamina_png_on_error(png_structp png, png_const_charp message) {
  lamina_png_source *source = png_get_error_ptr(png);
  source->fail(source->context, message);
  png_longjmp(png, 1);
}

static inline void lamina_png_on_warning(png_structp png, png_const_charp message) {}

static inline png_structp lamina_png_open(lamina_png_source *source) {
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, source, lamina_png_on_error, lamina_png_on_warning);
  png_set_read_fn(png, source, lamina_png_on_read);
  return png;
}

static inline bool lamina_png_read_info(png_structp png, png_infop info) { LAMINA_PNG_TRY(png, png_read_info(png, info)); }
static inline bool lamina_png_update_info(png_structp png, png_infop info) { LAMINA_PNG_TRY(png, png_read_update_info(png, info)); }
static inline bool lamina_png_read_row(png_structp png, void *row) { LAMINA_PNG_TRY(png, png_read_row(png, row, NULL)); }
static inline bool lamina_png_read_end(png_structp png) { LAMINA_PNG_TRY(png, png_read_end(png, NULL)); }
