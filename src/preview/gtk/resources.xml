<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/ribtide/preview">
    <file>framebuffer.ui</file>
    <file>style.css</file>
    <file>window.ui</file>
  </gresource>
</gresources>
