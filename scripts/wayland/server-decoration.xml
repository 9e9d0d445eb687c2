<?xml version="1.0" encoding="UTF-8"?>
<!-- The messages of KDE's decoration protocol, which GTK asks for instead of xdg-decoration. -->
<protocol name="server_decoration">
  <interface name="org_kde_kwin_server_decoration_manager" version="1">
    <request name="create">
      <arg name="id" type="new_id" interface="org_kde_kwin_server_decoration"/>
      <arg name="surface" type="object" interface="wl_surface"/>
    </request>
    <event name="default_mode"><arg name="mode" type="uint"/></event>
  </interface>
  <interface name="org_kde_kwin_server_decoration" version="1">
    <request name="release" type="destructor"/>
    <request name="request_mode"><arg name="mode" type="uint"/></request>
    <event name="mode"><arg name="mode" type="uint"/></event>
    <enum name="mode">
      <entry name="none" value="0"/>
      <entry name="client" value="1"/>
      <entry name="server" value="2"/>
    </enum>
  </interface>
</protocol>
