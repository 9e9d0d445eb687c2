// Only the declarations: the library is loaded when the bridge starts.
#include <mosquitto.h>
#include <mqtt_protocol.h>
