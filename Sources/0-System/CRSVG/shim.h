// The types that Lamina passes to librsvg, which is loaded when a file first needs it. Its own header can be found only
// through pkg-config, and SwiftPM would then link the library too.

typedef enum { RSVG_HANDLE_FLAGS_NONE, RSVG_HANDLE_FLAG_UNLIMITED } RsvgHandleFlags;

// There are further units.
typedef enum { RSVG_UNIT_PERCENT, RSVG_UNIT_PX } RsvgUnit;

typedef struct {
  double length;
  RsvgUnit unit;
} RsvgLength;

typedef struct {
  double x, y, width, height;
} RsvgRectangle;
