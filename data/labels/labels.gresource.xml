<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/labels">
    <file>chromium.toml</file>
    <file>firefox.toml</file>
  </gresource>
</gresources>
