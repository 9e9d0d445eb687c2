// Makes `struct wl_resource` opaque.
#define WL_HIDE_DEPRECATED
#include <wayland-server.h>

#include "../generated/fractional-scale-v1.h"
#include "../generated/linux-dmabuf-unstable-v1.h"
#include "../generated/presentation-time.h"
#include "../generated/server-decoration.h"
#include "../generated/viewporter.h"
#include "../generated/xdg-decoration-unstable-v1.h"
#include "../generated/xdg-shell.h"

// Swift cannot take the address of a constant, least of all one that shares its name with a struct.
#define LAMINA_INTERFACE(name) \
  static inline const struct wl_interface *lamina_##name(void) { return &name##_interface; }

LAMINA_INTERFACE(org_kde_kwin_server_decoration)
LAMINA_INTERFACE(org_kde_kwin_server_decoration_manager)
LAMINA_INTERFACE(wl_buffer)
LAMINA_INTERFACE(wl_callback)
LAMINA_INTERFACE(wl_compositor)
LAMINA_INTERFACE(wl_data_device)
LAMINA_INTERFACE(wl_data_device_manager)
LAMINA_INTERFACE(wl_data_offer)
LAMINA_INTERFACE(wl_data_source)
LAMINA_INTERFACE(wl_keyboard)
LAMINA_INTERFACE(wl_output)
LAMINA_INTERFACE(wl_pointer)
LAMINA_INTERFACE(wl_region)
LAMINA_INTERFACE(wl_seat)
LAMINA_INTERFACE(wl_shm)
LAMINA_INTERFACE(wl_shm_pool)
LAMINA_INTERFACE(wl_subcompositor)
LAMINA_INTERFACE(wl_subsurface)
LAMINA_INTERFACE(wl_surface)
LAMINA_INTERFACE(wl_touch)
LAMINA_INTERFACE(wp_fractional_scale_manager_v1)
LAMINA_INTERFACE(wp_fractional_scale_v1)
LAMINA_INTERFACE(wp_presentation)
LAMINA_INTERFACE(wp_presentation_feedback)
LAMINA_INTERFACE(wp_viewport)
LAMINA_INTERFACE(wp_viewporter)
LAMINA_INTERFACE(xdg_popup)
LAMINA_INTERFACE(xdg_positioner)
LAMINA_INTERFACE(xdg_surface)
LAMINA_INTERFACE(xdg_toplevel)
LAMINA_INTERFACE(xdg_wm_base)
LAMINA_INTERFACE(zwp_linux_buffer_params_v1)
LAMINA_INTERFACE(zwp_linux_dmabuf_feedback_v1)
LAMINA_INTERFACE(zwp_linux_dmabuf_v1)
LAMINA_INTERFACE(zxdg_decoration_manager_v1)
LAMINA_INTERFACE(zxdg_toplevel_decoration_v1)

// Swift imports no variadic function.
static inline void lamina_post_error(struct wl_resource *resource, uint32_t code, const char *message) {
  wl_resource_post_error(resource, code, "%s", message);
}

// Swift 6.2 for arm64 crashes on a callback that takes a `va_list`.
void lamina_set_wayland_log(void (*receiver)(const char *line));
