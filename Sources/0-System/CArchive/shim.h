// Only the declarations: the library is loaded when a file first needs it.
#include <archive.h>
#include <archive_entry.h>
