#include <drm_fourcc.h>
#include <linux/kd.h>
#include <linux/sync_file.h>
#include <linux/vt.h>
#include <stdbool.h>
#include <sys/ioctl.h>
#include <virtgpu_drm.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

// Swift imports no macro that calls another.
static const uint32_t lamina_format_xrgb8888 = DRM_FORMAT_XRGB8888;
static const uint32_t lamina_format_argb8888 = DRM_FORMAT_ARGB8888;
static const uint32_t lamina_format_xbgr8888 = DRM_FORMAT_XBGR8888;
static const uint32_t lamina_format_rgb565 = DRM_FORMAT_RGB565;
static const uint64_t lamina_modifier_invalid = DRM_FORMAT_MOD_INVALID;

// Swift imports no variadic function.
static inline int lamina_sync_file_info(int file, struct sync_file_info *info) {
  return ioctl(file, SYNC_IOC_FILE_INFO, info);
}

static inline bool lamina_virtio_has_3d(int device) {
  int has3D = 0;
  struct drm_virtgpu_getparam request = {.param = VIRTGPU_PARAM_3D_FEATURES, .value = (uintptr_t)&has3D};
  return drmIoctl(device, DRM_IOCTL_VIRTGPU_GETPARAM, &request) == 0 && has3D;
}
