// Preloaded into laminad, this makes llvmpipe behave like a board's GPU. The environment chooses how:
//   GPU_MEMORY          a file with the number of bytes that textures may take, read at each allocation
//   GPU_LARGEST_BLOCK   the system refuses llvmpipe any larger block of memory for a texture
//   GPU_FAILING_CALL    "upload" or "draw", which runs out of memory once after the file $GPU_TRIGGER appears
//   GPU_HALF_PRECISION  fragment shaders compute in fp16 whatever they declare, as on a Mali-400
//   GPU_FENCE_MS        native fences exist, and signal so many milliseconds after they were made
//   GPU_CALLS           a file that gets a letter for each upload (u), clear or draw (d), and end of a frame (f)
#define _GNU_SOURCE
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <dlfcn.h>
#include <errno.h>
#include <linux/sync_file.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#define REAL(function) ((typeof(function) *)dlsym(RTLD_NEXT, #function))

enum { MOST_TEXTURES = 4096, REFUSED = -1 };

// Each thread has a context of its own.
static __thread long sizes[MOST_TEXTURES], used;
static __thread GLenum error;
static __thread int is_making_texture;

static GLuint bound_texture(void) {
  GLint name;
  glGetIntegerv(GL_TEXTURE_BINDING_2D, &name);
  if (name >= MOST_TEXTURES) abort();
  return name;
}

static void record(char call) {
  if (!getenv("GPU_CALLS")) return;
  FILE *file = fopen(getenv("GPU_CALLS"), "a");
  fputc(call, file);
  fclose(file);
}

static int fails_now(const char *call) {
  const char *failing = getenv("GPU_FAILING_CALL");
  if (!failing || strcmp(failing, call) || unlink(getenv("GPU_TRIGGER"))) return 0;
  error = GL_OUT_OF_MEMORY;
  return 1;
}

static long capacity(void) {
  if (!getenv("GPU_MEMORY")) return INT64_MAX;
  long bytes = 0;
  FILE *file = fopen(getenv("GPU_MEMORY"), "r");
  if (fscanf(file, "%ld", &bytes) != 1) abort();
  fclose(file);
  return bytes;
}

int posix_memalign(void **block, size_t alignment, size_t size) {
  const char *largest = getenv("GPU_LARGEST_BLOCK");
  if (is_making_texture && largest && size > atol(largest)) return ENOMEM;
  return REAL(posix_memalign)(block, alignment, size);
}

GLenum glGetError(void) {
  GLenum own = error, real = REAL(glGetError)();
  error = GL_NO_ERROR;
  return own ? own : real;
}

void glTexImage2D(GLenum target, GLint level, GLint layout, GLsizei width, GLsizei height, GLint border, GLenum format,
                  GLenum type, const void *pixels) {
  long bytes = 4L * width * height, *size = &sizes[bound_texture()];
  if (used + bytes > capacity()) {
    *size = REFUSED;
    error = GL_OUT_OF_MEMORY;
    return;
  }
  used += *size = bytes;
  if (pixels) record('u');
  is_making_texture = 1;
  REAL(glTexImage2D)(target, level, layout, width, height, border, format, type, pixels);
  is_making_texture = 0;
}

void glTexSubImage2D(GLenum target, GLint level, GLint x, GLint y, GLsizei width, GLsizei height, GLenum format,
                     GLenum type, const void *pixels) {
  if (fails_now("upload")) return;
  record('u');
  REAL(glTexSubImage2D)(target, level, x, y, width, height, format, type, pixels);
}

void glDeleteTextures(GLsizei count, const GLuint *names) {
  for (int index = 0; index < count; index++) {
    if (sizes[names[index]] != REFUSED) used -= sizes[names[index]];
    sizes[names[index]] = 0;
  }
  REAL(glDeleteTextures)(count, names);
}

void glClear(GLbitfield buffers) {
  record('d');
  REAL(glClear)(buffers);
}

void glDrawElements(GLenum mode, GLsizei count, GLenum type, const void *indices) {
  // As vc4 does.
  if (sizes[bound_texture()] == REFUSED) abort();
  if (fails_now("draw")) return;
  record('d');
  REAL(glDrawElements)(mode, count, type, indices);
}

void glFinish(void) {
  record('f');
  REAL(glFinish)();
}

void glShaderSource(GLuint shader, GLsizei count, const GLchar *const *texts, const GLint *lengths) {
  GLint type;
  glGetShaderiv(shader, GL_SHADER_TYPE, &type);
  if (type != GL_FRAGMENT_SHADER || !getenv("GPU_HALF_PRECISION"))
    return REAL(glShaderSource)(shader, count, texts, lengths);
  char *text = strdup(texts[0]);
  // Mesa computes both of the lower precisions in fp16.
  for (char *word; (word = strstr(text, "highp"));) memcpy(word, "lowp ", strlen("highp"));
  REAL(glShaderSource)(shader, 1, (const GLchar *const *)&text, NULL);
  free(text);
}

static uint64_t fence_time;
static int fence_file = -1;

static EGLSyncKHR create_fence(EGLDisplay display, EGLenum type, const EGLint *attributes) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  fence_time = now.tv_sec * 1000000000L + now.tv_nsec + atol(getenv("GPU_FENCE_MS")) * 1000000;
  return type == EGL_SYNC_NATIVE_FENCE_ANDROID ? &fence_time : NULL;
}

static EGLint export_fence(EGLDisplay display, EGLSyncKHR fence) { return fence_file = eventfd(0, EFD_CLOEXEC); }
static EGLBoolean destroy_fence(EGLDisplay display, EGLSyncKHR fence) { return EGL_TRUE; }

__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char *name) {
  if (!strcmp(name, "eglCreateSyncKHR")) return (void *)create_fence;
  if (!strcmp(name, "eglDupNativeFenceFDANDROID")) return (void *)export_fence;
  if (!strcmp(name, "eglDestroySyncKHR")) return (void *)destroy_fence;
  return REAL(eglGetProcAddress)(name);
}

const char *eglQueryString(EGLDisplay display, EGLint name) {
  char *text = (char *)REAL(eglQueryString)(display, name);
  if (text && display && name == EGL_EXTENSIONS && getenv("GPU_FENCE_MS"))
    if (asprintf(&text, "%s EGL_ANDROID_native_fence_sync", text) < 0) abort();
  return text;
}

const GLubyte *glGetString(GLenum name) {
  return name == GL_RENDERER && getenv("GPU_FENCE_MS") ? (const GLubyte *)"Small GPU" : REAL(glGetString)(name);
}

int ioctl(int file, unsigned long request, ...) {
  va_list arguments;
  va_start(arguments, request);
  void *argument = va_arg(arguments, void *);
  va_end(arguments);
  if (file != fence_file || request != SYNC_IOC_FILE_INFO) return REAL(ioctl)(file, request, argument);
  struct sync_file_info *info = argument;
  struct sync_fence_info *fences = (struct sync_fence_info *)info->sync_fence_info;
  if (info->num_fences > 0) fences[0] = (struct sync_fence_info){.status = 1, .timestamp_ns = fence_time};
  info->status = 1;
  info->num_fences = 1;
  return 0;
}
