"""Serves a camera of one colour at rtsp://user:secret@127.0.0.1:PORT/camera. Usage: rtsp_server.py PORT RRGGBB"""

import importlib
import sys
from typing import Any

import gi


def library(name: str, version: str) -> Any:
    gi.require_version(name, version)
    return importlib.import_module(f"gi.repository.{name}")


def serve(port: str, color: str) -> None:
    library("Gst", "1.0").init(None)
    rtsp = library("GstRtspServer", "1.0")
    camera = rtsp.RTSPMediaFactory()
    camera.set_launch(
        f"( videotestsrc is-live=true pattern=solid-color foreground-color=0xff{color}"
        " ! video/x-raw,width=320,height=180,framerate=15/1 ! vp8enc deadline=1 keyframe-max-dist=5"
        " ! rtpvp8pay name=pay0 audiotestsrc is-live=true ! alawenc ! rtppcmapay name=pay1 )"
    )
    token, permissions, login = rtsp.RTSPToken(), rtsp.RTSPPermissions(), rtsp.RTSPAuth()
    token.set_string("media.factory.role", "viewer")
    for permission in ("media.factory.access", "media.factory.construct"):
        permissions.add_permission_for_role("viewer", permission, True)
    camera.set_permissions(permissions)
    login.add_basic(rtsp.RTSPAuth.make_basic("user", "secret"), token)

    server = rtsp.RTSPServer(address="127.0.0.1", service=port)
    server.set_auth(login)
    server.get_mount_points().add_factory("/camera", camera)
    server.attach(None)
    print("listening at", server.get_bound_port(), flush=True)
    library("GLib", "2.0").MainLoop().run()


if __name__ == "__main__":
    serve(*sys.argv[1:])
