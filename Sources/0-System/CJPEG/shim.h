// libjpeg reports errors by longjmp, which must not cross Swift frames. Each wrapper returns false after an error,
// whose code is then in `errors.msg_code`.
#include <setjmp.h>
#include <stdbool.h>
#include <stdio.h>

// jpeglib.h needs stdio.h before it, and jerror.h needs jpeglib.h.
#include <jpeglib.h>

#include <jerror.h>

typedef struct {
  // First, so that libjpeg's pointer to it is also a pointer to the whole.
  struct jpeg_decompress_struct info;
  struct jpeg_error_mgr errors;
  jmp_buf on_error;
  // Whether libjpeg has asked for bytes past the end of the file. It reads ahead, so that alone is no error.
  bool reached_end;
} lamina_jpeg;

#define LAMINA_JPEG_TRY(jpeg, call)           \
  if (setjmp((jpeg)->on_error)) return false; \
  call;                                       \
  return true

static inline void lamina_jpeg_on_error(j_common_ptr info) { longjmp(((lamina_jpeg *)info)->on_error, 1); }

// A warning is an error, unless it is about something that cameras write and that costs no pixels.
static inline void lamina_jpeg_on_message(j_common_ptr info, int level) {
  bool is_warning = level < 0;
  if (!is_warning) return;
  switch (info->err->msg_code) {
    case JWRN_JPEG_EOF:
      ((lamina_jpeg *)info)->reached_end = true;
      return;
    case JWRN_ADOBE_XFORM:
    case JWRN_EXTRANEOUS_DATA:
    case JWRN_JFIF_MAJOR:
    case JWRN_NOT_SEQUENTIAL:
      return;
    default:
      lamina_jpeg_on_error(info);
  }
}

static inline bool lamina_jpeg_create(lamina_jpeg *jpeg) {
  jpeg->info.err = jpeg_std_error(&jpeg->errors);
  jpeg->errors.error_exit = lamina_jpeg_on_error;
  jpeg->errors.emit_message = lamina_jpeg_on_message;
  LAMINA_JPEG_TRY(jpeg, jpeg_create_decompress(&jpeg->info));
}

static inline void lamina_jpeg_destroy(lamina_jpeg *jpeg) { jpeg_destroy_decompress(&jpeg->info); }

static inline bool lamina_jpeg_set_source(lamina_jpeg *jpeg, const unsigned char *bytes, unsigned long count) {
  LAMINA_JPEG_TRY(jpeg, jpeg_mem_src(&jpeg->info, bytes, count));
}

static inline bool lamina_jpeg_read_header(lamina_jpeg *jpeg, bool *has_multiple_scans) {
  LAMINA_JPEG_TRY(jpeg, jpeg_read_header(&jpeg->info, TRUE);
                  *has_multiple_scans = jpeg_has_multiple_scans(&jpeg->info));
}

static inline bool lamina_jpeg_start_decompress(lamina_jpeg *jpeg) {
  LAMINA_JPEG_TRY(jpeg, jpeg_start_decompress(&jpeg->info));
}

static inline bool lamina_jpeg_consume_input(lamina_jpeg *jpeg, int *status) {
  LAMINA_JPEG_TRY(jpeg, *status = jpeg_consume_input(&jpeg->info));
}

static inline bool lamina_jpeg_start_output(lamina_jpeg *jpeg) {
  LAMINA_JPEG_TRY(jpeg, jpeg_start_output(&jpeg->info, jpeg->info.input_scan_number));
}

static inline bool lamina_jpeg_crop(lamina_jpeg *jpeg, JDIMENSION *left, JDIMENSION *width) {
  LAMINA_JPEG_TRY(jpeg, jpeg_crop_scanline(&jpeg->info, left, width));
}

static inline bool lamina_jpeg_skip_rows(lamina_jpeg *jpeg, JDIMENSION count) {
  LAMINA_JPEG_TRY(jpeg, jpeg_skip_scanlines(&jpeg->info, count));
}

static inline bool lamina_jpeg_read_row(lamina_jpeg *jpeg, void *pixels) {
  JSAMPROW row = pixels;
  LAMINA_JPEG_TRY(jpeg, jpeg_read_scanlines(&jpeg->info, &row, 1));
}
