# apt: xvfb xauth x11-utils openbox dbus-x11 at-spi2-core fonts-dejavu-core xsel mousepad galculator chromium
# apt: python3-gi gir1.2-gtk-3.0 python3-pyatspi tk
npm run test:desktop -- -t '^(?!osworld)'
