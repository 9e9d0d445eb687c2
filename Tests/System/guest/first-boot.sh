#!/bin/sh
# Installs and enables the package as an image builder would, then boots systemd.
set -e
export PATH=/usr/sbin:/usr/bin

chmod 1777 /tmp /var/tmp
systemd-sysusers basic.conf systemd-journal.conf
# dpkg warns of each of the host's packages, whose lists of files are not here.
dpkg --install --no-triggers /media/payload/lamina.deb >/root/dpkg.log 2>&1 || { tail /root/dpkg.log && exit 1; }
cp /etc/lamina/lamina.conf /root/shipped.conf
cp /media/payload/lamina.conf /etc/lamina/lamina.conf
systemctl enable lamina.service getty@tty1.service command-port.service
exec /lib/systemd/systemd --unit=multi-user.target
