<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/compare">
    <file>page/index.html</file>
    <file>page/variant.html</file>
    <file>page/style.css</file>
    <file>page/script.js</file>
    <file alias="font">DejaVuSans.ttf</file>
  </gresource>
</gresources>
